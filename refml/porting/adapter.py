"""The reference port's end of the protocol. A port needs this loop, and the operations."""

import json
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import isfinite
from typing import TextIO

from refml.errors import InputError, RefmlError
from refml.porting.reference import linear, machines, neighbors, selection, trees
from refml.porting.vectors import PROTOCOL, Json

OPERATIONS: dict[str, Callable[..., dict[str, Json]]] = {
    **linear.OPERATIONS,
    **machines.OPERATIONS,
    **neighbors.OPERATIONS,
    **trees.OPERATIONS,
    **selection.OPERATIONS,
}


def serve(requests: Iterable[bytes], replies: TextIO) -> None:
    """List the operations, and then answer each line with a line."""
    print(json.dumps({"protocol": PROTOCOL, "operations": [*OPERATIONS]}), file=replies, flush=True)
    for number, line in enumerate(requests, 1):
        try:
            request = json.loads(line)
            reply = {"id": request["id"], "output": answer(request["operation"], request["input"])}
        except Exception as error:  # an operation trusts its input to be as the protocol says
            raise InputError(f"line {number} is not a valid request: {error!r}") from None
        print(json.dumps(reply), file=replies, flush=True)


def answer(operation: str, given: dict[str, Json]) -> Json:
    """The output of an operation. An error is an output too."""
    try:
        return encoded(OPERATIONS[operation](**given))
    except RefmlError as error:
        return encoded({"error": type(error).__name__, "message": str(error), **vars(error)})


def encoded(value: Json) -> Json:
    """JSON has no fractions and no infinity, so they travel as text."""
    if isinstance(value, dict):
        return {field: encoded(item) for field, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(encoded, value))
    if isinstance(value, Fraction) or (isinstance(value, float) and not isfinite(value)):
        return str(value)
    return value
