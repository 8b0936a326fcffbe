"""Nearest neighbours: the distances and the vote, and the folds that choose k."""

from collections.abc import Sequence
from itertools import pairwise
from math import isclose
from typing import Literal, cast

from refml.estimators.base import Estimator
from refml.estimators.inputs import Column, Samples, Target
from refml.estimators.models.neighbors import NeighborsModel
from refml.estimators.neighbors import KNeighbors
from refml.estimators.selection import grid_search
from refml.numerics.neighbors.sharing import first
from refml.teaching.explanations.elimination import as_written
from refml.teaching.explanations.kd_tree import distance, walk
from refml.teaching.explanations.page import FEW, Fit, Page, named
from refml.text import figure
from refml.textbook import cross_validation, knn
from refml.tracing.recording import Textbook

MOST_ROWS_IN_FOLDS = 300


def prediction(page: Page, fit: Fit, model: NeighborsModel, query: Samples) -> None:
    estimator = cast("KNeighbors", fit.estimator)
    (distances,), (rows,) = estimator.kneighbors(query, min(model.k + 3, len(model.points)))
    q, k = query.floats()[0], model.k
    if estimator.algorithm == "kd_tree":
        walk(page, model.points, q, k, model.p)

    page.heading(f"The neighbours of q = {figure(q)}, with k = {k}")
    with page.attempt():
        book = Textbook()
        for number, i in page.in_full(rows, 3):
            distance(book, model.p)(*as_written([q, model.points[i]]))
            if not isclose(
                cast("float", book.lines[-1].result), distances[number - 1], rel_tol=1e-5
            ):
                raise ArithmeticError("its powers are beyond the range or the digits of a float")
            page.work(book.lines[-1], remark=f"from q to row {i}")
    if len(model.points) > len(rows):
        page.add(f"Of all {len(model.points):,} rows, these come first. The lower row wins a tie.")
    marks = ["neighbour"] * k + [""] * len(rows)
    cells = zip(rows, (model.points[i] for i in rows), distances, (fit.y[i] for i in rows), marks)
    page.table(["row", "x", "distance", fit.y.name or "y", ""], cells)
    for (d_i, i), (d_j, j) in pairwise(zip(distances, rows)):
        if i > j and figure(d_i) == figure(d_j):  # on paper the lower row would come first
            page.add(
                f"Rows {i} and {j} only look tied. As floats their distances are {d_i!r} and "
                f"{d_j!r}, and those decide [neighbor-order]."
            )

    page.heading("The vote" if model.classes else "The mean")
    (answer,), book = estimator.predictions(query), Textbook()
    x, y = [[d] for d in distances], [model.targets[i] for i in rows]  # only the order matters now
    if model.weights == "distance":
        page.beyond("weights by distance")
        _, u = model.weighed(first(k, (distances, rows)))
        page.state("knn-weights", "the least distance over each row's own", u=u)
    elif model.classes:
        book[knn.classify](x, cast("list[int]", y), [0], k, knn.manhattan)
        voted = ", ".join(str(model.classes[int(c)]) for c in sorted(set(y)))
        page.work(named(book.lines)["votes"], remark=f"for c = {voted}")
    else:
        with page.attempt():
            book[knn.regress](x, as_written([y])[0], [0], k, knn.manhattan)
            page.work(named(book.lines)["y_hat"])
    page.add(f"The prediction is {figure(answer)}.")


def choose_k(
    page: Page,
    estimator: Estimator,
    X: Samples,
    y: Target,
    s: Column | None,
    ks: Sequence[int],
    cv: int | Literal["loo"],
    seed: int,
) -> Estimator:
    """The estimator with the k that cross-validation picks, on the folds that `fit` would use."""
    (key,) = (key for key in estimator.get_params() if key.endswith("n_neighbors"))
    search = grid_search(estimator, {key: ks}, X, y, cv, sample_weight=s, seed=seed)
    folds, params = search.best_validation.folds, estimator.get_params()
    dealt = (
        "Each row is a fold of its own [fold-leave-one-out]."
        if cv == "loo"
        else f"The rows are shuffled{', sorted by class' * estimator.is_classifier} and dealt into "
        f"{len(folds)} folds [fold-deal]."
    )
    page.heading(
        "Choosing k",
        f"{dealt} Each fold in turn is held out, and predicted from the others [cv-algorithm].",
    )
    is_uniform = params.get("weights") == "uniform"
    is_plain = estimator.is_classifier and params.get("p") == 2 and is_uniform
    if not is_plain or len(X) > MOST_ROWS_IN_FOLDS:
        page.beyond(
            f"scaling, regression, other distances or weights, or over {MOST_ROWS_IN_FOLDS} rows"
        )
        page.table(["k", "score"], zip(ks, search.scores))
    else:
        book = Textbook(
            keep=lambda s: (
                s.path.stem == "cross_validation"
                and s.tags[0].slug in ("cv-score", "knn-choosing-k")
            )
        )
        labels = y.classes(X)[1]
        with page.attempt():
            book[cross_validation.choose_k](X.floats(), labels, folds, ks)
            *scores, chosen = book.lines
            guesses = [cast("list[int]", line.before["y_hat"]) for line in scores]
            page.add("How many of each fold's rows are predicted rightly:")
            page.table(
                ["fold", "rows", "of", *(f"k = {k}" for k in ks)],
                (
                    [f, _listed(F), len(F), *(sum(g[i] == labels[i] for i in F) for g in guesses)]
                    for f, F in enumerate(folds)
                ),
                FEW,
            )
            for k, line in zip(ks, scores):
                page.work(line, remark=f"for k = {k}")
            page.work(chosen, remark="the first of them in a tie")
            if [line.result for line in scores] != search.scores:
                page.add(
                    "The certified fit rounds some equal distances into another order, and scores "
                    f"{figure(search.scores)}."
                )
    page.add(f"So k = {search.best_params[key]}.")
    return search.best_estimator


def _listed(rows: Sequence[int]) -> str:
    return ", ".join(map(str, rows[:6])) + ", ..." * (len(rows) > 6)
