"""What can go wrong. Each error carries its evidence as attributes and says what to do next."""

from collections.abc import Sequence
from fractions import Fraction

Real = float | Fraction


class RefmlError(Exception):
    """The base of every error that refml raises on purpose."""


class InputError(RefmlError, ValueError):
    """The data, a file or a parameter is unusable; the message names the place."""


# Evidence is passed by keyword and has a default, so that an error survives pickling
# on its way back from a worker process.


class SingularMatrixError(RefmlError):
    """The matrix A has no inverse: `null_vector` is a v ≠ 0 with Av = 0."""

    def __init__(self, message: str, *, null_vector: Sequence[Real] = ()) -> None:
        super().__init__(message)
        self.null_vector = list(null_vector)


class IndefiniteKernelError(RefmlError):
    """The Gram matrix K is not positive semidefinite: `witness` is a v with vᵀKv < 0."""

    def __init__(
        self, message: str, *, witness: Sequence[Real] = (), quadratic_form: Real = 0.0
    ) -> None:
        super().__init__(message)
        self.witness = list(witness)
        self.quadratic_form = quadratic_form


class NotSeparableError(RefmlError):
    """No hard margin exists: `witness` weighs the rows of each class to the same point."""

    def __init__(self, message: str, *, witness: Sequence[Real] = ()) -> None:
        super().__init__(message)
        self.witness = list(witness)


class SeparationError(RefmlError):
    """The likelihood has no maximum: it rises for ever along the direction (`w`, `b`).

    With more than two classes there is a row of `w` and an entry of `b` for each class.
    `columns` has the index of each column in the direction, those that matter most first.
    """

    def __init__(
        self,
        message: str,
        *,
        w: Sequence[object] = (),
        b: object = 0.0,
        columns: Sequence[int] = (),
    ) -> None:
        super().__init__(message)
        self.w = list(w)
        self.b = b
        self.columns = list(columns)


class ConvergenceError(RefmlError):
    """The answer misses its tolerance: `violation` is what was reached, `tolerance` the aim."""

    def __init__(self, message: str, *, violation: float = 0.0, tolerance: float = 0.0) -> None:
        super().__init__(message)
        self.violation = violation
        self.tolerance = tolerance
