"""The claim of a least-squares or ridge fit by a direct method, which deserves exact arithmetic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property

from refml.auditing.checks import Check, judged
from refml.auditing.claim import Variant
from refml.auditing.families.linear import LinearClaim, Optimum
from refml.estimators.inputs import Target
from refml.estimators.least_squares import Ridge, design
from refml.estimators.models.linear import LinearModel
from refml.numerics.linalg.dependence import Dependence, Design
from refml.numerics.optimality import linear, squared_error
from refml.numerics.optimality.descent import Place, is_clear_minimum
from refml.numerics.optimality.normal_equations import check_normal_equations
from refml.numerics.optimality.verdict import pass_mark
from refml.textbook.matrix import Matrix, Real, Vector, total

QUICK = 10**6  # rows times columns squared, up to which exact arithmetic takes a moment
LARGEST = 10**300  # so that a report can show it as a float


@dataclass(frozen=True)
class LeastSquaresClaim(LinearClaim):
    """Judged in floats, which is enough for a large problem whose minimum is clear."""

    def suitably_exact(self) -> LinearClaim:
        is_large = len(self.X) * len(self.coefficients[0]) ** 2 > QUICK
        if is_large and not self.is_worth_solving(True):
            return self
        if is_large and not self.dependences and is_clear_minimum(self.descent, self.free):
            return self
        return self.in_fractions()

    def in_fractions(self) -> "ExactClaim":
        return ExactClaim(**{each.name: vars(self)[each.name] for each in fields(self)})


@dataclass(frozen=True)
class ExactClaim(LeastSquaresClaim):
    @cached_property
    def G(self) -> Design:
        return design(self.X, Target(self.y), self.weights, self.has_intercept)

    @cached_property
    def refit(self) -> LinearModel:
        """On weights that add up to the rows, which is how its standard errors count them."""
        c = Fraction(self.errors.rows) / Fraction(total(self.weights)) if self.errors else 1
        ridge = Ridge(c * Fraction(self.l2), self.has_intercept)
        s = self.weights if c == 1 else [c * Fraction(s_i) for s_i in self.weights]
        return ridge.fit(self.X, self.y, s).fitted.model

    @cached_property
    def dependences(self) -> Sequence[Dependence]:
        return self.refit.certificate.dependences if self.refit.certificate else ()

    @property
    def has_rounded_dependence(self) -> bool:
        """Whether a dependence may hold only to rounding, and with it even an exact fit."""
        return bool(self.dependences) and any(e.relative for e in self.G.roundings)

    @cached_property
    def objectives(self) -> tuple[Fraction, Fraction]:
        """J at the model, and at the optimum."""
        alpha, best = Fraction(self.l2), completed(self.refit)
        J, least = (squared_error.objective(self.G, v, alpha) for v in (self.stated[0], best))
        return J, least

    @cached_property
    def optimum(self) -> Optimum:
        (J, least), v = self.objectives, [Fraction(v_j) for v_j in self.stated[0]]
        best = squared_error.agreeing(completed(self.refit), v, self.dependences)
        return Optimum(Matrix([best]), _shown(J), _shown(least), _shown(J - least))

    def optimality(self, tol: float | None) -> Iterator[Check]:
        *w, b = self.stated[0]
        found = check_normal_equations(self.G, w, b, self.l2, self.dependences)
        mark = pass_mark(tol, self.usual.gradient)
        check = judged("normal equations", "normal-violation", found.violation, mark)
        j = len(w) if found.worst_column is None else found.worst_column
        yield check.at(where=self.name(j))

        # The allowance is for the optimum's digits, so that a model cannot widen its own.
        value, storage = squared_error.excess(self.G, *self.objectives, completed(self.refit))
        allowance = _shown(storage) if self.usual.gradient else 0
        yield judged("excess error", "audit-exact-excess", _shown(value), mark, storage=allowance)

    def without_rounding(self) -> None:
        """The normal equations allow for it themselves."""

    def standard_errors(self, rows: Real) -> dict[Place, float]:
        found = self.refit.uncertainty
        if self.l2 or not self.errors:
            return super().standard_errors(rows)
        if self.optimum.least <= linear.fall_in_floats(self.start):
            return {}
        errors = enumerate([*found.standard_errors, found.intercept_standard_error])
        return {(0, j): error for j, error in errors if error}

    def is_worth_solving(self, has_passed: bool) -> bool:
        return True

    def gradient_tolerance(self, tol: float | None) -> float:
        return super().gradient_tolerance(tol) * linear.magnification(self.start)

    def variants(self) -> Iterator[Variant]:
        in_floats = LeastSquaresClaim(**{each.name: vars(self)[each.name] for each in fields(self)})
        return in_floats.variants()


def completed(model: LinearModel) -> Vector:
    """w and b as the model predicts with them: each with its remainder."""
    of_b, *of_w = model.remainders or [0.0] * (len(model.w) + 1)
    return [Fraction(v) + Fraction(r) for v, r in zip([*model.w, model.b], [*of_w, of_b])]


def _shown(x: Real) -> float:
    return float(min(x, LARGEST))
