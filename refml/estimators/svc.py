"""Support vector classification."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from refml.algorithms.linalg.vector import Real
from refml.algorithms.selection.votes import winner
from refml.algorithms.steps import Steps
from refml.algorithms.svm.machine import train
from refml.algorithms.svm.one_against_one import Contest, class_scores, contests, votes
from refml.errors import InputError, NotSeparableError
from refml.estimators import kernels
from refml.estimators.arrays import Array
from refml.estimators.cells import fraction
from refml.estimators.samples import Samples
from refml.estimators.support_vectors import SupportVectorEstimator, SupportVectorModel, gather
from refml.estimators.targets import Target
from refml.parameters import number, shown


class VotingClassifier:
    """Predictions from one decision value for each pair of classes."""

    @property
    def classes_(self) -> Array[Any]:
        raise NotImplementedError

    def decisions(self, X: Any) -> list[list[Real]]:
        raise NotImplementedError

    def predict(self, X: Any) -> Array[Any]:
        """The class that wins most contests; the earliest of them in a tie."""
        classes = self.classes_.tolist()
        return Array(classes[winner(votes(f, len(classes)))] for f in self.decisions(X))

    def decision_function(self, X: Any) -> Array[Any]:
        """f(x), positive for the later of two classes; with more, a score for each class."""
        k = len(self.classes_)
        return Array(f[0] if k == 2 else class_scores(f, k) for f in self.decisions(X))


@dataclass(eq=False)
class SVC(SupportVectorEstimator, VotingClassifier):
    """The support vector classifier, solved to a certified optimum.

    C: the cost of a unit of slack; `inf` is the hard margin.
    kernel: "rbf", "linear", "poly", "precomputed", a kernel object, or a function of two samples.
    gamma: a number, "scale" or "auto". By default 1/Σ column variances for "rbf", 1 for "poly".
    degree, coef0: p and c of the polynomial kernel (γ x·z + c)ᵖ.
    tol: the largest KKT violation to accept.
    solver: "auto", "smo", "block", or for the linear kernel "interior".
    selection: how SMO picks a pair: "second-order", "maximal-pair" or "textbook".
    exact: give the exact optimum, in fractions.
    class_weight: a factor on C for each class, or "balanced".

    >>> model = SVC(kernel="linear", C=float("inf")).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_, model.intercept_, model.support_
    ([0.5, 0.5], -2.0, [0, 2])
    """

    class_weight: Any = None

    def learn(self, X: Samples, y: Target, weights: list[Any]) -> Steps[SupportVectorModel]:
        classes, labels = y.classes(X)
        factors = class_factors(self.class_weight, classes, labels, weights)
        tasks = self.tasks(X, labels, weights, [factors[label] for label in labels])
        settings = self.settings(tasks[0].kernel)
        classes, pairs = contested(classes, labels, tasks[0].C)
        kernel_psd = kernels.check_psd(tasks[-1].kernel, tasks[-1].points, X)
        trained = []
        for contest in pairs:
            yield contest
            try:
                machine = yield from train(
                    settings, *(t.on(contest.rows, contest.y) for t in tasks)
                )
            except NotSeparableError as error:
                raise _not_separable(error.witness, contest, classes, X) from None
            trained.append((contest.rows, machine))
        return gather(tasks[-1].kernel, tasks[-1].points, trained, classes, kernel_psd)

    predict = VotingClassifier.predict

    @property
    def classes_(self) -> Array[Any]:
        return Array(self.fitted.model.classes or ())


def contested(
    classes: list[Any], labels: list[int], costs: Sequence[Real]
) -> tuple[list[Any], list[Contest]]:
    """The classes that have rows of some weight, and the contests among those rows."""
    rows = [i for i, cost in enumerate(costs) if cost]
    present = {label: k for k, label in enumerate(sorted({labels[i] for i in rows}))}
    if len(present) < 2:
        only = f"only the class {shown(classes[labels[rows[0]]])}" if rows else "no class"
        weighted = " with any weight" if len(classes) > 1 else ""
        raise InputError(f"y has {only}{weighted}; a classifier needs two or more")
    pairs = contests([present[labels[i]] for i in rows], len(present))
    pairs = [replace(contest, rows=[rows[i] for i in contest.rows]) for contest in pairs]
    return [classes[label] for label in present], pairs


def class_factors(
    class_weight: Any, classes: list[Any], labels: list[int], weights: list[Any]
) -> list[Fraction]:
    """The factor on C for each class."""
    if class_weight is None:
        return [Fraction(1)] * len(classes)
    if isinstance(class_weight, str) and class_weight == "balanced":
        totals = [Fraction(0)] * len(classes)
        for label, weight in zip(labels, weights):
            totals[label] += fraction(weight)
        share = sum(totals, Fraction(0)) / sum(map(bool, totals))
        return [total and share / total for total in totals]
    if not isinstance(class_weight, Mapping):
        raise InputError(f"class_weight must be a dict or 'balanced', not {shown(class_weight)}")
    for label, factor in class_weight.items():
        number(f"class_weight[{shown(label)}]", factor, at_least=0)
        # A fold may lack a class, so a stray key is a mistake only if a class goes without.
        if label not in classes and any(c not in class_weight for c in classes):
            raise InputError(f"class_weight names {shown(label)}, but y has {shown(classes)}")
    return [kernels.as_typed(class_weight.get(label, 1)) for label in classes]


def _not_separable(
    witness: list[Real], contest: Contest, classes: list[Any], X: Samples
) -> NotSeparableError:
    weight = {row: share for row, share in zip(contest.rows, witness) if share}
    return NotSeparableError(
        f"no hard margin separates {shown(classes[contest.earlier])} from "
        f"{shown(classes[contest.later])}: their convex hulls meet, as {X.row_names(list(weight))} "
        "show. Use a finite C, or another kernel",
        witness=[weight.get(i, 0) for i in range(len(X))],
    )
