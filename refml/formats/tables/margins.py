"""What surrounds the data in a CSV file: a title above, row names beside, a total below."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from refml.formats.tables.columns import Column
from refml.formats.tables.headers import is_header
from refml.formats.tables.layout import Layout
from refml.formats.tables.numbers import MARKS, is_number, plain

TOTAL = r"(?i)((grand )?totals?|sum|合计|总计):?"


class Record(NamedTuple):
    line: int
    cells: list[str]


def title_length(
    records: Sequence[Record], width: int, header: bool | None, layout: Layout | None
) -> int:
    """How many rows at the top are a title: those at most half filled, if a header follows."""

    def may_be_title(record: Record) -> bool:
        filled = sum(map(bool, map(str.strip, record.cells)))
        return 2 * filled <= width or is_comment(record, width) or len(record.cells) < width - 1

    start = next((i for i, record in enumerate(records) if not may_be_title(record)), 0)
    if not start or header is False:
        return 0
    first, *rest = records[start:]
    if lacks_index_name(first, rest, width) or (header and records[start - 1].cells[0]):
        return start
    rows = [record.cells for record in records[start:]]
    return start if is_header(first.line, rows, layout) else 0


def is_comment(record: Record, width: int) -> bool:
    return len(record.cells) != width and record.cells[0].startswith("#")


def lacks_index_name(first: Record, rest: Sequence[Record], width: int) -> bool:
    """Whether this is R's header, which has no cell above the row names."""
    if width < 3 or len(first.cells) != width - 1 or any(map(is_number, first.cells)):
        return False
    names = [record.cells[0] for record in rest]
    trailing_delimiter = not any(record.cells[-1].strip() for record in rest)
    return not trailing_delimiter and len(set(names)) == len(names) and _are_row_names(names)


def is_index(header: Record, column: Column) -> bool:
    """Whether the first column is the row names that pandas and R write."""
    unnamed = header.cells[0].strip() in ("", "Unnamed: 0") and column.name in ("x1", "Unnamed: 0")
    return unnamed and _are_row_names(column.cells)


def _are_row_names(cells: Sequence[str]) -> bool:
    """Whole numbers, or text that never repeats."""
    if re.fullmatch("[0-9]+", "".join(cells)):
        return True
    return len(set(cells)) == len(cells) and not any(map(is_number, cells))


def ends_with_total(columns: Sequence[Column]) -> bool:
    """Whether the last row calls itself a total, and in some column is one."""
    if len(columns[0].cells) < 3 or not re.fullmatch(TOTAL, columns[0].cells[-1]):
        return False
    return any(_adds_up(column.cells, mark) for column in columns[1:] for mark in MARKS)


def _adds_up(cells: Sequence[str], mark: str) -> bool:
    *terms, last = (float(plain(cell, mark) or 0) for cell in cells)
    return last != 0 and math.isclose(sum(terms), last, rel_tol=1e-3)
