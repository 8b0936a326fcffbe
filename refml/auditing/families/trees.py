"""The claims of decision trees: that each split is a best one, or that the rules were followed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from refml.auditing.checks import Check, judged, none_of
from refml.auditing.claim import Claim, Output, Variant
from refml.auditing.report import Unnoticed
from refml.estimators.inputs import Samples
from refml.estimators.models.tree import TreeModel
from refml.numerics.optimality import splits
from refml.numerics.optimality.outputs import shares, winners
from refml.numerics.optimality.printed import in_single_precision
from refml.numerics.optimality.splits import GAIN_TOL, SQUARED_ERROR, Row, Rules
from refml.numerics.optimality.verdict import pass_mark
from refml.numerics.trees.tree import Node

CRITERIA = {splits.ENTROPY: "entropy", splits.GINI: "Gini impurity", SQUARED_ERROR: "squared error"}
UNNOTICED = Unnoticed(
    0, "a value that moves without taking its row to another leaf, but no row added or removed"
)


@dataclass(frozen=True)
class GreedyTreeClaim(Claim):
    """A tree that takes a best split at each node, until a rule stops it."""

    X: Samples
    rows: Sequence[Row]
    y: Sequence[float]  # targets, or indices of classes
    weights: Sequence[float]
    nominal: frozenset[int]
    nodes: Sequence[splits.GivenNode]
    rules: Rules

    def objective(self) -> str:
        return f"at each node, the split that leaves the least {CRITERIA[self.rules.criterion]}"

    def assurance(self) -> str:
        return (
            "Every split is a best one, every leaf holds what its rows give, and the tree stops "
            "where its parameters say. Where splits tie, other trees are as right."
        )

    def unchecked(self) -> Iterator[str]:
        if sum(not node.children for node in self.nodes) == self.rules.max_leaves:
            yield "that the splits made were the best ones to spend the limit on leaves on"

    def unnoticed(self, tol: float | None) -> Unnoticed:
        return UNNOTICED

    def checks(self, tol: float | None) -> Iterator[Check]:
        tree, y, rules, lost = self.nodes, self.y, self.rules, 0.0
        if rules.criterion is SQUARED_ERROR:
            tree, y, rules, lost = splits.standardised(tree, y, self.weights, rules)
        report = splits.check_splits(tree, self.rows, y, self.weights, self.nominal, rules)

        worst = max(report.findings, key=lambda finding: finding.weight_error)
        name = "node means" if rules.criterion is SQUARED_ERROR else "class weights"
        check = judged(name, "split-weight-error", report.weight_error, splits.SUMS, storage=lost)
        yield check.at(where=f"node {worst.node}")

        worst, mark = report.findings[0], pass_mark(tol, GAIN_TOL)
        better = f", where {self.X.column_name(worst.best.column)} gains more" if worst.best else ""
        check = judged("best splits", "split-shortfall", report.shortfall, mark, storage=lost)
        yield check.at(where=f"node {worst.node}{better}")

        faults = sorted(splits.wrong_stops(tree, report, rules))
        check = none_of("stopping", "audit-stopping", len(faults))
        yield check.at(where="node {} {}".format(*faults[0])) if faults else check

    def variants(self) -> Iterator[Variant]:
        rounded = [[x and in_single_precision([x])[0] for x in row] for row in self.rows]
        yield Variant("single-precision inputs", replace(self, rows=rounded))

    def outputs(self, rows: Sequence[int], precision: float) -> list[Output]:
        """For numeric columns with no gaps."""
        return [self._output(x, precision) for x in self.X.take(rows).floats()]

    def _output(self, x: Sequence[float], precision: float) -> Output:
        sums = splits.leaf_of(self.nodes, x).sums
        if self.rules.criterion is SQUARED_ERROR:
            return Output([mean := splits.mean_of(sums)], size=abs(mean))
        return Output((), shares(sums), winners(shares(sums), 1, precision))


@dataclass(frozen=True)
class SameTreeClaim(Claim):
    """A pruned tree optimises nothing that can be checked, but its rules allow only one answer."""

    X: Samples
    model: TreeModel
    refit: TreeModel

    def checks(self, tol: float | None) -> Iterator[Check]:
        theirs, ours = self.model.nodes, self.refit.nodes
        faults, pending = [], [(0, 0)]
        while pending:
            i, j = pending.pop()
            if splits.are_alike(as_given_node(theirs[i]), as_given_node(ours[j])):
                pending += zip(theirs[i].children, ours[j].children)
            else:
                faults.append(i)
        check = none_of("same as a refit", "audit-same-tree", len(faults))
        yield check.at(where=f"node {min(faults)}") if faults else check

    def objective(self) -> str:
        return "the rules of C4.5"

    def assurance(self) -> str:
        return (
            "It is the tree that refml grows on these data. A C4.5 tree is the optimum of nothing."
        )

    def unnoticed(self, tol: float | None) -> Unnoticed:
        return UNNOTICED


def as_given_node(node: Node) -> splits.GivenNode:
    return splits.GivenNode(node.weights, node.column, node.threshold, node.children)
