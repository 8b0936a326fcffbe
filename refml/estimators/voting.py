"""Classes for the machines that tell two apart: their contests, and the vote."""

from collections.abc import Sequence
from dataclasses import replace

from refml.estimators.base import M
from refml.estimators.classifier import DecisionClassifier
from refml.estimators.inputs import Label
from refml.estimators.inputs.targets import weighted_classes
from refml.numerics.svm.one_against_one import Contest, class_scores, contests, votes
from refml.textbook.knn import winner
from refml.textbook.matrix import Real, Vector


class VotingClassifier(DecisionClassifier[M]):
    """Its evidence is f(x) for each pair of classes."""

    def label(self, f: Vector) -> Label:
        """The class that wins most contests; the earliest of them in a tie."""
        classes = self.fitted.classes
        return classes[winner(votes(f, len(classes)))]

    def decision(self, f: Vector) -> Real | Vector:
        return class_scores(f, len(self.fitted.classes)) if len(f) > 1 else f[0]


def contested(
    classes: list[Label], labels: list[int], costs: Sequence[Real]
) -> tuple[list[Label], list[Contest]]:
    """The classes that have rows of some weight, and the contests among those rows."""
    rows = [i for i, cost in enumerate(costs) if cost]
    classes, labels = weighted_classes(classes, labels, costs)
    pairs = contests(labels, len(classes))
    return classes, [replace(contest, rows=[rows[i] for i in contest.rows]) for contest in pairs]
