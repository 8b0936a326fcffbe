"""C4.5's two passes over a grown tree. A node keeps its index until `renumbered` is called."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from math import fsum
from typing import Literal, TypeAlias

from refml.algorithms.steps import Steps
from refml.algorithms.trees.c45 import TOLERANCE
from refml.algorithms.trees.pessimism import Pessimist
from refml.algorithms.trees.table import Cases, Table, class_weights, partition
from refml.algorithms.trees.tree import Node, Tree, errors, preorder

COLLAPSE_SLACK = 1e-3  # [c45-collapse]
PRUNING_SLACK = 0.1 + TOLERANCE  # [c45-prune-choice]

Action: TypeAlias = Literal["keep", "make a leaf", "raise the branch"]


@dataclass(frozen=True)
class Collapse:
    """The record of asking whether a subtree makes fewer training errors than a leaf."""

    node: int
    tree_errors: float
    leaf_errors: float
    collapsed: bool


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


@dataclass(frozen=True)
class Pruner:
    """A tree in the course of pruning, with the cost of each subtree that is finished."""

    table: Table
    pessimist: Pessimist
    nodes: Tree
    costs: Mapping[int, float]


# From the cases of a node, its heaviest child, and that child's own cases.
BranchCost: TypeAlias = Callable[[Pruner, Cases, int, Cases], float]


def collapse(tree: Tree) -> Steps[Tree]:
    """Make a leaf of each subtree that does no better than one on the training cases."""
    nodes, below = list(tree), [errors(node.weights) for node in tree]  # [c45-collapse]
    for i in reversed(list(preorder(tree))):  # [c45-collapse]
        if tree[i].children:
            below[i] = fsum(below[child] for child in tree[i].children)
    for i in preorder(nodes):  # [c45-collapse]
        if nodes[i].children:
            own = errors(nodes[i].weights)
            useless = below[i] >= own - COLLAPSE_SLACK
            yield Collapse(i, below[i], own, useless)
            if useless:
                nodes[i] = Node(nodes[i].weights)
    return nodes


def branch_cost(pruner: Pruner, cases: Cases, child: int, _: Cases) -> float:
    """The cost of the child's subtree, were all its parent's cases sent through it."""
    costs, pending = [], [(pruner.nodes[child], cases)]
    while pending:  # [c45-branch-cost]
        node, cases = pending.pop()
        if node.column is None:
            costs.append(pruner.pessimist.cost(class_weights(pruner.table, cases)))
        else:
            parts = partition(pruner.table, cases, node.column, node.threshold)
            pending += zip([pruner.nodes[c] for c in node.children], parts)
    return fsum(costs)  # [c45-branch-cost]


def prune(
    tree: Tree, table: Table, cases: Cases, confidence: float, branch_cost: BranchCost = branch_cost
) -> Steps[Tree]:
    """From the leaves up, put in each node's place whatever is expected to err least."""
    nodes, held = list(tree), {0: dict(cases)}  # [c45-prune]
    costs: dict[int, float] = {}
    pruner = Pruner(table, Pessimist(confidence), nodes, costs)
    pending = [(0, "down")]
    while pending:  # [c45-prune]
        i, direction = pending.pop()
        node = nodes[i]
        if direction == "down":
            nodes[i] = replace(node, weights=class_weights(table, held[i]))
            costs[i] = pruner.pessimist.cost(nodes[i].weights)
            if node.column is not None:
                held.update(
                    zip(node.children, partition(table, held[i], node.column, node.threshold))
                )
                # The children hand the other cases back, so a deep path holds no copies of them.
                held[i] = {
                    r: w for r, w in held[i].items() if table.columns[node.column][r] is None
                }
                pending += [(i, "up"), *((child, "down") for child in reversed(node.children))]
            continue
        parts = {child: held.pop(child) for child in node.children}
        held[i] = {r: w for part in [*parts.values(), held[i]] for r, w in part.items()}
        heaviest = heaviest_child(nodes, node)
        as_tree, as_leaf = fsum(costs[child] for child in node.children), costs[i]
        as_branch = branch_cost(pruner, held[i], heaviest, parts[heaviest])
        action = cheapest(as_tree, as_leaf, as_branch)
        yield Pruning(i, node, heaviest, as_tree, as_leaf, as_branch, action)
        if action == "make a leaf":
            nodes[i] = Node(node.weights)
        elif action == "raise the branch":
            nodes[i] = nodes[heaviest]
            pending.append((i, "down"))
        else:
            costs[i] = as_tree
    return nodes


def heaviest_child(tree: Tree, node: Node) -> int:
    """The child with the most weight; the last of them in a tie."""
    heaviest = node.children[0]
    for child in node.children:  # [c45-heaviest-child]
        if tree[child].weight > tree[heaviest].weight - TOLERANCE:
            heaviest = child
    return heaviest


def cheapest(as_tree: float, as_leaf: float, as_branch: float) -> Action:  # [c45-prune-choice]
    """The least cost, with a little slack in favour of the smaller tree."""
    if as_leaf < min(as_tree, as_branch) + PRUNING_SLACK:
        return "make a leaf"
    return "raise the branch" if as_branch < as_tree + PRUNING_SLACK else "keep"
