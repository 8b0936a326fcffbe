"""Single values as users pass them: what counts as missing, and what as a number."""

import math
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from numbers import Integral
from typing import Any

from refml.errors import InputError
from refml.estimators.inputs.protocols import Number
from refml.parameters import shown
from refml.textbook.matrix import Real

# Decimal("1e-999999999") is short to type, but as a fraction it fills the memory.
SMALLEST_EXPONENT = -400


def is_missing(cell: Any) -> bool:
    """Whether a cell is None, NaN, or a data frame's marker for a missing value."""
    try:
        return cell is None or bool(cell != cell)
    except (TypeError, ArithmeticError):  # pandas' NA and a signalling NaN refuse to compare
        return True
    except ValueError:  # an array: present, whatever else is wrong with it
        return False


def number_fault(cell: Any) -> str | None:
    """Why a cell is not a finite number, or None if it is one."""
    if is_missing(cell):
        return "the value is missing" + (" (NaN)" if isinstance(cell, float) else "")
    if isinstance(cell, complex):
        return f"Complex data not supported, such as {shown(cell)}"
    try:
        return None if math.isfinite(cell) else f"{shown(cell)} is not finite"
    except OverflowError:
        return "the number is beyond the range of a float"
    except (TypeError, ValueError):
        return f"{shown(cell)} is {'text, ' if isinstance(cell, str) else ''}not a number"


def all_finite(cells: Iterable[Any]) -> bool:
    """Whether no cell has a `number_fault`, at the speed of a builtin."""
    try:
        return all(map(math.isfinite, cells))
    except (TypeError, ValueError, OverflowError):
        return False


def are_plain_floats(cells: Sequence[Any]) -> bool:
    """Whether the cells are finite floats, which need no reading."""
    return set(map(type, cells)) == {float} and math.isfinite(sum(cells))


def fraction(cell: Any) -> Fraction:
    """The exact value of a finite number of any type."""
    if isinstance(cell, Decimal) and cell and cell.adjusted() < SMALLEST_EXPONENT:
        raise InputError(f"{shown(cell)} is too close to zero for exact arithmetic")
    if isinstance(cell, int | float | Fraction | Decimal):
        return Fraction(cell)
    return Fraction(int(cell) if isinstance(cell, Integral) else float(cell))


def exact_values(cells: Sequence[Any]) -> Sequence[Real]:
    """Numbers at their exact values. Floats, integers and fractions are so already."""
    if set(map(type, cells)) <= _EXACT_TYPES:
        return cells
    return [cell if type(cell) in _EXACT_TYPES else fraction(cell) for cell in cells]


_EXACT_TYPES = {float, int, Fraction}


def as_typed(value: Number) -> Fraction:
    """A parameter as the decimal that was typed, so that C = 0.05 is 1/20."""
    return Fraction(repr(float(value))) if isinstance(value, float) else fraction(value)


def listed(values: object, name: str) -> list[Any]:
    """The items of a sequence, an array or a series, as plain Python values."""
    if hasattr(values, "__array__") and not isinstance(values, Iterable):
        values = values.__array__()
    if hasattr(values, "tolist"):
        values = values.tolist()
    elif hasattr(values, "to_pylist"):
        values = values.to_pylist()
    if isinstance(values, list):
        return values
    if not isinstance(values, Iterable) or isinstance(values, str | bytes | Mapping | Set):
        raise InputError(f"{name} must be a sequence, not {shown(values)}")
    return list(values)
