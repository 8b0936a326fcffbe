"""Putting questions to a model that has scikit-learn's methods, as refml's own have too."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from refml.auditing.checks import same_data
from refml.auditing.claim import Mismatch, Output, Reading
from refml.auditing.families.neighbors import NeighborsClaim, Query, default_queries
from refml.auditing.readers.data import Data, refuse
from refml.auditing.readers.foreign import Foreign
from refml.errors import InputError
from refml.estimators.inputs import Label
from refml.estimators.inputs.samples import as_samples
from refml.numerics.optimality.stored import matching
from refml.textbook.matrix import Vector


def asking(
    model: Foreign, X: Foreign, classes: Sequence[Label]
) -> Callable[[Sequence[int]], list[Output]]:
    """What `predict`, and any `decision_function` and `predict_proba`, give at some rows of X."""

    def ask(rows: Sequence[int]) -> list[Output]:
        some = X.take(rows).value

        def answers(method: str) -> list[Vector]:
            found = model.call(method, some).items if model.has(method) else [[]] * len(rows)
            return [each if isinstance(each, list) else [each] for each in found]

        if not classes:
            return list(map(Output, answers("predict")))
        chosen = [[k] for k in _indices(model.call("predict", some), classes)]
        return list(map(Output, answers("decision_function"), answers("predict_proba"), chosen))

    return ask


def _indices(predictions: Foreign, classes: Sequence[Label]) -> list[int]:
    index = {label: k for k, label in enumerate(classes)}
    return [index.get(label, -1) for label in predictions.items]


@dataclass(frozen=True)
class StoredRows:
    """What a nearest-neighbour model keeps."""

    points: Sequence[tuple[float, ...]]
    targets: Sequence[float]  # numbers, or indices of classes
    classes: Sequence[Label]


def neighbors(
    model: Foreign,
    stored: StoredRows,
    data: Data,
    queries: object,
    rule: tuple[int, float, bool],
    tol: float,
) -> Reading:
    """Match the stored rows with those of the data, and ask for the neighbours of some points."""
    refuse({"sample_weight for neighbours; leave it out": set(data.weights) != {1}})
    X, classes = data.X, stored.classes
    targets = data.labels(classes, data.weights) if classes else data.y.floats(X)
    places = matching(list(zip(stored.points, stored.targets)), list(zip(X.floats(), targets)))
    row_of = [i for i in places if i is not None]
    if not len(row_of) == len(places) == len(X):
        unmatched = sorted(set(range(len(X))).difference(row_of))
        raise Mismatch(
            f"{len(row_of):,} of the {len(places):,} stored rows are among the {len(X):,} given",
            unmatched,
        )

    points = default_queries(X)
    if queries is not None:
        given = as_samples(queries, "queries")
        given = given.select(X.columns) if given.columns and X.columns else given
        if given.width != X.width:
            raise InputError(f"queries must have {X.width} columns")
        points = {f"query {i}": q for i, q in enumerate(given.floats())}
    rows = list(map(list, points.values()))
    found = [[row_of[int(k)] for k in each] for each in model.call("kneighbors", rows).each[1].rows]
    predictions = model.call("predict", rows)
    answers = _indices(predictions, classes) if classes else predictions.numbers
    asked = list(map(Query, points, points.values(), found, answers))
    return Reading(
        NeighborsClaim(X, targets, len(classes), *rule, asked, tol), checks=[same_data()]
    )
