"""What `SVC` and `SVR` share: their parameters, their model and its attributes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from typing import Literal, SupportsFloat

from refml.errors import InputError
from refml.estimators.base import Estimator, Traits, finite_scores
from refml.estimators.inputs import Array, Number, Samples, Weights
from refml.estimators.inputs.cells import as_typed, fraction
from refml.estimators.inputs.costs import row_costs
from refml.estimators.inputs.kernel_points import kernel_points
from refml.estimators.inputs.kernels import GammaRule, KernelName, described, resolve
from refml.estimators.inputs.protocols import MaybeNone
from refml.estimators.models.machines import SupportVectorModel
from refml.numerics.kernels.kernel import Kernel, PrecomputedKernel, Sample
from refml.numerics.kernels.vectors import LinearKernel
from refml.numerics.optimality.kkt import KKTCertificate
from refml.numerics.svm.attempts import SolverOptions, has_features
from refml.numerics.svm.decision import decisions
from refml.numerics.svm.machine import Task
from refml.numerics.svm.pairs import RULES
from refml.parameters import checked, number
from refml.textbook.matrix import Real
from refml.textbook.rkhs import KernelExpansion


@dataclass(eq=False, init=False, repr=False)
class SupportVectorEstimator(Estimator[SupportVectorModel]):
    """The parameters are described in `SVC`."""

    model_type = SupportVectorModel
    C: Number = checked(1.0, number, above=0, infinite=True)
    kernel: KernelName | Kernel | Callable[..., SupportsFloat] = "rbf"
    gamma: Number | GammaRule | None = None
    degree: int = 3
    coef0: Number = 1.0
    tol: float = checked(1e-8, number, above=0, at_most=1)
    solver: Literal["auto", "smo", "block", "interior"] = "auto"
    selection: Literal["auto", "second-order", "maximal-pair", "textbook"] = "auto"
    exact: bool = False

    def check_params(self) -> None:
        super().check_params()
        described(self.get_params(), lambda rule: 1)

    def settings(self, kernel: Kernel) -> SolverOptions:
        """How to solve, once the parameters have been checked."""
        solver, rule = self.solver, RULES.get(self.selection)
        if solver == "interior" and not (isinstance(kernel, LinearKernel) or has_features(kernel)):
            raise InputError("solver='interior' needs the linear kernel, or a polynomial one")
        if solver == "interior" and rule:
            raise InputError("solver='interior' takes no pair steps, so leave out selection")
        return SolverOptions(float(self.tol), solver, rule)

    def tasks(
        self, X: Samples, y: Sequence[Number], weights: Weights, factors: Sequence[Real]
    ) -> list[Task]:
        """The whole training set in floats and then, for an exact fit, in fractions.

        Row i costs C times its weight times its factor; a row that costs nothing is left out later.
        """
        C, tasks = float(self.C), []
        for exact in [False, True] if self.exact else [False]:
            convert = fraction if exact else float
            C_here = as_typed(self.C) if exact and C < inf else C
            shares = [convert(w) * convert(factor) for w, factor in zip(weights, factors)]
            costs = row_costs(C_here, shares, X)
            kernel = resolve(self.get_params(), X, list(map(float, weights)), exact)
            points = kernel_points(kernel, X, exact)
            tasks.append(Task(kernel, points, list(map(convert, y)), costs))
        return tasks

    def evidence(self, X: Samples) -> list[list[Real]]:
        """f(x) of every machine, for each row of X."""
        model = self.fitted.model
        queries = kernel_points(model.kernel, X, model.exact)
        f = partial(decisions, model.kernel, model.points, model.machines)
        return list(map(f, queries)) if model.exact else finite_scores(f, queries, X)

    @property
    def traits(self) -> Traits:
        is_pairwise = isinstance(self.kernel, PrecomputedKernel) or self.kernel == "precomputed"
        return Traits(takes_exact_values=self.exact is True, is_pairwise=is_pairwise)

    @property
    def kernel_(self) -> Kernel:
        """The kernel, with every default resolved."""
        return self.fitted.model.kernel

    @property
    def support_(self) -> list[int] | Array:
        """The training rows that are support vectors, in ascending order."""
        return self.fitted.as_given(list(self.fitted.model.rows), "intp")  # even if there are none

    @property
    def support_vectors_(self) -> list[str | list[Real]] | Array:
        vectors = self.fitted.model.vectors
        return self.fitted.as_given([x if isinstance(x, str) else list(x) for x in vectors])

    @property
    def dual_coef_(self) -> list[Real] | list[list[Real]] | Array:
        """βᵢ = yᵢαᵢ for each support vector; with more than two classes, a row for each machine."""
        return self.fitted.rows_or_row(self.fitted.model.betas())

    @property
    def coef_(self) -> list[Real] | list[list[Real]] | Array:
        """w, for the linear kernel; with more than two classes, a row for each machine."""
        if not (rows := self.fitted.model.coefficients):
            raise AttributeError("only a fit with the linear kernel has a coef_")
        return self.fitted.rows_or_row(row[:-1] for row in rows)

    @property
    def intercept_(self) -> Real | list[Real] | Array:
        """b; with more than two classes, one for each machine."""
        return self.fitted.one_or_all([machine.b for machine in self.fitted.model.machines])

    @property
    def functions_(self) -> list[KernelExpansion[Sample]]:
        """Each machine's f − b, as an element of the kernel's Hilbert space."""
        model = self.fitted.model
        return [
            KernelExpansion(model.kernel, [model.points[p] for p in m.support], m.beta)
            for m in model.machines
        ]

    @property
    def certificates_(self) -> list[KKTCertificate]:
        """The certificate of each machine."""
        return [m.certificate for m in self.fitted.model.machines if m.certificate]

    @property
    def certificate_(self) -> KKTCertificate | MaybeNone:
        """The certificate; of several machines, the one with the largest violation."""
        return max(self.certificates_, key=lambda c: c.violation, default=None)
