"""The public kd-tree: it checks its points and its queries."""

import math
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias, overload

from refml import parameters
from refml.errors import InputError
from refml.estimators.inputs import Array, Inputs, Samples
from refml.estimators.inputs.arrays import as_array, as_ragged_array, is_array
from refml.estimators.inputs.neighbors import checked_k, checked_p
from refml.estimators.inputs.protocols import Dense, Rows, Sparse
from refml.estimators.inputs.samples import as_samples
from refml.numerics.fast import kd_tree
from refml.numerics.fast.kd_search import Skip, Visit, search
from refml.numerics.neighbors.distances import Neighbor, lp_distance
from refml.numerics.neighbors.sharing import Found
from refml.numerics.steps import Steps, drain

Indices: TypeAlias = list[list[int]]
Nearest: TypeAlias = tuple[list[list[float]], Indices]  # the distances, and the rows
Within: TypeAlias = tuple[Indices, list[list[float]]]
Arrays: TypeAlias = tuple[Array, Array]
Yes: TypeAlias = Literal[True]
No: TypeAlias = Literal[False]

AXIS_RULES = {"widest": kd_tree.widest_axis, "cycle": kd_tree.cycling_axis}


class KDTree:
    """An index of the rows of X. Its answers are those of a full sort by (distance, row).

    leaf_size: the most points in a leaf.
    p: the distance is Lp, for 1 ≤ p ≤ ∞.
    split: "widest" divides a cell where its points spread furthest; "cycle" takes the axes in
        turn, and with `leaf_size=1` gives the textbook's tree.

    >>> tree = KDTree([[0, 0], [3, 4], [1, 0]])
    >>> tree.query([[0, 0]], k=2)
    ([[0.0, 1.0]], [[0, 2]])
    >>> tree.query_radius([[3, 0]], r=3)
    [[2, 0]]
    """

    def __init__(
        self,
        X: Inputs,
        leaf_size: int = kd_tree.LEAF_SIZE,
        p: float = 2,
        split: Literal["widest", "cycle"] = "widest",
    ) -> None:
        leaf_size = parameters.whole("leaf_size", leaf_size, at_least=1)
        choose_axis = AXIS_RULES[parameters.choice("split", split, AXIS_RULES)]
        self.p = checked_p(p)
        samples = as_samples(X)
        samples.require_numbers()
        self.columns, self.shape = samples.columns, (len(samples), len(samples[0]))
        self.tree = kd_tree.build(samples.rows, leaf_size, choose_axis)

    @overload
    def query(self, X: Dense | Sparse, k: int = 1) -> Arrays: ...
    @overload
    def query(self, X: Rows, k: int = 1) -> Nearest: ...
    def query(self, X: Inputs, k: int = 1) -> tuple[object, object]:
        """The distances and the rows of the k nearest neighbours of each row of X."""
        return as_given(self._search(X, checked_k("k", k, self.shape[0])), X)

    @overload
    def query_radius(self, X: Dense | Sparse, r: float, return_distance: No = False) -> Array: ...
    @overload
    def query_radius(self, X: Rows, r: float, return_distance: No = False) -> Indices: ...
    @overload
    def query_radius(self, X: Dense | Sparse, r: float, return_distance: Yes) -> Arrays: ...
    @overload
    def query_radius(self, X: Rows, r: float, return_distance: Yes) -> Within: ...
    def query_radius(self, X: Inputs, r: float, return_distance: bool = False) -> object:
        """The rows within r of each row of X, nearest first; if asked, (rows, distances)."""
        r = parameters.number("r", r, at_least=0, infinite=True)
        both = parameters.flag("return_distance", return_distance)
        distances, rows = map(list, zip(*self._search(X, self.shape[0], r)))
        if is_array(X):
            indices = as_ragged_array(rows, "intp")
            return (indices, as_ragged_array(distances, "float")) if both else indices
        return (rows, distances) if both else rows

    def query_steps(self, x: Iterable[object], k: int = 1) -> Steps[Visit | Skip, list[Neighbor]]:
        """Search for the one point x, yielding each `Visit` and `Skip`."""
        (q,) = self._queries([x]).floats()
        return search(self.tree, q, checked_k("k", k, self.shape[0]), lp_distance(self.p))

    def cells(self) -> Iterator[kd_tree.Cell]:
        """Every node with its depth and its box, each parent before its children."""
        return kd_tree.cells(self.tree)

    def _search(self, X: object, k: int, r: float = math.inf) -> list[Found]:
        queries, distance = self._queries(X), lp_distance(self.p)
        found = [drain(search(self.tree, q, k, distance, r)) for q in queries.floats()]
        return distances_and_rows(found, queries)

    def _queries(self, X: object) -> Samples:
        return as_samples(X).matching(self.columns, self.shape[1], "the tree has")


def as_given(found: list[Found], X: object) -> tuple[object, object]:
    """The table of distances and that of rows: arrays if the queries X were one."""
    distances, rows = map(list, zip(*found))
    return (as_array(distances), as_array(rows)) if is_array(X) else (distances, rows)


def distances_and_rows(found: list[list[Neighbor]], queries: Samples) -> list[Found]:
    """Each query's neighbours, as two lists. Distances that overflow cannot be put in order."""
    for i, neighbors in enumerate(found):
        if neighbors and neighbors[-1][0] == math.inf:
            raise InputError(
                f"{queries.row_name(i)}: the distance to a neighbour is beyond the range of a "
                "float; scale the columns"
            )
    return [([delta for delta, _ in each], [row for _, row in each]) for each in found]
