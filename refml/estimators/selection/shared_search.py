"""Cross-validating nearest neighbours: candidates that would find the same rows share a search."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import TypeAlias, cast

from refml.errors import RefmlError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Label, Samples, Target
from refml.estimators.kd_tree import distances_and_rows
from refml.estimators.neighbors import KNeighbors, KNeighborsClassifier, KNeighborsRegressor
from refml.estimators.scoring import Outcome, from_evidence
from refml.estimators.selection.folded import Folded, Workers, mapped
from refml.estimators.wrapper import Wrapper
from refml.numerics.fast.fold_neighbors import MOST_ROWS, outside_own_fold
from refml.numerics.neighbors import sharing
from refml.numerics.neighbors.distances import lp_distance
from refml.numerics.neighbors.sharing import Found
from refml.numerics.selection.class_scores import surprise
from refml.numerics.selection.folds import pool
from refml.parameters import Params
from refml.textbook.cross_validation import training_rows

AFTER_SEARCH = ("n_neighbors", "weights")  # the parameters that only choose among what was found

Family: TypeAlias = list[Estimator]  # candidates that differ only in those
Results: TypeAlias = list[list[Outcome]]  # those of each candidate


def shared_predictions(
    data: Folded, variants: list[Estimator], settings: list[Params], executor: Workers
) -> dict[int, list[Outcome]]:
    """The out-of-fold outcomes of the candidates that can share, by their numbers.

    Where a fit fails they are left out, so that the plain loop can say which fails first.
    """
    shared: dict[int, list[Outcome]] = {}
    with suppress(RefmlError):
        for numbers in _families(variants, settings):
            family = [variants[c] for c in numbers]
            for variant in family:
                variant.check_params()
            if not (table := _from_one_fit(family, data)):
                tables = mapped(executor, partial(_fold, family, data), range(len(data.folds)))
                table = [pool(data.folds, each) for each in zip(*tables)]
            shared.update(zip(numbers, table))
    return shared


def _families(variants: Sequence[Estimator], settings: Sequence[Params]) -> Iterable[list[int]]:
    """The numbers of the candidates in each family."""
    families: dict[tuple[int, ...], list[int]] = {}
    for c, (variant, params) in enumerate(zip(variants, settings)):
        if type(variant.innermost) in (KNeighborsClassifier, KNeighborsRegressor):
            # A value may be unhashable, but a grid's candidates hold the very same objects.
            others = (v for name, v in params.items() if not name.endswith(AFTER_SEARCH))
            families.setdefault(tuple(map(id, others)), []).append(c)
    return families.values()


def _fold(family: Family, data: Folded, k: int) -> Results:
    fit, X, y = data.fit_without(k, _widest(family))
    fit, X = fit.unwrapped(X)
    return _outcomes(family, _knn(fit), _knn(fit).neighbors(X), X, y)


def _from_one_fit(family: Family, data: Folded) -> Results | None:
    """A fit to all the rows serves; None where it would be slower, or unlike the folds' fits."""
    X, y, folds = data.X, data.y, data.folds
    if isinstance(family[0], Wrapper) or len(X) > max(MOST_ROWS, len(folds)):
        return None
    fit = _knn(_widest(family).clone().fit(X, y))
    model = fit.fitted.model
    if len(folds) == len(X):
        found = starmap(sharing.without_row, enumerate(fit.neighbors(X, model.k + 1)))
        return _outcomes(family, fit, list(found), X, y)
    trained_on = (y.take(training_rows(fold, len(X))) for fold in folds)
    lacks_a_class = model.classes and any(len(set(t)) < len(model.classes) for t in trained_on)
    if model.algorithm != "brute" or model.p == 1 or lacks_a_class:
        return None
    by_row = dict(outside_own_fold(model.points, folds, model.k, lp_distance(model.p)))
    return _outcomes(family, fit, distances_and_rows([by_row[i] for i in range(len(X))], X), X, y)


def _outcomes(
    family: Family, fit: KNeighbors, found: list[Found], X: Samples, y: Target
) -> Results:
    has_votes = fit.is_classifier and any(_knn(each).weights == "uniform" for each in family)
    votes = [_votes(fit, rows, label) for (_, rows), label in zip(found, y) if has_votes]

    def outcomes(knn: KNeighbors) -> list[Outcome]:
        if votes and knn.weights == "uniform":
            return [with_k(knn.n_neighbors) for with_k in votes]
        nearest = (sharing.first(knn.n_neighbors, each) for each in found)
        model = replace(fit.fitted.model, weights=knn.weights)
        if isinstance(fit, KNeighborsClassifier):
            return from_evidence(fit, map(model.shares, nearest), y)
        return list(map(Outcome, y.floats(X), map(model.mean, nearest)))

    return [outcomes(_knn(variant)) for variant in family]


def _votes(fit: KNeighbors, rows: Sequence[int], actual: Label) -> Callable[[int], Outcome]:
    """The outcome of an equal vote among the first k of these rows."""
    classes, targets = fit.fitted.classes, cast("Sequence[int]", fit.fitted.model.targets)
    voters = [targets[i] for i in rows]
    own = classes.index(actual) if actual in classes else None
    winners, shares = sharing.running_winners(voters), sharing.running_shares(voters, own)
    later = sharing.running_shares(voters, 1) if len(classes) == 2 and own is not None else None
    return lambda k: Outcome(
        actual,
        classes[winners[k - 1]],
        (own == 1, later[k - 1]) if later else None,
        surprise(shares[k - 1]),
    )


def _widest(family: Family) -> Estimator:
    return max(family, key=lambda variant: _knn(variant).n_neighbors)


def _knn(estimator: Estimator) -> KNeighbors:
    return cast("KNeighbors", estimator.innermost)
