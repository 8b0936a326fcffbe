"""Support vector classification."""

from dataclasses import dataclass, replace

from refml.errors import NotSeparableError
from refml.estimators.base import Learning
from refml.estimators.inputs import Label, Samples, Target, Weights
from refml.estimators.inputs.costs import ClassWeight, checked_class_weight, class_factors
from refml.estimators.inputs.kernel_psd import check_psd
from refml.estimators.models.machines import SupportVectorModel, gather
from refml.estimators.support_vectors import SupportVectorEstimator
from refml.estimators.voting import VotingClassifier, contested
from refml.numerics.svm.machine import train
from refml.numerics.svm.one_against_one import Contest
from refml.parameters import checked, shown
from refml.textbook.matrix import Real


@dataclass(eq=False)
class SVC(SupportVectorEstimator, VotingClassifier[SupportVectorModel]):
    """The support vector classifier, solved to a certified optimum.

    C: the cost of a unit of slack; `inf` is the hard margin.
    kernel: "rbf", "linear", "poly", "precomputed", a kernel object, or a function of two samples.
    gamma: a number, "scale" or "auto". By default 1/Σ column variances for "rbf", 1 for "poly".
        "scale" is scikit-learn's rule, which takes no account of sample weights.
    degree, coef0: p and c of the polynomial kernel (γ x·z + c)ᵖ.
    tol: the largest KKT violation to accept, as a share of the spread of f if that is below 1.
    solver: "auto", "smo", "block", or for the linear and polynomial kernels "interior".
    selection: "auto", or how SMO is to pick a pair: "second-order", "maximal-pair" or "textbook".
    exact: give the exact optimum, in fractions.
    class_weight: a factor on C for each class, or "balanced".

    >>> model = SVC(kernel="linear", C=float("inf")).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_, model.intercept_, model.support_
    ([0.5, 0.5], -2.0, [0, 2])
    """

    class_weight: ClassWeight = checked(None, checked_class_weight)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[SupportVectorModel]:
        classes, labels = y.classes(X)
        factors = class_factors(self.class_weight, classes, labels, weights, y.taken_from)
        tasks = self.tasks(X, labels, weights, [factors[label] for label in labels])
        settings = self.settings(tasks[0].kernel)
        classes, pairs = contested(classes, labels, tasks[0].C)
        settings = replace(settings, rows=len(X), classes=len(classes))
        kernel_psd = check_psd(tasks[-1].kernel, tasks[-1].points, X)
        trained = []
        for contest in pairs:
            yield contest
            parts = (task.on(contest.rows, contest.y) for task in tasks)
            try:
                machine = yield from train(settings, *parts)
            except NotSeparableError as error:
                raise _not_separable(error.witness, contest, classes, X) from None
            trained.append((contest.rows, machine))
        return gather(tasks[-1], trained, classes, kernel_psd)


def _not_separable(
    witness: list[Real], contest: Contest, classes: list[Label], X: Samples
) -> NotSeparableError:
    weight = {row: share for row, share in zip(contest.rows, witness) if share}
    closeness = " to within rounding" if isinstance(witness[0], float) else ""
    return NotSeparableError(
        f"no hard margin separates {shown(classes[contest.earlier])} from "
        f"{shown(classes[contest.later])}: their convex hulls meet{closeness}, as "
        f"{X.row_names(list(weight))} show. Use a finite C, or another kernel",
        witness=[weight.get(i, 0) for i in range(len(X))],
    )
