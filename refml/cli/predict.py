"""`refml predict`: one line of CSV for each row of a table."""

import csv
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TypeAlias

from refml.cli import data
from refml.errors import InputError
from refml.estimators.classifier import DecisionClassifier, Decisions, ProbabilityClassifier
from refml.formats.models import load_with_layout
from refml.formats.models.writing import encoded
from refml.text import printable, printable_json

Results: TypeAlias = dict[str, Sequence[object]]

# What a spreadsheet would run: it starts like a formula, and is not a number or a lone sign.
FORMULA = re.compile(r"(?![-+]?[0-9.,/]*([eE][-+]?[0-9]+)?\Z)[-+=@\t\r]")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model_file", metavar="MODELFILE", help="saved by `refml fit -o`")
    data.add_data_arguments(parser, to_fit=False)
    add("--proba", action="store_true", help="add the probability of each class")
    add("--decision", action="store_true", help="add the decision function")
    copy = "copy a column, such as an id, into the output; may be repeated"
    add("--carry", metavar="COL", action="append", default=[], help=copy)
    add("--json", action="store_true", help="write a JSON list of objects")


def run(args: Namespace) -> int:
    estimator, layout = load_with_layout(args.model_file)
    table, (X, *_) = data.model_data(args.data, args, estimator, layout, with_target=False)
    with data.naming(args.data):
        names = [name for key in args.carry for name in table.named([key], "--carry")]
    carried = {name: table.as_typed(name) for name in names}
    title = f"predicted {layout.target}" if layout.target in carried else layout.target
    inner, prepared = estimator.unwrapped(X)
    columns: Results = {title: inner.predict(prepared)}
    if args.proba:
        if not isinstance(inner, ProbabilityClassifier):
            raise InputError("this kind of model cannot give --proba")
        columns |= _per_class("P", inner.fitted.classes, inner.predict_proba(prepared))
    if args.decision:
        if not isinstance(inner, DecisionClassifier):
            raise InputError("this kind of model cannot give --decision")
        columns |= _per_class("f", inner.fitted.classes, inner.decision_function(prepared))
    if both := sorted(carried.keys() & columns.keys()):
        raise InputError(f"--carry: the output has a column {both[0]!r} of its own; rename yours")

    # A row that --drop-missing left out gets empty cells, so that the others keep their places.
    written = zip(*(map(encoded, column) for column in columns.values()))
    at_line = dict(zip(X.places or (), map(list, written)))
    rows = [at_line.get(line, [None] * len(columns)) for line in table.columns[0].lines]
    header = [*carried, *columns]
    lines = [[*(cells[i] for cells in carried.values()), *row] for i, row in enumerate(rows)]
    if args.json:
        objects = [dict(zip(header, line)) for line in lines]
        print(printable_json(json.dumps(objects, ensure_ascii=False)))
    else:
        shown = _for_terminal if sys.stdout.isatty() else _as_text
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows(map(shown, line) for line in [header, *lines])
    return 0


def _per_class(symbol: str, classes: Sequence[object], values: Decisions) -> Results:
    if not isinstance(values[0], list):
        return {f"{symbol}({classes[-1]})": values}
    return {f"{symbol}({label})": column for label, column in zip(classes, zip(*values))}


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _for_terminal(cell: object) -> object:
    return _as_text(printable(cell)) if isinstance(cell, str) else cell
