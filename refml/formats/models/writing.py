"""Estimators, records and numbers as JSON."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import SupportsFloat

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import ESTIMATORS
from refml.estimators.inputs.cells import are_plain_floats
from refml.estimators.models.kernels import KERNELS
from refml.numerics.kernels.kernel import Kernel

KERNEL_TYPES: dict[type, str] = {kind: name for name, (kind, _) in KERNELS.items()}


def encoded(value: object) -> object:
    """Fractions and infinities, which JSON lacks, become text."""
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, Fraction | Decimal):
        # By way of Decimal, because `str` refuses a very long integer.
        numerator, denominator = map(Decimal, value.as_integer_ratio())
        return f"{numerator}/{denominator}".removesuffix("/1")
    if hasattr(value, "tolist"):  # numpy's
        return encoded(value.tolist())
    if isinstance(value, Mapping):
        return {key: encoded(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        items = list(value)
        return items if are_plain_floats(items) else list(map(encoded, items))
    if type(value) in KERNEL_TYPES:
        return encoded({"type": KERNEL_TYPES[type(value)], **vars(value)})
    if isinstance(value, Kernel) or not is_dataclass(value):
        raise InputError(
            "a model file holds no code, so a kernel of your own cannot be saved; "
            "pickle the model, or use a precomputed kernel"
        )
    return {field.name: encoded(getattr(value, field.name)) for field in fields(value)}


def estimator_fields(estimator: Estimator) -> dict[str, object]:
    fitted, name = estimator.fitted, type(estimator).__name__
    if name not in ESTIMATORS:
        raise InputError(f"only refml's own estimators can be saved, and not a {name}")
    params = {key: wrapped_param(p) for key, p in fitted.params.items() if key != "estimator"}
    model = fitted.model
    parts = {key: vars(model)[key] for key in model.schema}
    if model.kind == "standardized" or model.kind == "one-hot":
        parts = {"estimator": estimator_fields(model.estimator), **parts}
    elif model.kind == "tree":
        parts["nodes"] = [node if any(node.weights) else {"weights": []} for node in model.nodes]
    inputs = {"columns": fitted.columns, "width": fitted.width, "target": fitted.target}
    return {"estimator": name, "params": params, **inputs, "model": parts}


def wrapped_param(value: object) -> object:
    """A parameter may be of many types, so what JSON lacks is wrapped in an object."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, SupportsFloat) and not isinstance(value, int | Fraction | Decimal):
        value = float(value)
    if isinstance(value, Fraction | Decimal) or value == math.inf:
        return {"number": "inf" if value == math.inf else value}
    if isinstance(value, Mapping):
        return {"pairs": wrapped_param(value.items())}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(wrapped_param, value))
    return value


def laid_out(value: object, indent: str = "") -> str:
    """JSON with one line for each field, and for each row of a table."""
    inner = indent + "  "
    if isinstance(value, dict) and value:
        lines = (f"{inner}{json.dumps(key)}: {laid_out(value[key], inner)}" for key in value)
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        lines = (inner + json.dumps(item, ensure_ascii=False) for item in value)
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
