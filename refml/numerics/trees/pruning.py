"""C4.5's pruning, with subtree raising. A node keeps its index until `renumbered` is called."""

from dataclasses import dataclass
from math import fsum
from typing import Literal, TypeAlias

from refml.numerics.fast.tree_raising import branch_cost
from refml.numerics.steps import Steps
from refml.numerics.trees.pruner import Pruner, expected_errors
from refml.numerics.trees.table import Cases, Table, class_weights, route, share_out
from refml.numerics.trees.ties import C45_TOLERANCE as TOLERANCE
from refml.numerics.trees.tree import Node, Tree

PRUNING_SLACK = 0.1 + TOLERANCE  # [c45-prune-choice 1]

Action: TypeAlias = Literal["keep", "make a leaf", "raise the branch"]


@dataclass(frozen=True)
class Pruning:
    """The record of one choice between a subtree, a leaf and the subtree's heaviest branch."""

    node: int
    before: Node
    heaviest: int  # the child
    tree_cost: float
    leaf_cost: float
    branch_cost: float
    action: Action


def prune(tree: Tree, table: Table, cases: Cases, confidence: float) -> Steps[Pruning, Tree]:
    """From the leaves up, put in each node's place whatever is expected to err least."""
    nodes = list(tree)
    incomplete = {i for i, row in enumerate(zip(*table.columns)) if None in row}
    pruner = Pruner(table, confidence, incomplete, nodes, costs={}, cases={0: cases})
    pending = [(0, "down")]
    while pending:
        i, direction = pending.pop()
        if direction == "down":  # [c45-prune 2]
            hand_down(pruner, i)
            pending.append((i, "up"))
            pending += [(child, "down") for child in reversed(nodes[i].children)]
        elif nodes[i].children:
            yield (step := judge(pruner, i))
            if step.action == "make a leaf":
                nodes[i] = Node(nodes[i].weights)
            elif step.action == "raise the branch":  # [c45-prune 4]
                nodes[i] = nodes[step.heaviest]
                pending.append((i, "down"))
            else:
                pruner.costs[i] = step.tree_cost
    return nodes


def hand_down(pruner: Pruner, i: int) -> None:
    """Weigh the cases of node i, and divide them among its children."""
    node, cases = pruner.nodes[i], pruner.cases[i]
    weights = class_weights(pruner.table, cases)  # [c45-prune 1]
    pruner.nodes[i] = Node(weights, node.column, node.threshold, node.children)
    pruner.costs[i] = expected_errors(weights, pruner.confidence)
    if node.column is not None:
        # The children will hand the known cases back, so a deep path holds no copies of them.
        parts, unknown = route(pruner.table, cases, node.column, node.threshold)
        pruner.cases[i] = unknown
        pruner.cases.update(zip(node.children, share_out(parts, unknown)))


def judge(pruner: Pruner, i: int) -> Pruning:
    """Take the cases back from the pruned children of node i, and compare its three costs."""
    node, cases_at = pruner.nodes[i], pruner.cases
    heaviest = heaviest_child(pruner.nodes, node)
    own = cases_at[heaviest]
    cases: Cases = {}
    for holder in (*node.children, i):  # [c45-prune 3]
        cases |= cases_at.pop(holder)  # the node last, to restore the cases that it shared out
    cases_at[i] = cases
    as_tree = fsum(pruner.costs[c] for c in node.children)  # [c45-prune 3]
    as_leaf = pruner.costs[i]
    as_branch = branch_cost(pruner, cases, heaviest, own)  # [c45-branch-cost]
    action = cheapest(as_tree, as_leaf, as_branch)
    return Pruning(i, node, heaviest, as_tree, as_leaf, as_branch, action)


def heaviest_child(tree: Tree, node: Node) -> int:
    """The child with the most weight; the last of them in a tie."""
    heaviest = node.children[0]
    for child in node.children:  # [c45-heaviest-child]
        if tree[child].weight > tree[heaviest].weight - TOLERANCE:
            heaviest = child
    return heaviest


def cheapest(as_tree: float, as_leaf: float, as_branch: float) -> Action:
    """The least cost, with a little slack in favour of the smaller tree."""
    if as_leaf < min(as_tree, as_branch) + PRUNING_SLACK:  # [c45-prune-choice 1]
        return "make a leaf"
    # [c45-prune-choice 2] [c45-prune-choice 3]
    return "raise the branch" if as_branch < as_tree + PRUNING_SLACK else "keep"
