"""Which columns of a file are those that a model was fitted to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from refml.errors import InputError
from refml.formats.tables import limits
from refml.formats.tables.columns import Column
from refml.formats.tables.labels import loosely
from refml.formats.tables.layout import Layout, Naming
from refml.parameters import listing


def find_columns(
    kept: Sequence[Column], naming: Naming, layout: Layout, with_target: bool
) -> list[Column]:
    """The model's input columns under its names, and then its target if that is wanted."""
    wanted = [*layout.inputs, layout.target] if with_target else [*layout.inputs]
    if naming == "index":
        limits.require_shape(len(kept[0].cells), len(wanted))
        found = _padded(kept, layout)
    else:
        found = dict(zip(_respelled([c.name for c in kept], layout.names), kept))
        if naming != "header" or (layout.naming != "header" and wanted - found.keys()):
            found = dict(zip(layout.names_by_position(len(kept), with_target), kept))
    for name in wanted:
        if name not in found:
            raise InputError(
                f"the model needs column {name!r}, but the table has {listing([*found])}; "
                "add it, or correct the header"
            )
    return [replace(found[name], name=name) for name in wanted]


def _padded(kept: Sequence[Column], layout: Layout) -> dict[str, Column]:
    """A sparse file's columns under the model's names. One that it never mentions is zero."""
    *inputs, label = kept
    zeros = replace(label, cells=["0"] * len(label.cells), kind="number")
    names = [name for name in layout.names if name != layout.target]
    found = {column.name: column for column in inputs}
    if layout.naming != "index":
        found = dict(zip(names, inputs))
    elif "x0" in found and "x0" not in names:
        raise InputError(
            "the indices start at 0, but those of the model's training file started at 1; "
            "renumber them, or remove index 0"
        )
    found["label" if layout.naming == "index" else layout.target] = label
    return dict.fromkeys(layout.names, zeros) | found


def _respelled(names: Sequence[str], known: Sequence[str]) -> list[str]:
    """A header's names as the model spells them, where only case differs and there is no doubt."""
    spelling = {loosely(name): name for name in known}
    in_model, in_header = Counter(map(loosely, known)), Counter(map(loosely, names))
    keys = map(loosely, names)
    return [spelling[k] if in_model[k] == in_header[k] == 1 else n for k, n in zip(keys, names)]
