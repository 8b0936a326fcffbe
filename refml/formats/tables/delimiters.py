"""Which character parts the cells of a CSV file."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from refml.errors import InputError
from refml.formats.tables.layout import Layout
from refml.formats.tables.numbers import is_number
from refml.parameters import shown

SAMPLE = 200  # the rows that decide the delimiter, the title and the header
DELIMITERS = "\t;|,"  # the earlier wins a tie, so that 1,5;2,5 is two numbers
SPELLED = {"tab": "\t", "\\t": "\t", "space": " "}
TYPED = {"\t": "tab", ";": "';'", "|": "'|'", ",": "','", " ": "space"}  # for a shell
_ONE_CELL = r"[^,;|\t\s]*\s*|[-+]?[0-9.]+,[0-9]+\s*"  # as in a column of decimal commas
_QUOTED = r'(?<![^\s,;|])"(?:[^"]|"")*+"'


def delimiter_of(lines: Sequence[str], given: object, layout: Layout | None, commas: bool) -> str:
    """As it was given, or else as the lines show it. `commas` says to expect decimal ones."""
    if given is None:
        is_one_column = commas and all(map(re.compile(_ONE_CELL).fullmatch, lines))
        return ";" if is_one_column else _commonest(lines, layout)
    character = SPELLED.get(given, given) if isinstance(given, str) else ""
    if len(character) != 1 or character in '\0"\r\n':
        raise InputError(f"--delimiter must be one character, tab or space, not {shown(given)}")
    return character


def _commonest(lines: Sequence[str], layout: Layout | None) -> str:
    """The delimiter that cuts the most of the first rows into one number of cells, two or more."""
    rows = _unquoted(islice(filter(str.strip, lines), SAMPLE))
    rows = [row for row in rows if not row.startswith("# ")] or rows

    def agreement(delimiter: str) -> int:
        width, count = usual_width(_width(row, delimiter) for row in rows)
        return count if width > 1 else 0

    best = max(DELIMITERS, key=agreement)
    if layout is not None and [*layout.inputs.values()] in (["text"], ["string"]):
        return best
    if not agreement(best):
        return " "
    is_rival = agreement(" ") >= agreement(best)
    return " " if is_rival and 2 * sum(_runs_on(row, best) for row in rows) > len(rows) else best


def _unquoted(lines: Iterable[str]) -> list[str]:
    """The rows, with a letter in place of each quoted cell."""
    return [row for row in re.sub(_QUOTED, "q", "".join(lines)).split("\n") if row.strip()]


def _width(row: str, delimiter: str) -> int:
    return len(row.split()) if delimiter == " " else row.count(delimiter) + 1


def _runs_on(row: str, delimiter: str) -> bool:
    """Whether the delimiter leaves two numbers in one cell, and spaces would part them cleanly."""
    if not all(is_number(word) for word in row.split() if delimiter in word):
        return False
    cells = (cell for cell in map(str.strip, row.split(delimiter)) if " " in cell)
    words = (cell.split() for cell in cells if not is_number(cell))
    return any(is_number(a) and is_number(b) for each in words for a, b in pairwise(each))


def usual_width(widths: Iterable[int]) -> tuple[int, int]:
    """The commonest number of cells (the larger in a tie), and how many rows have it."""
    return max(Counter(widths).items(), key=lambda item: item[::-1], default=(0, 0))


def advice_on_uneven_rows(lines: Sequence[str], delimiter: str) -> str:
    """Another delimiter if one gives even rows, and otherwise what to change in the file."""
    rows = _unquoted(lines)
    for other, typed in TYPED.items():
        widths = {_width(row, other) for row in rows}
        if other != delimiter and len(widths) == 1 and widths != {1}:
            return f"if {typed} is what parts the cells, say --delimiter {typed}"
    return (
        f"give every row the same number, put double quotes round a cell that holds "
        f"{delimiter!r}, and start a remark with #"
    )
