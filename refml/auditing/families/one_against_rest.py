"""The claim of a model that has a separate fit for each class, against all the others."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from refml.auditing.checks import Check
from refml.auditing.claim import Claim, Comparison, Output
from refml.auditing.families.linear import LinearClaim
from refml.auditing.report import IllPosed, Unnoticed
from refml.estimators.inputs import Samples
from refml.numerics.optimality.outputs import shares, winners
from refml.textbook.knn import winner
from refml.textbook.matrix import Vector


@dataclass(frozen=True)
class OneAgainstRest(Claim):
    X: Samples
    parts: Mapping[str, LinearClaim]  # by the name of the class

    @property
    def first(self) -> LinearClaim:
        return next(iter(self.parts.values()))

    def objective(self) -> str:
        return f"for each class against the rest, {self.first.objective()}"

    def checks(self, tol: float | None) -> Iterator[Check]:
        for name, part in self.parts.items():
            yield from (check.within(name) for check in part.checks(tol))

    def unnoticed(self, tol: float | None) -> Unnoticed:
        return max((part.unnoticed(tol) for part in self.parts.values()), key=lambda u: u.rows)

    def unchecked(self) -> Iterator[str]:
        return self.first.unchecked()

    def problems(self) -> Iterator[IllPosed]:
        found = {each.kind: each for part in self.parts.values() for each in part.problems()}
        return iter(found.values())

    def outputs(self, rows: Sequence[int], precision: float) -> list[Output]:
        found = []
        for each in zip(*(part.outputs(rows, precision) for part in self.parts.values())):
            f, size = [output.values[0] for output in each], max(output.size for output in each)
            found.append(Output(f, self.probabilities(f), winners(f, size, precision), size))
        return found

    def predicted(self, scores: Vector) -> int:
        return winner(scores)

    def probabilities(self, scores: Vector) -> Vector:
        return shares([p for f in scores for p in self.first.probabilities([f])[1:]])

    def is_worth_solving(self, has_passed: bool) -> bool:
        return all(part.is_worth_solving(has_passed) for part in self.parts.values())

    def comparison(self) -> Comparison:
        found = {name: part.comparison() for name, part in self.parts.items()}
        return Comparison(
            sum(each.objective for each in found.values()),
            sum(each.optimum for each in found.values()),
            [each.scores[0] for each in found.values()],
            [each.changes[0] for each in found.values()],
            [
                replace(c, name=f"{c.name} for {name}")
                for name, each in found.items()
                for c in each.coefficients
            ],
        )
