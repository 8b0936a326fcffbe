"""The linear machine from its primal, ½‖w‖² + Σ Cᵢ ℓ(yᵢ f(xᵢ)), for any of the convex losses."""

from dataclasses import dataclass

from refml.algorithms.linalg.matrix import Matrix
from refml.algorithms.linalg.vector import Real, Vector, dot
from refml.algorithms.optimality.gradient import GradientCertificate, Setting, certify_margin_loss
from refml.algorithms.optimality.kkt import KKTCertificate
from refml.algorithms.regression.losses import SMOOTH_LOSSES
from refml.algorithms.regression.smooth import minimise_margin_loss
from refml.algorithms.steps import Steps
from refml.algorithms.svm.machine import Task, train
from refml.algorithms.svm.solve import Settings


@dataclass(frozen=True)
class Plane:
    w: Vector
    b: Real
    certificate: KKTCertificate | GradientCertificate | None = None

    def __call__(self, x: Vector) -> Real:  # [svm-weights]
        return dot(self.w, x) + self.b


def minimise_primal(task: Task, loss: str, tol: float) -> Steps[Plane]:
    """The hinge goes to the interior-point method, and a smooth loss to Newton's."""
    if loss == "hinge":  # [primal-objective]
        is_tall = len(task.points) > len(task.points[0])  # [solver-choice]
        solver = "interior" if is_tall else "auto"  # [solver-choice]
        machine = yield from train(Settings(tol, solver), task)  # [primal-objective]
        return Plane(machine.w or [], machine.b, machine.certificate)  # [primal-objective]
    X, smooth = Matrix(task.points), SMOOTH_LOSSES[loss]
    # [primal-objective]
    w, b = yield from minimise_margin_loss(X, task.y, task.C, smooth, 1.0, True, tol)
    given = Setting(X, task.C, 1.0, True, tol)
    return Plane(w, b, certify_margin_loss(given, task.y, smooth, w, b))  # [primal-objective]
