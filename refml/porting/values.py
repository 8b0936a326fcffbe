"""The values of the protocol: from JSON to checked Python types, and back."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass, replace
from fractions import Fraction
from functools import reduce
from math import isfinite
from operator import or_
from types import NoneType
from typing import Literal, TypeAlias, TypeGuard, TypeVar, cast, get_args, get_origin

from refml import forms
from refml.formats.models import writing
from refml.forms import Form, fail, within
from refml.numerics.kernels.kernel import Kernel, PrecomputedKernel
from refml.numerics.kernels.subsequence import SubsequenceKernel
from refml.numerics.kernels.vectors import GaussianKernel, LinearKernel, PolynomialKernel
from refml.textbook.matrix import Real

Json: TypeAlias = "bool | float | str | Sequence[Json] | Mapping[str, Json] | None"
JsonObject: TypeAlias = Mapping[str, Json]
# What an operation computes: JSON, but with fractions and infinities as they are.
Computed: TypeAlias = "Json | Fraction | Sequence[Computed] | Mapping[str, Computed]"
Output: TypeAlias = dict[str, Computed]
Numbers: TypeAlias = list[float]
Rows: TypeAlias = list[list[float]]

Kind = TypeVar("Kind")


def _form(kind: object) -> Form[object]:
    """An operation's annotations say what its input must be."""
    if kind in _FORMS:
        return _FORMS[kind]
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        return forms.one_of(*parts)
    if origin is list:
        return forms.list_of(_form(*parts))
    if isinstance(kind, type) and is_dataclass(kind):
        own = {
            f.name: replace(_form(f.type), is_required=f.default is MISSING) for f in fields(kind)
        }
        return forms.record(kind, **own)
    # A union. A float would take 2 from an int, and "inf" from a str.
    in_order = sorted(parts, key=lambda part: (part is NoneType, part is float))
    return reduce(or_, map(_form, in_order))


def read(kind: type[Kind], value: Json, place: str = "the value") -> Kind:
    """The value as this type; an `InputError` names the place that does not fit."""
    return cast("Kind", _form(kind).read(value, place))


def gather(kind: type[Kind], given: JsonObject) -> Kind:
    """A record made of those fields of an input that it has."""
    own = {field: given[field] for field in kind.__annotations__ if field in given}
    return read(kind, own, "input")


def encoded_object(output: Mapping[str, Computed]) -> JsonObject:
    return cast("JsonObject", writing.encoded(output))


def is_number(value: Json) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and isfinite(value)


def brief(value: Json, limit: int = 300) -> str:
    """A value as JSON, cut short if it is long."""
    text = json.dumps(shallow(value), ensure_ascii=False)
    return text if len(text) <= limit else f"{text[:limit]}…"


def shallow(value: Json, depth: int = 8) -> Json:
    """A value that a port sent, fit to be written out: finite, not too deep, and 2 for 2.0."""
    if isinstance(value, list | dict) and not depth:
        return "…"
    if isinstance(value, list):
        return [shallow(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {field: shallow(item, depth - 1) for field, item in value.items()}
    if isinstance(value, float) and not isfinite(value):
        return "a number beyond the range of a float"
    return plain(value) if isinstance(value, float) else value


def plain(x: float) -> float:
    """2 for 2.0."""
    return int(x) if x % 1 == 0 and abs(x) < 2**53 else x


def _kernel(value: Json, place: str) -> Kernel:
    match value:
        case {"name": "linear"}:
            return LinearKernel()
        case {"name": "precomputed"}:
            return PrecomputedKernel()
        case {"name": "polynomial", "degree": degree, "gamma": gamma, "coef0": coef0}:
            return PolynomialKernel(read(int, degree, place), *read(Numbers, [gamma, coef0], place))
        case {"name": "gaussian", "sigma": sigma}:
            return GaussianKernel(read(float, sigma, place))
        case {"name": "gaussian", "gamma": gamma}:
            return GaussianKernel(gamma=read(float, gamma, place))
        case {"name": "subsequence", "n": n, "decay": decay}:
            return SubsequenceKernel(read(int, n, place), read(float, decay, place))
        case {"name": "sum", "first": first, "second": second}:
            return _kernel(first, place) + _kernel(second, place)
        case {"name": "product", "first": first, "second": second}:
            return _kernel(first, place) * _kernel(second, place)
        case {"name": "normalized", "kernel": inner}:
            return _kernel(inner, within(place, "kernel")).normalized()
    return fail(place, "is not one of the protocol's kernels, with all its fields")


_DOUBLE = replace(forms.FLOAT, convert=lambda x, _: float(x))
_FORMS: dict[object, Form[object]] = {
    NoneType: forms.NULL,
    bool: forms.FLAG,
    str: forms.TEXT,
    float: _DOUBLE,
    Real: _DOUBLE | forms.FRACTION,
    int: Form("a whole number", lambda x: is_number(x) and x % 1 == 0, lambda x, _: int(x)),
    JsonObject: forms.OBJECT,
    Kernel: Form("a kernel", forms.OBJECT.fits, _kernel),
}
