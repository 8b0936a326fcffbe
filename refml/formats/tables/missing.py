"""Which cells are missing, and what becomes of their rows."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from refml.errors import InputError
from refml.estimators.inputs.spelling import TRUTH
from refml.formats.tables.columns import EMPTY_TEXT, Column
from refml.formats.tables.layout import Role
from refml.parameters import choice, listing

Missing: TypeAlias = Literal["keep", "drop", "refuse"]
MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"))


def read_as(
    role: Role, column: Column, na: Sequence[str] | None, table: Sequence[Column]
) -> Column:
    """The column, empty where it says "missing". A word that may be a code is not guessed at."""
    words = MISSING if na is None else frozenset(na)
    if role == "number":  # no word can be a value here
        words = MISSING.union(words, [EMPTY_TEXT])
    elif column.kind == "text":  # ARFF has a sign of its own
        words = frozenset()
    elif na is None and (doubt := _code_like(column)):
        word, code = doubt
        used = {each for other in table for each in MISSING.intersection(other.cells) if each}
        raise column.fault(
            word,
            f"may mean missing, or be a value as {code!r} is; for missing say {_options(used)}, "
            f"and for a value say {_options(used - {word})}",
        )
    if words.isdisjoint(column.cells):
        return replace(column, role=role)
    cells = ["" if cell in words else cell for cell in column.cells]
    return replace(column, role=role, cells=cells)


def _code_like(column: Column) -> tuple[str, str] | None:
    """A word for missing and a value that is written like it: NA and EU, or nan and eng."""
    words = sorted(filter(str.isalpha, MISSING.intersection(column.cells)))
    values = column.distinct() if words else []
    values = [value for value in values if value not in MISSING and value.lower() not in TRUTH]
    for in_case in (str.isupper, str.islower):
        for word in filter(in_case, words):
            for value in filter(in_case, values):
                return word, value
    return None


def _options(words: set[str]) -> str:
    return " ".join(f"--na {shlex.quote(word)}" for word in sorted(words) or [""])


def settle_missing(columns: list[Column], missing: Missing, has_target: bool) -> list[Column]:
    """Keep, drop or refuse the rows with an empty cell. A target, which is last, must be filled."""
    checked = columns
    if choice("missing", missing, ("keep", "drop", "refuse")) == "keep":
        checked = columns[-1:] if has_target else []
    holed = [column for column in checked if "" in column.cells]
    if not holed:
        return columns
    if has_target and (blank := next((c for c in holed if not any(c.cells)), None)):
        raise InputError(
            f"column {blank.name!r} has no values; fill it in, or fit with --drop {blank.argument}"
        )
    gaps = {i for column in holed for i, cell in enumerate(column.cells) if not cell}
    lines = columns[0].lines
    rows = [i for i in range(len(lines)) if i not in gaps]
    if missing != "drop" or not rows:
        advice = "leave such rows out with --drop-missing"
        advice = advice if rows else "no row is complete, so fill them in, or fit to fewer columns"
        raise InputError(
            f"missing values in {listing([column.name for column in holed], 'column')} "
            f"on {listing([lines[i] for i in sorted(gaps)], 'line')}; {advice}"
        )
    kept_lines = [lines[i] for i in rows]
    return [column.take(rows, kept_lines) for column in columns]
