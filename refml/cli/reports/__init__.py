"""The report of `refml fit`. Each section has blocks for a reader and values for a program."""

from typing import TYPE_CHECKING, assert_never, cast

from refml.cli.data import Data
from refml.cli.reports.scores import missing_cells
from refml.cli.reports.section import Section
from refml.estimators.base import Estimator
from refml.estimators.catalogue import layers
from refml.text import Block, Verbatim, counted, figure

if TYPE_CHECKING:
    from refml.estimators.trees import TreeClassifier

MOST_LINES = 200  # of a tree


def describe(model: str, source: str, estimator: Estimator, data: Data) -> list[Section]:
    """What was fitted to what, and the model that came of it."""
    X, y = data.X, data.y
    *wrappers, inner = layers(estimator)
    classes = list(inner.fitted.classes)
    outcome = f" ({counted(len(classes), 'class', 'classes')})" if classes else ""
    size = f"{counted(len(X), 'row')}, {counted(X.width or 1, 'column')}"
    opening = f"{type(inner).__name__} on {source}: {size}, predicting {y.name}{outcome}"
    blocks: list[Block] = [opening, *missing_cells(data.missing)]
    if data.weights:
        column, whole = data.weights_column, figure(sum(map(float, data.weights)), 10)
        blocks.append(f"Each row counts as many times as {column} says: {whole} in all.")
    values = {
        "model": model,
        "params": inner.fitted.params,
        "rows": len(X),
        "weights": data.weights_column,
        "missing_cells": data.missing,
        "columns": inner.fitted.columns,
        "target": y.name,
        "classes": classes or None,
        "preparation": [type(wrapper).__name__ for wrapper in wrappers],
    }
    return [Section(blocks, values), *(_found(layer) for layer in layers(estimator))]


def _found(estimator: Estimator) -> Section:
    """What one layer learned. Each report is imported when it is needed."""
    model = estimator.fitted.model
    match model.kind:
        case "support vectors" | "primal":
            from refml.cli.reports import machines

            return machines.describe(estimator.fitted, model)
        case "linear" | "logistic":
            from refml.cli.reports import coefficients

            return coefficients.describe(estimator, model)
        case "neighbors":
            search = "a kd-tree" if model.algorithm == "kd_tree" else "brute force"
            line = (
                f"{counted(model.k, 'neighbour')} by the L{figure(model.p)} distance, "
                f"with {model.weights} weights, found by {search}"
            )
            return Section([line], {"algorithm": model.algorithm})
        case "tree":
            return _tree(cast("TreeClassifier", estimator))
        case "standardized":
            line = "The columns are standardised, and the figures below refer to the scaled ones."
            return Section([line], {})
        case "one-hot":
            columns = [
                f"{column} ({counted(len(e.levels), 'level')}"
                f"{f', against {figure(e.levels[0])}' * e.first})"
                for column, e in zip(estimator.fitted.names, model.encodings)
                if e
            ]
            return Section([f"One-hot encoded: {', '.join(columns)}."], {})
    assert_never(model)


def _tree(tree: "TreeClassifier") -> Section:
    leaves, depth, lines = tree.get_n_leaves(), tree.get_depth(), tree.to_text().splitlines()
    if (more := len(lines) - MOST_LINES) > 0:
        lines[MOST_LINES:] = [f"... and {more} more lines; --tree text prints all"]
    size = f"{counted(leaves, 'leaf', 'leaves')}, depth {depth}"
    values = {"leaves": leaves, "depth": depth, "nodes": tree.tree_, "categories": tree.categories_}
    return Section([Verbatim("\n".join(lines)), size], values)
