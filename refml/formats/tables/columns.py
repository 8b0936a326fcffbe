"""One column of a file, and its cells read as numbers, as categories or as class labels."""

import math
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal, InvalidOperation
from typing import Literal

from refml.errors import InputError
from refml.estimators.inputs import Number
from refml.estimators.inputs.spelling import TRUTH
from refml.formats.tables.layout import DecimalMark, Role
from refml.formats.tables.numbers import is_number, mostly_numbers, plain, plain_floats, swap_marks
from refml.parameters import shown

IDENTIFIER_VALUES = 8  # so many different values...
IDENTIFIER_SHARE = 0.8  # ...in more than this share of the cells, look like identifiers
EMPTY_TEXT = "\0"  # the cell for ARFF's '', which is a value; no file holds this character


@dataclass(frozen=True)
class Column:
    """The cells as they were typed. An empty one is missing."""

    name: str
    cells: Sequence[str]
    lines: Sequence[int]
    kind: Literal["number", "text"] | None = None  # where the format declares it
    order: tuple[str, ...] | None = None  # the declared values
    padded: Sequence[str] = ()  # the cells of a CSV file, with any spaces around them
    role: Role = "dropped"  # what it is being read as

    def take(self, rows: Sequence[int], lines: Sequence[int]) -> "Column":
        """Some of the rows, which are on these lines."""
        padded = self.padded and [self.padded[i] for i in rows]
        return replace(self, cells=[self.cells[i] for i in rows], lines=lines, padded=padded)

    @property
    def argument(self) -> str:
        """The name as it would be typed after an option."""
        return self.name if self.name.isidentifier() else shlex.quote(self.name)

    def place(self, cell: str) -> str:
        """Where a value first occurs."""
        return f"line {self.lines[self.cells.index(cell)]}, column {self.name!r}"

    def fault(self, cell: str, complaint: str) -> InputError:
        return InputError(f"{self.place(cell)}: {shown(value_of(cell))} {complaint}")

    def distinct(self) -> list[str]:
        """The different values, in order of first appearance."""
        return [cell for cell in dict.fromkeys(self.cells) if cell]

    def is_numeric(self) -> bool:
        return self.kind == "number" if self.kind else mostly_numbers(self.cells)

    def counting_truth(self) -> "Column":
        """With True as 1 and False as 0, if that is all the column has, as Python counts them."""
        if not all(cell.lower() in TRUTH for cell in self.cells if cell):
            return self
        return replace(self, cells=[cell and str(TRUTH[cell.lower()]) for cell in self.cells])

    def is_mostly_distinct(self) -> bool:
        """Whether nearly every row has a value of its own."""
        count, filled = len(self.distinct()), len(self.cells) - self.cells.count("")
        return not self.order and count >= IDENTIFIER_VALUES and count > IDENTIFIER_SHARE * filled

    def numbers(self, mark: str, exact: bool, advice: str) -> Sequence[Number | None]:
        """The cells as floats, or as `Decimal`s if `exact`; None where one is missing."""
        filled = list(filter(None, self.cells))
        if 2 * filled.count("0") > len(filled):  # sparse: read each value once, and share it
            filled = self.distinct()
        texts = filled if mark == "." else swap_marks(filled)
        values: Sequence[Number] | None = plain_floats(texts)
        if values is None:
            texts = [self._plain(cell, mark, advice) for cell in filled]
            values = list(map(float, texts))
        try:
            values = list(map(Decimal, texts)) if exact else values
        except InvalidOperation:
            cell = max(filled, key=lambda cell: len(cell.lower().partition("e")[2]))
            raise self.fault(cell, "has too long an exponent") from None
        if len(values) == len(self.cells):
            return values
        return list(map(dict(zip(filled, values)).get, self.cells))

    def _plain(self, cell: str, mark: str, advice: str) -> str:
        text = plain(cell, mark)
        if text is None and is_number(cell):
            raise self.fault(cell, f"does not have the table's decimal mark {mark!r}; {_ONE_MARK}")
        if text is None:
            raise self.fault(cell, f"is not a number{advice}")
        if math.isinf(float(text)):
            raise self.fault(cell, "is beyond the range of a float")
        return text

    def texts(self) -> list[str | None]:
        """The cells as text; None where one is missing."""
        values = {cell: value_of(cell) for cell in self.distinct()}
        if self.order and (strangers := set(values.values()) - set(self.order)):
            cell = next(cell for cell in values if values[cell] in strangers)
            raise self.fault(cell, f"is not one of the declared values {shown(self.order)}")
        return list(map(values.get, self.cells))


def value_of(cell: str) -> str:
    return "" if cell == EMPTY_TEXT else cell


def decimal_mark(columns: Sequence[Column], point_is_usual: bool) -> DecimalMark:
    """The mark of the first number that only one mark can read, such as 1,5 or 0.125."""
    if point_is_usual and not any("," in "".join(column.cells) for column in columns):
        return "."
    doubt = None
    for column in columns:
        for cell in column.distinct():
            with_point, with_comma = plain(cell, "."), plain(cell, ",")
            if bool(with_point) != bool(with_comma):
                return "." if with_point else ","
            if with_point != with_comma and not doubt:
                doubt = column.fault(cell, _EITHER_MARK)
    if doubt:
        raise doubt
    return "."


_ONE_MARK = "write every number with one mark, and name that if you give --decimal"
_EITHER_MARK = "may have a decimal mark or a thousands mark; say --decimal . or --decimal ,"
