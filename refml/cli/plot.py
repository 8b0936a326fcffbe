"""`refml plot`: a saved model as an SVG picture."""

import sys
from argparse import ArgumentParser, Namespace

from refml.cli import data, models
from refml.errors import InputError
from refml.estimators.catalogue import MODELS, layers
from refml.formats.models import load_with_layout
from refml.teaching.pictures import KINDS, plot


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    model_file = add("model_file", metavar="MODELFILE", help="saved by `refml fit -o`")
    table = data.add_data_arguments(parser, to_fit=False)
    # Some kinds need no DATA, and some no model. With nargs="?", Python 3.11 would refuse
    # a DATA that follows an option.
    for action in (model_file, table):
        action.required, action.metavar = False, f"[{action.metavar}]"
    add("-o", "--output", metavar="FILE", help="where to write the SVG (default: standard output)")
    add("--kind", choices=KINDS, help="default: tree for a tree, else regions or line")
    axes = "the column for an axis: first across, then up (default: the most telling)"
    add("--feature", metavar="COL", dest="features", action="append", help=axes)
    add("--leaves", metavar="N", type=int, help="tree: the most leaves to draw (default: 16)")
    add("--query", metavar="X1,X2", help="kd-tree: the point to search for")
    add("-k", type=int, help="kd-tree: how many neighbours (default: the model's)")
    add("--grid", metavar="k=1,3,5", help="cv: the parameter to vary, and its values")
    add("--cv", metavar="K", type=models.number_or_name, help="cv: K folds, or loo (default: 5)")
    add("--seed", type=int, help="cv: for shuffling the folds (default: 0)")


def run(args: Namespace) -> int:
    if args.output is not None:
        if args.output.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".pdf")):
            raise InputError(f"-o {args.output}: a picture is SVG, so its name should end in .svg")
        data.require_writable(args.output, args.model_file, args.data)
    names = ("kind", "features", "leaves", "k", "cv", "seed")
    given = {name: vars(args)[name] for name in names}
    if args.model_file is not None:
        estimator, layout = load_with_layout(args.model_file)
        given["model"] = estimator
        if args.data is not None:
            _, rows = data.model_data(args.data, args, estimator, layout)
            given["X"], given["y"] = rows.X, rows.y
        if args.query is not None:
            is_text = [role != "number" for role in layout.inputs.values()]
            given["query"] = data.read_query(args.query, is_text)
        if args.grid is not None:
            inner = layers(estimator)[-1]
            name = next(name for name in MODELS if MODELS[name] == type(inner).__name__)
            given["grid"] = models.read_grid(name, inner, [args.grid])
    picture = plot(**given)
    if args.output is not None:
        picture.save(args.output)
    else:
        sys.stdout.write(picture.svg)
    return 0
