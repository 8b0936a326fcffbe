"""Class labels keep the spelling that they were typed with, yet numbers count by their value."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

from refml.estimators.targets import Target
from refml.formats.tables.columns import Column
from refml.formats.tables.numbers import plain


def read_labels(column: Column) -> Target:
    """Text labels. If all are numbers they are ordered by value, and equal ones are one class."""
    labels = column.texts()
    cells = column.distinct()
    mark = "." if all(plain(cell, ".") for cell in cells) else ","
    value_of = {cell: _value(cell, mark) for cell in cells}
    numbers = {cell: value for cell, value in value_of.items() if value is not None}
    if column.order or len(numbers) < len(value_of):
        return Target(labels, column.name, column.order)
    spelling: dict[Decimal, str] = {}
    for cell, value in numbers.items():
        spelling.setdefault(value, cell)
    order = [spelling[value] for value in sorted(spelling)]
    return Target([spelling[numbers[cell]] for cell in column.cells], column.name, order)


def respell_labels(column: Column, classes: Sequence[Any]) -> Target:
    """The labels as a model spells its classes. One that is not among them stays as typed."""
    by_text = {str(label): label for label in classes}
    by_value = {_value(text): label for text, label in by_text.items()}
    by_value.pop(None, None)
    label_of = {
        cell: by_text.get(cell, by_value.get(_value(cell), cell)) for cell in column.distinct()
    }
    return Target([label_of[cell] for cell in column.cells], column.name)


def _value(label: str, mark: str = ".") -> Decimal | None:
    text = plain(label, mark) or plain(label, ",")
    try:
        return Decimal(text) if text else None
    except InvalidOperation:
        return None
