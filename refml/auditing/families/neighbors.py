"""The claim of a nearest-neighbour model: at each query, these rows are nearest and give this."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from refml.auditing.checks import Check, judged
from refml.auditing.claim import Claim, Variant
from refml.auditing.report import Unnoticed
from refml.estimators.inputs import Samples
from refml.numerics.neighbors.distances import Point, lp_distance
from refml.numerics.neighbors.prediction import (
    class_proportions,
    neighbor_weights,
    weighted_average,
)
from refml.numerics.optimality.nearest import (
    between,
    check_nearest,
    is_lost_in_expansion,
    is_tie,
    mean_error,
    vote_error,
    vote_tolerance,
)
from refml.numerics.optimality.verdict import PassMark, pass_mark
from refml.text import counted, figure

MOST_ROWS_QUERIED = 100


@dataclass(frozen=True)
class Query:
    name: str
    point: Point
    neighbors: Sequence[int]
    prediction: float  # a number, or the index of a class


@dataclass(frozen=True)
class NeighborsClaim(Claim):
    X: Samples
    targets: Sequence[float]  # numbers, or indices of classes
    classes: int  # how many; 0 in regression
    k: int
    p: float
    by_distance: bool
    queries: Sequence[Query]
    tol: float
    expanded: bool = False  # whether to allow the rounding of an expanded square

    def objective(self) -> str:
        rule = f"the {'vote' if self.classes else 'mean'} of the {counted(self.k, 'nearest row')}"
        return (
            f"{rule} in the L{figure(self.p)} distance"
            + ", weighted by its reciprocal" * self.by_distance
        )

    def assurance(self) -> str:
        return "It stores just these rows, and at each query it predicts from the nearest."

    def unchecked(self) -> Iterator[str]:
        yield f"its search, beyond {counted(len(self.queries), 'query', 'queries')}"

    def unnoticed(self, tol: float | None) -> Unnoticed:
        return Unnoticed(0, "nothing, since the model stores every row")

    def checks(self, tol: float | None) -> Iterator[Check]:
        mark, points = pass_mark(tol, self.tol), self.X.floats()
        for query in self.queries:
            found = check_nearest(points, query.point, query.neighbors, self.k, self.p)
            inside, outside = found.farthest_claimed, found.nearest_left_out
            if self.expanded and is_lost_in_expansion(found, query.point):
                continue
            check = judged("nearest", "nearest-violation", found.violation, mark)
            yield check.at([pair[1] for pair in (inside, outside) if pair], query.name)
            # At a tie, `predict` need not take the side that `kneighbors` took.
            if inside and not self.expanded and not is_tie(found, self.tol):
                yield self._prediction(query, points).at(where=query.name)

    def _prediction(self, query: Query, points: Sequence[Point]) -> Check:
        distance, mark = lp_distance(self.p), PassMark(vote_tolerance(self.tol))
        pairs = sorted((distance(query.point, points[i]), i) for i in query.neighbors)
        u = neighbor_weights([delta for delta, _ in pairs], self.by_distance)
        y = [self.targets[i] for _, i in pairs]
        if self.classes:
            shares = class_proportions(list(map(int, y)), u, self.classes)
            return judged("vote", "audit-vote", vote_error(shares, int(query.prediction)), mark)
        error = mean_error(query.prediction, weighted_average(y, u), y)
        return judged("mean", "audit-vote", error, mark)

    def variants(self) -> Iterator[Variant]:
        if self.p == 2 and not all(c.ok for c in self.checks(None) if c.name == "nearest"):
            yield Variant("expanded square", replace(self, expanded=True))


def default_queries(X: Samples) -> dict[str, Point]:
    """Rows spread over the data, and for each a point on the way to the next of them."""
    points, step = X.floats(), -(-len(X) // MOST_ROWS_QUERIED)
    rows = range(0, len(X), step)
    queries: dict[str, Point] = {f"the query at {X.row_name(i)}": points[i] for i in rows}
    for i, j in pairwise(rows):
        name = f"the query 3/8 of the way from {X.row_name(i)} to {X.row_name(j)}"
        queries[name] = between(points[i], points[j])
    return queries
