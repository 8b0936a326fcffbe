"""`refml audit`: is the model in a file the right one for its training data?"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from refml.auditing import audit
from refml.auditing.readers import open_file
from refml.auditing.readers.coefficients.table import CoefficientTable
from refml.auditing.record import file_hashes
from refml.cli import data
from refml.cli.models import class_weights, number
from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Samples, Target
from refml.formats.tables import Layout, Table

PASSED_ON = ("tol", "exact", "refit", "family", "alpha", "C", "epsilon")
ROLES = {
    "number": "an input of numbers",
    "text": "an input of categories",
    "string": "an input of strings",
    "target": "the target",
    "dropped": "left out",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    kinds = "a model of refml, a port, LIBSVM or LIBLINEAR; or a table of coefficients"
    add("model_file", metavar="MODELFILE", help=kinds)
    data.add_data_arguments(parser, to_fit=True)
    data.add_weights_argument(parser)
    add("--tol", metavar="X", type=number, help="the violation to accept (default: by library)")
    add("--exact", action="store_true", help="evaluate in fractions, where the model allows")
    add("--refit", action="store_true", default=None, help="compare with the optimum, if slow too")
    add("--no-refit", dest="refit", action="store_false", help="do not, even on a failure")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="report as JSON")
    form("--markdown", action="store_true", help="report as Markdown")
    add = parser.add_argument_group("what other programs' files leave out").add_argument
    add("--family", choices=("linear", "logistic"), help="of a table of coefficients")
    add("--alpha", metavar="X", type=number, help="its ridge penalty (default: 0)")
    add("-C", metavar="X", type=number, help="the -c of LIBSVM or LIBLINEAR (default: 1)")
    add("--epsilon", metavar="X", type=number, help="its -p (default: 0.1)")
    add("--class-weight", metavar="X", type=class_weights, help="its -wi, as in 1=3,2=0.5")


def run(args: Namespace) -> int:
    model, layout = open_file(args.model_file)
    table, X, y = _training_data(args, model, layout)
    options = {name: vars(args)[name] for name in PASSED_ON}
    with data.naming(args.data):
        options["sample_weight"] = data.weights(table, args.weight_column, X, args, model)
    report = audit(model, X, y, class_weight=_by_number(args.class_weight), **options)
    files = file_hashes(args.model_file, args.data)
    report = replace(report, record=replace(report.record, files=files))
    print(report.to_json() if args.json else report.markdown() if args.markdown else report)
    return 0 if report.ok else 1


def _training_data(
    args: Namespace, model: object, layout: Layout | None
) -> tuple[Table, Samples, Target | str]:
    if isinstance(model, Estimator) and layout:
        table, rows = data.model_data(args.data, args, model, layout)
        _require_same_reading(args, table, layout)
        return table, rows.X, rows.y
    with data.naming(args.data):
        table = data.open_table(args.data, args)
        drop, _ = data.dropped(table, args)
        if isinstance(model, CoefficientTable):  # its terms choose among all the columns
            X = table.samples(drop, text=args.text)
            named = args.target in (None, *table.names) or not args.target.isdigit()
            (target,) = [args.target] if named else table.named(args.target, "--target")
            return table, X, target or model.response or (X.columns or ())[-1]
        keep = table.names if table.naming == "index" else args.keep
        return table, *table.split(
            args.target, drop, text=args.text, keep=keep, labels=False, missing=args.missing
        )


def _require_same_reading(args: Namespace, table: Table, layout: Layout) -> None:
    """refml's file remembers how the fit read each column, so an option can only agree with it."""
    roles = dict(zip(layout.names, layout.roles))
    for option, keys, allowed in [
        ("--target", [] if args.target is None else [args.target], ["target"]),
        ("--text", args.text, ["text", "string", "target"]),
        ("--keep", args.keep, ["number", "text", "string", "target"]),
    ]:
        for name in table.named(keys, option):
            if (role := roles.get(name, "dropped")) not in allowed:
                raise InputError(f"{option} {name}: in the fit that column was {ROLES[role]}")


def _by_number(class_weight: dict[str, float] | str | None) -> dict[int, float] | str | None:
    """LIBSVM's labels are whole numbers."""
    if not isinstance(class_weight, dict):
        return class_weight
    try:
        return {int(label): factor for label, factor in class_weight.items()}
    except ValueError:
        raise InputError("--class-weight needs whole numbers for labels, as in 1=3,2=0.5") from None
