"""A benchmark is a row: two jobs, timed in the same run, and the ratio aimed for."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROUNDS, ENOUGH_SECONDS = 5, 8
SCRATCH = tempfile.TemporaryDirectory()

# A child's peak memory starts from its parent's, so commands are started by this small parent.
STARTER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
unit = 1 if sys.platform == "darwin" else 1024
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e6)
"""


@dataclass(frozen=True)
class Row:
    """`prepare()` builds the data and returns (ours, theirs): functions, or `Process`es."""

    name: str
    prepare: Callable
    at_most: float | None = None  # times slower
    at_least: float | None = None  # times faster
    megabytes: float | None = None  # the most that our process may use


class Process:
    """A whole run of the interpreter with these arguments."""

    def __init__(self, *arguments):
        self.arguments, self.megabytes = list(map(str, arguments)), 0

    def seconds(self):
        command = [sys.executable, "-S", "-c", STARTER, sys.executable, *self.arguments]
        environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)
        output = subprocess.check_output(command, env=environment, cwd=SCRATCH.name)
        seconds, self.megabytes = map(float, output.split())
        return seconds


def cpu_seconds(job):
    """The CPU time of one run; a quick job is repeated until the clock can see it."""
    if isinstance(job, Process):
        return job.seconds()
    repeats = 1
    while True:
        start = time.process_time()
        for _ in range(repeats):
            job()
        if (elapsed := time.process_time() - start) > 0.02:
            return elapsed / repeats
        repeats *= 4


def report(row):
    """Time the two jobs turn about, and give the row's line of the table from the best of each."""
    jobs, times, start = row.prepare(), [], time.monotonic()
    while len(times) < ROUNDS and time.monotonic() - start < ENOUGH_SECONDS:
        times.append(list(map(cpu_seconds, jobs)))
    ours, theirs = map(min, zip(*times))
    ratio, used = ours / theirs, getattr(jobs[0], "megabytes", None)
    result = f"{ratio:.1f}× slower" if ratio > 1 else f"{1 / ratio:.1f}× faster"
    targets = []
    if row.at_most:
        targets.append((f"≤ {row.at_most}× slower", ratio <= row.at_most))
    if row.at_least:
        targets.append((f"≥ {row.at_least}× faster", 1 / ratio >= row.at_least))
    if row.megabytes:
        targets.append((f"≤ {row.megabytes} MB", used <= row.megabytes))
    verdict = ", ".join(target if met else f"**missed** {target}" for target, met in targets)
    memory = f"{used:.0f}" if used else ""
    return f"| {row.name} | {ours:.2g} | {theirs:.2g} | {result} | {memory} | {verdict} |"
