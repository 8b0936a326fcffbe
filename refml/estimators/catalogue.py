"""The estimators by name, for the command line and for model files. Each is imported when used."""

from collections.abc import Sequence
from importlib import import_module
from typing import assert_never, cast

from refml.estimators.base import Estimator
from refml.estimators.inputs import Label

MODELS = {
    "svc": "SVC",
    "svr": "SVR",
    "primal-svc": "PrimalSVC",
    "linear": "LinearRegression",
    "ridge": "Ridge",
    "logistic": "LogisticRegression",
    "knn": "KNeighborsClassifier",
    "knn-regressor": "KNeighborsRegressor",
    "id3": "ID3Classifier",
    "c45": "C45Classifier",
}
WRAPPERS = ("Standardized", "OneHot")
ESTIMATORS = (*MODELS.values(), *WRAPPERS)


def estimator_class(name: str) -> type[Estimator]:
    """The public class of this name."""
    return cast("type[Estimator]", getattr(import_module("refml"), name))


def layers(estimator: Estimator) -> list[Estimator]:
    """A fitted estimator and those that it wraps, outermost first."""
    model = estimator.fitted.model
    if model.kind == "standardized" or model.kind == "one-hot":
        return [estimator, *layers(model.estimator)]
    return [estimator]


def nominal_values(estimator: Estimator) -> Sequence[Sequence[Label] | None]:
    """For each input column, the values that it had in training; None if it held numbers."""
    model = estimator.fitted.model
    match model.kind:
        case "one-hot":
            return [encoding.levels if encoding else None for encoding in model.encodings]
        case "tree":
            return model.categories
        case "support vectors" | "primal" | "linear" | "logistic" | "neighbors" | "standardized":
            return [None] * (estimator.fitted.width or 0)
    assert_never(model)


def known_values(estimator: Estimator) -> dict[int, list[str]]:
    """For each input column that held text in training, the values that it had."""
    columns = enumerate(nominal_values(estimator))
    return {j: list(map(str, known)) for j, known in columns if known and isinstance(known[0], str)}


def had_strings(estimator: Estimator) -> bool:
    """Whether each sample of the fit was one string."""
    model = layers(estimator)[-1].fitted.model
    vectors = model.vectors[:1] if model.kind == "support vectors" else []
    return estimator.fitted.width is None or any(isinstance(x, str) for x in vectors)
