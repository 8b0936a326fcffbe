"""Checks on the witnesses of separation. Every number is taken at its exact value."""

from fractions import Fraction

from refml.algorithms.linalg.feasibility_exact import whole_multiple
from refml.algorithms.linalg.matrix import Matrix
from refml.algorithms.linalg.vector import Vector, dot


def exact_product(A: Matrix, v: Vector) -> list[Fraction]:  # [witness-check]
    """Av, with no rounding."""
    whole_v, q = whole_multiple(v)
    return [Fraction(dot(row, whole_v)) / (p * q) for row, p in map(whole_multiple, A)]


def separates(A: Matrix, v: Vector) -> bool:  # [witness-check]
    """Whether Av > 0."""
    return min(exact_product(A, v)) > 0


def separates_weakly(A: Matrix, v: Vector) -> bool:  # [witness-check]
    """Whether Av ≥ 0 and Av ≠ 0."""
    margins = exact_product(A, v)
    return min(margins) >= 0 and any(margins)


def cancels(A: Matrix, weights: Vector) -> bool:  # [witness-check]
    """Whether λ ≥ 0, λ ≠ 0 and Aᵀλ = 0, so that no v has Av > 0."""
    return min(weights) >= 0 and any(weights) and not any(exact_product(A.T, weights))
