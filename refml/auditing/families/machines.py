"""The claim of a support vector machine: what it solves, and what else it may have solved."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from math import inf, sqrt
from typing import ClassVar, Self

from refml.auditing.checks import Check, none_of
from refml.auditing.claim import Claim, Comparison, Output, Variant
from refml.auditing.families import machine_checks
from refml.auditing.families.machine_checks import Answer, Solver, measure, solved, values
from refml.auditing.report import IllPosed, Unnoticed
from refml.errors import IndefiniteKernelError
from refml.estimators.inputs import Samples
from refml.estimators.inputs.kernel_parts import formula, is_rational
from refml.estimators.inputs.kernel_points import kernel_points
from refml.estimators.inputs.kernel_psd import check_psd
from refml.estimators.inputs.kernels import in_numbers
from refml.numerics.kernels.feature_map import features
from refml.numerics.kernels.gram import Gram
from refml.numerics.kernels.kernel import Kernel, PrecomputedKernel, Sample
from refml.numerics.kernels.vectors import GaussianKernel, PolynomialKernel
from refml.numerics.linalg.dependence import as_fraction
from refml.numerics.linalg.vector import largest, scale, subtract
from refml.numerics.optimality.outputs import could_change_sign, machine_scores, winners
from refml.numerics.optimality.printed import in_single_precision, precision_of, within_rounding
from refml.numerics.optimality.support_vectors import (
    best_intercept,
    cost_reached,
    is_mean_over_support,
    tolerance_of_nu,
)
from refml.numerics.svm.machine import Task
from refml.numerics.svm.one_against_one import class_scores, votes
from refml.text import figure
from refml.textbook.knn import winner
from refml.textbook.matrix import Matrix, Real, Vector

MAX_COEFFICIENT = 1e150  # so that no overflow turns an error into a NaN, which `max` would miss
QUICK_REFIT = 1000  # rows


@dataclass(frozen=True)
class Part:
    """One machine: its training rows, their targets (±1 in a classifier), and its answer."""

    name: str
    rows: list[int]
    y: Vector
    answer: Answer
    C: Real = 1  # a factor on the costs, which a ν-machine finds for itself


@dataclass(frozen=True)
class MachineClaim(Claim):
    X: Samples
    kernel: Kernel
    points: Sequence[Sample]  # the rows of X as the kernel takes them
    costs: Vector  # Cᵢ for every row
    parts: Sequence[Part]  # one for each pair of classes
    classes: int  # how many; 0 in regression
    epsilon: Real | None
    solver: Solver
    stored: Mapping[int, Sample] = field(default_factory=dict)  # rows that a file has rounded
    cost_is_given: bool = False  # by the caller, who may be wrong about it

    most_rows_asked: ClassVar[int] = 60  # each costs a row of the kernel, twice

    def task(self, part: Part) -> Task:
        points, C = [self.points[i] for i in part.rows], [part.C * self.costs[i] for i in part.rows]
        return Task(self.kernel, points, part.y, C, self.epsilon)

    def objective(self) -> str:
        loss = (
            "max(0, 1 − yᵢf(xᵢ))" if self.solver.loss == "hinge" else f"{self.solver.loss}(yᵢf(xᵢ))"
        )
        if self.epsilon is not None:
            loss = f"max(0, |yᵢ − f(xᵢ)| − {figure(self.epsilon)})"
        costs = {part.C * cost for part in self.parts for cost in set(self.costs)}
        terms = f"{figure(min(costs))} Σ {loss}" if len(costs) == 1 else f"Σ Cᵢ {loss}"
        terms = terms.removeprefix("1 ")
        pairs = "for each pair of classes, " * (self.classes > 2)
        return f"{pairs}the least ½‖w‖² + {terms}, where K(x, z) is {formula(self.kernel)}"

    def checks(self, tol: float | None) -> Iterator[Check]:
        for part in self.parts:
            answer = part.answer
            if largest([answer.b, *(answer.beta or ()), *(answer.w or ())]) > MAX_COEFFICIENT:
                raise OverflowError
            stored = {k: self.stored[i] for k, i in enumerate(part.rows) if i in self.stored}
            solver = replace(self.solver, tol=tolerance_of_nu(self.solver.tol, part.C))
            for check in machine_checks.checks(self.task(part), answer, solver, tol, stored):
                yield check.at((part.rows[k] for k in check.rows), check.where).within(part.name)

    def assurance(self) -> str:
        return (
            "It is the exact optimum for margins or targets that differ from the true ones by half "
            "of the KKT measure at most, and its objective is within the duality gap of the least. "
            "Ask for a refit to see what that does to the predictions."
        )

    def unnoticed(self, tol: float | None) -> Unnoticed:
        if self.solver.loss != "hinge" or self.parts[0].answer.beta is None:
            return Unnoticed(0, "a change in rows that lie far on their own side, and cost nothing")
        rest = len(self.X) - len(set().union(*self._multipliers))
        terms = f"if they lie {'beyond the margin' if self.classes else 'inside the tube'}"
        if rest:
            return Unnoticed(rest, f"{terms}, where they have no effect on the model")
        return Unnoticed(0, f"more rows, {terms}")

    @cached_property
    def _multipliers(self) -> list[dict[int, Real]]:
        """Those that are not zero, by row, for each machine."""
        return [{i: b for i, b in zip(p.rows, p.answer.beta or ()) if b} for p in self.parts]

    @cached_property
    def _positivity(self) -> str | IndefiniteKernelError:
        """How the kernel is known to be positive semidefinite, or why it is not."""
        points, n = self.points, len(self.points)
        if (
            isinstance(self.kernel, PrecomputedKernel)
            and self.X.width == n
            and isinstance(self.costs[0], float)
        ):
            K = Matrix(row for _, row in points)
            if delta := precision_of(K):
                points = list(enumerate(within_rounding(K, delta)))
        try:
            return check_psd(self.kernel, points, self.X)
        except IndefiniteKernelError as error:
            return error

    def unchecked(self) -> Iterator[str]:
        if isinstance(self.kernel, PrecomputedKernel):
            yield "how the kernel's values were computed"
        if self._positivity == "unverified":
            yield "that the kernel is positive semidefinite, beyond a sample of the rows"

    def problems(self) -> Iterator[IllPosed]:
        if isinstance(error := self._positivity, IndefiniteKernelError):
            rows = [i for i, v_i in enumerate(error.witness) if v_i]
            yield IllPosed(
                "indefinite kernel",
                f"vᵀKv = {float(error.quadratic_form):.3g} for a v on {self.X.row_names(rows)}, "
                "so the dual is not convex and the KKT conditions prove no optimum.",
                {"v": error.witness, "quadratic_form": error.quadratic_form},
                none_of("positive kernel", "psd-witness", 1).at(rows),
            )

    def variants(self) -> Iterator[Variant]:
        yield Variant("flipped sign", self._answering(lambda part: part.answer.negated()))
        yield Variant(
            "rho taken for b", self._answering(lambda p: replace(p.answer, b=-p.answer.b))
        )
        yield Variant("mean loss taken for a sum", self._costing(Fraction(1, len(self.costs))))
        if (
            isinstance(self.kernel, GaussianKernel)
            and 1e-100 < (gamma := self.kernel.gamma) < 1e100
        ):
            for other in GaussianKernel(sigma=gamma), GaussianKernel(gamma=1 / sqrt(2 * gamma)):
                yield Variant("gamma confused with sigma", replace(self, kernel=other))
        if self.parts[0].answer.beta is None:
            return
        yield Variant(
            "intercept averaged over bound vectors", self._answering(self._without_average)
        )
        yield Variant(
            "penalised intercept", replace(self, solver=replace(self.solver, penalises_b=True))
        )
        if self.cost_is_given and any(self._multipliers):
            highest = max(cost_reached(beta, self.costs) for beta in self._multipliers)
            yield Variant("another C", self._costing(highest))
        if isinstance(self.costs[0], float):
            dual = self._answering(lambda part: replace(part.answer, w=None))
            rounded = replace(dual, kernel=SinglePrecision(self.kernel), stored={})
            yield Variant("single-precision kernel values", rounded, self._against_rounding())

    def _against_rounding(self) -> str:
        """The error grows with the kernel's values and with C, so the advice is for the larger."""
        if largest(Gram(self.kernel, self.points).diagonal) > max(largest(self.costs), 1000):
            return "Centre and scale the columns, or use a smaller C."
        remedy = "use a smaller C" if self.classes else "fit with y, C and epsilon in larger units"
        return f"If the effect above does not matter, give a tol; if it does, {remedy}."

    def outputs(self, rows: Sequence[int], precision: float) -> list[Output]:
        support = sorted(set().union(*self._multipliers))
        vectors = [self.stored.get(i, self.points[i]) for i in support]
        betas = [[beta.get(i, 0) for i in support] for beta in self._multipliers]
        b, found = [part.answer.b for part in self.parts], []
        for x in (self.points[i] for i in rows):
            K_x = self.kernel.row(x, vectors) if vectors else []
            terms = [
                (p.answer.w, features(self.kernel, x)) if p.answer.w else (beta, K_x)
                for p, beta in zip(self.parts, betas)
            ]
            found.append(self._output(*machine_scores(terms, b), precision))
        return found

    def _output(self, f: Vector, size: Real, precision: float) -> Output:
        if self.classes <= 2:
            return Output(f, (), winners([0, *f], size, precision) if self.classes else (), size)
        if could_change_sign(f, size, precision):
            return Output(classes=range(self.classes))
        return Output(class_scores(f, self.classes), (), winners(votes(f, self.classes)), size)

    def predicted(self, scores: Vector) -> int | None:
        return winner(votes(scores, self.classes)) if self.classes else None

    def is_worth_solving(self, has_passed: bool) -> bool:
        return not has_passed or len(self.X) <= QUICK_REFIT

    def comparison(self) -> Comparison:
        claim, loss = self._converted(float), self.solver.loss
        objective = optimum = 0.0
        K, scores, changes = Gram(claim.kernel, claim.points), [], []
        for part in claim.parts:
            task = claim.task(part)
            best = solved(task, loss)
            objective += machine_checks.objective(task, part.answer, loss)
            optimum += machine_checks.objective(task, best, loss)
            scores.append(values(K, part.rows, part.answer))
            changes.append(subtract(values(K, part.rows, best), scores[-1]))
        return Comparison(objective, optimum, scores, changes)

    def in_fractions(self) -> Self | None:
        if not is_rational(self.kernel) or self.parts[0].answer.beta is None:
            return None
        if isinstance(self.kernel, PolynomialKernel) and any(p.answer.w for p in self.parts):
            return None  # its features have square roots
        return self._converted(as_fraction)

    def _converted(self, kind: Callable[[Real], Real]) -> Self:
        """The same claim in floats or in fractions."""
        exact = kind is as_fraction
        return replace(
            self,
            kernel=in_numbers(self.kernel, exact),
            points=kernel_points(self.kernel, self.X, exact),
            costs=[C if C == inf else kind(C) for C in self.costs],
            parts=[
                replace(
                    part,
                    y=list(map(kind, part.y)),
                    answer=part.answer.converted(kind),
                    C=kind(part.C),
                )
                for part in self.parts
            ],
            epsilon=None if self.epsilon is None else kind(self.epsilon),
            stored={i: tuple(map(kind, x)) for i, x in self.stored.items()},
        )

    def _answering(self, answer: Callable[[Part], Answer]) -> Self:
        return replace(self, parts=[replace(part, answer=answer(part)) for part in self.parts])

    def _costing(self, factor: Real) -> Self:
        return replace(self, costs=scale(factor, self.costs))

    def _without_average(self, part: Part) -> Answer:
        """The answer with the best b, if its own is the mean over all support vectors."""
        found = measure(self.task(part), part.answer, self.solver)
        if not is_mean_over_support(found):
            return part.answer
        return replace(part.answer, b=best_intercept(found, part.answer.b))


@dataclass(frozen=True)
class SinglePrecision(Kernel):
    """A kernel whose values are rounded to 24 bits."""

    kernel: Kernel

    def row(self, x: Sample, Z: Sequence[Sample]) -> list[Real]:
        return list(in_single_precision(self.kernel.row(x, Z)))
