"""Chapters 6 to 10: kernels and support vector machines."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import TypeAlias

from refml.estimators.primal_svc import Loss, PrimalSVC
from refml.estimators.svc import SVC
from refml.estimators.svr import SVR
from refml.numerics.kernels.feature_map import polynomial_features
from refml.numerics.kernels.gamma import default_gamma, scale_gamma
from refml.numerics.kernels.gram import Gram
from refml.numerics.kernels.kernel import Kernel, PrecomputedKernel
from refml.numerics.kernels.vectors import PolynomialKernel
from refml.numerics.optimality.kkt import certify
from refml.numerics.steps import recorded
from refml.numerics.svm import machine
from refml.numerics.svm.dual import Dual, classification, origin, regression
from refml.numerics.svm.pairs import RULES
from refml.numerics.svm.smo import smo
from refml.porting.reference.shared import at_each
from refml.porting.values import Numbers, Output, Rows
from refml.textbook.matrix import Matrix
from refml.textbook.rkhs import KernelExpansion

Points: TypeAlias = list[Numbers | str]


@dataclass(frozen=True)
class Problem:
    """Classification, or regression if there is an `epsilon`."""

    kernel: Kernel
    X: Points
    y: Numbers
    weights: Numbers
    C: float
    epsilon: float | None

    @property
    def costs(self) -> Numbers:
        return [s_i and self.C * s_i for s_i in self.weights]

    @property
    def samples(self) -> Sequence[object]:
        """The rows as the kernel takes them."""
        rows = [x if isinstance(x, str) else tuple(x) for x in self.X]
        return list(enumerate(rows)) if isinstance(self.kernel, PrecomputedKernel) else rows

    def dual(self) -> Dual:
        """The signed dual, with nothing centred and nothing left out."""
        K = Gram(self.kernel, self.samples)
        if self.epsilon is None:
            return classification(K, self.y, self.costs)
        unit = machine.spread(self.y, self.costs, self.epsilon)
        return regression(K, self.y, self.costs, self.epsilon, unit)

    def centred_dual(self) -> Dual:
        """The dual that a fit solves, which has the same multipliers and rounds less."""
        task = machine.Task(self.kernel, self.samples, self.y, self.costs, self.epsilon)
        return machine.pose(task).problem


@dataclass(frozen=True)
class Expansion:
    points: Points
    coefficients: Numbers


def kernel_values(kernel: Kernel, X: Points, Z: Points) -> Output:
    return {"values": [[kernel(x, z) for z in Z] for x in X]}


def features(degree: int, gamma: float, coef0: float, x: Numbers) -> Output:
    return {"features": polynomial_features(PolynomialKernel(degree, gamma, coef0), x)}


def gamma(X: Rows, weights: Numbers) -> Output:
    return {"default": default_gamma(Matrix(X), weights), "scale": scale_gamma(Matrix(X))}


def expansion(kernel: Kernel, f: Expansion, g: Expansion, a: float, queries: Points) -> Output:
    F, G = (KernelExpansion(kernel, each.points, each.coefficients) for each in (f, g))
    return {"values": list(map(F + a * G, queries)), "inner": F.inner(G), "norm": F.norm()}


def svm(problem: Problem, queries: Points) -> Output:
    C, kernel, epsilon = problem.C, problem.kernel, problem.epsilon
    fit = SVC(C, kernel) if epsilon is None else SVR(C, kernel, epsilon=epsilon)
    fit.fit(problem.X, problem.y, problem.weights)
    beta, proof = dict(zip(fit.support_, fit.dual_coef_)), fit.certificates_[0]
    return {
        "beta": [beta.get(i, 0.0) for i in range(len(problem.X))],
        "w": next((row[:-1] for row in fit.fitted.model.coefficients), None),
        "b": fit.fitted.model.machines[0].b,
        "intercept_interval": proof.intercept_interval,
        "decisions": at_each(
            queries, fit.decision_function if isinstance(fit, SVC) else fit.predict
        ),
        "predictions": at_each(queries, fit.predict) if isinstance(fit, SVC) else None,
    }


def one_against_one(kernel: Kernel, X: Points, y: list[int], C: float, queries: Points) -> Output:
    fit = SVC(C, kernel).fit(X, y)
    return {
        "decisions": at_each(queries, lambda X: fit.evidence(fit.query(X))),
        "scores": at_each(queries, fit.decision_function),
        "predictions": at_each(queries, fit.predict),
    }


def certificate(
    problem: Problem, beta: Numbers, w: Numbers | None, b: float | None, tol: float
) -> Output:
    found = certify(problem.dual(), beta, tol, w, b).certificate
    output = asdict(found) | {"accepted": found.holds}
    unasked = "tolerance", "kernel_psd", "relative_violation"
    return {name: value for name, value in output.items() if name not in unasked}


def smo_steps(problem: Problem, rule: str, tol: float, count: int) -> Output:
    dual = problem.dual()
    steps, end = recorded(smo(dual, origin(dual), tol, count, RULES[rule]))
    return {
        "steps": list(map(vars, steps)),
        "beta": end.beta,
        "E": end.E,
        "free": dual.free(end.beta),
        "violation": dual.violation(end.beta, end.E),
    }


def primal(X: Rows, y: list[int], weights: Numbers, C: float, loss: Loss, queries: Rows) -> Output:
    fit = PrimalSVC(C, loss).fit(X, y, weights)
    decisions = at_each(queries, fit.decision_function)
    (plane,) = fit.fitted.model.planes
    return {"w": plane.w, "b": plane.b, "decisions": decisions}


OPERATIONS: dict[str, Callable[..., Output]] = {
    "kernel": kernel_values,
    "features": features,
    "gamma": gamma,
    "expansion": expansion,
    "svm": svm,
    "one-against-one": one_against_one,
    "certificate": certificate,
    "smo-steps": smo_steps,
    "primal": primal,
}
