"""Model files: versioned JSON that a port can read. spec/14-model-files.md is the definition."""

import json
from typing import Any

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import had_strings, known_values
from refml.estimators.inputs.frames import are_positions
from refml.estimators.wrapper import require_estimator
from refml.formats.files import Location, read_text, write_text
from refml.formats.models.reading import ESTIMATOR
from refml.formats.models.writing import encoded, estimator_fields, laid_out
from refml.formats.tables.layout import Layout, Naming, Role
from refml.forms import LABEL, NULL, TEXT, fail, one_of, record, tuple_of
from refml.parameters import shown

FORMAT, VERSION = "refml", 2
LAYOUT = record(
    Layout,
    names=tuple_of(TEXT),
    roles=tuple_of(one_of("number", "text", "string", "target", "dropped")),
    naming=one_of("header", "position", "index").optional(),
    classes=tuple_of(LABEL).or_none(),
    decimal=one_of(".", ",").optional(),
    na=tuple_of(TEXT).or_none(),
)


def save(estimator: Estimator, path: Location, layout: Layout | None = None) -> None:
    """Write a fitted estimator. `layout` describes the file that it was fitted to, if any."""
    document: dict[str, object] = {"format": FORMAT, "version": VERSION}
    document |= estimator_fields(require_estimator(estimator))
    if layout:
        document["layout"] = layout
    write_text(path, laid_out(encoded(document)) + "\n")


def load(path: Location) -> Estimator:
    """The fitted estimator in a model file. Every field is checked, and no code is run."""
    return load_with_layout(path)[0]


def load_with_layout(path: Location) -> tuple[Estimator, Layout]:
    """The estimator, and how to find its columns in a table."""
    text = read_text(path)
    try:
        return from_text(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def from_text(text: str) -> tuple[Estimator, Layout]:
    if text.strip() and not text.lstrip().startswith(("{", "[")):
        raise InputError(f"this is not a refml model file: it starts with {shown(text[:20])}")
    try:
        return _from_document(json.loads(text))
    except InputError:
        raise
    except RecursionError:
        raise InputError("the file is nested too deeply to be a model") from None
    except ValueError as error:
        raise InputError(f"the file is cut short, or is not JSON: {error}") from None


def _from_document(document: object) -> tuple[Estimator, Layout]:
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise InputError(f'this is not a refml model file, which has "format": "{FORMAT}"')
    version = document.pop("version", None)
    if version not in range(1, VERSION + 1) or isinstance(version, bool):
        advice = "; upgrade refml" if isinstance(version, int) and version > VERSION else ""
        raise InputError(
            f"the format is version {shown(version)}; this release reads 1 to {VERSION}{advice}"
        )
    if version == 1:
        _upgrade_from_1(document)
    layout = (LAYOUT | NULL).read(document.pop("layout", None), "layout")
    estimator = ESTIMATOR.read(document, "")
    if layout is None:
        return estimator, implied_layout(estimator)
    fitted = estimator.fitted
    classes = tuple(fitted.classes) if estimator.is_classifier else None
    if (tuple(layout.inputs), layout.classes) != (fitted.columns, classes):
        fail("layout", "must have the model's columns and classes, and one target")
    return estimator, layout


def _upgrade_from_1(estimator: Any) -> None:
    """Version 1's default `selection` left the solver open, as "auto" does now."""
    match estimator:
        case {"params": {"selection": "second-order"} | {"solver": "interior"} as params}:
            params["selection"] = "auto"
        case {"model": {"estimator": inner}}:
            _upgrade_from_1(inner)


def implied_layout(estimator: Estimator) -> Layout:
    """For a model that was not fitted to a file: its own columns, and then the target."""
    fitted, texts = estimator.fitted, known_values(estimator)
    names = fitted.names
    roles: list[Role] = ["text" if j in texts else "number" for j in range(len(names))]
    if had_strings(estimator):
        roles = ["string"]
    target = fitted.target or "y"
    while target in names:
        target += "_"
    naming: Naming = "position" if are_positions(fitted.columns or ()) else "header"
    return Layout((*names, target), (*roles, "target"), naming, tuple(fitted.classes) or None)
