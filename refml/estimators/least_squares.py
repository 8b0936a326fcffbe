"""`LinearRegression` and `Ridge`."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from refml.errors import ConvergenceError, InputError
from refml.estimators.base import Estimator, Learning, Traits
from refml.estimators.inference import Inference, UndefinedError, stored
from refml.estimators.inputs import Array, Number, Samples, Target, Weights
from refml.estimators.inputs.arrays import PerRow
from refml.estimators.inputs.cells import as_typed, exact_values, fraction
from refml.estimators.inputs.protocols import MaybeNone
from refml.estimators.models.linear import LinearCertificate, LinearModel
from refml.numerics.fast.least_squares import decimal_least_squares
from refml.numerics.linalg.dependence import Design, Kind, as_fraction, design_of
from refml.numerics.optimality.normal_equations import check_normal_equations
from refml.numerics.regression.least_squares import least_squares
from refml.numerics.regression.least_squares_prediction import (
    exact_prediction,
    remainders,
    rounded_prediction,
)
from refml.numerics.regression.least_squares_statistics import explained_share, uncertainty
from refml.parameters import checked, number, shown
from refml.textbook.matrix import Real

FEW_COLUMNS = 8  # up to here, fractions are quick enough for every fit
MAX_EXACT_COLUMNS = 40


class LeastSquares(Estimator[LinearModel]):
    """What `LinearRegression` and `Ridge` share."""

    model_type = LinearModel
    traits = Traits(takes_exact_values=True)
    predict: ClassVar[PerRow[list[Real]]]
    fit_intercept: bool
    exact: bool

    def penalty(self) -> Fraction:
        """α."""
        return Fraction(0)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[LinearModel]:
        alpha, exact = self.penalty(), self.exact
        s = exact_values(weights)
        G = design(X, y, s, bool(self.fit_intercept))
        d = len(X[0])
        if exact and d > MAX_EXACT_COLUMNS:
            raise InputError(
                f"exact=True takes at most {MAX_EXACT_COLUMNS} columns, and X has {d}; "
                "without it the coefficients are the same, rounded to floats"
            )
        if exact or d <= FEW_COLUMNS:
            fit = yield from least_squares(G, d, alpha)
        else:
            fit = decimal_least_squares(G, s, d, alpha)
            yield from (each.converted(float) for each in fit.dependences)

        kind: Kind = as_fraction if exact else float
        w, b = tuple(map(kind, fit.w)), kind(fit.b)
        dependences = tuple(each.converted(kind) for each in fit.dependences)
        check = check_normal_equations(G, w, b, alpha, dependences)
        if not check.holds:
            j = check.worst_column
            place = "the intercept" if j is None else X.column_name(j)
            raise ConvergenceError(
                f"rounded to floats, the fit misses the normal equation of {place} by "
                f"{check.violation:.2g}: a coefficient is too small for a float. "
                "Rescale the data, or use exact=True",
                violation=check.violation,
                tolerance=check.tolerance,
            )
        return LinearModel(
            w,
            b,
            () if exact else remainders((fit.b, *fit.w), G),
            kind(explained_share(G, fit)),
            uncertainty(G, fit),
            LinearCertificate(check, dependences),
        )

    def predictions(self, X: Samples) -> list[Real]:
        """w·x + b for each row."""
        X.require_numbers()
        model = self.fitted.model
        v, rows = (model.b, *model.w), map(exact_values, X)
        if not isinstance(model.b, float):
            return [exact_prediction(v, x) for x in rows]
        rest = model.remainders or [0.0] * len(v)
        predictions: list[Real] = []
        try:
            for x in rows:
                predictions.append(rounded_prediction(v, rest, x))
        except OverflowError:
            place = X.row_name(len(predictions))
            raise InputError(f"{place}: the prediction is beyond the range of a float") from None
        return predictions

    def is_affine_invariant(self) -> bool:
        return bool(self.fit_intercept) and not self.penalty()

    @property
    def coef_(self) -> list[Real] | Array:
        return self.fitted.as_given(list(self.fitted.model.w))

    @property
    def intercept_(self) -> Real:
        return self.fitted.model.b

    @property
    def r_squared_(self) -> Real | None:
        """R² on the rows of the fit. Unlike `score`, it is about zero if there is no intercept."""
        return self.fitted.model.r_squared

    @property
    def certificate_(self) -> LinearCertificate | MaybeNone:
        return self.fitted.model.certificate


@dataclass(eq=False)
class LinearRegression(LeastSquares, Inference[LinearModel]):
    """Least squares. Each coefficient is the exact one, rounded once.

    Integers, fractions and decimals are taken at their exact values. If columns are dependent the
    fit is the one of least ‖w‖, and `certificate_.dependences` names them. A sample weight counts
    as that many rows, in the standard errors too.

    fit_intercept: whether there is a b in f(x) = w·x + b.
    exact: give `Fraction`s, for at most 40 columns.

    >>> model = LinearRegression().fit([[0], [1], [2]], [1, 3, 4])
    >>> model.coef_, model.intercept_
    ([1.5], 1.1666666666666667)
    """

    fit_intercept: bool = True
    exact: bool = False
    standard_errors_: ClassVar[list[float | None] | Array]
    intercept_standard_error_: ClassVar[float | None]

    @property
    def rank_(self) -> int | None:
        """The number of independent columns, the intercept aside."""
        proof = self.certificate_
        return len(self.fitted.model.w) - len(proof.dependences) if proof else None

    @property
    def residual_deviation_(self) -> float | None:
        return self.fitted.model.uncertainty.residual_deviation

    @property
    def degrees_of_freedom_(self) -> float:
        """Of the residuals: the weight of the rows, less the rank and the intercept."""
        return stored(self.fitted.model.uncertainty.degrees_of_freedom)

    @property
    def adjusted_r_squared_(self) -> float:
        self.freedom()
        if (adjusted := self.fitted.model.uncertainty.adjusted_r_squared) is None:
            raise UndefinedError("the target does not vary")
        return adjusted

    @property
    def f_statistic_(self) -> float:
        """Tests all the columns at once, on `rank_` and `degrees_of_freedom_`."""
        self.adjusted_r_squared_  # noqa: B018  (F is undefined wherever that is)
        if self.rank_ == 0:
            raise UndefinedError("no column varies")
        return stored(self.fitted.model.uncertainty.f_statistic)

    @property
    def f_p_value_(self) -> float:
        from refml.numerics.inference.tails import f_tail

        return f_tail(self.f_statistic_, stored(self.rank_), self.degrees_of_freedom_)

    def freedom(self) -> float:
        if (nu := self.degrees_of_freedom_) <= 0:
            raise UndefinedError(
                "no degree of freedom is left (a row's weight counts as that many rows)"
            )
        return nu


@dataclass(eq=False)
class Ridge(LeastSquares):
    """Least squares with a penalty: minimise Σ sᵢ(yᵢ − w·xᵢ − b)² + α‖w‖².

    alpha: α ≥ 0. With 0 this is `LinearRegression`.
    fit_intercept: whether there is a b; it is never penalised.
    exact: give `Fraction`s, for at most 40 columns.

    >>> print(*Ridge(alpha=1, exact=True).fit([[0], [1], [2]], [10, 12, 14]).coef_)
    4/3
    """

    alpha: Number = checked(1.0, number, at_least=0)
    fit_intercept: bool = True
    exact: bool = False

    def penalty(self) -> Fraction:
        alpha = (as_typed if self.exact is True else fraction)(self.alpha)
        if alpha < 0:  # so slightly that its float is zero
            raise InputError(f"alpha must be ≥ 0, not {shown(self.alpha)}")
        return alpha


def design(X: Samples, y: Target, s: Sequence[Real], intercept: bool) -> Design:
    """The exact inner products of the intercept's column, the columns of X, and y."""
    X.require_numbers()
    y.floats(X)  # refuses what is not a number
    columns = [*map(exact_values, zip(*X)), exact_values(y.values)]
    return design_of(columns, s, intercept, X.roundings(s))
