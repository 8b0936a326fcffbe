"""Checks on the witnesses of separation. Every number is taken at its exact value."""

from collections.abc import Sequence
from fractions import Fraction

from refml.numerics.linalg.exact import exact_dot, exact_vector
from refml.textbook.matrix import Matrix, Vector


def exact_product(A: Matrix, v: Vector) -> list[Fraction]:  # [witness-check]
    """Av, with no rounding."""
    exact_v = exact_vector(v)
    return [exact_dot(exact_vector(row), exact_v) for row in A]


def separates(A: Matrix, v: Vector) -> bool:  # [witness-check]
    """Whether Av > 0."""
    return min(exact_product(A, v)) > 0


def class_leads(Z: Matrix, y: Sequence[int], V: Matrix) -> list[Fraction]:  # [separation-direction]
    """How far each row's own class leads each other class, under the scores Z Vₖ."""
    scores = zip(*(exact_product(Z, v) for v in V))
    return [f[own] - f[k] for f, own in zip(scores, y) for k in range(len(V)) if k != own]
