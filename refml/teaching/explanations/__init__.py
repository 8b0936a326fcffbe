"""Workings: the textbook's code is run on the data, and its lines are shown with their numbers.

No formula is written here. Each module picks and groups the lines of one family, and ends with the
certified fit's answer.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, assert_never

from refml.errors import InputError, SeparationError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Column, Inputs, Samples, Target
from refml.estimators.inputs.kernel_points import kernel_points
from refml.estimators.inputs.kernels import in_numbers
from refml.estimators.inputs.samples import as_samples
from refml.estimators.inputs.targets import as_target, as_weights
from refml.estimators.kd_tree import KDTree
from refml.estimators.logistic import LogisticRegression
from refml.estimators.matrix import Matrix
from refml.estimators.neighbors import KNeighbors
from refml.estimators.wrapper import Wrapper
from refml.numerics.kernels.kernel import Kernel
from refml.parameters import flag, number, shown, whole
from refml.teaching.explanations import (
    elimination,
    kd_tree,
    kernels,
    logistic,
    machines,
    neighbors,
    trees,
)
from refml.teaching.explanations.page import Fit, Page
from refml.text import Document

NO_QUERY = "neighbours are found for a query; give one, as in --query 3,4.5"


@dataclass(frozen=True, repr=False)
class Explanation(Document):
    """A document of steps, and the `estimator` that was fitted, if any."""

    estimator: Estimator | None = None


def explain(
    subject: Estimator | Matrix | KDTree | Kernel,
    X: Inputs | Column | None = None,
    y: Column | None = None,
    *,
    sample_weight: Column | None = None,
    query: Iterable[object] | None = None,
    k: int | Sequence[int] = 1,
    steps: int | None = 12,
    exact: bool = False,
    rate: float | None = None,
    cv: int | Literal["loo"] = 5,
    seed: int = 0,
) -> Explanation:
    """Show the working: `print` it, or leave it as the value of a notebook cell.

    `explain(estimator, X, y)` fits a copy of the estimator. Nearest neighbours need a `query`, or
    a list `k` to choose from by `cv` folds. `rate` is that of a logistic fit's gradient ascent.
    `explain(A, b)` solves a system with a `Matrix`, and `explain(A)` reduces one.
    `explain(tree, query=x, k=3)` searches a `KDTree`, and `explain(kernel, X)` works out a kernel.
    A run of more than `steps` steps loses its middle; None works every step in full.
    Fractions are shown if the subject is exact, or with `exact`.
    """
    page = Page(None if steps is None else whole("steps", steps, at_least=2), flag("exact", exact))
    inner = subject.innermost if isinstance(subject, Estimator) else subject
    if rate is not None:
        rate = number("rate", rate, above=0)
        if not (isinstance(inner, LogisticRegression) and inner.solver == "gradient"):
            raise InputError("a rate is for logistic regression with --solver gradient")

    if isinstance(subject, Matrix):
        page.exact |= subject.exact
        elimination.system(page, subject, X)
    elif isinstance(subject, KDTree):
        _search(page, subject, query, whole("k", k, at_least=1))
    elif isinstance(subject, Kernel):
        kernel = in_numbers(subject, page.exact)
        x = kernel_points(kernel, as_samples(X), page.exact)
        kernels.gram(page, kernel, x, range(len(x)))
    elif isinstance(subject, Estimator):
        samples = replace(as_samples(X), from_array=False)
        target = as_target(y, samples)
        if isinstance(k, Iterable):
            if not isinstance(inner, KNeighbors):
                raise InputError("only nearest neighbours have a k to choose")
            data = samples, target, sample_weight
            subject = neighbors.choose_k(page, subject, *data, list(k), cv, seed)
            if query is None:
                return Explanation(page.blocks, subject)
        fitted = _fit(page, subject.clone(), samples, target, sample_weight, query, rate)
        return Explanation(page.blocks, fitted)
    else:
        raise InputError(
            f"explain takes an estimator, a Matrix, a KDTree or a kernel, not {shown(subject)}"
        )
    return Explanation(page.blocks)


def _search(page: Page, tree: KDTree, query: Iterable[object] | None, k: int) -> None:
    if query is None:
        raise InputError(NO_QUERY)
    (distances,), (rows,) = tree.query([query], k)
    x, q = list(zip(*tree.tree.columns)), as_samples([query])
    q = q.select(tree.columns) if tree.columns and q.columns else q
    kd_tree.walk(page, x, q.floats()[0], k, tree.p)
    page.heading("The nearest")
    page.table(["row", "point", "distance"], zip(rows, (x[i] for i in rows), distances))


def _fit(
    page: Page,
    estimator: Estimator,
    X: Samples,
    y: Target,
    sample_weight: Column | None,
    query: Iterable[object] | None,
    rate: float | None,
) -> Estimator | None:
    """Fit the estimator and explain the fit. Separated classes are explained, but leave none."""
    separation = None
    try:
        records = list(estimator.steps(X, y, sample_weight))
    except SeparationError as error:
        separation, records = error, []
        estimator.innermost.set_params(alpha=1, solver="newton")  # only to fit the wrappers
        estimator.fit(X, y, sample_weight)

    is_asked = query is not None and isinstance(estimator.innermost, KNeighbors)
    q = estimator.query([query]) if is_asked else None
    inner = estimator
    while isinstance(inner, Wrapper):
        X, q = inner.transformed(X), q and inner.transformed(q)
        model, inner = inner.fitted.model, inner.estimator_
        if model.kind == "standardized":
            page.add("Each column is first standardised [scale-standardize].")
            cells = zip(X.columns or range(len(model.scalings)), model.scalings)
            page.table(["column", "less", "divided by"], ([j, s.centre, s.scale] for j, s in cells))
        else:
            page.add(f"With text as indicators, the columns are {', '.join(X.columns or ())}.")

    fit = Fit(inner, X, y, as_weights(sample_weight, X), records)
    page.exact |= inner.fitted.params.get("exact") is True
    if separation:
        if logistic.beyond(fit):
            raise separation
        logistic.climb(page, fit, rate, is_separated=True)
        page.heading("No result", f"No w is best: {separation}.")
        return None

    match (model := inner.fitted.model).kind:
        case "support vectors":
            machines.support_vectors(page, fit, model)
        case "primal":
            machines.primal(page, fit, model)
        case "linear":
            elimination.least_squares(page, fit, model)
        case "logistic":
            logistic.logistic(page, fit, model, rate)
        case "neighbors":
            if q is None:
                raise InputError(NO_QUERY)
            neighbors.prediction(page, fit, model, q)
        case "tree":
            trees.tree(page, fit, model)
        case "standardized" | "one-hot":
            pass  # these have been taken off
        case _:
            assert_never(model)
    return estimator
