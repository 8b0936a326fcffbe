"""Reading CSV, TSV, ARFF and LIBSVM files. docs/tables.md states the rules."""

import io
import sys
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from refml.errors import InputError
from refml.estimators.inputs.cells import listed
from refml.formats.files import trying_to
from refml.formats.tables import limits
from refml.formats.tables.arff import is_arff, read_arff
from refml.formats.tables.delimited import read_delimited
from refml.formats.tables.layout import DecimalMark, Layout
from refml.formats.tables.libsvm import is_libsvm, read_libsvm
from refml.formats.tables.table import Table
from refml.parameters import choice, flag, shown

__all__ = ["Layout", "Table", "read_table"]


def read_table(
    source: str | PathLike[str] | IO[str] | IO[bytes],
    *,
    encoding: str = "utf-8",
    delimiter: str | None = None,
    decimal: DecimalMark | None = None,
    header: bool | None = None,
    na: Iterable[str] | None = None,
    layout: Layout | None = None,
) -> Table:
    """Read a table from a path, from standard input ("-") or from an open file.

    The content decides the format. `delimiter`, `decimal` and `header` settle what a CSV file
    leaves open, and `na` replaces its usual words for a missing value. To predict, pass the
    model's `layout`: it tells a header from data even in a file of one row.

    >>> X, y = read_table(io.StringIO("size;grade\\n1,5;low\\n2,25;high\\n")).split()
    >>> X.columns, X.rows, y.values
    (('size',), [(1.5,), (2.25,)], ['low', 'high'])
    """
    decimal = None if decimal is None else choice("--decimal", decimal, (".", ","))
    header = None if header is None else flag("header", header)
    remembered = layout.na if layout else None
    words = remembered if na is None else tuple(map(str, listed(na, "na")))
    with trying_to("read", source):
        typed = _text(source, encoding)
    text = normalize("NFC", typed)  # é is one letter, however it was typed
    table = _parsed(layout, delimiter, decimal, header, text)
    again = partial(_parsed, layout, delimiter, decimal, table.naming == "header", typed)
    return replace(table, na=words, unnormalized=None if text == typed else again)


def _parsed(
    layout: Layout | None,
    delimiter: str | None,
    mark: DecimalMark | None,
    header: bool | None,
    text: str,
) -> Table:
    if is_arff(lines := _lines(text)):
        return read_arff(lines)
    if delimiter is None and is_libsvm(lines, layout):
        return read_libsvm(lines)
    return read_delimited(lines, delimiter, mark, header, layout)


def _text(source: Any, encoding: str) -> str:
    """All of the source, decoded, without its byte-order mark."""
    if isinstance(source, str) and source == "-":
        source = getattr(sys.stdin, "buffer", sys.stdin)
    try:
        with nullcontext(source) if hasattr(source, "read") else Path(source).open("rb") as file:
            content: str | bytes = file.read(limits.MAX_BYTES + 1)
        limits.require(len(content), limits.MAX_BYTES, "bytes")
        text = content if isinstance(content, str) else content.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not {error.encoding} text; {_ENCODING_ADVICE}") from None
    except LookupError:
        raise InputError(f"--encoding {shown(encoding)} is not a known text encoding") from None
    if "\0" in text:
        raise InputError(f"the file holds zero bytes, so is not plain text; {_ENCODING_ADVICE}")
    return text.removeprefix("\ufeff")


_ENCODING_ADVICE = (
    "name its encoding with --encoding (such as cp1252, gb18030 or utf-16), or save it as UTF-8 "
    "CSV. A workbook or a compressed file cannot be read as it is"
)


def _lines(text: str) -> list[str]:
    """The lines, each ending in \\n whatever ended it in the file."""
    limits.require(max(text.count("\n"), text.count("\r")), limits.MAX_LINES, "lines")
    lines = io.StringIO(text, newline=None).readlines()
    limits.require(max(map(len, lines), default=0), limits.MAX_LINE_LENGTH, "characters in a line")
    return lines
