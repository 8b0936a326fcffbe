"""Chapter 14: predicting from a model file."""

import json
from collections.abc import Callable
from fractions import Fraction

from refml.estimators.catalogue import layers
from refml.estimators.classifier import ProbabilityClassifier
from refml.estimators.inputs import Samples
from refml.estimators.voting import VotingClassifier
from refml.formats.models import from_text
from refml.porting.reference.shared import at_each
from refml.porting.values import Computed, JsonObject, Output


def predict(model: JsonObject, queries: list[list[float | str | bool | None] | str]) -> Output:
    estimator, _ = from_text(json.dumps(model))
    inner = layers(estimator)[-1]
    X = estimator.unwrapped(queries)[1] if queries else Samples([])
    output: Output = {"decisions": None, "probabilities": None}
    if isinstance(inner, VotingClassifier):
        output["decisions"] = _rounded(list(inner.evidence(X)) if X else [])
    if isinstance(inner, ProbabilityClassifier):
        output["probabilities"] = at_each(X, inner.predict_proba)
    return output | {"predictions": _rounded(at_each(X, inner.predict))}


def _rounded(value: Computed) -> Computed:
    """An exact model answers in fractions, which a port that only predicts need not have."""
    if isinstance(value, list):
        return list(map(_rounded, value))
    return float(value) if isinstance(value, Fraction) else value


OPERATIONS: dict[str, Callable[..., Output]] = {"predict": predict}
