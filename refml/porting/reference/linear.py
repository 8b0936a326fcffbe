"""Chapters 2 to 5: linear algebra, feasibility, least squares and logistic regression."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice
from typing import Literal, cast

from refml.errors import SeparationError
from refml.estimators.inputs import Samples
from refml.estimators.least_squares import Ridge
from refml.estimators.logistic import LogisticRegression
from refml.estimators.matrix import Matrix
from refml.numerics.linalg import feasibility, gauss_jordan, symmetric
from refml.numerics.linalg.rounding import DOUBLE
from refml.numerics.regression.losses import (
    LOSSES,
    SMOOTH_LOSSES,
    softmax,
    softmax_loss,
    softmax_slopes,
)
from refml.numerics.regression.smooth import minimise_margin_loss
from refml.numerics.steps import recorded
from refml.porting.reference.shared import at_each, fields_of
from refml.porting.values import Numbers, Output, Rows
from refml.textbook.matrix import Real


@dataclass(frozen=True)
class Regression:
    """The fields that least squares and logistic regression share; fractions if it is exact."""

    X: list[list[Real]]
    y: list[Real]
    weights: list[Real]
    alpha: Real
    intercept: bool


def reduce(A: list[list[Real]]) -> Output:
    matrix = Matrix(A)
    return {
        "rank": matrix.rank(),
        "reduced": matrix.reduced(),
        "null_space": matrix.null_space(),
        "determinant": matrix.determinant() if len(A) == len(A[0]) else None,
    }


def solve(A: Rows, b: Numbers) -> Output:
    return {"x": gauss_jordan.solve(Matrix(A), b), "inverse": Matrix(A).inverse()}


def psd(K: Rows) -> Output:
    return {"witness": Matrix(K).negative_direction()}


def eliminate_steps(A: Rows, B: Rows | None) -> Output:
    pivots, _ = recorded(gauss_jordan.eliminate(Matrix(A), Matrix(B) if B else None))
    return {"steps": [fields_of(pivot, "column", "source", "value", "tableau") for pivot in pivots]}


def factorise_steps(K: Rows, b: Numbers) -> Output:
    F = symmetric.factorise(Matrix(K))
    columns = zip(F.pivots, F.D, F.L.T)
    return {"steps": [{"pivot": p, "D": D_k, "L": L_k} for p, D_k, L_k in columns], "x": F.solve(b)}


def separate(A: Rows, weak: bool) -> Output:
    found = (feasibility.separate_weakly if weak else feasibility.separate)(Matrix(A))
    if isinstance(found, feasibility.Direction):
        return {"direction": found.v, "weights": None}
    return {"direction": None, "weights": found.weights}


def simplex_steps(M: Rows, c: Numbers) -> Output:
    exchanges, end = recorded(feasibility.phase_one(feasibility.System(Matrix(M).T, c)))
    return {
        "steps": [fields_of(each, "infeasibility", "entering", "position") for each in exchanges],
        "x": end.x if end.feasible else None,
        "y": None if end.feasible else end.y,
    }


def least_squares(problem: Regression, queries: list[list[Real]]) -> Output:
    ridge = Ridge(problem.alpha, problem.intercept, exact=isinstance(problem.alpha, Fraction))
    # The operation states that every column carries a double's rounding, fractions included.
    X = Samples(problem.X, find_roundings=lambda _: [DOUBLE] * len(problem.X[0]))
    model = ridge.fit(X, problem.y, problem.weights).fitted.model
    return {
        "dependences": list(map(vars, model.certificate.dependences if model.certificate else ())),
        "w": model.w,
        "b": model.b,
        "r_squared": model.r_squared,
        "residual_deviation": model.uncertainty.residual_deviation,
        "standard_errors": model.standard_errors[0],
        "predictions": at_each(queries, ridge.predict),
    }


def losses(loss: str, z: Numbers) -> Output:
    smooth = SMOOTH_LOSSES.get(loss)
    return {
        "values": list(map(LOSSES[loss], z)),
        "slopes": list(map(smooth.slope, z)) if smooth else None,
        "curvatures": list(map(smooth.curvature, z)) if smooth else None,
    }


def softmax_terms(f: Numbers, y: int) -> Output:
    return {"probabilities": softmax(f), "loss": softmax_loss(f, y), "slopes": softmax_slopes(f, y)}


def logistic(
    X: Rows, y: list[int], weights: Numbers, alpha: float, intercept: bool, queries: Rows
) -> Output:
    try:
        fit = LogisticRegression(alpha, intercept).fit(X, y, weights)
    except SeparationError as error:
        w, b = (error.w, error.b) if isinstance(error.b, list) else ([error.w], [error.b])
        V = Matrix([[*w_k, b_k] for w_k, b_k in zip(Matrix(cast("Rows", w)), b)])
        return {"error": "SeparationError", "direction": [list(map(float, v)) for v in V]}
    return {
        **fields_of(fit.fitted.model, "coefficients", "log_likelihood", "standard_errors"),
        "probabilities": at_each(queries, fit.predict_proba),
        "predictions": at_each(queries, fit.predict),
    }


def descent_steps(
    problem: Regression, loss: str, solver: Literal["newton", "gradient"], tol: float, count: int
) -> Output:
    X, y, s, alpha = Matrix(problem.X), problem.y, problem.weights, float(problem.alpha)
    if loss == "logistic":
        moves = LogisticRegression(alpha, problem.intercept, solver, tol).steps(X, y, s)
    else:
        signs, smooth = [2 * y_i - 1 for y_i in y], SMOOTH_LOSSES[loss]
        moves = minimise_margin_loss(X, signs, s, smooth, alpha, problem.intercept, tol)
    return {"steps": list(map(vars, islice(moves, count)))}


OPERATIONS: dict[str, Callable[..., Output]] = {
    "reduce": reduce,
    "exact-reduce": reduce,
    "solve": solve,
    "psd": psd,
    "eliminate-steps": eliminate_steps,
    "factorise-steps": factorise_steps,
    "separate": separate,
    "simplex-steps": simplex_steps,
    "least-squares": least_squares,
    "exact-least-squares": least_squares,
    "losses": losses,
    "softmax": softmax_terms,
    "logistic": logistic,
    "dependent-logistic": logistic,
    "descent-steps": descent_steps,
}
