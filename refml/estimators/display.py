"""A fitted estimator as a notebook shows it: its parameters, and what it learned."""

from collections.abc import Iterator
from itertools import combinations
from typing import assert_never, cast

from refml.estimators.base import Estimator
from refml.estimators.catalogue import layers
from refml.estimators.models.tree import TreeModel
from refml.estimators.models.tree_printing import to_rules
from refml.notebook import table
from refml.text import counted


def as_html(estimator: Estimator) -> str:
    """Tables for each wrapper, and then for the estimator inside."""
    parts = []
    for layer in layers(estimator):
        params = [(key, repr(p)) for key, p in layer.fitted.params.items() if key != "estimator"]
        parts += [table(type(layer).__name__, params), *_learned(layer)]
    return "".join(parts)


def _learned(estimator: Estimator) -> Iterator[str]:
    fitted = estimator.fitted
    model, pairs = fitted.model, [f"{b} against {a}" for a, b in combinations(fitted.classes, 2)]
    if model.kind == "support vectors":
        sizes = [(title, len(m.support), m.b) for title, m in zip(pairs or [""], model.machines)]
        yield table("Machines", sizes, ["", "support vectors", "intercept"])
    match model.kind:
        case "linear" | "logistic" | "primal" | "support vectors":
            is_softmax = model.kind == "logistic" and len(pairs) > 1
            titles = fitted.classes if is_softmax else pairs or ["coefficient"]
            *weights, intercepts = zip([*fitted.names, "(intercept)"], *model.coefficients)
            if model.coefficients:
                yield table("Coefficients", [intercepts, *weights], ["column", *titles])
        case "neighbors":
            yield table(f"It holds {counted(len(model.points), 'row')}", [])
        case "tree":
            rules = to_rules(cast("Estimator[TreeModel]", estimator))
            yield table("Rules", ([rule] for rule in rules.split("\n")))
        case "standardized":
            rows = [(name, s.centre, s.scale) for name, s in zip(fitted.names, model.scalings)]
            yield table("Scaling", rows, ["column", "mean", "scale"])
        case "one-hot":
            levels = [(name, e.levels) for name, e in zip(fitted.names, model.encodings) if e]
            yield table("Encoding", levels, ["column", "levels"])
        case _:
            assert_never(model)
