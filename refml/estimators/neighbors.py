"""`KNeighborsClassifier` and `KNeighborsRegressor`."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, overload

from refml.errors import InputError
from refml.estimators.base import Estimator, Learning, Traits
from refml.estimators.classifier import ProbabilityClassifier
from refml.estimators.inputs import Column, Inputs, Samples, Target, Weights
from refml.estimators.inputs.arrays import PerRow
from refml.estimators.inputs.neighbors import checked_k
from refml.estimators.inputs.protocols import Dense, Rows, Sparse
from refml.estimators.kd_tree import Arrays, Nearest, as_given, distances_and_rows
from refml.estimators.models.neighbors import NeighborsModel, Search, Weighting
from refml.numerics.fast.kd_search import search, tree_pays
from refml.numerics.neighbors.distances import lp_distance, nearest
from refml.numerics.neighbors.sharing import Found
from refml.numerics.steps import drain
from refml.parameters import checked, number, whole
from refml.tally import tallied
from refml.textbook.matrix import Vector


@dataclass(eq=False, init=False, repr=False)
class KNeighbors(Estimator[NeighborsModel]):
    """What the classifier and the regressor share."""

    model_type = NeighborsModel
    traits = Traits(takes_weights=False)
    n_neighbors: int = checked(5, whole, at_least=1)
    p: float = checked(2, number, at_least=1, infinite=True)
    weights: Weighting = "uniform"
    algorithm: Literal["auto", Search] = "auto"

    def fit(self, X: Inputs, y: Column, *refused: Column | None, **too: Column | None) -> Self:
        """Keep the rows. The signature offers no weights, so that ensembles resample instead."""
        return super().fit(X, y, *refused, **too)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[NeighborsModel]:
        yield from ()  # the work, and so the steps, come with each query
        k, p = checked_k("n_neighbors", self.n_neighbors, len(X)), float(self.p)
        if weights.count(1) < len(weights):
            raise InputError(f"{type(self).__name__} takes no sample_weight")
        points = tuple(X.floats())
        classes, targets = y.classes(X) if self.is_classifier else ([], y.floats(X))
        algorithm = self.algorithm
        if algorithm == "auto":
            algorithm = "kd_tree" if tree_pays(points, k, p) else "brute"
        return NeighborsModel(points, tuple(targets), tuple(classes), k, p, self.weights, algorithm)

    @overload
    def kneighbors(self, X: Dense | Sparse, n_neighbors: int | None = None) -> Arrays: ...
    @overload
    def kneighbors(self, X: Rows, n_neighbors: int | None = None) -> Nearest: ...
    def kneighbors(self, X: Inputs, n_neighbors: int | None = None) -> tuple[object, object]:
        """The distances and the training rows of each row's neighbours, nearest first."""
        return as_given(self.neighbors(self.query(X), n_neighbors), X)

    def neighbors(self, queries: Samples, n_neighbors: int | None = None) -> list[Found]:
        """`kneighbors`, for rows that have the columns of the fit."""
        model = self.fitted.model
        k, distance = model.k, lp_distance(model.p)
        if n_neighbors is not None:
            k = checked_k("n_neighbors", n_neighbors, len(model.points))
        points = tallied("row", queries.floats(), len(queries))
        if model.algorithm == "kd_tree":
            found = [drain(search(model.tree, q, k, distance)) for q in points]
        elif model.p == 1:
            found = [model.screen.nearest(q, k) for q in points]
        else:
            found = [nearest(model.points, q, k, distance) for q in points]
        return distances_and_rows(found, queries)


@dataclass(eq=False)
class KNeighborsClassifier(KNeighbors, ProbabilityClassifier[NeighborsModel]):
    """Predicts by a vote among the nearest training rows.

    A tie in distance goes to the lower row, and a tie in the vote to the earlier class.

    n_neighbors: how many rows vote.
    p: the distance is Lp, for 1 ≤ p ≤ ∞.
    weights: "uniform", or "distance" for a vote in proportion to 1 / distance.
    algorithm: "kd_tree", "brute", or "auto" for the faster. All give the same answers.

    >>> KNeighborsClassifier(3).fit([[0], [1], [2], [9]], ["a", "a", "b", "b"]).predict([[2]])
    ['a']
    """

    def evidence(self, X: Samples) -> Iterator[Vector]:
        return map(self.fitted.model.shares, self.neighbors(X))


@dataclass(eq=False)
class KNeighborsRegressor(KNeighbors):
    """Predicts the mean target of the nearest training rows; the lower row wins a tie.

    n_neighbors: how many rows are averaged.
    p: the distance is Lp, for 1 ≤ p ≤ ∞.
    weights: "uniform", or "distance" for weights in proportion to 1 / distance.
    algorithm: "kd_tree", "brute", or "auto" for the faster. All give the same answers.

    >>> KNeighborsRegressor(2).fit([[0], [1], [9]], [1, 2, 7]).predict([[0]])
    [1.5]
    """

    predict: ClassVar[PerRow[list[float]]]

    def predictions(self, X: Samples) -> list[float]:
        return list(map(self.fitted.model.mean, self.neighbors(X)))
