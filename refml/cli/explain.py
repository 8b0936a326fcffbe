"""`refml explain`: the workings of a fit, an elimination, a search or a kernel."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import cast

from refml.cli import data, models, streams
from refml.errors import InputError
from refml.estimators.catalogue import MODELS
from refml.estimators.inputs import Samples
from refml.estimators.inputs.kernels import resolve
from refml.estimators.kd_tree import KDTree
from refml.estimators.matrix import Matrix
from refml.teaching.explanations import Explanation, explain

# These take a table with no target, and only the options listed.
ALGORITHMS = {
    "gauss-jordan": ("exact",),
    "kd-tree": ("n_neighbors", "p"),
    "kernel": ("kernel", *models.KERNELS_OF, "exact"),
}
NEIGHBORS = ("knn", "knn-regressor")
OWNERS = {"query": (*NEIGHBORS, "kd-tree"), "grid": NEIGHBORS, "rate": ("logistic",)}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    kinds = f"{', '.join(MODELS)}; gauss-jordan, where DATA is [A | b]; kd-tree; or kernel"
    add("model", metavar="MODEL", choices=[*MODELS, *ALGORITHMS], help=kinds)
    data.add_data_arguments(parser, to_fit=True)
    add("--query", metavar="X,Y", help="whose neighbours to find")
    add("--grid", metavar="k=A,B", help="numbers of neighbours to choose among by --cv")
    add("--cv", metavar="K", type=models.number_or_name, help="K folds (default: 5), or loo")
    add("--seed", type=int, default=0, help="for shuffling the folds (default: 0)")
    add("--rate", metavar="R", type=float, help="of plain ascent, with --solver gradient")
    add("--all", action="store_true", help="work every step in full")
    add("--markdown", action="store_true", help="write Markdown with maths")
    models.add_model_options(parser)


def run(args: Namespace) -> int:
    for name, owners in OWNERS.items():
        if vars(args)[name] is not None and args.model not in owners:
            raise InputError(f"{args.model} has no option --{name}")
    if args.cv is not None and not args.grid:
        raise InputError("--cv chooses k; add the candidates, as in --grid k=1,3,5")
    steps = None if args.all else 12
    explanation = (_algorithm if args.model in ALGORITHMS else _fit)(args, steps)
    print(explanation.markdown() if args.markdown else explanation)
    return 0


def _fit(args: Namespace, steps: int | None) -> Explanation:
    exact = bool(args.exact)
    if args.model in (*NEIGHBORS, "id3", "c45"):  # their fits have no fractions, but the steps do
        args.exact = None
    estimator = models.build(args.model, args)
    grid = models.read_grid(args.model, estimator, [args.grid] if args.grid else [])
    if grid.keys() - {"n_neighbors"} or (grid and args.n_neighbors is not None):
        raise InputError("here --grid chooses only k, in place of -k: as in --grid k=1,3,5")
    X, y, *_ = data.training_data(args, estimator)
    estimator = models.prepared(estimator, X, args.scale, {})
    query = data.read_query(args.query, [isinstance(cell, str) for cell in X[0]])
    k = cast("list[int]", grid["n_neighbors"]) if grid else 1
    how = {"rate": args.rate, "cv": 5 if args.cv is None else args.cv, "seed": args.seed}
    return explain(estimator, X, y, query=query, k=k, steps=steps, exact=exact, **how)


def _algorithm(args: Namespace, steps: int | None) -> Explanation:
    for name, option in models.OPTIONS.items():
        if vars(args)[name] is not None and name not in ALGORITHMS[args.model]:
            raise InputError(f"{args.model} has no option {option.flags[0]}")
    exact, X = bool(args.exact), _samples(args)
    explained = partial(explain, steps=steps, exact=exact)
    if args.model == "gauss-jordan":
        return explained(Matrix([x[:-1] for x in X], exact), [x[-1] for x in X])
    if args.model == "kernel":
        params = models.build("svc", args).get_params()
        return explained(resolve(params, X, [1.0] * len(X), exact=False), X)
    tree = KDTree(X, leaf_size=1, p=2 if args.p is None else args.p, split="cycle")
    k = 1 if args.n_neighbors is None else args.n_neighbors
    return explained(tree, query=data.read_query(args.query, [False] * len(X[0])), k=k)


def _samples(args: Namespace) -> Samples:
    """The columns, target last and text labels left out; a string kernel takes the first."""
    with data.naming(args.data):
        table = data.open_table(args.data, args)
        if args.kernel == "subsequence":
            return Samples(table.columns[0].cells)
        drop, label = args.drop, table.columns[-1]
        is_as_given = args.model != "gauss-jordan" and not drop and args.target is None
        if is_as_given and len(table.columns) > 2 and not label.is_numeric():
            streams.note(f"left out {label.name!r}, taking it for the labels")
            drop = [label.name]
        how = {"keep": args.keep, "exact": bool(args.exact), "missing": args.missing}
        X, last = table.split(args.target, drop, labels=False, **how)
        X.require_numbers()
        return Samples([(*x, value) for x, value in zip(X, last)])
