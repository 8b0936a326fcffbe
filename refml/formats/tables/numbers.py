"""Numbers as people write them: with a point or a comma, and perhaps with grouped digits."""

import math
import re
from collections import Counter
from collections.abc import Sequence

MARKS = (".", ",")
_TO_ASCII = str.maketrans("−－＋．，’", "--+.,'")  # Python itself reads digits of any script

# Patterns stay as text, for `re` to compile on first use: a plain file needs few of them.
_NUMBER = r"""(?x) [-+]?
    (?: (?: \d+ | (?!0)\d{1,3} (?P<gap>[GROUP'\s]) \d{3} (?:(?P=gap)\d{3})* ) (?:[MARK]\d*)?
      | [MARK]\d+ )
    (?: [eE][-+]?\d+ )?"""
_NUMBER_WITH = {
    ".": _NUMBER.replace("GROUP", ",").replace("MARK", "."),
    ",": _NUMBER.replace("GROUP", ".").replace("MARK", ","),
}
# Meant as a quantity, though not readable as one: inf, $5, 12%, (3.5), 3.5-, 5.1 cm.
_QUANTITY = r"""(?xi) [-+−]? inf(?:inity)?
    | [-+−(]? [$€£¥] \s? -? [\d.,]+ \)?
    | [-+−]? \d[\d.,]* \s? [%$€£¥]
    | \( \d[\d.,]* \) | \d[\d.,]* -
    | [-+−]? \d+[.,]\d+ \s? [a-zµ°]{1,3}"""


def plain(cell: str, mark: str) -> str | None:
    """The number as Python spells it, or None if it is not one under this decimal mark.

    >>> plain("1.234,5", ","), plain("1.234,5", ".")
    ('1234.5', None)
    """
    cell = cell if cell.isascii() else cell.translate(_TO_ASCII)
    match = re.fullmatch(_NUMBER_WITH[mark], cell)
    if not match:
        return None
    ungrouped = cell.replace(match["gap"], "") if match["gap"] else cell
    return ungrouped.replace(mark, ".")


def plain_floats(cells: Sequence[str]) -> list[float] | None:
    """The values, if Python reads every cell as it stands. This is the fast, common case."""
    try:
        values = list(map(float, cells))
    except ValueError:
        return None
    # `float` also reads 1_000, nan and inf, and turns 1e999 into inf.
    return values if math.isfinite(sum(values)) and "_" not in "".join(cells) else None


def swap_marks(cells: Sequence[str]) -> list[str]:
    """The cells with points for commas, and commas for points."""
    joined = "\0".join(cells)  # no table holds this character
    return joined.translate(str.maketrans(".,", ",.")).split("\0") if cells else []


def is_number(cell: str) -> bool:
    """Whether the cell is a number under either decimal mark."""
    if not any(map(str.isdecimal, cell)):
        return False
    return bool(plain_floats([cell])) or any(plain(cell, mark) for mark in MARKS)


def is_quantity(cell: str) -> bool:
    """Whether the cell is a number, or was meant as one."""
    return is_number(cell) or bool(re.fullmatch(_QUANTITY, cell))


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether half of the filled cells, or half of the different ones, are quantities."""
    filled = list(filter(None, cells))
    half = filled[: (len(filled) + 1) // 2]
    if plain_floats(half) or plain_floats(swap_marks(half)):
        return True
    counts = Counter(filled)
    numeric = [count for cell, count in counts.items() if is_quantity(cell)]
    return 2 * len(numeric) >= len(counts) or 2 * sum(numeric) >= counts.total()
