"""The MODEL argument: options that mirror the parameters, and the estimator that they give."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import MODELS, estimator_class
from refml.estimators.inputs import Samples
from refml.parameters import choice

Values: TypeAlias = dict[str, list[object]]  # to try, for each parameter


def number(text: str) -> int | float:
    """A whole number if it is written as one."""
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def number_or_name(text: str) -> int | float | str:
    return text if text.isalpha() else number(text)


def class_weights(text: str) -> str | dict[str, float]:
    if text == "balanced":
        return text
    pairs = (item.rpartition("=") for item in text.split(","))
    return {label.strip(): number(factor) for label, _, factor in pairs}


class Option(NamedTuple):
    flags: tuple[str, ...]
    help: str
    read: Callable[[str], object] | bool = number  # a switch has the value that it sets


OPTIONS = {
    "C": Option(("-C", "--C"), "the cost of a unit of slack; inf is the hard margin (default: 1)"),
    "kernel": Option(("--kernel",), "rbf (default), linear, poly, subsequence or precomputed", str),
    "gamma": Option(("--gamma",), "a number, scale or auto", number_or_name),
    "sigma": Option(("--sigma",), "the width of the rbf kernel, so that gamma is 1/(2σ²)"),
    "degree": Option(("--degree",), "of the polynomial kernel (default: 3)"),
    "coef0": Option(("--coef0",), "the constant in the polynomial kernel (default: 1)"),
    "length": Option(("--length",), "of the subsequences that are compared (default: 2)"),
    "decay": Option(("--decay",), "of that kernel, which is normalised (default: 0.5)"),
    "epsilon": Option(("--epsilon",), "the half-width of the SVR tube (default: 0.1)"),
    "class_weight": Option(("--class-weight",), "balanced, or as in yes=3,no=1", class_weights),
    "selection": Option(("--selection",), "SMO by second-order, maximal-pair or textbook", str),
    "solver": Option(("--solver",), "auto, smo, block or interior; newton or gradient", str),
    "tol": Option(("--tol",), "the largest violation of the optimality conditions to accept"),
    "exact": Option(("--exact",), "give the exact answer, in fractions", True),
    "loss": Option(("--loss",), "hinge (default), squared_hinge, logistic or exponential", str),
    "alpha": Option(("--alpha",), "the penalty on ‖w‖² (default: ridge 1, logistic 0)"),
    "fit_intercept": Option(("--no-intercept",), "fit no intercept", False),
    "n_neighbors": Option(("-k", "--n-neighbors"), "how many neighbours (default: 5)"),
    "p": Option(("-p",), "the distance is Lp, for p from 1 to inf (default: 2)"),
    "weights": Option(("--weights",), "of the neighbours: uniform (default) or distance", str),
    "algorithm": Option(("--algorithm",), "auto (default), kd_tree or brute", str),
    "min_gain": Option(("--min-gain",), "the fewest bits that an ID3 split must gain (default: 0)"),
    "max_depth": Option(("--max-depth",), "of an ID3 tree"),
    "confidence": Option(("--confidence",), "the smaller, the more C4.5 prunes (default: 0.25)"),
    "min_cases": Option(("--min-cases",), "in two branches of each C4.5 test (default: 2)"),
    "prune": Option(("--no-prune",), "do not prune a C4.5 tree", False),
    "threshold_penalty": Option(("--no-threshold-penalty",), "the textbooks' C4.5 gain", False),
}
KERNELS = ("rbf", "linear", "poly", "subsequence", "precomputed")
# The options that mean something only with certain kernels.
KERNELS_OF = {
    "gamma": ("rbf", "poly"),
    "sigma": ("rbf",),
    "degree": ("poly",),
    "coef0": ("poly",),
    "length": ("subsequence",),
    "decay": ("subsequence",),
}


def add_model_options(parser: ArgumentParser, but: str = "") -> None:
    add = parser.add_argument_group("the model").add_argument
    add("--scale", action="store_true", help="standardise the columns, within each fit")
    for name, option in OPTIONS.items():
        if name == but:
            parser.set_defaults(**{name: None})
        elif isinstance(option.read, bool):
            add(*option.flags, dest=name, action="store_const", const=option.read, help=option.help)
        else:
            add(*option.flags, dest=name, type=option.read, metavar="X", help=option.help)


def build(model: str, args: Namespace) -> Estimator:
    """The estimator that the options describe."""
    estimator = estimator_class(MODELS[model])()
    given = {name: value for name in OPTIONS if (value := vars(args)[name]) is not None}
    for name in given:
        _require_relevant(name, model, estimator, [given.get("kernel", "rbf")])
    if choice("--kernel", given.get("kernel", "rbf"), KERNELS) == "subsequence":
        from refml.numerics.kernels.subsequence import SubsequenceKernel

        kernel = SubsequenceKernel(given.pop("length", 2), given.pop("decay", 0.5))
        given["kernel"] = kernel.normalized()
    if "sigma" in given:
        from refml.numerics.kernels.vectors import GaussianKernel

        if "gamma" in given or "gamma" in str(vars(args).get("grid")):
            raise InputError("--sigma sets gamma; give one or the other")
        given["gamma"] = GaussianKernel(given.pop("sigma")).gamma
    typed = {name: _as_typed(estimator, name, value) for name, value in given.items()}
    return estimator.set_params(**typed)


def read_grid(model: str, estimator: Estimator, texts: list[str]) -> Values:
    """The parameters and values in options such as --grid k=1,3,5."""
    grid = {}
    name_of = {flag.lstrip("-"): name for name, o in OPTIONS.items() for flag in (*o.flags, name)}
    params, readers = estimator.get_params(), {name: o.read for name, o in OPTIONS.items()}
    varied = {name: read for name in params if callable(read := readers.get(name))}
    for text in texts:
        key, _, values = text.partition("=")
        name = name_of.get(key.strip(), key)
        if name not in varied:
            raise InputError(
                f"--grid {text}: {model} has no parameter {key!r}; it has {', '.join(varied)}"
            )
        read = varied[name]
        try:
            grid[name] = [_as_typed(estimator, name, read(v.strip())) for v in values.split(",")]
        except ValueError:
            raise InputError(f"--grid {text}: list the values as in --grid k=1,3,5") from None
    for name in grid:
        _require_relevant(name, model, estimator, grid.get("kernel") or [params.get("kernel")])
    return grid


def prepared(estimator: Estimator, X: Samples, scale: bool, grid: Values) -> Estimator:
    """The estimator inside the scaling that was asked for, and the encoding that X needs."""
    if estimator.traits.takes_missing_values:  # a tree, which reads text itself
        if scale:
            raise InputError("--scale would change nothing: a tree ignores the units of a column")
        return estimator
    params = estimator.get_params()
    alphas = grid.get("alpha") or [params.get("alpha")]
    drop_first = params.get("fit_intercept", False) and not any(alphas)
    if scale:
        from refml.estimators.standardized import Standardized

        estimator = Standardized(estimator)
    if X.width and any(isinstance(cell, str) for cell in X[0]):
        from refml.estimators.one_hot import OneHot

        estimator = OneHot(estimator, drop_first)
    return estimator


def _require_relevant(name: str, model: str, estimator: Estimator, kernels: list[object]) -> None:
    flag, params = OPTIONS[name].flags[0], estimator.get_params()
    if ("kernel" if name in KERNELS_OF else name) not in params:
        flags = ", ".join(OPTIONS[each].flags[0] for each in params if each in OPTIONS)
        raise InputError(f"{model} has no option {flag}; it has {flags}")
    if name in KERNELS_OF and not set(kernels) & set(KERNELS_OF[name]):
        raise InputError(f"{flag} needs --kernel {' or '.join(KERNELS_OF[name])}")


def _as_typed(estimator: Estimator, name: str, value: object) -> object:
    """Ridge takes its penalty exactly, so 0.1 must reach it as one tenth."""
    exactly = name == "alpha" and estimator.traits.takes_exact_values and isinstance(value, float)
    return Decimal(repr(value)) if exactly else value
