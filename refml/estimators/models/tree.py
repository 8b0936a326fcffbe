"""What the fit of a decision tree leaves behind."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal

from refml.estimators.inputs import Label, Samples
from refml.estimators.inputs.cells import are_plain_floats
from refml.estimators.inputs.tree_columns import Categories, Codes, codes_of, read_row
from refml.estimators.models.rules import Rules, distinct_classes
from refml.forms import FLOAT, LABEL, NULL, WHOLE, record, tuple_of
from refml.numerics.trees.tree import Node, class_probabilities, likeliest

NODE = record(
    Node,
    weights=tuple_of(FLOAT),
    column=WHOLE.or_none(),
    threshold=FLOAT.or_none(),
    children=tuple_of(WHOLE).optional(),
)


@dataclass(frozen=True)
class TreeModel:
    """Branch k of a nominal test is value k of the column's `categories`."""

    kind: ClassVar[Literal["tree"]] = "tree"
    nodes: tuple[Node, ...]  # in preorder
    classes: tuple[Label, ...]
    categories: Categories
    tolerance: float  # within which two probabilities tie

    schema: ClassVar = {
        "nodes": tuple_of(NODE),
        "classes": tuple_of(LABEL),
        "categories": tuple_of(tuple_of(LABEL) | NULL),
        "tolerance": FLOAT,
    }

    def probabilities(self, X: Samples) -> Iterator[list[float]]:
        """The probability of each class, for each row in turn."""
        for i, row in enumerate(X.rows):
            ready = self._all_numeric and are_plain_floats(row)
            yield class_probabilities(self.nodes, row if ready else read_row(X, i, self._codes))

    def label(self, p: Sequence[float]) -> Label:
        """The class that these probabilities predict."""
        return self.classes[likeliest(p, self.tolerance)]

    @cached_property
    def _codes(self) -> list[Codes]:
        return list(map(codes_of, self.categories))

    @cached_property
    def _all_numeric(self) -> bool:
        return all(values is None for values in self.categories)

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        yield distinct_classes(self.classes, fewest=1)
        yield len(self.categories) == width, "categories must have an entry for each column"
        yield 0 <= self.tolerance < 1, "tolerance must be from 0 to 1"
        children = sorted(child for node in self.nodes for child in node.children)
        is_tree = self.nodes and children == list(range(1, len(self.nodes)))
        yield is_tree, "the nodes must form a tree"
        for i, node in enumerate(self.nodes):
            usable = all(0 <= w < 1e300 for w in node.weights)
            is_full = len(node.weights) == len(self.classes)
            yield usable and is_full, f"node {i} needs a weight for each class"
            yield node.weight or (i and not node.children), f"node {i} cannot be empty"
            if node.column is None:
                yield not node.children, f"node {i} has children but no column"
                continue
            yield 0 <= node.column < len(self.categories), f"node {i} tests no known column"
            values = self.categories[node.column]
            is_cut, branches = node.threshold is not None, 2 if values is None else len(values)
            yield is_cut == (values is None), f"node {i}: only a numeric test has a threshold"
            yield len(node.children) == branches > 0, f"node {i} needs a child for each branch"
            yield min(node.children) > i, f"node {i} must come before its children"
            filled = [any(self.nodes[child].weights) for child in node.children]
            yield any(filled) if values else all(filled), f"node {i} leads to an empty leaf"
