"""The estimators by name, for the command line and for model files. Each is imported when used."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from refml.estimators.base import Estimator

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


def estimator_class(name: str) -> Any:
    """The public class of this name."""
    return getattr(import_module("refml"), name)


def layers(estimator: Estimator[Any]) -> list[Any]:
    """A fitted estimator and those that it wraps, outermost first."""
    found = [estimator]
    while hasattr(type(found[-1]), "estimator_"):
        found.append(found[-1].fitted.model.estimator)
    return found


def known_values(estimator: Estimator[Any]) -> dict[int, Sequence[str]]:
    """For each input column that held text in training, the values that it had."""
    model = estimator.fitted.model
    columns = getattr(model, "encodings", None) or getattr(model, "categories", ())
    values: list[Any] = [getattr(column, "levels", column) for column in columns]
    return {j: known for j, known in enumerate(values) if known and isinstance(known[0], str)}
