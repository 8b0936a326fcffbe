"""The public matrix: it checks its entries, and offers elimination as methods."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from typing import Self, SupportsFloat, SupportsIndex, overload

from refml.errors import InputError
from refml.estimators.inputs import Inputs, Number
from refml.estimators.inputs.cells import listed
from refml.estimators.inputs.protocols import Dense
from refml.estimators.inputs.samples import as_samples
from refml.notebook import table
from refml.numerics.linalg import gauss_jordan, symmetric
from refml.numerics.linalg.matrix import identity
from refml.numerics.linalg.vector import add_multiple, scale
from refml.numerics.steps import drain
from refml.textbook import matrix
from refml.textbook.matrix import Real


class Matrix(matrix.Matrix):
    """An immutable matrix of floats, or of fractions if `exact` or if any entry is a `Fraction`.

    >>> A = Matrix([[2, 1], [1, 3]])
    >>> A.solve([3, 4])
    [1.0, 1.0]
    >>> print(Matrix(A, exact=True).inverse())
     3/5  -1/5
    -1/5   2/5
    """

    def __new__(cls, rows: Inputs | Iterable[Iterable[object]], exact: bool = False) -> Self:
        samples = as_samples(rows, "the matrix")
        exact = exact or Fraction in map(type, chain.from_iterable(samples))
        return super().__new__(cls, samples.fractions() if exact else samples.floats())

    @classmethod
    def identity(cls, n: int, exact: bool = False) -> Self:
        """I, of size n."""
        return cls(identity(n, 1.0), exact)

    @property
    def exact(self) -> bool:
        """Whether the entries are fractions."""
        return isinstance(self[0][0], Fraction)

    @overload
    def solve(self, b: Sequence[Number]) -> list[Real]: ...
    @overload
    def solve(self, b: Sequence[Iterable[Number]]) -> "Matrix": ...
    @overload
    def solve(self, b: Dense) -> "list[Real] | Matrix": ...
    def solve(self, b: object) -> "list[Real] | Matrix":
        """The x with Ax = b, for a vector b or for a matrix of right-hand sides."""
        self._require_square("solve")
        B, is_vector = self._operand(b, len(self))
        X = gauss_jordan.solve_all(self, B)
        return list(X.T[0]) if is_vector else Matrix(X)

    def inverse(self) -> "Matrix":
        """A⁻¹; a `SingularMatrixError` if there is none."""
        self._require_square("an inverse")
        return Matrix(gauss_jordan.inverse(self))

    def determinant(self) -> Real:
        self._require_square("a determinant")
        try:
            return gauss_jordan.determinant(self)
        except (OverflowError, ValueError):
            raise InputError("the determinant overflows a float; use exact=True") from None

    def rank(self) -> int:
        return gauss_jordan.rank(self)

    def null_space(self) -> list[list[Real]]:
        """A basis of the vectors v with Av = 0."""
        return [list(v) for v in gauss_jordan.null_space(self)]

    def reduced(self) -> "Matrix":
        """The reduced row echelon form."""
        return Matrix(drain(gauss_jordan.eliminate(self)).tableau)

    def negative_direction(self) -> list[Real] | None:
        """For a symmetric matrix, a v with vᵀAv < 0; None if it is positive semidefinite."""
        if self != self.T:
            raise InputError("only a symmetric matrix can be tested for definiteness")
        return symmetric.negative_direction(self)

    @overload  # type: ignore[override]  # it takes more than the textbook's does
    def __matmul__(self, other: Sequence[Iterable[Number]]) -> Self: ...
    @overload
    def __matmul__(self, other: Sequence[Number]) -> list[Real]: ...
    @overload
    def __matmul__(self, other: Dense) -> Self | list[Real]: ...
    def __matmul__(self, other: object) -> Self | list[Real]:
        B, is_vector = self._operand(other, self.shape[1])
        return super().__matmul__(B.T[0] if is_vector else B)

    # A tuple would take + for joining and * for repeating.

    def __add__(self, other: object) -> "Matrix":
        return Matrix(add_multiple(a, 1, b) for a, b in self._row_pairs(other))

    def __sub__(self, other: object) -> "Matrix":
        return Matrix(add_multiple(a, -1, b) for a, b in self._row_pairs(other))

    def __mul__(self, factor: SupportsFloat | SupportsIndex) -> "Matrix":
        ((a,),) = Matrix([[factor]], self.exact)
        return Matrix(scale(a, row) for row in self)

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return f"Matrix({[list(row) for row in self]})"

    def _repr_html_(self) -> str:
        return table("{} × {} matrix".format(*self.shape), self)

    def __str__(self) -> str:
        cells = [[str(a) if self.exact else f"{a + 0:.6g}" for a in row] for row in self]
        widths = [max(map(len, column)) for column in zip(*cells)]
        return "\n".join("  ".join(map(str.rjust, row, widths)) for row in cells)

    def _operand(self, other: object, height: int) -> tuple["Matrix", bool]:
        """A vector or a matrix, as a matrix in this one's kind of number; and which it was."""
        items = listed(other, "the right-hand side")
        is_vector = not any(hasattr(item, "__len__") for item in items[:1])
        B = Matrix([[item] for item in items] if is_vector else items, self.exact)
        if len(B) != height:
            raise InputError(f"the right-hand side has {len(B)} rows, where {height} are needed")
        return B if self.exact else Matrix(map(float, row) for row in B), is_vector

    def _row_pairs(self, other: object) -> Iterator[tuple[tuple[Real, ...], tuple[Real, ...]]]:
        B, _ = self._operand(other, len(self))
        if B.shape != self.shape:
            raise InputError(f"the matrices have different shapes, {self.shape} and {B.shape}")
        return zip(self, B)

    def _require_square(self, purpose: str) -> None:
        m, n = self.shape
        if m != n:
            raise InputError(f"{purpose} needs a square matrix, and this one is {m} by {n}")
