"""A fitted tree as indented text, as if-then rules and as Graphviz DOT."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from refml.estimators.base import Estimator
from refml.estimators.inputs import Label
from refml.estimators.models.tree import TreeModel
from refml.numerics.trees.tree import Node, errors, preorder

WORDS = re.compile(r"[\w.%/+-]+( [\w.%/+-]+)*")
KEYWORDS = {"if", "and", "then"}


class Branch(NamedTuple):
    """The way from a test to one of its children, in words."""

    parent: int
    side: tuple[int | None, int]  # the column, and the position among the parent's branches
    child: int
    depth: int  # of the parent
    test: str  # the column
    outcome: str  # what its value must be
    verdict: str  # empty unless the child is a leaf


def to_text(tree: Estimator[TreeModel]) -> str:
    """The tree, indented. A leaf shows its class and (weight/weight of other classes)."""
    lines = []
    for b in branches(tree):
        line = f"{'|   ' * b.depth}{b.test} {b.outcome}"
        lines.append(f"{line}: {b.verdict}" if b.verdict else line)
    return "\n".join(lines) or _verdict(tree.fitted.model, 0, 0)


def to_rules(tree: Estimator[TreeModel]) -> str:
    """One if-then rule for each leaf, with only the tightest bounds on each column."""
    target, rules = quoted(tree.fitted.target or "class"), []
    met: dict[int, dict[object, str]] = {0: {}}  # the conditions on the way to each depth
    for b in branches(tree):
        # A later bound on the same side of a column replaces the earlier, which it implies.
        met[b.depth + 1] = so_far = met[b.depth] | {b.side: f"{b.test} {b.outcome}"}
        if b.verdict:
            rules.append(f"if {' and '.join(so_far.values())} then {target} = {b.verdict}")
    return "\n".join(rules) or f"{target} = {_verdict(tree.fitted.model, 0, 0)}"


def to_dot(tree: Estimator[TreeModel]) -> str:
    """The tree in Graphviz's DOT language. Its nodes are numbered as in `tree_`."""

    def node(i: int, verdict: str) -> str:
        label = dot_string(verdict or _tested(tree, i))
        return f"  {i} [label={label}{', shape=box' if verdict else ''}];"

    lines = ["digraph tree {", "  ordering=out;", node(0, _verdict(tree.fitted.model, 0, 0))]
    for b in branches(tree):
        edge = f"  {b.parent} -> {b.child} [label={dot_string(b.outcome)}];"
        lines += node(b.child, b.verdict), edge
    return "\n".join([*lines, "}"])


def branches(tree: Estimator[TreeModel]) -> Iterator[Branch]:
    """Every branch, in reading order."""
    model, leading_to = tree.fitted.model, dict[int, Branch]()
    for i in preorder(model.nodes):
        node, depth = model.nodes[i], 0
        if i:
            yield (branch := leading_to.pop(i))
            depth = branch.depth + 1
        for k, child in enumerate(node.children):
            words = _tested(tree, i), _outcome(model, i, k), _verdict(model, child, i)
            leading_to[child] = Branch(i, (node.column, k), child, depth, *words)


def _tested(tree: Estimator[TreeModel], i: int) -> str:
    return quoted(tree.fitted.names[tree.fitted.model.nodes[i].column or 0])


def _outcome(model: TreeModel, i: int, position: int) -> str:
    """A threshold is given to its last digit."""
    if values := model.categories[model.nodes[i].column or 0]:
        return f"= {quoted(values[position])}"
    return f"{'>' if position else '<='} {repr(model.nodes[i].threshold).removesuffix('.0')}"


def _verdict(model: TreeModel, i: int, parent: int) -> str:
    """A leaf's class, then its weight and, if any, the part of that in other classes."""
    if (leaf := model.nodes[i]).children:
        return ""
    label, wrong = leaf_class(model, leaf, model.nodes[parent]), errors(leaf.weights)
    return f"{quoted(label)} ({amount(leaf.weight)}{'/' + amount(wrong) if wrong else ''})"


def leaf_class(model: TreeModel, leaf: Node, parent: Node) -> Label:
    """What a leaf predicts. An empty one takes its parent's class."""
    source = leaf if leaf.weight else parent
    W = source.weight
    return model.label([w / W for w in source.weights])


def amount(weight: float) -> str:
    """A weight to two decimals, or to two digits where that shows more."""
    return f"{weight:.2f}".rstrip("0").rstrip(".") if 0.1 <= weight < 1e15 else f"{weight:.2g}"


def quoted(value: Label) -> str:
    """A user's name or value, in quotes and escaped if it could be read as anything else."""
    if not isinstance(value, str):
        return str(value)
    return value if WORDS.fullmatch(value) and KEYWORDS.isdisjoint(value.split()) else repr(value)


def dot_string(text: str) -> str:
    """A DOT label that shows the text as it is; Graphviz reads both escapes and entities."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
