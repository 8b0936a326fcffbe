"""What a fit of nearest neighbours keeps."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, TypeAlias, cast

from refml.estimators.inputs import Label
from refml.estimators.models.rules import Rules, distinct_classes
from refml.forms import FINITE, FLOAT, LABEL, NUMBER, WHOLE, one_of, tuple_of
from refml.numerics.fast import kd_tree
from refml.numerics.fast.manhattan_screen import ManhattanScreen
from refml.numerics.neighbors import prediction
from refml.numerics.neighbors.sharing import Found
from refml.textbook.matrix import Vector

Weighting: TypeAlias = Literal["uniform", "distance"]
Search: TypeAlias = Literal["kd_tree", "brute"]


@dataclass(frozen=True)
class NeighborsModel:
    """The training rows themselves, and how to consult them."""

    kind: ClassVar[Literal["neighbors"]] = "neighbors"
    points: tuple[tuple[float, ...], ...]
    targets: tuple[float | int, ...]  # numbers, or indices into `classes`
    classes: tuple[Label, ...]  # empty in regression
    k: int
    p: float
    weights: Weighting
    algorithm: Search

    schema: ClassVar = {
        "points": tuple_of(tuple_of(FINITE)),
        "targets": tuple_of(NUMBER),
        "classes": tuple_of(LABEL),
        "k": WHOLE,
        "p": FLOAT,
        "weights": one_of("uniform", "distance"),
        "algorithm": one_of("kd_tree", "brute"),
    }

    @cached_property
    def tree(self) -> kd_tree.Tree:
        """Built when it is first needed, and so no part of a model file."""
        return kd_tree.build(self.points, kd_tree.LEAF_SIZE, kd_tree.widest_axis)

    @cached_property
    def screen(self) -> ManhattanScreen:
        """For brute force with p = 1; built as the tree is."""
        return ManhattanScreen(self.points)

    def weighed(self, found: Found) -> tuple[list[float], list[float]]:
        """The targets of one query's neighbours, and their weights."""
        distances, rows = found
        u = prediction.neighbor_weights(distances, self.weights == "distance")
        return [self.targets[i] for i in rows], u

    def shares(self, found: Found) -> Vector:
        """The share of their vote that each class gets."""
        y, u = self.weighed(found)
        return prediction.class_proportions(cast("list[int]", y), u, len(self.classes))

    def mean(self, found: Found) -> float:
        return prediction.weighted_average(*self.weighed(found))

    def rules(self, width: int | None, is_classifier: bool) -> Rules:
        n = len(self.points)
        yield 1 <= self.k <= n and self.p >= 1, f"k must be from 1 to {n}, and p at least 1"
        yield all(len(x) == width for x in self.points), f"a point must be {width} numbers"
        yield len(self.targets) == n, "there must be a number in targets for each point"
        if is_classifier:
            yield distinct_classes(self.classes, fewest=1)
            indices = all(type(t) is int and 0 <= t < len(self.classes) for t in self.targets)
            yield indices, "each target must be the index of a class"
        else:
            yield all(abs(t) <= sys.float_info.max for t in self.targets), "a target is too large"
