"""From chosen columns to `Samples`: the type of each column, and the rows with missing values."""

from collections.abc import Collection, Sequence
from typing import Literal, TypeAlias

from refml.errors import InputError
from refml.estimators.samples import Samples
from refml.formats.tables.columns import Column
from refml.formats.tables.layout import Role
from refml.parameters import choice, shown

Missing: TypeAlias = Literal["keep", "drop", "refuse"]
LISTED = 10  # names or lines in one message


def input_role(column: Column, forced_text: Collection[str]) -> Role:
    """Whether an input column holds numbers or categories."""
    if column.name in forced_text:
        return "text"
    if column.is_numeric():
        return "number"
    if column.is_identifier():
        values = column.distinct()
        raise InputError(
            f"column {column.name!r} looks like an identifier, with {len(values)} different values "
            f"such as {shown(values[0])} in {len(column.cells)} rows; leave it out with "
            f"--drop {column.argument}, or keep it as categories with --text {column.argument}"
        )
    column.require_one_spelling()
    return "text"


def require_classes(column: Column) -> None:
    """Refuse a target that can hardly be meant as classes."""
    if column.is_identifier():
        raise InputError(
            f"the target {column.name!r} has {len(column.distinct())} different values in "
            f"{len(column.cells)} rows; choose another with --target, use a regression model, "
            f"or take them as classes with --text {column.argument}"
        )
    if not column.is_numeric():
        column.require_one_spelling()


def settle_missing(columns: list[Column], missing: Missing, has_target: bool) -> list[Column]:
    """Keep, drop or refuse the rows with an empty cell. A target, which is last, must be filled."""
    checked = columns
    if choice("missing", missing, ("keep", "drop", "refuse")) == "keep":
        checked = columns[-1:] if has_target else []
    holed = [column for column in checked if "" in column.cells]
    if not holed:
        return columns
    if has_target and (blank := next((c for c in holed if not any(c.cells)), None)):
        raise InputError(f"column {blank.name!r} has no values")
    gaps = {i for column in holed for i, cell in enumerate(column.cells) if not cell}
    lines = columns[0].lines
    rows = [i for i in range(len(lines)) if i not in gaps]
    if missing != "drop" or not rows:
        advice = "leave such rows out with --drop-missing" if rows else "no row is complete"
        raise InputError(
            f"missing values in {_counted('column', [column.name for column in holed])} "
            f"on {_counted('line', [lines[i] for i in sorted(gaps)])}; {advice}"
        )
    kept_lines = [lines[i] for i in rows]
    return [column.take(rows, kept_lines) for column in columns]


def build_samples(
    columns: Sequence[Column], roles: Sequence[Role], mark: str, exact: bool, advice: str
) -> Samples:
    """Read each column as its role says. `advice` follows a cell that is not a number."""
    names, lines = tuple(column.name for column in columns), columns[0].lines
    if roles[0] == "string":
        (column,) = settle_missing([columns[0]], "refuse", has_target=False)
        return Samples(list(column.cells), names, None, lines, "line")
    values = [
        column.numbers(mark, exact, advice) if role == "number" else column.texts()
        for column, role in zip(columns, roles)
    ]
    declared = {j: c.order for j, c in enumerate(columns) if c.order and roles[j] == "text"}
    return Samples(list(zip(*values)), names, declared or None, lines, "line")


def listing(items: Sequence[object]) -> str:
    """The first few items, for a message."""
    rest = f" and {len(items) - LISTED} more" if len(items) > LISTED else ""
    return ", ".join(map(shown, items[:LISTED])) + rest


def _counted(noun: str, items: Sequence[object]) -> str:
    return f"{noun}{'s' if len(items) > 1 else ''} {listing(items)}"
