"""CSV and TSV: the lines as rows, and the rows as named columns."""

import csv
from collections.abc import Iterator, Sequence

from refml.errors import InputError
from refml.formats.tables import limits, margins
from refml.formats.tables.columns import Column
from refml.formats.tables.delimiters import SAMPLE, advice_on_uneven_rows, delimiter_of, usual_width
from refml.formats.tables.headers import column_names, is_header
from refml.formats.tables.layout import DecimalMark, Layout, Naming
from refml.formats.tables.margins import Record
from refml.formats.tables.table import Table
from refml.parameters import listing


def read_delimited(
    lines: Sequence[str],
    delimiter: str | None,
    decimal: DecimalMark | None,
    header: bool | None,
    layout: Layout | None,
) -> Table:
    """The table in these lines. An option that is None is worked out from them."""
    expects_commas = (decimal or (layout and layout.decimal)) == ","
    delimiter = delimiter_of(lines, delimiter, layout, expects_commas)
    records = list(_records(lines, delimiter))
    sample = [cells for _, cells in records[:SAMPLE]]
    width, _ = usual_width(map(len, [cells for cells in sample if cells[0] != "#"] or sample))
    limits.require_shape(len(records), width)

    start = margins.title_length(records[:SAMPLE], width, header, layout)
    if header is not False and (names := margins.commented_header(records[:SAMPLE], start)):
        start, header = start - 1, True
        records[start] = names
    notes = [f"skipped the title above line {records[start].line}"] if start else []
    first, *rest = (record for record in records[start:] if not margins.is_comment(record, width))
    if header is not False and margins.lacks_index_name(first, rest, width):
        first, header = Record(first.line, ["", *first.cells]), True
    if header is None:
        header = is_header(first.line, [r.cells for r in (first, *rest[:SAMPLE])], layout)
        notes += [] if header else [f"took line {first.line} as data, not as a header"]

    _require_even(first, rest, lines, delimiter)
    columns = _named_columns(first, rest) if header else _unnamed_columns(first, rest, layout)
    if margins.ends_with_total(columns):
        *kept, last = columns[0].lines
        notes.append(f"skipped the total on line {last}")
        columns = [column.take(range(len(kept)), kept) for column in columns]
    if header and len(columns) > 1 and margins.is_index(first, columns[0]):
        notes.append("left out the unnamed index column")
        del columns[0]
    naming: Naming = "header" if header else "position"
    if layout and (gaps := _empty_rows(lines, columns[0].lines, delimiter)):
        notes.append(f"skipped the empty cells on line {listing(gaps)}")
    point_is_usual = delimiter != ";" and not expects_commas
    return Table(tuple(columns), naming, decimal, point_is_usual, tuple(notes))


def _empty_rows(lines: Sequence[str], kept: Sequence[int], delimiter: str) -> list[int]:
    """The lines among the data whose cells are all empty, and so get no prediction."""
    among = enumerate(lines[kept[0] : kept[-1]], kept[0] + 1)
    return [k for k, line in among if line.strip() and not line.strip(f'{delimiter}" \n')]


def _records(lines: Sequence[str], delimiter: str) -> Iterator[Record]:
    """The rows that have something in them, each with the line that it starts on."""
    if delimiter == " ":
        lines = [" ".join(line.split()) + "\n" for line in lines]
    limits.require(sum(line.count(delimiter) for line in lines), limits.MAX_CELLS, "cells")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line:  # a cell of several lines, or a quote that swallows rows
                next(csv.reader(lines[line - 1 : reader.line_num], reader.dialect, strict=True))
            if any(map(str.strip, cells)):
                yield Record(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"line {line}: a quote is not closed, or a cell is too long ({error})"
        ) from None


def _named_columns(header: Record, body: list[Record]) -> list[Column]:
    """The columns that have a name or a value."""
    titles = [cell.strip() for cell in header.cells]
    for line, cells in body:
        if cells == header.cells:
            raise InputError(
                f"line {line} repeats the header; remove it, or say --no-header if both are data"
            )
    columns = _cut(body, column_names(header.line, titles))
    return [column for column, title in zip(columns, titles) if title or any(column.cells)]


def _unnamed_columns(first: Record, rest: list[Record], layout: Layout | None) -> list[Column]:
    """The columns, less empty ones at the sides unless a model expects just so many."""
    columns = _cut([first, *rest], column_names(first.line, [""] * len(first.cells)))
    for side in (-1, 0):
        while len(columns) > 1 and not any(columns[side].cells):
            if layout and layout.arrangements(len(columns), with_target=False):
                return columns
            del columns[side]
    return columns


def _require_even(first: Record, rest: list[Record], lines: Sequence[str], delimiter: str) -> None:
    """Rows may differ from the first only by empty cells at the end."""
    width = len(first.cells)
    filled = max(j for j, cell in enumerate(first.cells, 1) if cell.strip())
    for line, cells in rest:
        if len(cells) != width and (len(cells) < filled or any(map(str.strip, cells[width:]))):
            advice = advice_on_uneven_rows(lines[first.line - 1 :], delimiter)
            raise InputError(
                f"line {first.line} has {width} cell{'s' * (width > 1)}, but line {line} has "
                f"{len(cells)}; {advice}"
            )


def _cut(body: list[Record], names: list[str]) -> list[Column]:
    """The rows as columns."""
    width = len(names)
    limits.require_shape(len(body), width)
    for _, cells in body:
        if len(cells) < width:
            cells += [""] * (width - len(cells))
    lines, rows = zip(*body)
    return [
        Column(name, list(map(str.strip, cells)), lines, padded=cells)
        for name, cells in zip(names, zip(*rows))
    ]
