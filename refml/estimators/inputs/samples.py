"""X at the door: any table that a user has becomes `Samples`, and then rows of numbers."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, compress
from typing import Any

from refml.errors import InputError
from refml.estimators.inputs.arrays import is_array
from refml.estimators.inputs.cells import all_finite, fraction, number_fault
from refml.estimators.inputs.frames import Names, read_frame, read_rows
from refml.estimators.inputs.protocols import Label
from refml.numerics.linalg.rounding import Rounding, of_columns
from refml.parameters import listing, shown
from refml.textbook.matrix import Vector


@dataclass(slots=True)
class Samples(Sequence[Any]):
    """Rows of equal length, or strings, with what is known about where they came from."""

    rows: Sequence[Any]
    columns: tuple[str, ...] | None = None
    categories: Mapping[int, Sequence[Label]] | None = None  # declared values, by column
    places: Sequence[int] | None = field(default=None, repr=False)  # each row's, at its source
    unit: str = field(default="row", repr=False)  # what `places` counts: "row" or "line"
    from_array: bool = field(default=False, repr=False)  # so a fit's attributes are arrays too
    # Finds what each column carries under some weights, where the rows cannot show it themselves.
    find_roundings: Callable[[Vector], list[Rounding]] | None = field(
        default=None, repr=False, compare=False
    )

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __getitem__(self, index: int | slice) -> Any:
        return self.rows[index]

    @property
    def width(self) -> int | None:
        """The number of columns; None where the samples are strings."""
        return None if isinstance(self.rows[0], str) else len(self.rows[0])

    def row_name(self, i: int) -> str:
        return f"{self.unit} {self.places[i] if self.places else i}"

    def row_names(self, indices: Sequence[int]) -> str:
        return listing([self.places[i] for i in indices] if self.places else indices, self.unit, 6)

    def column_name(self, j: int) -> str:
        return f"column {self.columns[j]!r}" if self.columns else f"column {j}"

    def fault(self, i: int, j: int, complaint: str) -> InputError:
        return InputError(f"{self.row_name(i)}, {self.column_name(j)}: {complaint}")

    def take(self, indices: Sequence[int]) -> "Samples":
        """Some of the rows, which keep their names."""
        places = [self.places[i] for i in indices] if self.places else indices
        return replace(self, rows=[self.rows[i] for i in indices], places=places)

    def take_columns(self, chosen: Sequence[int], names: Names = None) -> "Samples":
        rows, declared = [[row[j] for j in chosen] for row in self.rows], self.categories or {}
        categories = {k: declared[j] for k, j in enumerate(chosen) if j in declared}
        return replace(self, rows=rows, columns=names, categories=categories, find_roundings=None)

    def select(self, names: Sequence[str]) -> "Samples":
        """The columns with these names, in this order."""
        position = {name: j for j, name in enumerate(self.columns or ())}
        if absent := [name for name in names if name not in position]:
            raise InputError(f"the data has no column {absent[0]!r}; it has {shown(self.columns)}")
        return self.take_columns([position[name] for name in names], tuple(names))

    def matching(self, columns: Names, width: int | None, whose: str) -> "Samples":
        """With the columns of some earlier samples: by label if both have labels."""
        if columns and self.columns and self.columns != columns:
            return self.select(columns)
        if self.width != width:
            have, need = (f"{n} columns" if n else "strings" for n in (self.width, width))
            raise InputError(f"X has {have}, but {whose} {need}")
        return self

    def floats(self) -> list[tuple[float, ...]]:
        """The rows as floats."""
        self.require_numbers()
        # An array makes new floats, which lie together in memory and so are faster to pass over.
        return [tuple(array("d", row)) for row in self.rows]

    def fractions(self) -> list[tuple[Fraction, ...]]:
        """The rows at their exact values."""
        self.require_numbers()
        return [tuple(map(fraction, row)) for row in self.rows]

    def roundings(self, weights: Vector) -> list[Rounding]:
        """The rounding that each column of numbers carries, in the rows that have weight."""
        if self.find_roundings:
            return self.find_roundings(weights)
        return of_columns(list(compress(self.rows, weights)))

    def require_numbers(self) -> None:
        """Refuse the first cell that is not a finite number."""
        if self.width is None:
            raise InputError(f"{self.row_name(0)} is text, where a row of numbers is needed")
        if all_finite(chain.from_iterable(self.rows)):
            return
        for i, row in enumerate(self.rows):
            for j, cell in enumerate(row):
                if fault := number_fault(cell):
                    raise self.fault(i, j, fault)


def as_samples(X: Any, name: str = "X") -> Samples:
    """Read a sequence of rows or of strings, an array, a sparse matrix or a data frame."""
    if type(X) is Samples:
        return X
    if type(X).__name__ == "ndarray" and X.ndim == 2 and X.size:  # its rows need no checks
        return Samples(X.tolist(), None, None, None, "row", True)
    rows, columns, declared = (X, None, None) if type(X) is list else read_frame(X, name)
    from_array = rows is not X and is_array(X)
    if not rows:
        raise InputError(f"{name} has no rows")
    if not _ROW_TYPES.issuperset(map(type, rows)):
        if all(isinstance(row, str) for row in rows):
            return Samples(rows, from_array=from_array)
        if isinstance(rows[0], int | float):
            raise InputError(
                f"row 0 of {name} must be a sequence, not {shown(rows[0])}. Reshape your data: "
                "[[1], [2]] is two rows of one column, and [[1, 2]] is one row"
            )
        rows, columns = read_rows(rows, name)
    width = len(rows[0])
    if not width:
        raise InputError(f"{name} has no columns")
    for i, row in enumerate(rows):
        if len(row) != width:
            raise InputError(f"row {i} of {name} has {len(row)} values, but row 0 has {width}")
    return Samples(rows, columns, declared or None, None, "row", from_array)


_ROW_TYPES = {list, tuple}
