"""Columns at a tree's door: which are nominal, and each cell as the algorithms take it."""

import math
from array import array
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral
from types import NoneType
from typing import Any, TypeAlias

from refml.errors import InputError
from refml.estimators.inputs.cells import are_plain_floats, is_missing, listed, number_fault
from refml.estimators.inputs.protocols import Column, Label, Pairs
from refml.estimators.inputs.samples import Samples
from refml.estimators.inputs.spelling import respelled
from refml.numerics.trees.table import Cell
from refml.parameters import shown

Declared: TypeAlias = Pairs[str | int, Column]  # the values of columns, by name or index
Categories: TypeAlias = tuple[tuple[Label, ...] | None, ...]  # by column; None where numeric
Codes: TypeAlias = dict[Label, int] | None  # the index of each value; None where numeric

LARGEST_SAFE_INTEGER = 2**53  # beyond it, floats skip whole numbers


def read_columns(
    X: Samples, categories: Declared | None
) -> tuple[Categories, list[Sequence[Cell]]]:
    """The values of each nominal column, and every column coded."""
    if X.width is None:
        raise InputError(f"{X.row_name(0)} is text, where a row of values is needed")
    declared = _declared(X, X.categories or {}) | _declared(X, categories or {})
    found: list[tuple[Label, ...] | None] = []
    columns: list[Sequence[Cell]] = []
    for j, cells in enumerate(zip(*X.rows)):
        if j not in declared and are_plain_floats(cells):
            found.append(None)
            # Fresh floats lie side by side in memory, which makes sorting them much faster.
            columns.append(array("d", cells).tolist())
            continue
        is_text = set(map(type, cells)) == {str}
        column = cells if is_text else [_read(X, i, j, cell) for i, cell in enumerate(cells)]
        found.append(values := declared[j] if j in declared else _values_found(X, j, column))
        if (codes := codes_of(values)) is None:
            columns.append(list(map(_as_number, column)))
        elif strangers := {*column} - {*codes, None}:
            i = next(i for i, cell in enumerate(column) if cell in strangers)
            raise X.fault(i, j, f"{shown(column[i])} is not among the declared {shown(values)}")
        else:
            columns.append([None if cell is None else codes[cell] for cell in column])
    return tuple(found), columns


def read_row(X: Samples, i: int, codes: Sequence[Codes]) -> list[Cell]:
    """A row to predict, coded. A value that the fit never saw gets the index after the last."""
    row: list[Cell] = []
    for j, (raw, code) in enumerate(zip(X.rows[i], codes)):
        cell = _read(X, i, j, raw)
        if code and cell is not None and cell not in code:
            (cell,) = respelled([cell], list(code))
        if cell is None or code == {}:
            row.append(None)
        elif code is None:
            if isinstance(cell, str):
                raise X.fault(i, j, f"{shown(cell)} is text, but the fit had numbers here")
            row.append(cell)
        elif isinstance(cell, str) == isinstance(example := next(iter(code)), str):
            row.append(code.get(cell, len(code)))
        else:
            raise X.fault(i, j, f"the fit had values like {shown(example)}, not {shown(cell)}")
    return row


def codes_of(values: Sequence[Label] | None) -> Codes:
    return None if values is None else {value: k for k, value in enumerate(values)}


def declared_order(name: str, values: object) -> tuple[Label, ...]:
    """A parameter that lists values: all text or all numbers, and none of them twice."""
    order = []
    for value in listed(values, name):
        if not isinstance(value, str) and (fault := number_fault(value)):
            raise InputError(f"{name}: {fault}")
        order.append(_plain(value))
    if len({isinstance(value, str) for value in order}) > 1:
        raise InputError(f"{name} mixes numbers and text")
    if len(set(order)) < len(order):
        raise InputError(f"{name} lists a value twice: {shown(order)}")
    return tuple(order)


def check_order(name: str, values: object) -> None:
    if not isinstance(values, Iterator):  # which can be read only once, by the fit
        declared_order(name, values)


def check_categories(name: str, categories: object) -> None:
    if not isinstance(categories, Mapping):
        raise InputError(f"{name} must map columns to their values, not {shown(categories)}")
    for key, values in categories.items():
        check_order(f"{name} for column {shown(key)}", values)


def _declared(X: Samples, categories: Declared) -> dict[int, tuple[Label, ...]]:
    position: dict[str | int, int] = {j: j for j in range(X.width or 0)}
    position |= {name: j for j, name in enumerate(X.columns or ())}
    declared = {}
    for key, values in categories.items():
        if key not in position:
            raise InputError(f"categories names the column {shown(key)}, which X does not have")
        j = position[key]
        declared[j] = declared_order(f"categories for {X.column_name(j)}", values)
    return declared


def _values_found(X: Samples, j: int, column: Sequence[Label | None]) -> tuple[Label, ...] | None:
    """The sorted values of a column of text or of truth values; None for one of numbers."""
    kinds = set(map(type, column)) - {NoneType}
    if str in kinds and len(kinds) > 1:
        is_text = [None if cell is None else type(cell) is str for cell in column]
        rows = sorted(map(is_text.index, [True, False]))
        places = (f"{X.row_name(i)} has {shown(column[i])}" for i in rows)
        raise InputError(f"{X.column_name(j)} mixes numbers and text: {' and '.join(places)}")
    return tuple(sorted(c for c in set(column) if c is not None)) if kinds <= {str, bool} else None


def _read(X: Samples, i: int, j: int, cell: object) -> Label | None:
    if type(cell) is str or (type(cell) is float and math.isfinite(cell)):
        return cell
    if is_missing(cell):
        return None
    if not isinstance(cell, str) and (fault := number_fault(cell)):
        raise X.fault(i, j, fault)
    return _plain(cell)


def _plain(cell: Any) -> Label:
    """Text or a finite number as a built-in type. A whole number keeps every digit."""
    if isinstance(cell, str):
        return str.__str__(cell)
    if type(cell).__name__ in ("bool", "bool_"):
        return bool(cell)
    x = float(cell)
    if isinstance(cell, Integral) or (abs(x) >= LARGEST_SAFE_INTEGER and x != cell):
        return int(cell)
    return x


def _as_number(cell: Label | None) -> Cell:
    """A float, unless that would round a whole number."""
    return cell if cell is None or (isinstance(cell, int) and float(cell) != cell) else float(cell)
