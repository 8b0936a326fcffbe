"""The training rows, and how a test divides them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import TypeAlias, cast

Cell: TypeAlias = float | None  # a number, the index of a nominal value, or None if missing
Weights: TypeAlias = Sequence[float]  # of each class
Cases: TypeAlias = dict[int, float]  # the rows at a node, each with the weight that reaches it


@dataclass(frozen=True)
class Table:
    """The whole training set, column by column."""

    columns: Sequence[Sequence[Cell]]
    arities: Sequence[int | None]  # the number of values of a nominal column; None if numeric
    y: Sequence[int]
    n_classes: int
    s: Sequence[float]  # the sample weights, all above 0

    @cached_property
    def no_weights(self) -> tuple[float, ...]:  # [tree-class-weights]
        """One tuple for all the empty leaves, which may far outnumber the rows."""
        return (0.0,) * self.n_classes

    @cached_property
    def sorted_rows(self) -> dict[int, list[int]]:
        """For each numeric column, the rows that have a value, in the order of their values."""
        orders = {}
        for j, column in enumerate(self.columns):  # [tree-sorted-rows]
            if self.arities[j] is None:
                known = [i for i, value in enumerate(column) if value is not None]
                orders[j] = sorted(known, key=cast("Sequence[float]", column).__getitem__)
        return orders


def class_weights(table: Table, cases: Cases) -> tuple[float, ...]:
    """The weight of each class among the cases."""
    terms: dict[int, list[float]] = defaultdict(list)
    for i, w in cases.items():
        terms[table.y[i]].append(w)
    weights = list(table.no_weights)
    for c, of_class in terms.items():  # [tree-class-weights]
        weights[c] = fsum(of_class)
    return tuple(weights) if cases else table.no_weights


def partition(table: Table, cases: Cases, j: int, threshold: float | None) -> list[Cases]:
    """The cases of each branch of a test on column j."""
    return share_out(*route(table, cases, j, threshold))


def route(table: Table, cases: Cases, j: int, threshold: float | None) -> tuple[list[Cases], Cases]:
    """The cases that take each branch by their value, and those that have no value."""
    parts: list[Cases] = [{} for _ in range(table.arities[j] or 2)]
    unknown: Cases = {}
    column = table.columns[j]
    for i, w in cases.items():  # [tree-test 3]
        value = column[i]
        if value is None:
            unknown[i] = w
        else:
            # [tree-test 1] [tree-test 2]
            parts[int(value) if threshold is None else value > threshold][i] = w
    return parts, unknown


def share_out(parts: list[Cases], unknown: Cases, sizes: Sequence[float] = ()) -> list[Cases]:
    """Add to each part a fraction of every unknown case, by its weight or by the size given."""
    if not unknown:
        return parts
    # [tree-fractional-cases]
    sizes = sizes or [fsum(part.values()) for part in parts]
    T = fsum(sizes)
    for part, size in zip(parts, sizes):
        if size > 0:
            fractions = ((i, w * (size / T)) for i, w in unknown.items())
            part.update((i, w) for i, w in fractions if w > 0)
    return parts
