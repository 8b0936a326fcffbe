"""Forms: what a piece of JSON must be, and what it is read as. An error names its place."""

import math
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

from refml.errors import InputError
from refml.parameters import shown

T = TypeVar("T", covariant=True)
U = TypeVar("U")

MAX_NESTING = 64
_DIGITS = r"[0-9]{1,100000}"  # reading a number takes time in the square of its length
_RATIO = rf"-?{_DIGITS}(/(?!0+$){_DIGITS})?"


@dataclass(frozen=True, eq=False)
class Form(Generic[T]):
    wanted: str
    fits: Callable[[Any], object]  # a first look, which tells the two sides of a | apart
    convert: Callable[[Any, str], T] = lambda value, place: value
    is_required: bool = True  # as a field of a record

    def read(self, value: object, place: str) -> T:
        if len(place) > MAX_NESTING and place.count(".") + place.count("[") > MAX_NESTING:
            fail(f"{place[:40]}...", f"is nested more than {MAX_NESTING} deep")
        if not self.fits(value):
            fail(place, f"must be {self.wanted}, not {shown(value)}")
        return self.convert(value, place)

    def optional(self) -> "Form[T]":
        """As a field that may be left out."""
        return replace(self, is_required=False)

    def or_none(self) -> "Form[T | None]":
        """As a field that may be left out, or be null."""
        return (self | NULL).optional()

    def where(self, test: Callable[[Any], object], wanted: str = "") -> "Form[T]":
        """Only the values that pass a test too."""
        return Form(wanted or self.wanted, lambda x: self.fits(x) and test(x), self.convert)

    def __or__(self, other: "Form[U]") -> "Form[T | U]":
        return Form(
            self.wanted,
            lambda value: self.fits(value) or other.fits(value),
            lambda value, place: (self if self.fits(value) else other).convert(value, place),
        )


Schema: TypeAlias = dict[str, Form[object]]  # the fields of a record


def fail(place: str, problem: str) -> NoReturn:
    raise InputError(f"{place or 'the file'} {problem}")


def within(place: str, key: str) -> str:
    return f"{place}.{key}" if place else key


NULL: Form[None] = Form("null", lambda value: value is None)
FLAG: Form[bool] = Form("true or false", lambda value: type(value) is bool)
WHOLE: Form[int] = Form("a whole number", lambda value: type(value) is int)
TEXT: Form[str] = Form("text", lambda value: type(value) is str)
OBJECT: Form[dict[str, Any]] = Form("an object", lambda value: type(value) is dict)
# Other languages write 2.0 as 2. A whole number that no float equals keeps its digits.
FINITE: Form[float] = Form(
    "a finite number",
    lambda x: type(x) in (int, float) and abs(x) <= sys.float_info.max,
    lambda x, _: float(x) if float(x) == x else x,
)
INFINITE = Form("a number", lambda x: x in ("inf", "-inf"), lambda x, _: float(x))
FRACTION = Form(
    "a fraction such as '1/4'",
    lambda value: type(value) is str and re.fullmatch(_RATIO, value),
    lambda text, _: Fraction(*(int(Decimal(part)) for part in text.split("/"))),
)
FLOAT = INFINITE | FINITE
REAL = FLOAT | FRACTION
COEFFICIENT = FINITE | FRACTION
NUMBER = replace(WHOLE | FINITE, wanted=FINITE.wanted)  # stays whole if it is written so
LABEL = replace(TEXT | FLAG | NUMBER, wanted="text or a number")


def one_of(*options: str) -> Form[str]:
    return Form(f"one of {', '.join(map(repr, options))}", lambda value: value in options)


def list_of(item: Form[U]) -> Form[list[U]]:
    def convert(values: list[Any], place: str) -> list[U]:
        if set(map(type, values)) == {float} and math.isfinite(sum(values)) and item.fits(0.5):
            return values  # the bulk of a large file
        return [item.read(value, f"{place}[{i}]") for i, value in enumerate(values)]

    return Form("a list", lambda value: type(value) is list, convert)


def tuple_of(item: Form[U]) -> Form[tuple[U, ...]]:
    items = list_of(item)
    return Form(items.wanted, items.fits, lambda value, place: tuple(items.convert(value, place)))


def record(build: Callable[..., U], /, **fields: Form[object]) -> Form[U]:
    """An object that has these fields and no others, which are passed to `build`."""

    def convert(given: dict[str, object], place: str) -> U:
        for key, form in fields.items():
            if form.is_required and key not in given:
                fail(place, f"lacks {key!r}")
        for key in given:
            if key not in fields:
                fail(place, f"has the unknown field {shown(key)}")
        return build(**{key: fields[key].read(given[key], within(place, key)) for key in given})

    return Form(OBJECT.wanted, OBJECT.fits, convert)
