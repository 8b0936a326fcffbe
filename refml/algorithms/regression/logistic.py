"""Logistic regression: maximise Σ sᵢ log p(yᵢ | xᵢ) − ½α‖w‖², or show that nothing does."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from math import log

from refml.algorithms.linalg.dependence import Dependence
from refml.algorithms.linalg.dependence_fast import dependent_columns, rounded_least_norm
from refml.algorithms.linalg.matrix import Matrix
from refml.algorithms.linalg.symmetric import factorise
from refml.algorithms.linalg.vector import subtract, total
from refml.algorithms.optimality.gradient import GradientCertificate, Setting, certify_logistic
from refml.algorithms.regression.coordinates import (
    Coordinates,
    conditioned,
    is_far_from_dependent,
    orthonormal,
    standardised,
)
from refml.algorithms.regression.logistic_statistics import maximum_is_near, standard_errors
from refml.algorithms.regression.losses import LOGISTIC
from refml.algorithms.regression.newton import Move
from refml.algorithms.regression.objectives import (
    LinearObjective,
    MarginObjective,
    SoftmaxObjective,
    blocks,
    softmax_penalty,
)
from refml.algorithms.regression.separation import refuse_direction, require_overlap
from refml.algorithms.regression.smooth import Minimum, minimise, require_optimal
from refml.algorithms.steps import Steps

PATIENCE = {"newton": 20, "gradient": 200}  # [separation-when]


@dataclass(frozen=True)
class LogisticFit:
    """A row (w, b) for each class, or just one for two classes; and what is known of them."""

    coefficients: Matrix
    errors: Sequence[Sequence[float | None]]  # for each class but the first; none if penalised
    dependences: list[Dependence]
    certificate: GradientCertificate


def logistic_regression(given: Setting, y: Sequence[int], solver: str) -> Steps[LogisticFit]:
    """Fit the classes y = 0, 1, …, K − 1, each of which occurs, under positive weights."""
    s, alpha, intercept = given.s, given.alpha, given.fit_intercept
    plain, dependences = standardised(given.X, s, alpha, intercept), []  # [coordinates-scale]
    if not alpha and not is_far_from_dependent(plain):  # [coordinates-screen]
        dependences = dependent_columns(given.X, s, intercept)  # [logit-dependence]
        dependent = {each.column for each in dependences}  # [logit-dependence]
        given = replace(given, dependent=dependent)
        plain = standardised(given.independent_columns, s, alpha, intercept)  # [logit-dependence]
    prepare = orthonormal if solver == "gradient" else conditioned  # [ascent-step]
    coordinates = prepare(plain)  # [coordinates-orthogonal]
    objective = negative_log_likelihood(coordinates, y)  # [logit-likelihood]

    def reported(rows: Matrix) -> Matrix:
        if len(rows) > 1:  # [softmax-reference]
            rows = with_first_class(rows, centred=alpha > 0)  # [softmax-reference]
        return (
            of_least_norm(rows, given, dependences) if dependences else rows
        )  # [logit-dependence]

    def certify(rows: Matrix) -> GradientCertificate:  # [gradient-violation]
        return certify_logistic(given, y, reported(rows))

    steps = minimise(objective, coordinates, certify, given.tol, solver)  # [newton-step]
    errors: Sequence[Sequence[float | None]] = []
    if alpha:
        minimum = yield from steps
    else:
        check = cache(partial(require_overlap, given, y))  # [separation-when]
        minimum = yield from watched(steps, given, y, PATIENCE[solver], check)  # [separation-when]
        H = factorise(objective.hessian(minimum.point.f))  # [logit-standard-errors]
        if not maximum_is_near(H, minimum.point.g, coordinates):  # [separation-when]
            check()  # [separation-when]
        errors = standard_errors(H, coordinates)  # [logit-standard-errors]
        errors = [identified(row, given, dependences) for row in errors]  # [logit-dependence]
    require_optimal(minimum.certificate, solver)  # [gradient-violation]
    coefficients = reported(minimum.coefficients)  # [softmax-reference] [logit-dependence]
    return LogisticFit(coefficients, errors, dependences, minimum.certificate)


def negative_log_likelihood(
    coordinates: Coordinates, y: Sequence[int]
) -> LinearObjective:  # [logit-likelihood]
    """J: the logistic loss for two classes, and softmax for more."""
    Z, s, P, K = coordinates.Z, coordinates.s, coordinates.P, max(y) + 1
    if K == 2:
        return MarginObjective(Z, [2.0 * y_i - 1 for y_i in y], s, P, LOGISTIC)
    return SoftmaxObjective(Z, y, s, softmax_penalty(P, K), K)


def watched(
    steps: Generator[Move, None, Minimum],
    given: Setting,
    y: Sequence[int],
    patience: int,
    check: Callable[[], None],
) -> Steps[Minimum]:
    """Pass the steps on, and look for separation once there is a sign of it."""
    every_row_is_right = min(given.s) * log(2)  # [separation-when]
    taken = 0
    while True:  # [separation-when]
        try:
            move = next(steps)
        except StopIteration as end:
            minimum: Minimum = end.value
            return minimum
        yield move
        taken += 1
        if move.objective < every_row_is_right:
            rows = Matrix(blocks(move.theta, len(move.theta) // max(y)))
            refuse_direction(given, y, with_first_class(rows, centred=False))
        if taken == patience:
            check()


def with_first_class(rows: Matrix, centred: bool) -> Matrix:
    """A row for every class: the first is zero, or else all are shifted to sum to zero."""
    rows = Matrix([[0.0] * len(rows[0]), *rows])  # [softmax-reference]
    if not centred:  # [softmax-reference]
        return rows
    middle = [total(column) / len(rows) for column in rows.T]  # [softmax-penalty]
    return Matrix(subtract(row, middle) for row in rows)  # [softmax-penalty]


def of_least_norm(rows: Matrix, given: Setting, dependences: Sequence[Dependence]) -> Matrix:
    """Each row (w, b), spread over all the columns so that ‖w‖ is least."""
    full = (given.widened(row, 0.0) for row in rows)  # [logit-dependence]
    shortest = (rounded_least_norm(u, a, dependences) for *u, a in full)  # [logit-dependence]
    return Matrix((*w, b) for w, b in shortest)  # [logit-dependence]


def identified(
    errors: Sequence[float | None], given: Setting, dependences: Sequence[Dependence]
) -> list[float | None]:
    """The standard errors for all columns, with None for those that a dependence confounds."""
    confounded = {j for each in dependences for j in each.on}  # [logit-dependence]
    if any(each.intercept for each in dependences):  # [logit-dependence]
        confounded.add(len(given.X[0]))  # [logit-dependence]
    errors = given.widened(errors, None)  # [logit-dependence]
    return [None if j in confounded else e for j, e in enumerate(errors)]  # [logit-dependence]
