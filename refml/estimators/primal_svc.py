"""The linear classifier that minimises a penalty plus a loss."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from refml.errors import InputError
from refml.estimators.base import Learning, finite_scores
from refml.estimators.inputs import Array, Column, Inputs, Number, Samples, Target, Weights
from refml.estimators.inputs.costs import (
    ClassWeight,
    checked_class_weight,
    class_factors,
    row_costs,
)
from refml.estimators.inputs.protocols import MaybeNone
from refml.estimators.inputs.targets import as_target
from refml.estimators.models.primal import PrimalModel
from refml.estimators.voting import VotingClassifier, contested
from refml.numerics.kernels.vectors import LinearKernel
from refml.numerics.optimality.gradient import GradientCertificate
from refml.numerics.optimality.kkt import KKTCertificate
from refml.numerics.regression.losses import LOSSES
from refml.numerics.svm.machine import Task
from refml.numerics.svm.one_against_one import contests
from refml.numerics.svm.primal import minimise_primal
from refml.parameters import checked, choice, number, shown
from refml.textbook.matrix import Real, total

Loss: TypeAlias = Literal["hinge", "squared_hinge", "exponential", "logistic"]


@dataclass(eq=False)
class PrimalSVC(VotingClassifier[PrimalModel]):
    """Minimise ½‖w‖² + C Σ loss(yᵢ f(xᵢ)), with an intercept that is not penalised.

    C: the weight of the loss.
    loss: "hinge", "squared_hinge", "logistic" or "exponential".
    tol: the largest violation of the optimality conditions to accept.
    class_weight: a factor on C for each class, or "balanced".

    >>> model = PrimalSVC().fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> [round(w, 9) for w in model.coef_], model.mean_loss([[3, 3], [0, 0]], [1, 1], "zero_one")
    ([0.5, 0.5], 0.5)
    """

    model_type = PrimalModel
    C: Number = checked(1.0, number, above=0)
    loss: Loss = "hinge"
    tol: float = checked(1e-10, number, above=0, at_most=0.1)
    class_weight: ClassWeight = checked(None, checked_class_weight)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[PrimalModel]:
        C, loss, tol = float(self.C), self.loss, float(self.tol)
        classes, labels = y.classes(X)
        factors = class_factors(self.class_weight, classes, labels, weights, y.taken_from)
        costs = row_costs(C, (float(s) * factors[label] for s, label in zip(weights, labels)), X)
        task = Task(LinearKernel(), X.floats(), list(map(float, labels)), costs)
        classes, pairs = contested(classes, labels, costs)
        planes = []
        for contest in pairs:
            yield contest
            planes.append((yield from minimise_primal(task.on(contest.rows, contest.y), loss, tol)))
        return PrimalModel(planes, classes)

    def evidence(self, X: Samples) -> list[list[Real]]:
        planes = self.fitted.model.planes
        return finite_scores(lambda x: [plane(x) for plane in planes], X.floats(), X)

    def mean_loss(
        self, X: Inputs, y: Column, loss: Loss | Literal["zero_one"] | None = None
    ) -> float:
        """The mean of the fit's loss or another, "zero_one" included, over every contest."""
        name = choice("loss", loss or self.fitted.params["loss"], LOSSES)
        samples, index = self.query(X), {label: k for k, label in enumerate(self.fitted.classes)}
        f, target = self.evidence(samples), as_target(y, samples)
        if unknown := [label for label in target if label not in self.fitted.classes]:
            raise InputError(f"y has the class {shown(unknown[0])}, which the fit did not")
        pairs = enumerate(contests([index[label] for label in target], len(index)))
        margins = [y_i * f[i][m] for m, pair in pairs for i, y_i in zip(pair.rows, pair.y)]
        return float(total(map(LOSSES[name], margins))) / len(margins)

    @property
    def coef_(self) -> list[Real] | list[list[Real]] | Array:
        """w; with more than two classes, a row for each pair."""
        return self.fitted.rows_or_row(plane.w for plane in self.fitted.model.planes)

    @property
    def intercept_(self) -> Real | list[Real] | Array:
        return self.fitted.one_or_all([plane.b for plane in self.fitted.model.planes])

    @property
    def certificates_(self) -> list[KKTCertificate | GradientCertificate]:
        """The certificate of each pair of classes."""
        return [plane.certificate for plane in self.fitted.model.planes if plane.certificate]

    @property
    def certificate_(self) -> KKTCertificate | GradientCertificate | MaybeNone:
        """The certificate; of several, the one with the largest violation."""
        return max(self.certificates_, key=lambda c: c.violation, default=None)
