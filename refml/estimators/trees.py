"""Decision trees: ID3 and C4.5."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from refml.errors import InputError
from refml.estimators.base import Learning, Traits
from refml.estimators.classifier import ProbabilityClassifier
from refml.estimators.inputs import Column, Label, Samples, Target, Weights
from refml.estimators.inputs.cells import is_missing
from refml.estimators.inputs.tree_columns import Categories, Declared, check_categories, check_order
from refml.estimators.inputs.tree_table import limit_size, read_classes, read_training_set
from refml.estimators.models import tree_printing
from refml.estimators.models.tree import TreeModel
from refml.numerics.trees import id3
from refml.numerics.trees.c45 import NO_CLASS, c45
from refml.numerics.trees.ties import C45_TOLERANCE
from refml.numerics.trees.tree import Node
from refml.parameters import checked, number, whole
from refml.textbook.matrix import Vector

MAX_WEIGHT = 1e300
MAX_CASES = 10**9  # beyond it, rounding in a sum of weights nears C4.5's tolerance


class TreeClassifier(ProbabilityClassifier[TreeModel]):
    """What a fitted tree can do, whichever way it was grown."""

    model_type = TreeModel
    traits = Traits(takes_missing_values=True)
    to_text = tree_printing.to_text
    to_rules = tree_printing.to_rules
    to_dot = tree_printing.to_dot

    def evidence(self, X: Samples) -> Iterator[Vector]:
        return self.fitted.model.probabilities(X)

    def label(self, f: Vector) -> Label:
        return self.fitted.model.label(cast("list[float]", f))

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        return max((branch.depth + 1 for branch in tree_printing.branches(self)), default=0)

    def get_n_leaves(self) -> int:
        """The number of leaves, the empty ones included."""
        return sum(not node.children for node in self.tree_)

    @property
    def categories_(self) -> Categories:
        """For each column, its values in the order of their branches; None if it is numeric."""
        return self.fitted.model.categories

    @property
    def tree_(self) -> tuple[Node, ...]:
        """The nodes, in preorder."""
        return self.fitted.model.nodes


@dataclass(eq=False)
class ID3Classifier(TreeClassifier):
    """A tree grown by information gain until its leaves are pure, and not pruned.

    A column of text or of truth values is nominal and gets a branch for each value. A column of
    numbers is cut at a midpoint. None and NaN are missing. Of the sample weights only the
    proportions matter, and a row of weight 0 is left out.

    min_gain: a node whose best test gains fewer bits than this is a leaf.
    max_depth: the most tests on a path; None for no limit.
    categories: the values of nominal columns, in order, by column name or index. It can make a
        column of numbers nominal. Other columns take the data's declared order, or sorted order.
    classes: the classes, in order; by default as the data declares them, or sorted.
    """

    min_gain: float = checked(0.0, number, at_least=0)
    max_depth: int | None = checked(None, whole, at_least=0)
    categories: Declared | None = checked(None, check_categories)
    classes: Column | None = checked(None, check_order)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[TreeModel]:
        depth = None if self.max_depth is None else int(self.max_depth)
        classes, labels = read_classes(X, y, self.classes)
        K = len(classes)
        table, values = read_training_set(X, labels, K, weights, self.categories, MAX_WEIGHT)
        nodes = yield from limit_size(id3.id3(table, float(self.min_gain), depth), X)
        return TreeModel(nodes, classes, values, id3.TOLERANCE)


@dataclass(eq=False)
class C45Classifier(TreeClassifier):
    """Quinlan's C4.5, as Weka's J48 has it: grown by gain ratio, then pruned.

    Columns are read as by `ID3Classifier`. A row with no class is not learnt from. A sample weight
    is a number of cases, so 2 is the row twice and 0 leaves it out; weights that average less
    than 1, such as 1/n, are first scaled to average 1. They may add up to at most 10⁹.

    confidence: above 0 and at most 0.5; the smaller, the more is pruned.
    min_cases: the weight that at least two branches of every test must have.
    prune: whether to prune. A subtree that corrects no training error goes in any case.
    categories, classes: declared orders, as for `ID3Classifier`. A declared value or class
        counts even if it never occurs.
    threshold_penalty: whether a numeric test pays for the bits that name its threshold, as in
        J48. False gives the gain and the gain ratio of the textbooks.
    """

    confidence: float = checked(0.25, number, above=0, at_most=0.5)
    min_cases: int = checked(2, whole, at_least=1, at_most=MAX_CASES)
    prune: bool = True
    categories: Declared | None = checked(None, check_categories)
    classes: Column | None = checked(None, check_order)
    threshold_penalty: bool = True

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[TreeModel]:
        labelled = [i for i, label in enumerate(y) if not is_missing(label)]
        if not any(float(weights[i]) for i in labelled):
            raise InputError("no row has both a class and a weight above zero")
        classes, known = read_classes(X.take(labelled), y.take(labelled), self.classes)
        label_of = dict(zip(labelled, known))
        labels = [label_of.get(i, NO_CLASS) for i in range(len(y))]
        K = len(classes)
        table, values = read_training_set(X, labels, K, weights, self.categories, MAX_CASES)
        confidence = float(self.confidence) if self.prune else None
        fitting = c45(table, int(self.min_cases), confidence, self.threshold_penalty)
        nodes = yield from limit_size(fitting, X)
        return TreeModel(nodes, classes, values, C45_TOLERANCE)
