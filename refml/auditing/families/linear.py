"""The claim of a linear model under a smooth loss: that no step from it lowers the objective."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, compress
from math import inf, isfinite
from typing import Self, assert_never

from refml.auditing.checks import Check, judged
from refml.auditing.claim import Claim, Comparison, Output, Variant
from refml.auditing.families.ill_posed import dependent, separated
from refml.auditing.report import Coefficient, IllPosed, Unnoticed
from refml.errors import ConvergenceError
from refml.estimators.inputs import Samples
from refml.numerics.linalg.dependence import Dependence
from refml.numerics.linalg.vector import largest, scale, subtract
from refml.numerics.optimality import linear, printed
from refml.numerics.optimality.descent import (
    Descent,
    Place,
    confounded,
    descend,
    deviations,
    free_places,
    rows_within,
)
from refml.numerics.optimality.gradient import FitInputs, without_rounding
from refml.numerics.optimality.linear import Binomial, LinearProblem, Loss, Miss, Multinomial, Point
from refml.numerics.optimality.outputs import linear_scores, winners
from refml.numerics.optimality.tolerances import STANDARD_ERRORS, Tolerances
from refml.numerics.optimality.verdict import PassMark, pass_mark
from refml.numerics.regression.logistic_columns import with_dependences
from refml.numerics.regression.losses import softmax
from refml.text import figure
from refml.textbook.knn import winner
from refml.textbook.logistic import sigmoid
from refml.textbook.matrix import Matrix, Real, Vector, total

MOST_WORK = 10**9  # multiplications in one Newton step: some ten seconds
QUICK_WORK = 10**7


@dataclass(frozen=True)
class StandardErrors:
    """As a model states them, laid out like its coefficients."""

    values: Sequence[Sequence[float | None]]
    rows: Real  # how many the weights stand for
    tol: float = STANDARD_ERRORS
    rounding: Vector = ()  # of each, if they were printed


@dataclass(frozen=True)
class Optimum:
    coefficients: Matrix  # of all the optima, the one that is most like the model
    objective: float  # of the model
    least: float
    fall: float  # from the one to the other, which can be smaller than the rounding of either
    is_certain: bool = True


@dataclass(frozen=True)
class LinearClaim(Claim):
    """That (w, b) minimises cost · Σ sᵢ ℓ(yᵢ, f(xᵢ)) + l2 ‖w‖² + l1 ‖w‖₁."""

    X: Samples
    y: Vector  # as the loss takes it
    weights: Vector
    loss: Loss
    coefficients: Matrix  # (w, b) for each class, or just one row
    usual: Tolerances
    has_intercept: bool = True
    cost: float = 1.0
    l2: Real = 0.0
    l1: float = 0.0
    bias: float = 0.0  # if not 0, b is this times a coefficient that is penalised like the rest
    errors: StandardErrors | None = None
    signs_are_classes: bool = False  # whether least squares was fitted to labels, ±1

    @cached_property
    def problem(self) -> LinearProblem:
        are_floats = set(map(type, chain.from_iterable(self.X))) == {float}
        self.X.require_numbers()
        X = self.X.rows if are_floats else self.X.floats()  # a copy takes as long as all the checks
        X = [(*x, self.bias) for x in X] if self.bias else X
        y, c = list(map(float, self.y)), [self.cost * float(s) for s in self.weights]
        is_free = self.has_intercept and not self.bias
        return LinearProblem(X, y, c, self.loss, float(self.l2), self.l1, is_free)

    @cached_property
    def stated(self) -> Matrix:
        """The coefficients of the problem's columns, which include that of a penalised b."""
        if not self.bias:
            return self.coefficients
        return Matrix((*w, b / self.bias, 0.0) for *w, b in self.coefficients)

    @cached_property
    def start(self) -> Point:
        point = Point(self.problem, Matrix(map(float, row) for row in self.stated))
        if not isfinite(point.J):
            raise OverflowError
        return point

    @cached_property
    def _marked(self) -> tuple[FitInputs, Sequence[Dependence]]:
        """The rows that have weight, and their dependent columns."""
        X, c = self.problem.X, self.problem.c
        given = FitInputs(Matrix(compress(X, c)), list(filter(None, c)), 0, self.has_intercept, 0)
        return with_dependences(given, self.X.roundings(c))

    @cached_property
    def dependences(self) -> Sequence[Dependence]:
        return () if self.l1 or self.l2 else self._marked[1]

    def without_rounding(self) -> "LinearClaim | None":
        """The same claim with its dependences made exact, if they hold only to rounding."""
        if not self.dependences or not (rows := without_rounding(self._marked[0], self.stated)):
            return None
        kept = [i for i, s in enumerate(self.weights) if s]
        X = replace(self.X.take(kept), rows=rows)
        y, weights = [self.y[i] for i in kept], [self.weights[i] for i in kept]
        return replace(self, X=X, y=y, weights=weights)

    @cached_property
    def free(self) -> list[Place]:
        return free_places(self.start, {each.column for each in self.dependences})

    @cached_property
    def descent(self) -> Descent:
        return descend(self.start, self.free)

    @cached_property
    def optimum(self) -> Optimum:
        end, J, fall = self.descent.end, self.start.J, self.descent.fall
        return Optimum(end.coefficients, J, max(J - fall, 0), fall, self.descent.has_arrived)

    @cached_property
    def deviations(self) -> dict[Place, float]:
        best = Matrix(map(float, row) for row in self.optimum.coefficients)
        return deviations(Point(self.problem, best), self.free)

    def objective(self) -> str:
        w = f"(w, b/{figure(self.bias)})".replace("b/1)", "b)") if self.bias else "w"
        terms = [
            (self.cost, f"Σ {'' if set(self.weights) == {1} else 'sᵢ '}{_formula(self.loss)}"),
            (float(self.l2), f"‖{w}‖²"),
            (self.l1, f"‖{w}‖₁"),
        ]
        J = " + ".join(term if c == 1 else f"{figure(c)} {term}" for c, term in terms if c)
        return f"the least {J}, where f(x) = w·x{' + b' * self.has_intercept}"

    def checks(self, tol: float | None) -> Iterator[Check]:
        if not self.has_intercept:
            b = float(largest(self.coefficients.T[-1]))
            yield judged("no intercept", "audit-objective", b, PassMark(0))
        found = list(self.optimality(tol))
        if not all(check.ok for check in found) and (tidied := self.without_rounding()):
            again = list(tidied.optimality(tol))
            found = again if all(check.ok for check in again) else found
        yield from found
        yield from self.error_checks()

    def optimality(self, tol: float | None) -> Iterator[Check]:
        g, mark = linear.standardised_gradient(self.start), pass_mark(tol, self.usual.gradient)
        repeated = {each.column for each in self.dependences}
        value, j = max((g_j, j) for row in g for j, g_j in enumerate(row) if j not in repeated)
        storage = linear.gradient_in_floats(self.start)
        check = judged("gradient", "audit-gradient", value, mark, storage=storage)
        yield check.at(where=self.name(j))
        if self.is_worth_solving(True):
            yield self.excess_check(tol, linear.fall_in_floats(self.start))

    def excess_check(self, tol: float | None, rounding: Real) -> Check:
        best, mark = self.optimum, pass_mark(tol, self.usual.excess)
        value, storage = (linear.excess(self.problem, x, best.least) for x in (best.fall, rounding))
        check = judged("excess error", "audit-excess", value, mark, storage=storage)
        return check if best.is_certain else check.doubted("the optimum could not be found")

    def name(self, j: int) -> str:
        return self.X.column_name(j) if j < len(self.coefficients[0]) - 1 else "the intercept"

    def standard_errors(self, rows: Real) -> dict[Place, float]:
        """Of the coefficients that the data identify."""
        factor, repeated = 1.0, confounded(self.dependences, len(self.stated[0]) - 1)
        if isinstance(self.loss, Miss):
            rounding = linear.fall_in_floats(self.start)
            factor = printed.error_scale(self.optimum.least, rounding, rows, len(self.free))
        found = zip(self.deviations, scale(factor, list(self.deviations.values())))
        return {a: float(error) for a, error in found if error and a[1] not in repeated}

    def error_checks(self) -> Iterator[Check]:
        if not (errors := self.errors) or not self.is_worth_solving(True):
            return
        mark = PassMark(errors.tol)
        for (k, j), found in self.standard_errors(errors.rows).items():
            if (stated := errors.values[k][j]) is not None:
                rounding = float(errors.rounding[j]) if errors.rounding else 0.0
                value = printed.relative_error(stated, found, rounding)
                check = judged("standard errors", "audit-standard-errors", value, mark)
                where = f"{self.name(j)}: {figure(stated, 4)} against {figure(found, 4)}"
                yield check.at(where=where)

    @property
    def work(self) -> float:
        """The multiplications in one Newton step."""
        p = sum(bool(v) or not self.l1 for row in self.coefficients for v in row)
        return p * p * (3 * len(self.X) + p) / 6

    def is_worth_solving(self, has_passed: bool) -> bool:
        return self.work <= MOST_WORK

    def unchecked(self) -> Iterator[str]:
        if not self.is_worth_solving(True):
            yield "the distance from the optimum and any standard errors, as it is so large"

    def gradient_tolerance(self, tol: float | None) -> float:
        return pass_mark(tol, self.usual.gradient).tolerance

    def unnoticed(self, tol: float | None) -> Unnoticed:
        tolerance = self.gradient_tolerance(tol)
        rows = int(min(linear.rows_unnoticed(self.start, tolerance), len(self.X)))
        if rows and self.is_worth_solving(True):
            share = pass_mark(tol, self.usual.excess).tolerance
            rows = int(min(rows, rows_within(self.descent, self.free, share)))
        shift = linear.shift_unnoticed(self.problem, tolerance)
        if self.predicted(self.stated.T[-1]) is None:
            text = f"a change of about {shift:.1g} in one target"
            return Unnoticed(rows, f"or {text}" if rows else f"{text}, but hardly a whole row")
        if rows:
            return Unnoticed(rows, "if they are typical ones")
        return Unnoticed(
            0, "a row that the model gets right with near certainty, but no typical row"
        )

    def problems(self) -> Iterator[IllPosed]:
        yield from dependent(self.dependences, self.X)
        if not (self.l1 or self.l2 or isinstance(self.loss, Miss)):
            yield from separated(self.problem, self.dependences, self.X)

    def variants(self) -> Iterator[Variant]:
        if self.work > QUICK_WORK and next(self.optimality(None)).ok:
            return  # the gradient would not rule them out, so each would need a slow descent
        rows, S = self.coefficients, float(total(self.weights))
        flipped, negated_b = Matrix(scale(-1, v) for v in rows), Matrix((*w, -b) for *w, b in rows)
        yield Variant("flipped sign", replace(self, coefficients=flipped))
        yield Variant("rho taken for b", replace(self, coefficients=negated_b))
        if self.l2:
            of_mean = replace(self, l2=self.l2 * S, l1=self.l1 * S)
            yield Variant("mean loss taken for a sum", of_mean)
            yield Variant("C confused with alpha", self.with_reciprocal_penalty())
            if self.has_intercept and not self.bias:
                yield Variant("penalised intercept", replace(self, bias=1.0))

    def with_reciprocal_penalty(self) -> Self:
        if self.cost != 1:
            return replace(self, cost=1 / self.cost)
        l2 = 1 / self.l2 if self.loss == linear.SQUARED_ERROR else 1 / (4 * self.l2)
        return replace(self, l2=l2)

    def outputs(self, rows: Sequence[int], precision: float) -> list[Output]:
        W, found = Matrix(map(float, row) for row in self.coefficients), []
        for f, size in linear_scores(W, self.X.take(rows).floats()):
            is_regression = self.predicted(f) is None
            classes = [] if is_regression else winners(_of_each_class(f), size, precision)
            found.append(Output(f, self.probabilities(f), classes, size))
        return found

    def predicted(self, scores: Vector) -> int | None:
        is_regression = isinstance(self.loss, Miss) and self.loss.epsilon is not None
        if is_regression and not self.signs_are_classes:
            return None
        return winner(_of_each_class(scores))

    def probabilities(self, scores: Vector) -> Vector:
        match self.loss:
            case Miss():
                return ()
            case Binomial():
                return [sigmoid(-scores[0]), sigmoid(scores[0])]
            case Multinomial():
                return softmax(scores)
            case _:
                assert_never(self.loss)

    def comparison(self) -> Comparison:
        best, problem = self.optimum, self.problem
        if not best.is_certain:
            raise ConvergenceError("Newton's method did not converge", violation=inf, tolerance=0)
        steps = Matrix(map(float, v) for v in map(subtract, best.coefficients, self.stated))
        effects, coefficients = linear.effects(problem, steps), []
        for k, row in enumerate(self.coefficients):
            *w, b = map(float, best.coefficients[k][: len(row)])
            for j, optimal in enumerate([*w, b * (self.bias or 1)]):
                value, effect = float(row[j]), float(effects[k][j])
                coefficients.append(Coefficient(self.name(j), value, optimal, effect))
        changes = problem.scores(steps)
        return Comparison(best.objective, best.least, self.start.f, changes, coefficients)


def _of_each_class(f: Vector) -> Vector:
    """With two classes, the earlier has the score 0."""
    return f if len(f) > 1 else [0.0, *f]


def _formula(loss: Loss) -> str:
    match loss:
        case Miss(power, None):
            return "max(0, 1 − yᵢf(xᵢ))" + "²" * (power - 1)
        case Miss(2, 0):
            return "(yᵢ − f(xᵢ))²"
        case Miss(power, epsilon):
            return f"max(0, |yᵢ − f(xᵢ)| − {figure(epsilon)})" + "²" * (power - 1)
        case Binomial():
            return "(log(1 + exp f(xᵢ)) − yᵢf(xᵢ))"
        case Multinomial():
            return "−log softmax(f(xᵢ))[yᵢ]"
        case _:
            assert_never(loss)
