"""From a model of any library to a claim. No other library is ever imported."""

from collections.abc import Callable
from os import PathLike
from typing import Any

from refml.auditing.claim import Data, Reading
from refml.auditing.readers import libsvm, own, scikit_learn, stats_models
from refml.auditing.readers.libsvm_file import LibsvmModel, parse
from refml.auditing.readers.shared import Options
from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import layers
from refml.formats.files import Location, read_text
from refml.formats.models import from_text
from refml.formats.tables import Layout

__all__ = ["Options", "open_file", "open_model", "read", "title"]

LIBRARIES = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}


def open_model(model: Any) -> Any:
    """The model itself, or the one in the file of this name."""
    return open_file(model)[0] if isinstance(model, str | PathLike) else model


def open_file(path: Location) -> tuple[Any, Layout | None]:
    """The model in a LIBSVM or refml file; for the latter, also how to find its columns."""
    text = read_text(path)
    try:
        return (parse(text), None) if text.lstrip().startswith("svm_type") else from_text(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def title(model: Any) -> str:
    """The library and the kind of a model."""
    if isinstance(model, Estimator):
        names = [type(layer).__name__ for layer in layers(model)]
        return f"refml {'('.join(names)}{')' * (len(names) - 1)}"
    if isinstance(model, LibsvmModel):
        return f"LIBSVM {'C-SVC' if model.labels else 'ε-SVR'}"
    kind = type(getattr(model, "model", model) if _library(model) == "statsmodels" else model)
    return f"{LIBRARIES.get(_library(model), _library(model))} {kind.__name__}"


def read(model: Any, data: Data, options: Options) -> Reading:
    """What the model claims about this data. Any that cannot be judged is refused by name."""
    name = title(model)
    if isinstance(model, LibsvmModel):
        options.allow_only(name, "C", "epsilon", "class_weight")
        return libsvm.read(model, data, options)
    options.allow_only(name, *(["queries"] if "KNeighbors" in name else []))
    if isinstance(model, Estimator):
        return own.read(model, data, options)
    readers: dict[str, Callable[[Any, Data, Options], Reading]] = {
        **{f"scikit-learn {kind}": reader for kind, reader in scikit_learn.READERS.items()},
        **{f"statsmodels {kind}": reader for kind, reader in stats_models.READERS.items()},
    }
    if name not in readers:
        raise InputError(
            f"cannot audit a {name}; it reads refml's models, the paths of refml and LIBSVM "
            f"model files, and {', '.join(readers)}"
        )
    try:
        return readers[name](model, data, options)
    except InputError as error:
        raise InputError(f"cannot audit this {name}: {error}") from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"this {name} is not fitted, or cannot be read: {error}") from error


def _library(model: Any) -> str:
    return str(type(model).__module__).partition(".")[0]
