"""Judging an estimator on rows that it has not seen, and choosing its parameters that way."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Generic, Literal, TypeVar

from refml.errors import InputError
from refml.estimators.base import E, Estimator
from refml.estimators.inputs import Array, Column, Inputs, Label
from refml.estimators.inputs.arrays import as_array, is_array, lossless_type
from refml.estimators.inputs.cells import listed
from refml.estimators.scoring import LOWER_IS_BETTER, Outcome, Scoring, fold_scores, validated_score
from refml.estimators.selection.folded import Folded, Workers, mapped, require_usable
from refml.estimators.selection.shared_search import shared_predictions
from refml.numerics.selection.folds import best, candidates, pool
from refml.parameters import Params, shown
from refml.textbook.matrix import Real

Chosen = TypeVar("Chosen", bound=Estimator)

MAX_CANDIDATES = 10_000


@dataclass(frozen=True)
class CrossValidation:
    """How well each row is predicted by a fit without it."""

    score: float  # of all the predictions together; for the AUC, the mean over the folds
    fold_scores: list[float | None]  # None for a fold with no weight, or too few different targets
    predictions: list[Label | Real] | Array = field(repr=False)  # each by a fit without its row
    folds: list[list[int]] = field(repr=False)
    scoring: Scoring = field(repr=False)
    outcomes: list[Outcome] = field(repr=False, compare=False)


@dataclass(frozen=True)
class GridSearch(Generic[E]):
    """The candidates with their scores, and the best of them fitted to all the rows."""

    best_params: Params
    best_score: float
    best_estimator: E = field(repr=False)
    best_validation: CrossValidation = field(repr=False)
    candidates: list[Params] = field(repr=False)
    scores: list[float] = field(repr=False)


def cross_validate(
    estimator: Estimator,
    X: Inputs,
    y: Column,
    cv: int | Literal["loo"] = 5,
    *,
    scoring: Scoring | None = None,
    sample_weight: Column | None = None,
    seed: int = 0,
    executor: Workers = None,
) -> CrossValidation:
    """Predict each of `cv` folds from a fit to the others; "loo" leaves out one row at a time.

    The rows are shuffled from `seed`, and a classifier's folds are stratified. Any executor gives
    the same result as none. `estimator` itself stays unfitted.

    scoring: for a classifier "accuracy" (the default), "balanced_accuracy", "auc" or "log_loss";
        for a regressor "r_squared" (the default) or "rmse".
    """
    data = Folded(estimator, X, y, cv, scoring, sample_weight, seed)
    return next(_validate(data, estimator, [{}], executor, is_array(X)))


def grid_search(
    estimator: Chosen,
    grid: Mapping[str, Column],
    X: Inputs,
    y: Column,
    cv: int | Literal["loo"] = 5,
    *,
    scoring: Scoring | None = None,
    sample_weight: Column | None = None,
    seed: int = 0,
    executor: Workers = None,
) -> GridSearch[Chosen]:
    """Cross-validate every combination in a grid such as {"C": [1, 10]}, on the same folds.

    The first of the best wins: the lowest for "log_loss" and "rmse", and otherwise the highest.
    A wrapped estimator's parameter is written "estimator__C".
    """
    data = Folded(estimator, X, y, cv, scoring, sample_weight, seed)
    settings = candidates(_checked_grid(grid))
    results = list(_validate(data, estimator, settings, executor, is_array(X)))
    scores = [result.score for result in results]
    k = best(scores, are_losses=data.scoring in LOWER_IS_BETTER)
    if data.scoring == "log_loss" and scores[k] == math.inf:
        raise InputError(
            "every candidate gives probability 0 to some row's own class, so its log-loss is "
            "infinite; choose by another score"
        )
    refitted = _variant(estimator, settings[k]).fit(data.X, data.y, data.sample_weight)
    return GridSearch(settings[k], scores[k], refitted, results[k], settings, scores)


def _checked_grid(grid: object) -> dict[str, list[object]]:
    if not isinstance(grid, Mapping) or not all(isinstance(name, str) for name in grid):
        raise InputError(f"grid must map parameter names to lists of values, not {shown(grid)}")
    values = {name: listed(grid[name], f"the grid's {name!r}") for name in grid}
    if empty := [name for name in values if not values[name]]:
        raise InputError(f"the grid has no values for {empty[0]!r}")
    if math.prod(map(len, values.values())) > MAX_CANDIDATES:
        raise InputError(f"the grid has more than {MAX_CANDIDATES:,} candidates, the limit")
    return values


def _variant(estimator: Chosen, params: Params) -> Chosen:
    """A copy with these parameters, which shares no inner estimator with the grid."""
    own = {name: p.clone() if isinstance(p, Estimator) else p for name, p in params.items()}
    return estimator.clone().set_params(**own)


def _validate(
    data: Folded, estimator: Estimator, settings: list[Params], executor: Workers, in_array: bool
) -> Iterator[CrossValidation]:
    """The result for each setting of the parameters, in order."""
    variants, folds = [_variant(estimator, params) for params in settings], data.folds
    if executor is not None:
        require_usable(executor, variants)
    shared = {} if data.sample_weight else shared_predictions(data, variants, settings, executor)
    labels = ("".join(f"{p}={shown(v)}, " for p, v in params.items()) for params in settings)
    rest = [each for c, each in enumerate(zip(variants, labels)) if c not in shared]
    by_fold = mapped(executor, data.predict_fold, list(product(rest, range(len(folds)))))
    for c in range(len(variants)):
        found = shared[c] if c in shared else pool(folds, list(islice(by_fold, len(folds))))
        if (score := validated_score(data.scoring, found, data.s, folds)) is None:
            raise InputError(f"a candidate cannot be scored by {data.scoring!r}")
        each = fold_scores(data.scoring, found, data.s, folds)
        y = [outcome.predicted for outcome in found]
        predictions = as_array(y, lossless_type(y)) if in_array else y
        yield CrossValidation(score, each, predictions, folds, data.scoring, found)
