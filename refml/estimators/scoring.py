"""The scores by name, and what they need to know of each row."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.classifier import Classifier, ProbabilityClassifier
from refml.estimators.inputs import Label, Samples, Target, Weights
from refml.numerics.linalg.vector import subtract
from refml.numerics.selection import class_scores
from refml.numerics.selection.scores import accuracy, r_squared, root_mean_square
from refml.parameters import choice
from refml.textbook.matrix import Real, Vector

Scoring: TypeAlias = Literal[
    "accuracy", "balanced_accuracy", "auc", "log_loss", "r_squared", "rmse"
]
Folds: TypeAlias = Sequence[Sequence[int]]
Outcomes: TypeAlias = Sequence["Outcome"]

# The first of each is the default.
OF_CLASSES: tuple[Scoring, ...] = ("accuracy", "balanced_accuracy", "auc", "log_loss")
OF_NUMBERS: tuple[Scoring, ...] = ("r_squared", "rmse")
LOWER_IS_BETTER: tuple[Scoring, ...] = ("log_loss", "rmse")


class Outcome(NamedTuple):
    """What a model made of one row."""

    actual: Label | Real
    predicted: Label | Real
    ranked: tuple[bool, Real] | None = None  # of two classes: whether it is the later, and its f
    loss: float | None = None  # −log of the probability of its class, if there are probabilities


def checked_scoring(scoring: object, estimator: Estimator) -> Scoring:
    """The score of this name if the estimator can be judged by it, or for None the default."""
    names = OF_CLASSES if estimator.is_classifier else OF_NUMBERS
    name = names[0] if scoring is None else choice("the score", scoring, names)
    if name == "log_loss" and not isinstance(estimator.innermost, ProbabilityClassifier):
        kind = type(estimator.innermost).__name__
        raise InputError(f"log-loss needs probabilities, and {kind} gives none; try auc")
    return name


def outcomes(estimator: Estimator, X: Samples, y: Target) -> list[Outcome]:
    """Each row is put to the model once, whichever scores are wanted."""
    estimator, X = estimator.unwrapped(X)
    if isinstance(estimator, Classifier):
        return from_evidence(estimator, estimator.evidence(X), y)
    return list(map(Outcome, y.floats(X), estimator.predictions(X)))


def from_evidence(model: Classifier, evidence: Iterable[Vector], y: Target) -> list[Outcome]:
    index, found = {label: k for k, label in enumerate(model.fitted.classes)}, []
    for actual, f in zip(y, evidence):
        k, loss = index.get(actual), None
        if isinstance(model, ProbabilityClassifier):
            loss = class_scores.surprise(0) if k is None else model.loss(f, k)
        ranked = (k == 1, f[-1]) if len(index) == 2 and k is not None else None
        found.append(Outcome(actual, model.label(f), ranked, loss))
    return found


def with_weight(found: Outcomes, weights: Weights) -> tuple[list[Outcome], list[float]]:
    """The rows that count, and their weights: below 1, so that no sum or product overflows."""
    _, exponent = math.frexp(max(weights))
    if len(set(weights)) == 1 and weights[0]:
        return list(found), [math.ldexp(weights[0], -exponent)] * len(found)
    s = [math.ldexp(s_i, -exponent) for s_i in weights]
    return [each for each, s_i in zip(found, s) if s_i], list(filter(None, s))


def score(name: Scoring, found: Outcomes, weights: Weights) -> float | None:
    """None if these rows have no such score."""
    found, s = with_weight(found, weights)
    if not found:
        return None
    actual, predicted, ranked, losses = zip(*found)
    match name:
        case "accuracy":
            return accuracy(actual, predicted, s)
        case "balanced_accuracy":
            return class_scores.balanced_accuracy(actual, predicted, s)
        case "auc" if None not in ranked and len(set(actual)) == 2:
            is_later, f = zip(*ranked)
            return class_scores.auc(is_later, f, s)
        case "log_loss" if None not in losses:
            return class_scores.log_loss(losses, s)
        case "r_squared":
            return r_squared(actual, list(map(float, predicted)), s)
        case "rmse":
            return root_mean_square(subtract(actual, list(map(float, predicted))), s)
    return None


def fold_scores(name: Scoring, found: Outcomes, s: Weights, folds: Folds) -> list[float | None]:
    """The score of each fold by itself. R² has none where the fold's targets are all the same."""
    return [
        None
        if name == "r_squared" and len({found[i].actual for i in fold if s[i]}) < 2
        else score(name, [found[i] for i in fold], [s[i] for i in fold])
        for fold in folds
    ]


def validated_score(name: Scoring, found: Outcomes, s: Weights, folds: Folds) -> float | None:
    """The score of all the folds together. Only the AUC must keep their rows apart."""
    if name == "auc":
        return class_scores.mean_of_folds(fold_scores(name, found, s, folds))
    return score(name, found, s)
