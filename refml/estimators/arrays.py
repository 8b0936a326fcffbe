"""The list that estimators return."""

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar

Item = TypeVar("Item")


class Array(list[Item]):
    """A list, or a list of rows, with the few array habits that scikit-learn's scorers rely on.

    >>> Array([[0.1, 0.9], [0.8, 0.2]])[:, 1]
    [0.9, 0.2]
    >>> -1 * Array([1.0, -2.0])
    [-1.0, 2.0]
    >>> Array(["no", "yes"]) == "yes"
    [False, True]
    >>> Array([1.0, -2.0]) > 0
    [True, False]
    """

    __slots__ = ()

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self), len(self[0])) if self and isinstance(self[0], list) else (len(self),)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def tolist(self) -> list[Item]:
        return list(self)

    def __getitem__(self, index: SupportsIndex | slice | tuple[Any, Any]) -> Any:
        if not isinstance(index, tuple):
            return super().__getitem__(index)
        rows, column = self[index[0]], index[1]
        return Array(row[column] for row in rows) if isinstance(index[0], slice) else rows[column]

    def __mul__(self, factor: Any) -> "Array[Any]":
        return Array((Array(x) if isinstance(x, list) else x) * factor for x in self)

    __rmul__ = __mul__

    def _compared(self, other: Any, name: str) -> Any:
        """Item by item against one value, and as a list against a list."""
        if isinstance(other, str | int | float):
            return Array(getattr(operator, name)(item, other) for item in self)
        return getattr(list, name)(self, other)

    def __eq__(self, other: Any) -> Any:
        return self._compared(other, "__eq__")

    def __ne__(self, other: Any) -> Any:
        return self._compared(other, "__ne__")

    def __lt__(self, other: Any) -> Any:
        return self._compared(other, "__lt__")

    def __le__(self, other: Any) -> Any:
        return self._compared(other, "__le__")

    def __gt__(self, other: Any) -> Any:
        return self._compared(other, "__gt__")

    def __ge__(self, other: Any) -> Any:
        return self._compared(other, "__ge__")


def flat_if_single(rows: Iterable[Iterable[Item]]) -> Array[Any]:
    """One row for each machine or class, or the row itself where there is only one."""
    lists = [list(row) for row in rows]
    return Array(lists[0] if len(lists) == 1 else lists)
