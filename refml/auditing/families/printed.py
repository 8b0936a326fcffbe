"""The claim of a table of coefficients: that it is the optimum, to the digits that it shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from refml.auditing.checks import Check, judged
from refml.auditing.claim import Claim, Comparison, Variant
from refml.auditing.families.linear import LinearClaim
from refml.auditing.report import IllPosed, Unnoticed
from refml.estimators.inputs import Samples
from refml.numerics.optimality import printed
from refml.numerics.optimality.linear import excess_unit
from refml.numerics.optimality.verdict import PassMark
from refml.text import figure
from refml.textbook.matrix import Vector

LOST = "the coefficient of {} matters, but is rounded to 0; ask for a table with more digits"


@dataclass(frozen=True)
class PrintedClaim(Claim):
    X: Samples
    fit: LinearClaim  # its usual excess is what a solver may leave when it stops
    rounding: Vector  # of (w, b)

    is_rounded: ClassVar[bool] = True

    def objective(self) -> str:
        return f"{self.fit.objective()}, to the digits given"

    def allowances(self, tol: float | None) -> Vector:
        fit, share = self.fit, self.fit.usual.excess if tol is None else tol
        least = excess_unit(fit.problem, fit.optimum.least)
        deviations = [fit.deviations.get((0, j), 0.0) for j in range(len(self.rounding))]
        return printed.allowances(self.rounding, fit.dependences, deviations, share, least)

    def checks(self, tol: float | None) -> Iterator[Check]:
        (stated,), (best,) = self.fit.stated, self.fit.optimum.coefficients
        problem = self.fit.problem
        for j, value in enumerate(map(printed.share_of, stated, best, self.allowances(tol))):
            numbers = (figure(float(v[j]), 8) for v in (stated, best))
            check = judged("coefficients", "audit-printed", value, PassMark(1))
            if not self.fit.optimum.is_certain:
                check = check.doubted("the optimum could not be found")
            if j < len(stated) - 1 and printed.is_lost(
                stated[j], best[j], problem.spreads[j], problem.unit
            ):
                check = check.doubted(LOST.format(self.fit.name(j)))
            yield check.at(where="{}: {} against {}".format(self.fit.name(j), *numbers))
        yield from self.fit.error_checks()

    def unnoticed(self, tol: float | None) -> Unnoticed:
        n, allowances = len(self.X), self.allowances(tol)
        errors = self.fit.standard_errors(self.fit.errors.rows if self.fit.errors else n)
        counts = (
            printed.rows_unnoticed(n, float(allowances[j]), e) for (_, j), e in errors.items()
        )
        if rows := int(min(counts, default=n)):
            return Unnoticed(
                rows, "if they are typical ones; a table with more digits would tell more"
            )
        return Unnoticed(
            0, "a change too small to reach the last digit of a coefficient, but hardly a whole row"
        )

    def problems(self) -> Iterator[IllPosed]:
        return self.fit.problems()

    def variants(self) -> Iterator[Variant]:
        for each in self.fit.variants():
            if isinstance(each.claim, LinearClaim) and not each.claim.bias:
                yield replace(each, claim=replace(self, fit=each.claim))

    def comparison(self) -> Comparison:
        return self.fit.comparison()

    def predicted(self, scores: Vector) -> int | None:
        return self.fit.predicted(scores)

    def probabilities(self, scores: Vector) -> Vector:
        return self.fit.probabilities(scores)
