"""From support vectors, as the libraries store them, to a multiplier for each row."""

from collections.abc import Hashable, Sequence
from itertools import accumulate, combinations
from typing import TypeAlias

from refml.auditing.claim import Mismatch
from refml.auditing.families.machine_checks import Answer
from refml.auditing.families.machines import Part
from refml.estimators.inputs import Label
from refml.numerics.linalg.vector import same_kind
from refml.numerics.optimality.stored import places_of
from refml.numerics.optimality.support_vectors import seated
from refml.numerics.svm.one_against_one import contests
from refml.parameters import shown
from refml.text import counted
from refml.textbook.matrix import Real, Vector, magnitude

# A machine: its pairs of a vector's number and a β, its b, and any w.
Sparse: TypeAlias = tuple[Sequence[tuple[int, Real]], Real, Vector | None]


def located(
    machines: Sequence[Sparse],
    vectors: Sequence[Hashable],
    points: Sequence[Hashable],
    y: Vector,
    costs: Vector,
    classes: int,
) -> dict[int, int]:
    """The row of each support vector, found by content. y is targets, or indices of classes."""
    pairs = list(combinations(range(classes), 2)) or [(0, 0)]
    sizes: dict[int, Real] = {}
    owners: dict[int, int] = {}
    for (multipliers, _, _), (earlier, later) in zip(machines, pairs, strict=True):
        for v, beta in multipliers:
            if beta:
                sizes[v] = max(sizes.get(v, 0), magnitude(beta)) if classes else beta
                owners[v] = later if beta > 0 else earlier

    row_of: dict[int, int] = {}
    for by_class in (bool(classes), False):  # one found under another class is the checks' to blame
        taken, left = set(row_of.values()), [v for v in sizes if v not in row_of]
        empty = [i for i, cost in enumerate(costs) if cost and left and i not in taken]
        rows_like = places_of([(points[i], by_class and y[i]) for i in empty])
        for key, places in places_of([(vectors[v], by_class and owners[v]) for v in left]).items():
            rows = [empty[k] for k in rows_like.get(key, [])]
            row_of |= seated({left[k]: sizes[left[k]] for k in places}, rows, y, costs)
    return row_of


def require_all(machines: Sequence[Sparse], row_of: dict[int, int]) -> None:
    used = {v for multipliers, _, _ in machines for v, beta in multipliers if beta}
    if lost := used - row_of.keys():
        first = f"the first being number {min(lost) + 1} in the model"
        raise Mismatch(f"the data lack {counted(len(lost), 'support vector')}, {first}")


def parts(
    machines: Sequence[Sparse],
    row_of: dict[int, int],
    y: Vector,
    costs: Vector,
    classes: Sequence[Label],
) -> list[Part]:
    """Each machine with its rows. y is targets, or the indices of `classes` if there are any."""
    require_all(machines, row_of)
    kept = [i for i, cost in enumerate(costs) if cost]
    problems = [("", kept, [y[i] for i in kept])]
    if classes:
        problems = []
        for c in contests([int(y[i]) for i in kept], len(classes)):
            pair = f"{shown(classes[c.earlier])} against {shown(classes[c.later])}"
            signs = [same_kind(machines[0][1], sign) for sign in c.y]
            problems.append((pair if len(classes) > 2 else "", [kept[k] for k in c.rows], signs))
    found = []
    for (name, rows, targets), (multipliers, b, w) in zip(problems, machines, strict=True):
        beta = dict.fromkeys(rows, same_kind(b, 0))
        for i, beta_i in ((row_of[v], beta_v) for v, beta_v in multipliers if beta_v):
            if i not in beta:
                raise Mismatch("the row of a support vector has another class, or no weight")
            beta[i] += beta_i
        found.append(Part(name, rows, targets, Answer(list(beta.values()), b, w)))
    return found


def unpacked(coefficients: Sequence[Vector], counts: Sequence[int], rho: Vector) -> list[Sparse]:
    """LIBSVM's machines, each turned round so that the later class is positive.

    The vectors are grouped by class. In the machine for classes a < b, those of a have their
    coefficients in row b − 1 and those of b in row a, and Σ coefficient · K − rho favours a.
    """
    starts = [0, *accumulate(counts)]

    def of(own: int, row: int) -> list[tuple[int, Real]]:
        return [(v, -coefficients[row][v]) for v in range(starts[own], starts[own + 1])]

    pairs = combinations(range(len(counts)), 2)
    return [(of(a, b - 1) + of(b, a), r, None) for (a, b), r in zip(pairs, rho, strict=True)]
