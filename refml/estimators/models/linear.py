"""What least squares and logistic regression find, and their certificate."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from refml.estimators.inputs import Label
from refml.estimators.models.rules import Rules, distinct_classes
from refml.forms import COEFFICIENT, FINITE, FLOAT, LABEL, NULL, REAL, WHOLE, record, tuple_of
from refml.notebook import verdict
from refml.numerics.linalg.dependence import Dependence
from refml.numerics.optimality.gradient import GradientCertificate
from refml.numerics.optimality.normal_equations import NormalCertificate
from refml.numerics.regression.least_squares_statistics import Uncertainty
from refml.textbook.matrix import Real, Vector


@dataclass(frozen=True)
class LinearCertificate:
    """The optimality conditions, checked on the answer as returned, and any dependent columns."""

    check: NormalCertificate | GradientCertificate
    dependences: tuple[Dependence, ...]

    @property
    def violation(self) -> float:
        return self.check.violation

    @property
    def tolerance(self) -> float:
        return self.check.tolerance

    @property
    def holds(self) -> bool:
        return self.check.holds

    def _repr_html_(self) -> str:
        return verdict(self.holds, self.check)


NORMAL = record(
    NormalCertificate,
    **dict.fromkeys(["violation", "of_intercept", "norm_violation"], FLOAT),
    worst_column=WHOLE | NULL,
    by_column=tuple_of(FLOAT | NULL),
    tolerance=FLOAT.optional(),
)
GRADIENT = record(
    GradientCertificate,
    **dict.fromkeys(["objective", "loss", "violation", "tolerance"], FLOAT),
    worst_column=WHOLE | NULL,
    worst_class=WHOLE.or_none(),
).where(lambda given: "objective" in given)  # which tells it from the other certificates
DEPENDENCE = record(
    Dependence, column=WHOLE, on=tuple_of(WHOLE), coefficients=tuple_of(REAL), intercept=REAL
)
CERTIFICATE = record(LinearCertificate, check=GRADIENT | NORMAL, dependences=tuple_of(DEPENDENCE))
UNCERTAINTY = record(
    Uncertainty,
    standard_errors=tuple_of(FLOAT | NULL),
    **dict.fromkeys(["residual_deviation", "intercept_standard_error"], FLOAT | NULL),
    **dict.fromkeys(["degrees_of_freedom", "adjusted_r_squared", "f_statistic"], FLOAT.or_none()),
)
UNKNOWN = Uncertainty(None, (), None)


@dataclass(frozen=True)
class LinearModel:
    """f(x) = w·x + b, with the statistics of its fit."""

    kind: ClassVar[Literal["linear"]] = "linear"
    classes: ClassVar[None] = None
    w: tuple[Real, ...]
    b: Real
    remainders: tuple[Real, ...] = ()  # what rounding took from b and each wⱼ
    r_squared: Real | None = None
    uncertainty: Uncertainty = UNKNOWN
    certificate: LinearCertificate | None = None

    schema: ClassVar = {
        "w": tuple_of(COEFFICIENT),
        "b": COEFFICIENT,
        "remainders": tuple_of(COEFFICIENT).optional(),
        "r_squared": REAL.or_none(),
        "uncertainty": UNCERTAINTY.optional(),
        "certificate": CERTIFICATE.or_none(),
    }

    @property
    def coefficients(self) -> list[Vector]:
        """One row, as a logistic model of two classes has."""
        return [(*self.w, self.b)]

    @property
    def standard_errors(self) -> list[tuple[float | None, ...]]:
        return [(*self.uncertainty.standard_errors, self.uncertainty.intercept_standard_error)]

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        yield len(self.w) == width, f"w must be {width} numbers"
        yield len(self.remainders) in (0, len(self.w) + 1), "remainders must match b and w"
        yield (self.uncertainty.f_statistic or 0) >= 0, "f_statistic cannot be negative"


@dataclass(frozen=True)
class LogisticModel:
    """Each row holds w and then b: one row for two classes, and otherwise one for each class."""

    kind: ClassVar[Literal["logistic"]] = "logistic"
    classes: tuple[Label, ...]
    coefficients: tuple[tuple[float, ...], ...]
    standard_errors: tuple[tuple[float | None, ...], ...] = ((None,),)
    log_likelihood: float | None = None
    certificate: LinearCertificate | None = None
    class_totals: tuple[float, ...] | None = None  # the weight of each class's rows

    schema: ClassVar = {
        "classes": tuple_of(LABEL),
        "coefficients": tuple_of(tuple_of(FINITE)),
        "standard_errors": tuple_of(tuple_of(FLOAT | NULL)).optional(),
        "log_likelihood": FLOAT.or_none(),
        "certificate": CERTIFICATE.or_none(),
        "class_totals": tuple_of(FINITE).or_none(),
    }

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        yield distinct_classes(self.classes, fewest=2)
        rows = 1 if len(self.classes) == 2 else len(self.classes)
        yield len(self.coefficients) == rows, f"coefficients must have {rows} rows"
        sound = all(len(row) - 1 == width for row in self.coefficients)
        yield sound, f"a row of coefficients must be {width} numbers and then b"
        if (S := self.class_totals) is not None:
            sound = len(S) == len(self.classes) and min(S) > 0
            yield sound, "class_totals must be a positive number for each class"
