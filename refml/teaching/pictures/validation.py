"""The cross-validated score against one parameter."""

from collections.abc import Mapping, Sequence
from math import isfinite, log10, sqrt
from statistics import stdev
from typing import Literal, TypeGuard

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Column
from refml.estimators.inputs.cells import listed
from refml.estimators.selection import CrossValidation, cross_validate
from refml.parameters import shown
from refml.teaching.pictures import scales
from refml.teaching.pictures.features import MAX_LEVELS
from refml.teaching.pictures.marks import BLUE, Marker, Stroke, Wash, ring_around
from refml.teaching.pictures.page import Page, Panel
from refml.teaching.pictures.subject import SYMBOLS, description, labelled, unfitted
from refml.teaching.pictures.svg import Picture, label, polygons, polyline
from refml.text import figure
from refml.textbook.knn import winner

MAX_VALUES = 200
USUAL: dict[str, Sequence[float]] = {
    "n_neighbors": range(1, 26),
    "C": (0.03, 0.1, 0.3, 1, 3, 10, 30),
    "alpha": (0.001, 0.01, 0.1, 1, 10, 100, 1000),
    "max_depth": range(1, 11),
    "confidence": (0.01, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5),
}
CURVE, SPREAD, DOT, BEST = Stroke(BLUE), Wash(BLUE, 0.18), Marker(BLUE, 3.5), ring_around(4)


def validation(
    model: Estimator,
    X: object,
    y: object,
    grid: object = None,
    cv: int | Literal["loo"] | None = None,
    seed: int = 0,
    sample_weight: Column | None = None,
) -> Picture:
    """Refit at each value of the parameter, on the same folds."""
    X, y = labelled("cv", X, y)
    estimator, cv = unfitted(model), min(5, len(X)) if cv is None else cv
    inner = estimator.innermost
    name, values = _usual_grid(inner, len(X), cv) if grid is None else _given_grid(grid)
    results = []
    for value in values:
        inner.set_params(**{name: value})
        results.append(cross_validate(estimator, X, y, cv, seed=seed, sample_weight=sample_weight))

    symbol, scores = SYMBOLS.get(name, name), [result.score for result in results]
    across, xs = _axis(symbol, values)
    errors = list(map(_standard_error, results))
    ceiling = [min(score + error, 1) for score, error in zip(scores, errors)]
    floor = [score - error for score, error in zip(scores, errors)]
    measure = "accuracy" if estimator.is_classifier else "R²"
    panel = Panel(across, scales.linear(measure, scales.span(floor + ceiling)))
    page = Page(f"Cross-validation of {symbol}", description(model, leaving_out=name))

    points, k = panel.path(xs, scores), winner(scores)
    band = sorted(panel.path(xs, ceiling)) + sorted(panel.path(xs, floor), reverse=True)
    SPREAD.draw(panel.data, polygons([band]))
    CURVE.draw(panel.data, polyline(sorted(points)))
    DOT.draw(panel.data, points)
    BEST.draw(panel.data, [points[k]])
    page.keys += [
        (DOT, f"{measure} over {len(results[0].folds):,} folds"),
        *([(SPREAD, "± standard error of the folds")] if any(errors) else []),
        (BEST, f"best: {symbol} = {label(figure(values[k]))}, {measure} {figure(scores[k], 3)}"),
    ]
    return page.with_panels(panel)


def _usual_grid(inner: Estimator, n: int, cv: object) -> tuple[str, Sequence[object]]:
    name = next(name for name in USUAL if name in inner.get_params())
    if name != "n_neighbors":
        return name, USUAL[name]
    largest_fold = -(-n // cv) if isinstance(cv, int) and cv > 1 else 1
    return name, USUAL[name][: max(1, n - largest_fold)]


def _given_grid(grid: object) -> tuple[str, Sequence[object]]:
    if not isinstance(grid, Mapping) or len(grid) != 1:
        raise InputError(f"grid must map one parameter to its values, not {shown(grid)}")
    [(name, given)] = grid.items()
    values = listed(given, f"the grid's {name!r}")
    most = MAX_VALUES if _are_numbers(values) else MAX_LEVELS
    if not 0 < len(values) <= most:
        raise InputError(f"the grid must have from 1 to {most} values, not {len(values)}")
    return str(name).rpartition("estimator__")[2], values


def _axis(title: str, values: Sequence[object]) -> tuple[scales.Scale, Sequence[float]]:
    """The axis that suits the values, and their positions on it."""
    if not _are_numbers(values):
        return scales.nominal(title, [label(value, 100) for value in values]), range(len(values))
    if 0 < 100 * min(values) <= max(values):
        logarithms = list(map(log10, values))
        return scales.logarithmic(title, scales.span(logarithms)), logarithms
    whole = all(isinstance(value, int) for value in values)
    return scales.linear(title, scales.span(values, 0.04), whole), values


def _are_numbers(values: Sequence[object]) -> TypeGuard[Sequence[float]]:
    return all(type(v) is int or (type(v) is float and isfinite(v)) for v in values)


def _standard_error(result: CrossValidation) -> float:
    scores = [score for score in result.fold_scores if score is not None]
    return stdev(scores) / sqrt(len(scores)) if len(scores) > 1 else 0.0
