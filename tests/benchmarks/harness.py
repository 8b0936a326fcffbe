"""A benchmark is a row: two ways to do one job, timed in the same run, and the ratio aimed for."""

import time
from collections.abc import Callable
from dataclasses import dataclass

ENOUGH_SECONDS = 0.5


@dataclass(frozen=True)
class Row:
    """`prepare()` builds the data and returns (ours, theirs), two functions to time."""

    name: str
    prepare: Callable
    at_most: float | None = None  # times slower
    at_least: float | None = None  # times faster


def cpu_seconds(job):
    """The least CPU time that a job takes, over as many runs as fit in a moment."""
    best, spent, repeats = float("inf"), 0.0, 1
    while spent < ENOUGH_SECONDS:
        start = time.process_time()
        for _ in range(repeats):
            job()
        elapsed = time.process_time() - start
        best, spent = min(best, elapsed / repeats), spent + elapsed
        if elapsed < 0.01:
            repeats *= 10
    return best


def report(row):
    """Time a row, and give its line of the table."""
    ours, theirs = map(cpu_seconds, row.prepare())
    ratio = ours / theirs
    result = f"{ratio:.1f}× slower" if ratio > 1 else f"{1 / ratio:.1f}× faster"
    target = ""
    if row.at_most:
        target = f"≤ {row.at_most}× slower" + (" MISSED" if ratio > row.at_most else "")
    if row.at_least:
        target = f"≥ {row.at_least}× faster" + (" MISSED" if 1 / ratio < row.at_least else "")
    return f"| {row.name} | {ours:.3g} | {theirs:.3g} | {result} | {target} |"
