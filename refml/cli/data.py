"""The DATA argument: its options, and reading it to fit a model or to apply one."""

import re
import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import known_values
from refml.estimators.samples import Samples
from refml.estimators.spelling import respelled
from refml.estimators.targets import Target
from refml.formats.examples import EXAMPLES, example_table
from refml.formats.tables import Layout, Table, read_table
from refml.formats.tables.columns import loosely
from refml.formats.tables.samples import Missing
from refml.text import counted

# Only its name tells a numeric identifier from a measurement, so it gets a note and no more.
IDENTIFIER = re.compile(r"(^|[\W_])(id|Id|ID)$|[a-z]I[dD]$|^Unnamed: |^(编号|序号)$")


def add_data_arguments(parser: ArgumentParser, to_fit: bool) -> Action:
    """Add DATA, which is returned, and its options."""
    data = parser.add_argument(
        "data",
        metavar="DATA",
        help=f"a CSV, TSV, ARFF or LIBSVM file, - for standard input, or {', '.join(EXAMPLES)}",
    )
    add = parser.add_argument_group("reading the table").add_argument
    repeated: dict[str, Any] = {"metavar": "COL", "action": "append", "default": []}
    if to_fit:
        add("--target", metavar="COL", help="the column to predict (default: the last)")
        add("--text", **repeated, help="read a column as categories; may be repeated")
    add("--drop", **repeated, help="leave out a column, by name or number; may be repeated")
    add("--drop-missing", action="store_true", help="leave out rows that have a missing value")
    add("--na", metavar="WORD", action="append", help="means missing, in place of NA, ? and so on")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--delimiter", help="between cells, where the file leaves it unclear")
    add("--decimal", metavar="MARK", help="'.' or ',', where the file leaves it unclear")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", help="the first row is data")
    return data


def open_table(source: str, args: Namespace, layout: Layout | None = None) -> Table:
    """A file, or the example of that name if there is no such file."""
    if source in EXAMPLES and not Path(source).is_file():
        return example_table(source)
    options = {
        name: getattr(args, name) for name in ("encoding", "delimiter", "decimal", "header", "na")
    }
    table = read_table(source, layout=layout, **options)
    for note in table.notes:
        print(f"refml: {source}: {note}", file=sys.stderr)
    return table


def training_data(args: Namespace, estimator: Estimator[Any]) -> tuple[Table, Samples, Target]:
    """The table, and its samples and target in the form that this estimator takes."""
    with naming(args.data):
        table = open_table(args.data, args)
        X, y = table.split(
            args.target,
            args.drop,
            text=args.text,
            labels=estimator.is_classifier,
            strings=getattr(args, "kernel", None) == "subsequence",
            exact=estimator.takes_exact_values,
            missing=_missing(args, estimator),
        )
    _note_dropped_rows(args.data, table, X)
    for j, name in enumerate(X.columns or ()):
        if X.width and IDENTIFIER.search(name) and len({row[j] for row in X}) == len(X):
            print(f"refml: column {name!r} may be an identifier; if so, --drop it", file=sys.stderr)
    return table, X, y


def labelled_data(
    source: str, args: Namespace, estimator: Estimator[Any], layout: Layout
) -> tuple[Samples, Target]:
    """The columns that a model was fitted to, and its target."""
    with naming(source):
        table = open_table(source, args, layout)
        # When fitting, --drop speaks of the training file, and the layout remembers it.
        drop = args.drop if source == args.data else ()
        X, y = table.match_with_target(
            layout, drop, exact=estimator.takes_exact_values, missing=_missing(args, estimator)
        )
        _check_categories(source, estimator, X)
    _note_dropped_rows(source, table, X)
    return X, y


def unlabelled_data(
    args: Namespace, estimator: Estimator[Any], layout: Layout
) -> tuple[Table, Samples]:
    """The table, and the columns that a model was fitted to."""
    with naming(args.data):
        table = open_table(args.data, args, layout)
        exact, missing = estimator.takes_exact_values, _missing(args, estimator)
        X = table.match(layout, args.drop, exact=exact, missing=missing)
        _check_categories(args.data, estimator, X)
    return table, X


def read_query(text: str | None, is_text: Sequence[bool]) -> list[Any] | None:
    """The values in --query, one for each column."""
    if text is None:
        return None
    cells = [cell.strip() for cell in text.split(",")]
    if len(cells) != len(is_text):
        raise InputError(
            f"--query needs {len(is_text)} values with commas between, not {len(cells)}"
        )
    try:
        return [cell if keep else float(cell) for cell, keep in zip(cells, is_text)]
    except ValueError as error:
        raise InputError(f"--query: {error}") from None


def require_writable(output: str, *inputs: str | None) -> None:
    """Refuse now an output file that would fail after a long run, or would replace an input."""
    path = Path(output)
    if path.is_dir() or not path.parent.is_dir():
        reason = "it is a folder" if path.is_dir() else "its folder does not exist"
        raise InputError(f"cannot write {output!r}: {reason}")
    if path.exists() and any(
        name and Path(name).exists() and path.samefile(name) for name in inputs
    ):
        raise InputError(f"-o {output} would replace an input file; choose another name")


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the file's name before an error about its content."""
    try:
        yield
    except InputError as error:
        if repr(source) in str(error) or source == "-":
            raise
        raise InputError(f"{source}: {error}") from None


def _missing(args: Namespace, estimator: Estimator[Any]) -> Missing:
    return "drop" if args.drop_missing else "keep" if estimator.takes_missing_values else "refuse"


def _check_categories(source: str, estimator: Estimator[Any], X: Samples) -> None:
    """Refuse "Sunny" where the fit had "sunny", and mention values that are truly new."""
    for j, values in known_values(estimator).items():
        known, spelling = {*values, None}, {loosely(value): value for value in values}
        cells = enumerate(respelled((row[j] for row in X), values))
        unseen = [(i, cell) for i, cell in cells if cell not in known]
        for i, value in unseen:
            if usual := spelling.get(loosely(value)):
                place = f"{X.row_name(i)}, {X.column_name(j)}"
                raise InputError(f"{place}: the fit had {usual!r}; spell {value!r} the same way")
        if unseen:
            rows = X.row_names([i for i, _ in unseen])
            note = (
                f"{X.column_name(j)} has values that the fit never saw, on {rows}: {unseen[0][1]!r}"
            )
            print(f"refml: {source}: {note}", file=sys.stderr)


def _note_dropped_rows(source: str, table: Table, X: Samples) -> None:
    if dropped := len(table) - len(X):
        print(f"refml: {source}: left out {counted(dropped, 'incomplete row')}", file=sys.stderr)
