"""What several of scikit-learn's estimators have alike."""

from collections.abc import Sequence

from refml.auditing.readers.data import Data
from refml.auditing.readers.foreign import Foreign, version_of
from refml.estimators.inputs import Label
from refml.estimators.inputs.costs import class_factors
from refml.parameters import shown
from refml.textbook.matrix import Real

STOPPED_EARLY = {
    "iteration limit": "The solver stopped at max_iter, before it had converged. Raise that, "
    "and scale the columns if they differ much in size."
}


def aligned(model: Foreign, data: Data) -> Data:
    names, width = model.get("feature_names_in_", ()).items, model.get("n_features_in_").value
    return data.with_columns(names, width if data.X.width else None)


def classes_of(model: Foreign) -> list[Label]:
    return model.get("classes_", ()).items


def version() -> tuple[int, ...]:
    """A model does not keep the version that fitted it, so this is the one that has loaded it."""
    major, minor, *_ = version_of("sklearn").split(".")
    return int(major), int(minor)


def settings(model: Foreign, *names: str) -> dict[str, object]:
    """Those of the named parameters that are in use, for the report."""
    found = {
        name: model.get(name).plain
        for name in names
        if not model.get(name).is_one_of(None, "deprecated")
    }
    return {name: v if isinstance(v, str | int | float) else shown(v) for name, v in found.items()}


def factors(model: Foreign, labels: list[int], counted: list[Real] | None = None) -> list[float]:
    """The class weights. "balanced" counts rows, unless it is given weights to count."""
    classes, weights = classes_of(model), counted or [1] * len(labels)
    return list(
        map(float, class_factors(model.get("class_weight").value, classes, labels, weights))
    )


def class_weighted(data: Data, labels: Sequence[int], by_class: Sequence[float]) -> list[float]:
    return [s * by_class[label] for s, label in zip(data.s, labels)]


def loose_tolerance(model: Foreign, default: float) -> dict[str, str]:
    if not model.get("tol") or (tol := model["tol"].number) <= default:
        return {}
    return {
        "loose tolerance": f"It was fitted with tol={tol:g}, and is held to the default of "
        f"{default:g}. Fit it again; or, if the effect above does not matter, give the audit a tol."
    }
