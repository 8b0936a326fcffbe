"""An iteration is a generator: it yields a record of each step and returns its answer."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Answer = TypeVar("Answer")
Steps: TypeAlias = Generator[object, None, Answer]


def drain(steps: Steps[Answer]) -> Answer:
    """Run an iteration to its end, and give its answer."""
    try:
        while True:
            next(steps)  # [step-records]
    except StopIteration as end:
        answer: Answer = end.value
        return answer
