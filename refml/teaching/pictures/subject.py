"""What is being drawn: a model, perhaps inside wrappers, and the words that describe it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import had_strings, layers
from refml.estimators.inputs import Label, Samples, Target
from refml.estimators.inputs.kernel_parts import formula
from refml.estimators.inputs.kernels import in_numbers
from refml.estimators.inputs.samples import as_samples
from refml.estimators.inputs.targets import as_target
from refml.estimators.models import Model
from refml.estimators.models.machines import SupportVectorModel
from refml.estimators.models.neighbors import NeighborsModel
from refml.estimators.wrapper import Wrapper, require_estimator
from refml.numerics.kernels.vectors import LinearKernel
from refml.numerics.svm.decision import Machine
from refml.teaching.pictures.svg import label
from refml.text import figure
from refml.textbook.matrix import Real

WRAPPED = {"Standardized": "columns standardised", "OneHot": "text one-hot encoded"}
TELLING = ("loss", "C", "epsilon", "alpha", "n_neighbors", "p", "confidence", "max_depth")
SYMBOLS = {"epsilon": "ε", "alpha": "α", "n_neighbors": "k"}


@dataclass(frozen=True)
class Subject:
    """A fitted estimator."""

    estimator: Estimator

    @cached_property
    def inner(self) -> Estimator:
        """The estimator within any wrappers. A kernel computes in floats, which is far quicker."""
        inner = layers(self.estimator)[-1]
        model = inner.fitted.model
        if isinstance(model, SupportVectorModel) and model.exact and model.machines[0].w is None:
            fitted = replace(inner.fitted, model=_in_floats(model))
            inner = inner.clone()
            inner.fitted_ = fitted
        return inner

    @property
    def model(self) -> Model:
        return self.inner.fitted.model

    def transformed(self, X: Samples) -> Samples:
        """The rows as the inner estimator sees them."""
        return self.estimator.unwrapped(X)[1]

    def predict(self, X: Samples) -> Sequence[Label | Real]:
        return self.inner.predictions(self.transformed(X))

    def affordable_calls(self) -> int:
        """How many predictions one drawing may ask for: under a second's worth."""
        model, width = self.model, self.inner.fitted.width or 1
        microseconds = 10 + width
        if isinstance(model, SupportVectorModel) and not isinstance(model.kernel, LinearKernel):
            microseconds += max(len(m.w or ()) for m in model.machines) // 2
            if not all(m.w for m in model.machines):
                microseconds += len(model.vectors) * (20 + width) // 100
        if isinstance(model, NeighborsModel):
            compared = len(model.points) if model.algorithm == "brute" else 40 * width
            microseconds += 2 * model.k + compared * (20 + width) // (100 if model.p == 2 else 15)
        return int(650_000 // microseconds)

    def support_rows(self, X: Samples) -> set[int] | None:
        """The rows that are support vectors; None if X is not what the machine was fitted to."""
        model = self.model
        if not isinstance(model, SupportVectorModel):
            return set()
        if max(model.rows, default=0) >= len(X):
            return None
        found = self.transformed(X.take(model.rows)).floats() if model.rows else []
        is_same = found == [tuple(map(float, x)) for x in model.vectors]
        return set(model.rows) if is_same else None


def labelled(kind: str, X: object, y: object) -> tuple[Samples, Target]:
    """The data, for a kind of picture that cannot do without."""
    if X is None or y is None:
        raise InputError(f"a {kind!r} picture needs data: X and y, or DATA on the command line")
    samples = as_samples(X)
    return samples, as_target(y, samples)


def unfitted(estimator: Estimator) -> Estimator:
    """A fresh copy, with the parameters of the last fit if there was one."""
    if hasattr(estimator, "fitted_"):
        estimator = type(estimator)(**estimator.fitted.params)
    return estimator.clone()


def has_coordinates(estimator: Estimator) -> bool:
    """False for a fit to strings or to a kernel matrix, which has no axes to be drawn on."""
    if not hasattr(estimator, "fitted_"):
        return True
    return not (had_strings(estimator) or layers(estimator)[-1].traits.is_pairwise)


def description(estimator: Estimator, leaving_out: str = "") -> str:
    """The estimator's name and the parameters that tell most about it."""
    inner, wrapping = unfitted(estimator), []
    while isinstance(inner, Wrapper):
        wrapping.append(WRAPPED.get(type(inner).__name__, "wrapped"))
        inner = require_estimator(inner.estimator)
    params, parts = inner.get_params(), [type(inner).__name__]
    model = layers(estimator)[-1].fitted.model if hasattr(estimator, "fitted_") else None
    if isinstance(model, SupportVectorModel) and not leaving_out:
        parts.append(f"K(x, z) = {label(formula(model.kernel), 400)}")
    elif isinstance(params.get("kernel"), str) and leaving_out != "kernel":
        parts.append(f"{label(params['kernel'])} kernel")
    for name in TELLING:
        if params.get(name) is not None and name != leaving_out:
            value = "∞" if params[name] == float("inf") else label(figure(params[name]))
            parts.append(f"{SYMBOLS.get(name, name)} = {value}")
    return ", ".join(parts + wrapping)


def _in_floats(model: SupportVectorModel) -> SupportVectorModel:
    return replace(
        model,
        kernel=in_numbers(model.kernel, exact=False),
        vectors=[x if isinstance(x, str) else tuple(map(float, x)) for x in model.vectors],
        machines=[Machine(m.support, [*map(float, m.beta)], float(m.b)) for m in model.machines],
    )
