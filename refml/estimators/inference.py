"""Tests and intervals for the coefficients of an unpenalised linear or logistic fit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from refml.errors import InputError
from refml.estimators.base import Estimator, Item
from refml.estimators.inputs import Array
from refml.numerics.inference.coefficients import interval, statistic
from refml.numerics.inference.whole_fit import rounded
from refml.parameters import number

if TYPE_CHECKING:
    from refml.estimators.models.linear import LinearModel, LogisticModel

Linear = TypeVar("Linear", bound="LinearModel | LogisticModel", covariant=True)
Figures: TypeAlias = list[float | None]
Interval: TypeAlias = tuple[float, float] | tuple[None, None]
Intervals: TypeAlias = list[Interval] | list[list[Interval]] | Array


class UndefinedError(InputError, AttributeError):
    """A figure that this fit does not have. `hasattr` says False, and the message says why."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def __str__(self) -> str:
        return f"this figure is not available: {self.reason}"


class Inference(Estimator[Linear]):
    """A figure is None for a coefficient that has no standard error."""

    def freedom(self) -> float:
        """The degrees of freedom of a test; an `UndefinedError` if the fit has no tests."""
        raise NotImplementedError

    def for_each(self, f: Callable[[float, float | None], Item]) -> list[list[Item]]:
        """f of each coefficient and its standard error, in rows that end with the intercept."""
        self.freedom()
        rows, errors = self.fitted.model.coefficients, self.fitted.model.standard_errors
        is_whole = list(map(len, errors)) == list(map(len, rows))
        stored((is_whole and all(se is None or se >= 0 for row in errors for se in row)) or None)
        return [list(map(f, map(rounded, row), se)) for row, se in zip(rows, errors)]

    def p_values(self) -> list[Figures]:
        from refml.numerics.inference.tails import p_value  # which a prediction does without

        nu = self.freedom()
        return self.for_each(lambda v, se: p_value(statistic(v, se), nu))

    def intervals(self, level: float) -> list[list[Interval]]:
        from refml.numerics.inference.tails import critical_t

        if not 0 < (level := number("level", level)) < 1:
            raise InputError(f"level must be between 0 and 1, such as 0.95, not {level:g}")
        t = critical_t(1 - level, self.freedom())
        return self.for_each(lambda v, se: interval(v, se, t))

    @property
    def standard_errors_(self) -> Figures | list[Figures] | Array:
        """Shaped like `coef_`; None with a penalty or class weights, or where data cannot tell."""
        return self.fitted.rows_or_row(row[:-1] for row in self.fitted.model.standard_errors)

    @property
    def intercept_standard_error_(self) -> float | Figures | Array | None:
        return self.fitted.one_or_all([row[-1] for row in self.fitted.model.standard_errors])

    @property
    def p_values_(self) -> Figures | list[Figures] | Array:
        """Shaped like `coef_`: the two-sided p-value of each coefficient, against zero."""
        return self.fitted.rows_or_row(row[:-1] for row in self.p_values())

    @property
    def intercept_p_value_(self) -> float | Figures | Array | None:
        return self.fitted.one_or_all([row[-1] for row in self.p_values()])

    def confidence_intervals(self, level: float = 0.95) -> Intervals:
        """(low, high) for each coefficient and then the intercept; a list of them for each class
        if there are more than two."""
        return self.fitted.rows_or_row(self.intervals(level))


def stored(value: Item | None) -> Item:
    """What every fit records, though an older release or a port may not have written it."""
    if value is None:
        raise UndefinedError("the model file lacks the data for it; fit the model again")
    return value
