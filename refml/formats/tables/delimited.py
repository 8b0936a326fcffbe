"""CSV and TSV: find the delimiter, skip any title, and cut the rows into named columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from refml.errors import InputError
from refml.formats.tables import limits
from refml.formats.tables.columns import Column
from refml.formats.tables.headers import MISSING, SAMPLE, column_names, is_header
from refml.formats.tables.layout import Layout, Naming
from refml.formats.tables.numbers import is_number
from refml.formats.tables.table import Table
from refml.parameters import shown

DELIMITERS = "\t;|,"  # the earlier wins a tie, so that 1,5;2,5 is two numbers
SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}


class Record(NamedTuple):
    line: int
    cells: list[str]


def read_delimited(
    lines: Sequence[str],
    delimiter: str | None,
    decimal: str | None,
    header: bool | None,
    layout: Layout | None,
) -> Table:
    """The table in these lines. An option that is None is worked out from them."""
    delimiter = _find_delimiter(lines, layout) if delimiter is None else _checked(delimiter)
    if delimiter == " ":
        lines = [line.strip() + "\n" for line in lines]
    else:
        limits.require(sum(line.count(delimiter) for line in lines), limits.MAX_CELLS, "cells")
    records = list(_records(lines, delimiter))
    width = _usual_width(records[:SAMPLE])[0]
    limits.require_shape(len(records), width)
    start = _title_length(records[:SAMPLE], width, header, layout)
    notes = [f"skipped the title above line {records[start].line}"] if start else []
    first, *rest = [r for r in records[start:] if not _is_comment(r, width)] or records
    if _lacks_index_name(first, rest, width):
        first, header = Record(first.line, ["", *first.cells]), True
    if header is None:
        header = is_header(first.line, _sample([first, *rest[:SAMPLE]], width), layout)
    columns = _columns(first, rest, header)
    if header and len(columns) > 1 and _is_index(first, columns[0]):
        notes.append("left out the unnamed index column")
        del columns[0]
    naming: Naming = "header" if header else "position"
    return Table(tuple(columns), naming, decimal, delimiter != ";", tuple(notes))


def _checked(delimiter: str) -> str:
    if isinstance(delimiter, str):
        character = SPELLED.get(delimiter, delimiter)
        if len(character) == 1 and character not in '"\r\n':
            return character
    raise InputError(f"--delimiter must be one character, tab or space, not {shown(delimiter)}")


def _find_delimiter(lines: Sequence[str], layout: Layout | None) -> str:
    """The delimiter that cuts the most of the first rows into one number of cells, two or more."""

    def agreement(delimiter: str) -> float:
        rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        try:
            records = [Record(0, row) for row in rows if row]
        except csv.Error:
            return 0
        width, count = _usual_width(records)
        return count / len(records) if width > 1 else 0

    sample = list(islice((line.strip(" \n") + "\n" for line in lines if line.strip()), SAMPLE))
    best = max(DELIMITERS, key=agreement)
    spaces_are_text = layout is not None and "string" in layout.roles
    return best if agreement(best) or spaces_are_text or not agreement(" ") else " "


def _records(lines: Sequence[str], delimiter: str) -> Iterator[Record]:
    """The rows that have something in them, each with the line that it starts on."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:  # a cell of several lines, or a quote that swallows rows
                whole = lines[line - 1 : reader.line_num]
                next(csv.reader(whole, reader.dialect, strict=True))
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line}: a quote is not closed, or a cell is too long ({error})"
        ) from None


def _usual_width(records: Sequence[Record]) -> tuple[int, int]:
    """The commonest number of cells (the larger in a tie), and how many rows have it."""
    counts = Counter(len(record.cells) for record in records)
    return max(counts.items(), key=lambda item: item[::-1], default=(0, 0))


def _title_length(
    records: Sequence[Record], width: int, header: bool | None, layout: Layout | None
) -> int:
    """How many rows at the top are a title: those at most half filled, if a header follows."""

    def may_be_title(record: Record) -> bool:
        filled = sum(map(bool, map(str.strip, record.cells)))
        return 2 * filled <= width or _is_comment(record, width) or len(record.cells) < width - 1

    start = next((i for i, record in enumerate(records) if not may_be_title(record)), 0)
    if not start or header is False:
        return 0
    first, *rest = records[start:]
    if _lacks_index_name(first, rest, width):
        return start
    return start if is_header(first.line, _sample(records[start:], width), layout, header) else 0


def _is_comment(record: Record, width: int) -> bool:
    return len(record.cells) != width and record.cells[0].startswith("#")


def _lacks_index_name(first: Record, rest: Sequence[Record], width: int) -> bool:
    """Whether this is R's header, which has no cell above the row names."""
    if width < 3 or len(first.cells) != width - 1 or any(map(is_number, first.cells)):
        return False
    names = [record.cells[0] for record in rest]
    trailing_delimiter = not any(record.cells[-1].strip() for record in rest)
    return not trailing_delimiter and len(set(names)) == len(names) and _are_row_names(names)


def _is_index(header: Record, column: Column) -> bool:
    """Whether the first column is the row names that pandas and R write."""
    unnamed = header.cells[0].strip() in ("", "Unnamed: 0") and column.name in ("x1", "Unnamed: 0")
    return unnamed and _are_row_names(column.cells)


def _are_row_names(cells: Sequence[str]) -> bool:
    """Whole numbers, or text that never repeats."""
    if re.fullmatch("[0-9]+", "".join(cells)):
        return True
    return len(set(cells)) == len(cells) and not any(map(is_number, cells))


def _sample(records: Sequence[Record], width: int) -> list[list[str]]:
    """The rows, stripped and brought to one width, for judging whether the first is a header."""
    padded = (record.cells + [""] * (width - len(record.cells)) for record in records)
    return [[cell.strip() for cell in cells[:width]] for cells in padded]


def _columns(first: Record, rest: list[Record], header: bool) -> list[Column]:
    """The columns that have a name or a value."""
    body, width = rest if header else [first, *rest], len(first.cells)
    limits.require_shape(len(body), width)
    needed = max(j for j, cell in enumerate(first.cells, 1) if cell.strip()) if header else width
    for line, cells in body:
        if len(cells) != width:
            if len(cells) < needed or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"line {line} has {len(cells)} cells, but line {first.line} has {width}; "
                    "check its quotes, and --delimiter"
                )
            cells += [""] * (width - len(cells))
        if header and cells == first.cells:
            raise InputError(f"line {line} repeats the header; remove it, or say --no-header")
    titles = [cell.strip() if header else "" for cell in first.cells]
    lines = [record.line for record in body]
    typed = (list(map(str.strip, cells)) for cells in zip(*(record.cells for record in body)))
    return [
        Column(name, _blank_missing(cells), lines)
        for name, title, cells in zip(column_names(first.line, titles), titles, typed)
        if title or any(cells)
    ]


def _blank_missing(cells: list[str]) -> list[str]:
    if MISSING.isdisjoint(cells):
        return cells
    return ["" if cell in MISSING else cell for cell in cells]
