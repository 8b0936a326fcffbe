"""Class labels and categories stay as they were typed, and two spellings are never merged."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal, InvalidOperation
from unicodedata import category, normalize

from refml.errors import InputError
from refml.estimators.inputs import Target
from refml.estimators.inputs.spelling import respelled
from refml.formats.tables.columns import Column, value_of
from refml.formats.tables.numbers import plain
from refml.parameters import listing, shown


def read_labels(column: Column, keep_apart: bool) -> Target:
    """Text labels, ordered by value if all are numbers. `keep_apart` lets 1.1 and 1.10 be two."""
    labels, cells = column.texts(), column.distinct()
    mark = "." if all(plain(cell, ".") for cell in cells) else ","
    numbers = {cell: n for cell in cells if (n := _number(cell, mark)) is not None}
    if column.order or len(numbers) < len(cells):
        return Target(labels, column.name, column.order)
    if not keep_apart and column.kind == "number":  # the format says that +1 and 1 are one
        first = {numbers[cell]: cell for cell in reversed(cells)}
        labels, cells = [first[numbers[cell]] for cell in column.cells], list(first.values())
    elif not keep_apart:
        _require_distinct(column, numbers.get, "is the same number as {}")
    return Target(labels, column.name, sorted(cells, key=lambda cell: (numbers[cell], cell)))


def require_categories(column: Column) -> Column:
    """Refuse a text column that can hardly be meant as categories."""
    if column.is_mostly_distinct():
        values = column.distinct()
        raise InputError(
            f"column {column.name!r} looks like an identifier, with {len(values)} different values "
            f"such as {shown(values[0])} in {len(column.cells)} rows; leave it out with "
            f"--drop {column.argument}, or keep it as categories with --text {column.argument}"
        )
    _require_one_spelling(column)
    return column


def require_classes(column: Column) -> None:
    """Refuse a target that can hardly be meant as classes."""
    if column.is_mostly_distinct():
        raise InputError(
            f"the target {column.name!r} has {len(column.distinct())} different values in "
            f"{len(column.cells)} rows; choose another with --target, use a regression model, "
            f"or take them as classes with --text {column.argument}"
        )
    if not column.is_numeric():
        _require_one_spelling(column)


def _require_one_spelling(column: Column) -> None:
    """Refuse "yes" beside "Yes": as two categories they would give a wrong model quietly."""
    if not column.order:
        _require_distinct(column, loosely, "differs from {} only in case, spacing or punctuation")


def _require_distinct(column: Column, key: Callable[[str], object], complaint: str) -> None:
    first: dict[object, str] = {}
    for cell in column.distinct():
        if (other := first.setdefault(key(cell), cell)) != cell:
            raise column.fault(
                cell,
                f"{complaint.format(shown(other))}; spell them alike, or keep them apart with "
                f"--text {column.argument}",
            )


def respell_labels(column: Column, classes: Sequence[object]) -> Target:
    """The labels as a model spells its classes. One that is truly new stays as typed."""
    label_of = as_known(column, classes)
    if not label_of:
        raise InputError(
            f"column {column.name!r} has the labels {listing(column.distinct())}, but the model's "
            f"classes are {listing(classes)}; write the labels as the training file did"
        )
    return Target([label_of.get(cell, value_of(cell)) for cell in column.cells], column.name)


def as_known(column: Column, known: Sequence[object]) -> dict[str, object]:
    """What each cell is among the values of a fit. One that only resembles them is refused."""
    cells, exactly = column.distinct(), set(known)
    values: list[object] = list(map(value_of, cells))
    if column.kind == "number":
        values = [cell if cell in exactly else _number(cell) for cell in cells]
    meant = {cell: v for cell, v in zip(cells, respelled(values, known)) if v in exactly}
    # Where a file has both 1 and 1.0, they may be two codes: only one can be the known value.
    usual = {v: c for c, v in meant.items()} | {v: c for c, v in meant.items() if c == str(v)}
    near = {_likeness(str(v)): str(v) for v in known} if len(meant) < len(cells) else {}
    for cell in cells:
        right = usual[meant[cell]] if cell in meant else near.get(_likeness(cell), cell)
        if right != cell and not (cell in meant and column.kind == "number"):
            raise InputError(
                f"{column.place(cell)}: the fit had {shown(right)}; spell {shown(cell)} the same "
                "way, or give it a clearly different name if it is another value"
            )
    return meant


def loosely(text: str) -> str:
    """The text less its case, width, spacing, invisible marks, outer quotes and final stop."""
    if not text.isascii():
        text = "".join(c for c in normalize("NFKC", text) if category(c) != "Cf")
    bare = "".join(text.casefold().split()).lstrip("'\"‘“").rstrip("'\"’”.,;。")
    return bare if re.search(r"\w", bare) else text.strip()


def _likeness(text: str) -> object:
    number = _number(loosely(text))
    return loosely(text) if number is None else number


def _number(label: str, mark: str = ".") -> Decimal | None:
    text = plain(label, mark) or plain(label, ",")
    try:
        return Decimal(text) if text else None
    except InvalidOperation:
        return None
