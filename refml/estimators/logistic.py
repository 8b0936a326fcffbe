"""Logistic regression, for two classes or more."""

from dataclasses import dataclass
from itertools import compress
from math import inf
from typing import Literal

from refml.errors import ConvergenceError, InputError, SeparationError
from refml.estimators.base import Learning, finite_scores
from refml.estimators.classifier import DecisionClassifier, ProbabilityClassifier
from refml.estimators.inference import Inference, UndefinedError, stored
from refml.estimators.inputs import Array, Label, Number, Samples, Target, Weights
from refml.estimators.inputs.cells import exact_values
from refml.estimators.inputs.costs import ClassWeight, checked_class_weight, class_weighted
from refml.estimators.inputs.protocols import MaybeNone
from refml.estimators.inputs.targets import weighted_classes
from refml.estimators.models.linear import LinearCertificate, LogisticModel
from refml.numerics.fast.dependence import dependent_columns
from refml.numerics.fast.row_span import is_wide
from refml.numerics.inference import whole_fit
from refml.numerics.linalg.dependence import Dependence
from refml.numerics.linalg.rounding import TAU, Rounding
from refml.numerics.optimality.gradient import FitInputs
from refml.numerics.regression.logistic import logistic_regression
from refml.numerics.regression.losses import softmax, softmax_loss
from refml.numerics.selection.class_scores import totals_by
from refml.parameters import checked, listing, number
from refml.textbook.knn import winner
from refml.textbook.logistic import sigmoid
from refml.textbook.matrix import Matrix, Real, Vector, dot

# A Newton step solves a system with one equation for each coefficient.
MAX_COEFFICIENTS = 2000


@dataclass(eq=False)
class LogisticRegression(
    ProbabilityClassifier[LogisticModel],
    DecisionClassifier[LogisticModel],
    Inference[LogisticModel],
):
    """Maximise Σ sᵢ log p(yᵢ | xᵢ) − ½α‖w‖², by softmax if there are more than two classes.

    alpha: the strength of the penalty, which is scikit-learn's 1/C. At 0, data that has no
        maximum of the likelihood raises `SeparationError`.
    fit_intercept: whether to fit b, which is never penalised.
    solver: "newton", or "gradient" for gradient ascent.
    tol: how far the gradient may be from zero, relative to the size of its terms.
    class_weight: a factor on the weights of each class's rows, or "balanced". Such weights do not
        count rows, so the fit then has no standard errors or tests.

    >>> model = LogisticRegression().fit([[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1])
    >>> round(model.coef_[0], 6), round(model.predict_proba([[1]])[0][1], 6)
    (1.386294, 0.666667)
    """

    model_type = LogisticModel
    alpha: Number = checked(0.0, number, at_least=0)
    fit_intercept: bool = True
    solver: Literal["newton", "gradient"] = "newton"
    tol: float = checked(1e-10, number, above=0, at_most=0.1)
    class_weight: ClassWeight = checked(None, checked_class_weight)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[LogisticModel]:
        alpha, intercept, tol = float(self.alpha), bool(self.fit_intercept), float(self.tol)
        s = class_weighted(self.class_weight, X, y, weights)
        rows = Matrix(compress(X.floats(), s))
        classes, labels = weighted_classes(*y.classes(X), s)
        width = len(rows) if is_wide(rows, alpha) else len(rows[0])
        if (count := (len(classes) - 1) * (width + 1)) > MAX_COEFFICIENTS:
            raise InputError(
                f"{len(classes)} classes and {len(rows[0])} columns make {count} coefficients, "
                f"and the limit is {MAX_COEFFICIENTS}; use fewer columns or SVC, "
                "or a regression model if y is a quantity"
            )

        given = FitInputs(rows, list(filter(None, s)), alpha, intercept, tol)
        roundings = [] if alpha else X.roundings(s)
        try:
            fit = yield from logistic_regression(given, labels, self.solver, roundings)
        except SeparationError as error:
            names = [X.columns[j] for j in error.columns] if X.columns else error.columns
            error.args = (f"{error}. They are separated along {listing(names, 'column', 5, repr)}",)
            raise
        if fit.dependences and not all(rounding.relative for rounding in roundings):
            _require_dependent(fit.dependences, X, s, intercept, roundings)
        errors = fit.errors if self.class_weight is None else []
        unknown = [[None] * len(row) for row in fit.coefficients[len(errors) :]]
        S = totals_by(labels, given.s)
        return LogisticModel(
            tuple(classes),
            tuple(tuple(map(float, row)) for row in fit.coefficients),
            tuple(map(tuple, [*unknown, *errors])),
            -fit.certificate.loss,
            LinearCertificate(fit.certificate, tuple(fit.dependences)),
            tuple(float(S[k]) for k in sorted(S)),
        )

    def evidence(self, X: Samples) -> list[list[Real]]:
        """The log-odds of the later of two classes; with more, w·x + b for each class."""
        coefficients, points = self.fitted.model.coefficients, [(*x, 1.0) for x in X.floats()]
        return finite_scores(lambda x: [dot(row, x) for row in coefficients], points, X)

    def probabilities(self, f: Vector) -> list[float]:
        return softmax(f) if len(f) > 1 else [sigmoid(-f[0]), sigmoid(f[0])]

    def label(self, f: Vector) -> Label:
        return self.fitted.model.classes[winner(f) if len(f) > 1 else f[0] > 0]

    def loss(self, f: Vector, k: int) -> float:
        return float(softmax_loss(f if len(f) > 1 else (0.0, *f), k))

    def is_affine_invariant(self) -> bool:
        return bool(self.fit_intercept) and not float(self.alpha)

    @property
    def coef_(self) -> list[float] | list[list[float]] | Array:
        return self.fitted.rows_or_row(row[:-1] for row in self.fitted.model.coefficients)

    @property
    def intercept_(self) -> float | list[float] | Array:
        return self.fitted.one_or_all([row[-1] for row in self.fitted.model.coefficients])

    @property
    def log_likelihood_(self) -> float | None:
        """Σ sᵢ log p(yᵢ | xᵢ) on the rows of the fit, without the penalty."""
        return self.fitted.model.log_likelihood

    @property
    def deviance_(self) -> float:
        """−2 times `log_likelihood_`."""
        return whole_fit.deviance(stored(self.log_likelihood_))

    @property
    def null_deviance_(self) -> float:
        """The deviance of the fit that has no columns."""
        S = stored(self.fitted.model.class_totals)
        return whole_fit.null_deviance(S, self.fitted.params["fit_intercept"])

    @property
    def degrees_of_freedom_(self) -> float:
        """Of `deviance_`."""
        q = self._free_coefficients()
        if (nu := whole_fit.degrees_left(stored(self.fitted.model.class_totals), q)) < 0:
            raise UndefinedError("the rows' weights add up to less than the coefficients need")
        return nu

    @property
    def aic_(self) -> float:
        q = self._free_coefficients()
        return whole_fit.aic(stored(self.log_likelihood_), q)

    def _free_coefficients(self) -> int:
        self.freedom()
        model, intercept = self.fitted.model, bool(self.fitted.params["fit_intercept"])
        k = len(self.fitted.names) - len(stored(model.certificate).dependences)
        return whole_fit.free_coefficients(len(model.classes), k, intercept)

    def freedom(self) -> float:
        if float(self.fitted.params["alpha"]):
            raise UndefinedError("a penalty biases the coefficients")
        if self.fitted.params["class_weight"] is not None:
            raise UndefinedError("class weights do not count rows")
        return inf

    @property
    def certificate_(self) -> LinearCertificate | MaybeNone:
        return self.fitted.model.certificate


def _require_dependent(
    set_aside: list[Dependence], X: Samples, s: Vector, intercept: bool, roundings: list[Rounding]
) -> None:
    """Refuse a fit that took exact columns for dependent only because it works in floats."""
    rows = list(map(exact_values, X))
    dependent = {each.column for each in dependent_columns(rows, s, intercept, roundings)}
    for each in set_aside:
        if each.column not in dependent:
            advice = "Drop it" if each.on else "Scale the columns (Standardized, or --scale)"
            raise ConvergenceError(
                f"{X.column_name(each.column)} differs from "
                f"{'a combination of the columns before it' if each.on else 'a constant'}, "
                f"but by too little for a fit in floats. {advice}",
                violation=1.0,
                tolerance=float(TAU),
            )
