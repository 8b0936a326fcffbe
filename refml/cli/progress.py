"""A line on the terminal that shows a long fit moving."""

import sys
import time
from collections.abc import Iterable

PATIENCE = 1.0  # seconds before the line first appears
PERIOD = 0.1


def watch(steps: Iterable[object]) -> None:
    """Run the steps, showing their count and the latest measure of what is left to do."""
    due, line = time.monotonic() + PATIENCE, ""
    try:
        for count, step in enumerate(steps, 1):
            if time.monotonic() >= due and sys.stderr.isatty():
                due, line = time.monotonic() + PERIOD, f"fitting: step {count:,}{_measure(step)}"
                print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
    finally:
        if line:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _measure(step: object) -> str:
    for name in ("violation", "mu", "objective"):
        if hasattr(step, name):
            return f", {name} {float(getattr(step, name)):.3g}"
    return ""
