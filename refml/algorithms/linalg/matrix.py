"""A matrix is a tuple of rows, each a tuple of floats or of fractions."""

from collections.abc import Iterable
from functools import cached_property
from operator import add, mul
from typing import Self, overload

from refml.algorithms.linalg.vector import Real, Vector, dot, like


class Matrix(tuple[tuple[Real, ...], ...]):
    """An immutable matrix: `A[i][j]` is an entry, `A.T` the transpose and `A @ B` a product."""

    def __new__(cls, rows: Iterable[Iterable[Real]]) -> Self:  # [matrix-rows]
        return super().__new__(cls, map(tuple, rows))

    @property
    def shape(self) -> tuple[int, int]:  # [matrix-rows]
        """The numbers of rows and of columns."""
        return len(self), len(self[0]) if self else 0

    @cached_property
    def T(self) -> Self:  # [matrix-transpose]
        """The transpose, whose rows are the columns of this matrix."""
        return type(self)(zip(*self))

    @property
    def diagonal(self) -> Vector:  # [matrix-rows]
        return [row[i] for i, row in enumerate(self[: self.shape[1]])]

    @overload
    def __matmul__(self, other: "Matrix") -> Self: ...
    @overload
    def __matmul__(self, other: Vector) -> list[Real]: ...
    def __matmul__(self, other: "Matrix | Vector") -> "Self | list[Real]":  # [matrix-product]
        if isinstance(other, Matrix):
            return type(self)([dot(row, column) for column in other.T] for row in self)
        return [dot(row, other) for row in self]


def identity(n: int, kind: Real) -> Matrix:  # [matrix-identity]
    """I, of size n, in the same kind of number as `kind`."""
    return diagonal([like(kind, 1)] * n)


def diagonal(v: Vector) -> Matrix:  # [matrix-identity]
    """diag(v)."""
    zeros = [like(v_i, 0) for v_i in v]
    return Matrix([*zeros[:i], v_i, *zeros[i + 1 :]] for i, v_i in enumerate(v))


def plus(A: Matrix, B: Matrix) -> Matrix:  # [matrix-sum]
    """A + B."""
    return Matrix(map(add, a, b) for a, b in zip(A, B))


def beside(A: Matrix, B: Iterable[Vector]) -> Matrix:  # [matrix-augmented]
    """[A | B]."""
    return Matrix((*a, *b) for a, b in zip(A, B))


def quadratic_form(K: Matrix, v: Vector) -> Real:  # [quadratic-form]
    """vᵀKv."""
    return dot(v, K @ v)


def weighted_gram(X: Matrix, s: Vector) -> Matrix:  # [weighted-gram]
    """Xᵀ diag(s) X, from one triangle of products of columns."""
    scaled = (list(map(mul, s, column)) for column in X.T)
    lower = [[dot(s_x, column) for column in X.T[: j + 1]] for j, s_x in enumerate(scaled)]
    return Matrix(row + [below[j] for below in lower[j + 1 :]] for j, row in enumerate(lower))
