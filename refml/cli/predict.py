"""`refml predict`: one line of CSV for each row of a table."""

import csv
import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from refml.cli import data
from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Samples
from refml.formats.models import load_with_layout
from refml.formats.models.writing import encoded
from refml.text import printable, printable_json

# What a spreadsheet would run: it starts like a formula, and is not a number or a lone sign.
FORMULA = re.compile(r"(?![-+]?[0-9.,/]*([eE][-+]?[0-9]+)?\Z)[-+=@\t\r]")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model_file", metavar="MODELFILE", help="saved by `refml fit -o`")
    data.add_data_arguments(parser, to_fit=False)
    parser.add_argument("--proba", action="store_true", help="add the probability of each class")
    parser.add_argument("--decision", action="store_true", help="add the decision function")
    parser.add_argument(
        "--carry",
        metavar="COL",
        action="append",
        default=[],
        help="copy a column, such as an id, into the output; may be repeated",
    )
    parser.add_argument("--json", action="store_true", help="write a JSON list of objects")


def run(args: Namespace) -> int:
    estimator, layout = load_with_layout(args.model_file)
    table, X = data.unlabelled_data(args, estimator, layout)
    with data.naming(args.data):
        names = [name for key in args.carry for name in table.named([key], "--carry")]
    carried = {name: table.as_typed(name) for name in names}
    title = f"predicted {layout.target}" if layout.target in carried else layout.target
    columns: dict[str, Sequence[object]] = {title: estimator.predict(X)}
    if args.proba:
        columns |= _per_class(estimator, "predict_proba", "--proba", "P", X)
    if args.decision:
        columns |= _per_class(estimator, "decision_function", "--decision", "f", X)
    if both := sorted(carried.keys() & columns.keys()):
        raise InputError(f"--carry: the output has a column {both[0]!r} of its own; rename yours")

    # A row that --drop-missing left out gets empty cells, so that the others keep their places.
    written = zip(*(map(encoded, column) for column in columns.values()))
    at_line = dict(zip(X.places or (), map(list, written)))
    rows = [at_line.get(line, [None] * len(columns)) for line in table.columns[0].lines]
    copies = list(zip(*carried.values())) or [()] * len(rows)
    if args.json:
        objects = [dict(zip([*carried, *columns], [*c, *row])) for c, row in zip(copies, rows)]
        print(printable_json(json.dumps(objects, ensure_ascii=False)))
        return 0
    shown = _for_terminal if sys.stdout.isatty() else _as_text
    lines = [[*carried, *columns], *([*c, *row] for c, row in zip(copies, rows))]
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(shown, line) for line in lines)
    return 0


def _per_class(
    estimator: Estimator, method: str, option: str, symbol: str, X: Samples
) -> dict[str, Sequence[object]]:
    if not hasattr(estimator, method):
        raise InputError(f"this kind of model cannot give {option}")
    values, classes = getattr(estimator, method)(X), estimator.fitted.classes
    if not isinstance(values[0], list):
        return {f"{symbol}({classes[-1]})": values}
    return {f"{symbol}({label})": column for label, column in zip(classes, zip(*values))}


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _for_terminal(cell: object) -> object:
    return _as_text(printable(cell)) if isinstance(cell, str) else cell
