"""A part of a report."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from refml.parameters import Params
from refml.text import Block, printable_json


class Section(NamedTuple):
    blocks: list[Block]
    values: Mapping[str, object]


def as_json(sections: list[Section]) -> str:
    """The values of all the sections, with numbers written as in a model file."""
    from refml.formats.models.writing import encoded, laid_out, wrapped_param

    values = {key: value for section in sections for key, value in section.values.items()}
    params = {key: wrapped_param(p) for key, p in cast("Params", values["params"]).items()}
    return printable_json(laid_out(encoded(values | {"params": params})))
