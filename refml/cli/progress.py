"""A line on the terminal that shows a long command moving: its time, and its loops' tallies."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from threading import Event, Lock, Thread
from typing import TextIO, cast

from refml.tally import UNDER_WAY, Tally

PATIENCE = 1.0  # seconds before the line first appears
PERIOD = 0.2


@contextmanager
def shown(command: str) -> Iterator[None]:
    """Keep the line on standard error until the results begin. It makes way for a note."""
    line = StatusLine(command, sys.stderr.fileno())
    watching = UNDER_WAY.set(line.tallies)
    results, notes = Announced(sys.stdout, line.end), Announced(sys.stderr, line.wipe)
    Thread(target=line.keep_up, daemon=True).start()
    try:
        with redirect_stdout(cast("TextIO", results)), redirect_stderr(cast("TextIO", notes)):
            yield
    finally:
        line.end()
        UNDER_WAY.reset(watching)


class StatusLine:
    """Drawn by a thread, so that it moves within one long step too."""

    def __init__(self, command: str, terminal: int) -> None:
        self.command, self.terminal = command, terminal
        self.tallies: list[Tally] = []
        self.start = self.wiped = time.monotonic()
        self.ended, self.lock, self.is_drawn = Event(), Lock(), False

    def keep_up(self) -> None:
        while not self.ended.wait(PERIOD):
            with self.lock:
                if time.monotonic() >= self.wiped + PATIENCE and not self.ended.is_set():
                    counts = [described(tally) for tally in self.tallies[:] if tally.count]
                    seconds = time.monotonic() - self.start
                    self.draw(", ".join([f"{self.command}: {seconds:.0f} s", *counts]))

    def draw(self, text: str) -> None:
        """Not through `sys.stderr`, whose lock a worker of --jobs could inherit while held."""
        self.is_drawn = bool(text)
        with suppress(OSError):
            width = os.get_terminal_size(self.terminal).columns or 80
            os.write(self.terminal, f"\r{text[: width - 1]}\x1b[K".encode())

    def wipe(self) -> None:
        with self.lock:
            self.wiped = time.monotonic()
            if self.is_drawn:
                self.draw("")

    def end(self) -> None:
        self.ended.set()
        self.wipe()


@dataclass(frozen=True)
class Announced:
    """A stream that calls `before` ahead of each write."""

    stream: TextIO
    before: Callable[[], None]

    def write(self, text: str) -> int:
        self.before()
        return self.stream.write(text)

    def __getattr__(self, name: str) -> object:
        return getattr(self.stream, name)


def described(tally: Tally) -> str:
    """The count, and for a solver's step its measure of what is left to do."""
    text = f"{tally.noun} {tally.count:,}" + (f" of {tally.total:,}" if tally.total else "")
    step = tally.latest
    for name in ("violation", "mu", "objective"):
        if hasattr(step, name):
            return f"{text}, {name} {float(getattr(step, name)):.3g}"
    return text
