"""What `Standardized` and `OneHot` share: they change X, and leave the rest to an estimator."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import wraps
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, cast

from refml.errors import InputError
from refml.estimators.base import E, Estimator, Learning, M, Traits
from refml.estimators.classifier import Decisions
from refml.estimators.inference import Figures, Inference, Intervals
from refml.estimators.inputs import Array, Column, Inputs, Label, Samples, Target, Weights
from refml.estimators.inputs.arrays import PerRow, per_row
from refml.estimators.inputs.protocols import MaybeNone, Rows
from refml.estimators.models import Certificate
from refml.estimators.models.wrappers import WrapperModel
from refml.parameters import shown
from refml.textbook.matrix import Real

Transformed: TypeAlias = Sequence[Sequence[object]] | Array


def _inner(name: str) -> Any:
    return property(attrgetter(f"estimator_.{name}"), doc="That of `estimator_`, if it has one.")


def _inner_method(name: str) -> Any:
    """The inner estimator's method, on transformed rows. `hasattr` is true only if it has one."""

    def bound(self: "Wrapper") -> object:
        @wraps(getattr(self.estimator, name))
        def method(X: Inputs) -> object:
            return self.answer(lambda X: getattr(self.estimator_, name)(self.transformed(X)), X)

        return method

    return property(bound)


@dataclass(eq=False)
class Wrapper(Estimator[M], Generic[M, E]):
    """A subclass has `learn` and `prepared`. The `estimator` that it is given stays unfitted."""

    estimator: E

    def check_params(self) -> None:
        super().check_params()
        require_estimator(self.estimator).check_params()

    def prepared(self, X: Samples) -> Samples:
        """Rows with the columns of the fit, changed as the training rows were."""
        raise NotImplementedError

    def transformed(self, X: object) -> Samples:
        """The rows of X as the inner estimator takes them, with all that is known about them."""
        return self.prepared(replace(self.query(X), columns=self.fitted.columns))

    def unwrapped(self, X: object) -> tuple[Estimator, Samples]:
        return self.estimator_.unwrapped(self.transformed(X))

    @per_row
    def transform(self, X: Inputs) -> Transformed:
        """The rows of X as the inner estimator sees them."""

        def rows(X: Samples) -> Sequence[Sequence[object]]:
            return [x if isinstance(x, str) else list(x) for x in self.transformed(X)]

        return self.answer(rows, X)

    def fit_transform(self, X: Inputs, y: Column, **weights: Column | None) -> Transformed:
        """`fit`, and then `transform` the same rows."""
        return self.fit(X, y, **weights).transform(cast("Rows", X))

    if not TYPE_CHECKING:

        @property
        def fit(self):
            """It offers `sample_weight` only if the estimator inside takes one."""
            fit = super().fit
            takes_weights = not isinstance(self.estimator, Estimator) or self.traits.takes_weights
            return fit if takes_weights else lambda X, y, *more, **named: fit(X, y, *more, **named)

    def fit_inner(self, X: Samples, y: Target, weights: Weights) -> Learning[Estimator]:
        """Fit a copy of the inner estimator to transformed rows, passing on its steps."""
        inner = self.estimator.clone()
        yield from inner.steps(X, y, None if all(s == 1 for s in weights) else weights)
        return inner

    def predictions(self, X: Samples) -> Sequence[Label | Real]:
        return self.estimator_.predictions(self.transformed(X))

    @property
    def estimator_(self) -> E:
        """The fitted inner estimator. Its coefficients refer to the transformed columns."""
        return cast("E", cast("WrapperModel", self.fitted.model).estimator)

    predict_proba: ClassVar[PerRow[list[list[float]]]] = _inner_method("predict_proba")
    decision_function: ClassVar[PerRow[Decisions]] = _inner_method("decision_function")
    classes_: ClassVar[list[Label] | Array] = _inner("classes_")
    certificate_: ClassVar[Certificate | MaybeNone] = _inner("certificate_")
    p_values_: ClassVar[Figures | list[Figures] | Array] = _inner("p_values_")
    intercept_p_value_: ClassVar[float | Figures | Array | None] = _inner("intercept_p_value_")

    def confidence_intervals(self, level: float = 0.95) -> Intervals:
        """Those of `estimator_`, whose coefficients refer to the transformed columns."""
        return cast("Inference[Any]", self.estimator_).confidence_intervals(level)

    @property
    def is_classifier(self) -> bool:
        return self.innermost.is_classifier

    @property
    def traits(self) -> Traits:
        return self.innermost.traits._replace(takes_missing_values=False)

    @property
    def innermost(self) -> Estimator:
        return require_estimator(self.estimator).innermost


def require_estimator(estimator: object) -> Estimator:
    """The estimator, if it is one of ours."""
    if isinstance(estimator, Estimator):
        return estimator
    raise InputError(f"estimator must be a refml estimator, such as SVC(), not {shown(estimator)}")
