"""One label or category can arrive as 1, 1.0 or "1", or as True or "TRUE". It is still the same."""

from collections.abc import Iterable, Sequence
from decimal import Decimal, InvalidOperation
from typing import Any

TRUTH = {"true": 1, "false": 0}


def respelled(values: Iterable[Any], known: Sequence[Any]) -> list[Any]:
    """Each value as it is among the `known`; as it came, unless just one of them means the same."""
    alike: dict[object, list[Any]] = {}
    for each in known:
        alike.setdefault(_meaning(each), []).append(each)

    def spelling(value: Any) -> Any:
        matches = alike.get(_meaning(value), ())
        return matches[0] if len(matches) == 1 else value

    exactly = {each for each in known if isinstance(each, str)}
    return [v if type(v) is str and v in exactly else spelling(v) for v in values]


def _meaning(value: Any) -> object:
    if not isinstance(value, str | int | float | Decimal):
        return object()  # equal to nothing
    try:
        text = str(value)
        number = Decimal(TRUTH.get(text.lower(), text))
    except (InvalidOperation, ValueError):
        return value
    return number if number.is_finite() else text
