"""Checks on parameters. Each returns the value, or raises an `InputError` that names it."""

import math
import reprlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import field, fields
from functools import partial
from numbers import Integral
from typing import Any, Literal, TypeAlias, TypeVar, get_args, get_origin

from refml.errors import InputError

Params: TypeAlias = dict[str, Any]  # each name has a type of its own
Option = TypeVar("Option", bound=str)
Default = TypeVar("Default")


def shown(value: object) -> str:
    """A value for an error message, shortened if it is long."""
    return "a huge integer" if isinstance(value, int) and abs(value) >> 999 else reprlib.repr(value)


def listing(
    items: Sequence[object], noun: str = "", most: int = 10, show: Callable[[object], str] = shown
) -> str:
    """The first few items, for a message: "lines 2, 3 and 5 more"."""
    rest = f" and {len(items) - most} more" if len(items) > most else ""
    start = noun and f"{noun}{'s' * (len(items) > 1)} "
    return start + ", ".join(map(show, items[:most])) + rest


def checked(default: Default, check: Callable[..., object], **limits: object) -> Default:
    """An estimator's parameter: any other value must pass `check(name, value, **limits)`."""
    return field(default=default, metadata={"check": partial(check, **limits)})


def check_fields(estimator: Any) -> None:
    """Run each parameter's check. A `bool` or a `Literal` is checked by its type."""
    for each in fields(estimator):
        if (value := getattr(estimator, each.name)) is each.default:
            continue
        if each.type is bool:
            flag(each.name, value)
        elif get_origin(each.type) is Literal:
            choice(each.name, value, get_args(each.type))
        elif "check" in each.metadata:
            each.metadata["check"](each.name, value)


def number(
    name: str,
    value: Any,
    *,
    above: float = -math.inf,
    at_least: float = -math.inf,
    at_most: float = math.inf,
    infinite: bool = False,
) -> float:
    """A number within the bounds, as a float; finite unless `infinite` allows +∞."""
    try:
        x = math.nan if isinstance(value, bool) else math.fsum([value])
    except (TypeError, ValueError, OverflowError):
        x = math.nan
    if above < x and at_least <= x <= at_most and (infinite or x < math.inf):
        return x
    bounds = {">": above, "≥": at_least, "≤": at_most}
    wanted = " and".join(f" {sign} {b:g}" for sign, b in bounds.items() if math.isfinite(b))
    kind = "a number" if infinite else "a finite number"
    raise InputError(f"{name} must be {kind}{wanted}, not {shown(value)}")


def whole(name: str, value: object, *, at_least: int, at_most: int | None = None) -> int:
    """A whole number within the bounds."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        n = int(value)
        if n >= at_least and (at_most is None or n <= at_most):
            return n
    wanted = f"≥ {at_least}" if at_most is None else f"from {at_least} to {at_most}"
    raise InputError(f"{name} must be a whole number {wanted}, not {shown(value)}")


def choice(name: str, value: object, options: Collection[Option]) -> Option:
    """One of the named options."""
    for option in options:
        if isinstance(value, str) and value == option:
            return option
    raise InputError(f"{name} must be one of {', '.join(map(repr, options))}, not {shown(value)}")


def flag(name: str, value: object) -> bool:
    """True or False; text such as "false" would otherwise count as true."""
    if isinstance(value, bool) or type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    raise InputError(f"{name} must be True or False, not {shown(value)}")
