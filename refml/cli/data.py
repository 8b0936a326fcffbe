"""The DATA argument: its options, and reading it to fit a model or to apply one."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from refml.cli.streams import note
from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import known_values
from refml.estimators.inputs import Samples, Target, Weights
from refml.formats.examples import EXAMPLES, example_table
from refml.formats.tables import Layout, Table, read_table
from refml.formats.tables.columns import Column
from refml.formats.tables.identifiers import is_identifier
from refml.formats.tables.labels import as_known
from refml.formats.tables.missing import MISSING, Missing
from refml.parameters import listing
from refml.text import counted


class Data(NamedTuple):
    """The rows of a table that a model takes, and how many cells were missing in each column."""

    X: Samples
    y: Target
    layout: Layout
    missing: dict[str, int]
    weights: Weights | None = None
    weights_column: str | None = None


def add_data_arguments(parser: ArgumentParser, to_fit: bool) -> Action:
    """Add DATA, which is returned, and its options."""
    kinds = f"a CSV, TSV, ARFF or LIBSVM file, - for standard input, or {', '.join(EXAMPLES)}"
    data = parser.add_argument("data", metavar="DATA", help=kinds)
    parser.set_defaults(target=None, weight_column=None, kernel=None)
    add = parser.add_argument_group("reading the table").add_argument
    repeated = partial(add, metavar="COL", action="append", default=[])
    if to_fit:
        add("--target", metavar="COL", help="the column to predict (default: the last)")
        repeated("--text", help="read a column as categories; may be repeated")
        repeated("--keep", help="use a column that seems to number the rows")
    repeated("--drop", help="leave out a column, by name or number; may be repeated")
    gaps = partial(add, dest="missing", action="store_const", const="drop", default="refuse")
    gaps("--drop-missing", help="leave out rows that have a missing value")
    add("--na", metavar="WORD", action="append", help="means missing, in place of NA, ? and so on")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--delimiter", help="between cells, where the file leaves it unclear")
    add("--decimal", metavar="MARK", help="'.' or ',', where the file leaves it unclear")
    add("--header", action="store_true", default=None, help="the first row names the columns")
    add("--no-header", dest="header", action="store_false", help="the first row is data")
    return data


def add_weights_argument(parser: ArgumentParser, remark: str = "") -> None:
    purpose = f"the column that says how many times each row counts{remark}"
    parser.add_argument("--weights", metavar="COL", dest="weight_column", help=purpose)


def open_table(source: str, args: Namespace, layout: Layout | None = None) -> Table:
    """A file, or the example of that name if there is no such file."""
    if source in EXAMPLES and not Path(source).is_file():
        return example_table(source)
    options = {n: getattr(args, n) for n in ("encoding", "delimiter", "decimal", "header", "na")}
    table = read_table(source, layout=layout, **options)
    for each in table.notes:
        note(f"{source}: {each}")
    is_sparse = layout and table.naming == layout.naming == "index"
    if layout and is_sparse and (past := table.names[len(layout.names) - 1 : -1]):
        note(f"{source}: left out {listing(past)}, which the training file did not have")
    return table


def training_data(args: Namespace, estimator: Estimator) -> Data:
    """The samples, the target and the weights, in the form that this estimator takes."""
    exact, missing = estimator.traits.takes_exact_values, _missing(args, estimator)
    labels, strings = estimator.is_classifier, args.kernel == "subsequence"
    with naming(args.data):
        table = open_table(args.data, args)
        drop, name = dropped(table, args)
        split = partial(table.split, args.target, drop, text=args.text, keep=args.keep)
        X, y = split(labels=labels, strings=strings, exact=exact, missing=missing)
        layout = table.layout(X, y, () if labels else None)
        for column, role in zip(table.columns, layout.roles):
            if role == "dropped" and column.name not in drop and is_identifier(column):
                note(f"{args.data}: left out the index column {column.name!r}")
        counts = {} if missing == "refuse" else table.count_missing(layout)
        _note_missing(args.data, counts, len(table) - len(X))
        return Data(X, y, layout, counts, weights(table, name, X, args, estimator), name)


def model_data(
    source: str, args: Namespace, estimator: Estimator, layout: Layout, with_target: bool = True
) -> tuple[Table, Data]:
    """A table, and from it the columns that a model was fitted to."""
    known = known_values(estimator)
    exact, missing = estimator.traits.takes_exact_values, _missing(args, estimator)
    # A model fitted in Python or to ARFF may know NA as a value, which is then not missing.
    spared = MISSING.intersection(chain(layout.classes or (), *known.values())) - {""}
    if layout.na is None and spared:
        layout = replace(layout, na=tuple(sorted(MISSING - spared)))
    with naming(source, is_second=source != args.data):
        table = open_table(source, args, layout)
        # When fitting, --drop speaks of the training file, and the layout remembers it.
        drop = dropped(table, args)[0] if source == args.data else ()
        if with_target:
            X, y = table.match_with_target(layout, drop, exact=exact, missing=missing)
        else:
            X, y = table.match(layout, drop, exact=exact, missing=missing), Target(())
        _check_categories(source, known, X)
    if layout.classes and (new := [c for c in dict.fromkeys(y) if c not in layout.classes]):
        note(f"{source}: column {y.name!r} has labels that the fit never saw: {listing(new)}")
    counts = table.count_missing(layout, drop, with_target)
    _note_missing(source, counts, len(table) - len(X))
    return table, Data(X, y, layout, counts)


def dropped(table: Table, args: Namespace) -> tuple[list[str], str | None]:
    """The columns of --drop and of --weights; and the name of the latter."""
    if args.weight_column is None:
        return args.drop, None
    (name,) = table.named([args.weight_column], "--weights")
    if args.target is not None and name in table.named([args.target], "--target"):
        raise InputError(f"column {name!r} is both the --target and the --weights")
    return [*args.drop, name], name


def weights(
    table: Table, key: str | None, X: Samples, args: Namespace, model: object
) -> Weights | None:
    """From a column of the table, for those of its rows that are in X."""
    exact = isinstance(model, Estimator) and model.traits.takes_exact_values
    return None if key is None else table.weights(key, X, exact, args.missing == "drop")


def read_query(text: str | None, is_text: Sequence[bool]) -> list[str | float] | None:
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
    sources = [Path("/dev/stdin" if name == "-" else name) for name in inputs if name]
    if path.is_file() and any(source.exists() and path.samefile(source) for source in sources):
        raise InputError(f"-o {output} would replace an input file; choose another name")


@contextmanager
def naming(source: str, is_second: bool = False) -> Iterator[None]:
    """Put the file's name before an error about its content."""
    try:
        yield
    except InputError as error:
        message = str(error)
        if is_second and " --" in message:
            message += ". An option holds for the training file too, so save the two alike"
        is_named = repr(source) in message or source == "-"
        raise InputError(message if is_named else f"{source}: {message}") from None


def _missing(args: Namespace, estimator: Estimator) -> Missing:
    usual: Missing = "keep" if estimator.traits.takes_missing_values else "refuse"
    return "drop" if args.missing == "drop" else usual


def _check_categories(source: str, known: Mapping[int, Sequence[str]], X: Samples) -> None:
    """Refuse "Sunny" where the fit had "sunny", and mention values that are truly new."""
    for j, values in known.items():
        name = (X.columns or ())[j]
        column = Column(name, [row[j] or "" for row in X], X.places or ())
        seen = as_known(column, values)
        if new := [i for i, cell in enumerate(column.cells) if cell and cell not in seen]:
            note(
                f"{source}: column {name!r} has values that the fit never saw, "
                f"on {X.row_names(new)}: {column.cells[new[0]]!r}"
            )


def _note_missing(source: str, counts: Mapping[str, int], dropped_rows: int) -> None:
    if counts:
        cells = f"{counted(sum(counts.values()), 'cell')} as missing, in {listing([*counts])}"
        rows = f", and left out {counted(dropped_rows, 'incomplete row')}" if dropped_rows else ""
        note(f"{source}: took {cells}{rows}")
