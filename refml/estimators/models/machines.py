"""What `SVC` and `SVR` find."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, TypeAlias

from refml.estimators.inputs import Label
from refml.estimators.inputs.kernel_parts import is_rational, parts, takes_strings
from refml.estimators.models.kernels import KERNEL
from refml.estimators.models.rules import Rules, machine_rules
from refml.forms import COEFFICIENT, FLOAT, LABEL, REAL, TEXT, WHOLE, list_of, record, tuple_of
from refml.numerics.kernels.feature_map import feature_count
from refml.numerics.kernels.kernel import Kernel, PrecomputedKernel, Sample
from refml.numerics.kernels.vectors import LinearKernel, PolynomialKernel
from refml.numerics.linalg.vector import same_kind
from refml.numerics.optimality.kkt import KKTCertificate
from refml.numerics.svm.decision import Machine
from refml.numerics.svm.machine import Task
from refml.textbook.matrix import Real, Vector

KKT = record(
    KKTCertificate,
    **dict.fromkeys(["violation", "tolerance", "floor", "infeasibility", "stationarity"], REAL),
    **dict.fromkeys(["primal_objective", "dual_objective", "gap", "intercept"], REAL),
    intercept_interval=tuple_of(REAL).where(lambda ends: len(ends) == 2, "two numbers"),
    functional_margin=REAL.or_none(),
    geometric_margin=FLOAT.or_none(),
    kernel_psd=TEXT.optional(),
    relative_violation=REAL.optional(),
)
VECTOR = list_of(COEFFICIENT)
MACHINE = record(
    Machine,
    support=list_of(WHOLE),
    beta=VECTOR,
    b=COEFFICIENT,
    w=VECTOR.or_none(),
    certificate=KKT.or_none(),
)


@dataclass(frozen=True)
class SupportVectorModel:
    """The machines share one list of support vectors, which their `support` numbers refer to."""

    kind: ClassVar[Literal["support vectors"]] = "support vectors"
    kernel: Kernel
    rows: list[int]  # where each support vector stood in the training data
    vectors: list[tuple[Real, ...] | str]  # empty for a precomputed kernel
    machines: list[Machine]
    classes: list[Label] | None = None

    schema: ClassVar = {
        "kernel": KERNEL,
        "rows": list_of(WHOLE),
        "vectors": list_of(tuple_of(COEFFICIENT) | TEXT),
        "machines": list_of(MACHINE),
        "classes": list_of(LABEL).or_none(),
    }

    @cached_property
    def points(self) -> Sequence[Sample]:
        """The support vectors as the kernel takes them."""
        is_precomputed = isinstance(self.kernel, PrecomputedKernel)
        return list(zip(self.rows, self.vectors)) if is_precomputed else self.vectors

    @property
    def exact(self) -> bool:
        return not isinstance(self.machines[0].b, float)

    def betas(self) -> list[list[Real]]:
        """For each machine, its β for every support vector."""
        by_position = [dict(zip(m.support, m.beta)) for m in self.machines]
        zero = same_kind(self.machines[0].b, 0)
        return [[beta.get(p, zero) for p in range(len(self.rows))] for beta in by_position]

    @property
    def coefficients(self) -> list[Vector]:
        """Each machine's w and then its b, if the kernel is linear."""
        is_linear = isinstance(self.kernel, LinearKernel)
        return [(*m.w, m.b) for m in self.machines if is_linear and m.w is not None]

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        yield from machine_rules([m.b for m in self.machines], self.classes or (), is_classifier)
        n, kernels = len(self.vectors), list(parts(self.kernel))
        yield len(self.rows) == n and min(self.rows, default=0) >= 0, "each vector needs its row"
        if any(isinstance(kernel, PrecomputedKernel) for kernel in kernels):
            last = max(self.rows, default=0)
            yield len(kernels) == 1 and last < (width or 0), "a row is too large"
        elif takes_strings(self.kernel):
            yield all(isinstance(x, str) for x in self.vectors), "the vectors must be strings"
        else:
            sound = all(isinstance(x, tuple) and len(x) == width for x in self.vectors)
            yield sound, f"a vector must be {width} numbers"
        yield not self.exact or is_rational(self.kernel), "fractions need a rational kernel"
        is_alike = len({machine.w is None for machine in self.machines}) == 1
        yield is_alike or self.kernel != LinearKernel(), "the machines must be alike"
        for machine in self.machines:
            yield all(0 <= i < n for i in machine.support), f"support must be below {n}"
            yield len(machine.beta) == len(machine.support), "beta must match support"
            if machine.w is None:
                continue
            if isinstance(self.kernel, PolynomialKernel):
                yield self.kernel.coef0 >= 0 and not self.exact, "these features cannot have a w"
                count = feature_count(self.kernel, width or 0)
                yield width and len(machine.w) == count, "w must have a number for each feature"
            else:
                yield self.kernel == LinearKernel(), "only a linear or polynomial machine has a w"
                yield len(machine.w) == width, "w must match width"


Trained: TypeAlias = Sequence[tuple[Sequence[int], Machine]]  # each with the rows that it saw


def gather(
    task: Task, trained: Trained, classes: list[Label] | None, kernel_psd: str
) -> SupportVectorModel:
    """One model from the machines that were trained on parts of a task."""
    rows = sorted({seen[k] for seen, machine in trained for k in machine.support})
    position = {row: p for p, row in enumerate(rows)}
    machines = [
        replace(
            machine,
            support=[position[seen[k]] for k in machine.support],
            certificate=machine.certificate and replace(machine.certificate, kernel_psd=kernel_psd),
        )
        for seen, machine in trained
    ]
    vectors = [() if isinstance(task.kernel, PrecomputedKernel) else task.points[i] for i in rows]
    return SupportVectorModel(task.kernel, rows, vectors, machines, classes)
