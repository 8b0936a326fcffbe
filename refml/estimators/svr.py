"""Support vector regression."""

from dataclasses import dataclass, replace
from typing import ClassVar

from refml.estimators.base import Learning
from refml.estimators.inputs import Array, Number, Samples, Target, Weights
from refml.estimators.inputs.arrays import PerRow
from refml.estimators.inputs.cells import as_typed
from refml.estimators.inputs.kernel_psd import check_psd
from refml.estimators.models.machines import SupportVectorModel, gather
from refml.estimators.support_vectors import SupportVectorEstimator
from refml.numerics.svm.machine import train
from refml.parameters import checked, number
from refml.textbook.matrix import Real


@dataclass(eq=False)
class SVR(SupportVectorEstimator):
    """ε-insensitive support vector regression, solved to a certified optimum.

    epsilon: the half-width of the tube within which an error costs nothing.
    tol: the largest KKT violation to accept, relative to the spread of y.
    The other parameters are those of `SVC`, but C is finite.

    >>> model = SVR(kernel="linear", C=10, epsilon=1).fit([[0], [2], [4]], [0, 5, 10])
    >>> model.coef_, model.intercept_
    ([2.0], 1.0)
    """

    C: Number = checked(1.0, number, above=0)
    epsilon: Number = checked(0.1, number, at_least=0)
    # There is one machine, so these have one shape.
    predict: ClassVar[PerRow[list[Real]]]
    dual_coef_: ClassVar[list[Real] | Array]
    coef_: ClassVar[list[Real] | Array]
    intercept_: ClassVar[Real]

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[SupportVectorModel]:
        epsilons: list[Real] = [float(self.epsilon), as_typed(self.epsilon)]
        y.floats(X)
        tasks = self.tasks(X, y, weights, [1] * len(X))
        settings = self.settings(tasks[0].kernel)
        kernel_psd = check_psd(tasks[-1].kernel, tasks[-1].points, X)
        rows = [i for i, cost in enumerate(tasks[0].C) if cost]
        weighed = [
            replace(task.on(rows, [task.y[i] for i in rows]), epsilon=epsilon)
            for task, epsilon in zip(tasks, epsilons)
        ]
        machine = yield from train(settings, *weighed)
        return gather(tasks[-1], [(rows, machine)], None, kernel_psd)

    def predictions(self, X: Samples) -> list[Real]:
        return [f for (f,) in self.evidence(X)]
