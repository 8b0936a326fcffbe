"""What the records' rules share. A model file is held to them once its types have been checked."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Rules: TypeAlias = Iterable[tuple[object, str]]  # what must be true, and how to say so


def distinct_classes(classes: Sequence[object], fewest: int) -> tuple[bool, str]:
    holds = len(set(classes)) == len(classes) >= fewest
    return holds, f"{fewest} or more distinct classes are needed"


def machine_rules(b: Sequence[object], classes: Sequence[object], is_classifier: bool) -> Rules:
    """For machines that have these intercepts."""
    if is_classifier:
        yield distinct_classes(classes, fewest=2)
    count = math.comb(len(classes), 2) if is_classifier else 1
    yield len(b) == count, f"there must be {count} machines"
    yield len(set(map(type, b))) == 1, "the machines must be alike"
