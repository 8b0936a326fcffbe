"""`refml fit`: fit a model, judge it, and save it."""

from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import replace

from refml.cli import data, models, reports
from refml.cli.data import Data
from refml.cli.reports.scores import scored, searched, validated
from refml.cli.reports.section import Section, as_json
from refml.cli.streams import note
from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import MODELS
from refml.estimators.scoring import OF_CLASSES, OF_NUMBERS, checked_scoring
from refml.formats.tables import Layout
from refml.parameters import whole
from refml.text import Document


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", choices=MODELS, help=", ".join(MODELS))
    data.add_data_arguments(parser, to_fit=True)
    data.add_weights_argument(parser, "; for neighbours, uniform (default) or distance")
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help="save the model, as JSON")
    add("--cv", metavar="K", type=models.number_or_name, help="cross-validate: K folds, or loo")
    add("--grid", metavar="NAME=A,B", action="append", help="values to choose among by --cv")
    scores = f"{', '.join(OF_CLASSES)}; {', '.join(OF_NUMBERS)}"
    add("--score", metavar="NAME", help=f"for --cv and --grid: {scores} (default: the first)")
    add("--seed", type=int, default=0, help="for shuffling the folds (default: 0)")
    add("--jobs", metavar="N", type=int, default=1, help="processes for --cv and --grid")
    add("--test", metavar="DATA", help="score the model on another table")
    add("--tree", choices=("text", "rules", "dot"), help="print a tree alone, in this form")
    add("--json", action="store_true", help="report as JSON")
    models.add_model_options(parser, but="weights")


def run(args: Namespace) -> int:
    if args.model in ("knn", "knn-regressor"):  # they weigh their neighbours, and never their rows
        args.weights, args.weight_column = args.weight_column, None
        if args.weights not in (None, "uniform", "distance"):
            raise InputError(
                "neighbours take no row weights; their --weights is uniform or distance"
            )
    estimator = models.build(args.model, args)
    grid = models.read_grid(args.model, estimator, args.grid or [])
    if args.tree and estimator.model_type.kind != "tree":
        raise InputError(f"{args.model} has no option --tree")
    if args.tree and (args.json or args.test or (args.cv and not grid)):
        raise InputError("--tree prints the tree alone; leave out --json, --test and --cv")
    if both := [name for name in grid if vars(args)[name] is not None]:
        raise InputError(f"{models.OPTIONS[both[0]].flags[0]} is also in --grid; give it once")
    if args.score is not None and args.cv is None and not grid:
        raise InputError("--score chooses what --cv and --grid use; add one of them")
    checked_scoring(args.score, estimator)
    if args.output is not None:
        data.require_writable(args.output, args.data, args.test)
    training = data.training_data(args, estimator)
    estimator = models.prepared(estimator, training.X, args.scale, grid)
    estimator, validation = _fit(estimator, grid, training, args)
    layout = training.layout
    if estimator.is_classifier:
        layout = replace(layout, classes=tuple(estimator.fitted.classes))
    if args.output is not None:
        from refml.formats.models import save

        save(estimator, args.output, layout)
    if args.tree:
        print(getattr(estimator, f"to_{args.tree}")())
        return 0

    sections = reports.describe(args.model, args.data, estimator, training) + validation
    if not validation:
        sections.append(scored("training", "On the training rows", estimator, training))
    if args.test:
        test = _test_data(training.weights_column, args, estimator, layout)
        sections.append(scored("test", f"On {args.test}", estimator, test))
    if args.json:
        print(as_json(sections))
    else:
        print(Document([block for section in sections for block in section.blocks]))
    return 0


def _test_data(name: str | None, args: Namespace, estimator: Estimator, layout: Layout) -> Data:
    """With weights, if the test table has a column of them as the training table does."""
    table, test = data.model_data(args.test, args, estimator, layout)
    if name in table.names and (table.naming == "header" or table.names == layout.names):
        with data.naming(args.test):
            s = data.weights(table, name, test.X, args, estimator)
        return test._replace(weights=s, weights_column=name)
    if name is not None:
        note(f"{args.test} has no column {name!r}, so each of its rows counts once")
    return test


def _fit(
    estimator: Estimator, grid: models.Values, rows: Data, args: Namespace
) -> tuple[Estimator, list[Section]]:
    """The fitted estimator, and what cross-validation had to say if it was asked for."""
    X, y, by_fold = rows.X, rows.y, args.score is not None
    if not grid:
        estimator.fit(X, y, rows.weights)
        if args.cv is None:
            return estimator, []
    from refml.estimators.selection import cross_validate, grid_search

    with ExitStack() as stack:
        executor = None
        if (jobs := whole("--jobs", args.jobs, at_least=1, at_most=256)) > 1:
            from refml.cli.workers import processes  # slow to import

            executor = stack.enter_context(processes(jobs))
        how = {"cv": 5 if args.cv is None else args.cv, "seed": args.seed, "executor": executor}
        how |= {"scoring": args.score, "sample_weight": rows.weights}
        if not grid:
            result = cross_validate(estimator, X, y, **how)
            return estimator, [validated(estimator, rows, result, by_fold)]
        path = {key.rpartition("__")[2]: key for key in estimator.get_params()}
        search = grid_search(estimator, {path[name]: grid[name] for name in grid}, X, y, **how)
    best, result = search.best_estimator, search.best_validation
    return best, [searched(search), validated(best, rows, result, by_fold)]
