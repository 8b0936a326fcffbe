"""Judging an estimator on rows that it has not seen, and choosing its parameters that way."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from refml.errors import InputError, RefmlError as RefmlError
from refml.estimators.base import E, Estimator
from refml.estimators.inputs import Column, Inputs, Label, Weights as Weights
from refml.estimators.inputs.arrays import Array, as_array, is_array, lossless_type
from refml.estimators.inputs.cells import listed
from refml.estimators.inputs.samples import Samples as Samples, as_samples as as_samples
from refml.estimators.inputs.targets import (
    Target as Target,
    as_target as as_target,
    as_weights as as_weights,
)
from refml.estimators.scoring import (
    LOWER_IS_BETTER,
    Outcome,
    Scoring,
    checked_scoring as checked_scoring,
    fold_scores,
    outcomes as outcomes,
    validated_score,
)
from refml.estimators.selection.shared_search import shared_predictions
from refml.estimators.selection.trial import Trial, mapped, require_usable
from refml.estimators.wrapper import require_estimator as require_estimator
from refml.numerics.selection.folds import (
    WORD as WORD,
    best,
    candidates,
    deal as deal,
    leave_one_out as leave_one_out,
    pool,
)
from refml.parameters import Params, shown, whole as whole
from refml.tally import tallied as tallied
from refml.textbook.cross_validation import training_rows as training_rows
from refml.textbook.matrix import Real

if TYPE_CHECKING:
    from concurrent.futures import Executor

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
    executor: "Executor | None" = None,
) -> CrossValidation:
    """Predict each of `cv` folds from a fit to the others; "loo" leaves out one row at a time.

    The rows are shuffled from `seed`, and a classifier's folds are stratified. Any executor gives
    the same result as none. `estimator` itself stays unfitted.

    scoring: for a classifier "accuracy" (the default), "balanced_accuracy", "auc" or "log_loss";
        for a regressor "r_squared" (the default) or "rmse".
    """
    trial = Trial(estimator, X, y, sample_weight, cv, seed, scoring)
    return _scored(trial, next(_predict(trial, estimator, [{}], executor)), is_array(X))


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
    executor: "Executor | None" = None,
) -> GridSearch[Chosen]:
    """Cross-validate every combination in a grid such as {"C": [1, 10]}, on the same folds.

    The first of the best wins: the lowest for "log_loss" and "rmse", and otherwise the highest.
    A wrapped estimator's parameter is written "estimator__C".
    """
    trial = Trial(estimator, X, y, sample_weight, cv, seed, scoring)
    settings = candidates(_checked_grid(grid))
    results = [
        _scored(trial, found, is_array(X))
        for found in _predict(trial, estimator, settings, executor)
    ]
    scores = [result.score for result in results]
    k = best(scores, are_losses=trial.scoring in LOWER_IS_BETTER)
    if trial.scoring == "log_loss" and scores[k] == math.inf:
        raise InputError(
            "every candidate gives probability 0 to some row's own class, so its log-loss is "
            "infinite; choose by another score"
        )
    refitted = _variant(estimator, settings[k]).fit(trial.X, trial.y, trial.weights)
    return GridSearch(settings[k], scores[k], refitted, results[k], settings, scores)


def _checked_grid(grid: object) -> dict[str, list[object]]:
    if not isinstance(grid, Mapping) or not all(isinstance(name, str) for name in grid):
        raise InputError(f"grid must map parameter names to lists of values, not {shown(grid)}")
    values = {name: listed(grid[name], f"the grid's {name!r}") for name in grid}
    for name in values:
        if not values[name]:
            raise InputError(f"the grid has no values for {name!r}")
    if math.prod(map(len, values.values())) > MAX_CANDIDATES:
        raise InputError(f"the grid has more than {MAX_CANDIDATES:,} candidates, the limit")
    return values


def _variant(estimator: Chosen, params: Params) -> Chosen:
    """A copy with these parameters, which shares no inner estimator with the grid."""
    own = {name: p.clone() if isinstance(p, Estimator) else p for name, p in params.items()}
    return estimator.clone().set_params(**own)


def _predict(
    trial: Trial, estimator: Estimator, settings: Sequence[Params], executor: "Executor | None"
) -> Iterator[list[Outcome]]:
    """The out-of-fold outcomes for each setting of the parameters, in order."""
    variants = [_variant(estimator, params) for params in settings]
    if executor is not None:
        require_usable(executor, variants)
    shared, k = shared_predictions(trial, variants, settings, executor), len(trial.folds)
    labels = ("".join(f"{p}={shown(v)}, " for p, v in params.items()) for params in settings)
    rest = [each for c, each in enumerate(zip(variants, labels)) if c not in shared]
    by_fold = mapped(executor, trial.predict_fold, list(product(rest, range(k))))
    for c in range(len(variants)):
        yield shared[c] if c in shared else pool(trial.folds, list(islice(by_fold, k)))


def _scored(trial: Trial, found: list[Outcome], in_array: bool) -> CrossValidation:
    """The score of the outcomes, all together and fold by fold."""
    score = validated_score(trial.scoring, found, trial.weights, trial.folds)
    if score is None:
        raise InputError(f"a candidate cannot be scored by {trial.scoring!r}")
    by_fold = fold_scores(trial.scoring, found, trial.weights, trial.folds)
    y = [each.predicted for each in found]
    predictions = as_array(y, lossless_type(y)) if in_array else y
    return CrossValidation(score, by_fold, predictions, trial.folds, trial.scoring, found)
