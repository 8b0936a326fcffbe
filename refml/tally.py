"""Long loops say how far they have come. It costs nothing unless the command line is watching."""

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(eq=False)
class Tally:
    """A loop over `total` things of one kind, of which `latest` is number `count`."""

    noun: str
    total: int | None
    count: int = 0
    latest: object = None


UNDER_WAY: ContextVar[list[Tally] | None] = ContextVar("under_way", default=None)


def tallied(noun: str, items: Iterable[Item], total: int | None = None) -> Iterable[Item]:
    """The same items, with a tally in `UNDER_WAY` for as long as they last."""
    tallies = UNDER_WAY.get()
    return items if tallies is None else _counting(items, Tally(noun, total), tallies)


def _counting(items: Iterable[Item], tally: Tally, tallies: list[Tally]) -> Iterator[Item]:
    tallies.append(tally)
    try:
        for item in items:
            tally.count, tally.latest = tally.count + 1, item
            yield item
    finally:
        tallies.remove(tally)
