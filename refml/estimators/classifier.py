"""What classifiers add to an estimator: their classes, and probabilities or decision values."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeAlias, cast

from refml.estimators.base import Estimator, M
from refml.estimators.inputs import Array, Inputs, Label, Samples
from refml.estimators.inputs.arrays import PerRow, per_row
from refml.numerics.selection.class_scores import surprise
from refml.textbook.knn import winner
from refml.textbook.matrix import Real, Vector

Decisions: TypeAlias = Sequence[Real | Sequence[Real]]


class Classifier(Estimator[M]):
    """Every answer about a row is read from that row's evidence, f."""

    is_classifier = True
    predict: ClassVar[PerRow[list[Label]]]

    def evidence(self, X: Samples) -> Iterable[Vector]:
        """For each row, the numbers that decide its class. Of two classes, the later is the more
        likely as the last number grows."""
        raise NotImplementedError

    def label(self, f: Vector) -> Label:
        """The class that a row's evidence points to; the earliest of them in a tie."""
        return self.fitted.classes[winner(f)]

    def predictions(self, X: Samples) -> list[Label]:
        return list(map(self.label, self.evidence(X)))

    @property
    def classes_(self) -> list[Label] | Array:
        fitted = self.fitted
        dtype = fitted.label_type if fitted.from_array else None
        return fitted.as_given(list(fitted.classes), dtype)


class ProbabilityClassifier(Classifier[M]):
    def probabilities(self, f: Vector) -> list[float]:
        return cast("list[float]", f)

    def loss(self, f: Vector, k: int) -> float:
        """−log of the probability of class k."""
        return surprise(f[k])

    @per_row
    def predict_proba(self, X: Inputs) -> list[list[float]] | Array:
        """For each row of X, the probability of each of `classes_`."""
        return self.answer(lambda X: list(map(self.probabilities, self.evidence(X))), X)


class DecisionClassifier(Classifier[M]):
    def decision(self, f: Vector) -> Real | Vector:
        return f if len(f) > 1 else f[0]

    @per_row
    def decision_function(self, X: Inputs) -> Decisions | Array:
        """f(x), positive for the later of two classes; with more, a score for each class."""
        return self.answer(lambda X: list(map(self.decision, self.evidence(X))), X)
