"""How well a model predicts: on a table, by cross-validation, and across a grid."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, TypeAlias, cast

from refml.cli.data import Data
from refml.cli.reports.section import Section
from refml.estimators import scoring
from refml.estimators.base import Estimator
from refml.estimators.scoring import Folds, Outcomes, Scoring
from refml.numerics.selection.class_scores import commonest, totals_by
from refml.numerics.selection.scores import deviation
from refml.text import WIDTH, Block, Grid, Heading, Verbatim, counted, figure
from refml.textbook.matrix import Real, Vector, total

if TYPE_CHECKING:
    from refml.estimators.selection import CrossValidation, GridSearch

Scores: TypeAlias = Mapping[Scoring, float | None]
Agreement: TypeAlias = tuple[list[Block], dict[str, object]]

MOST_SHOWN = 20  # classes, or folds
LISTED = 10  # columns with missing cells
TITLES: dict[Scoring, str] = {
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced accuracy",
    "auc": "AUC",
    "log_loss": "log-loss",
    "r_squared": "R²",
    "rmse": "root mean squared error",
}


def scored(key: str, title: str, estimator: Estimator, data: Data) -> Section:
    found = scoring.outcomes(estimator, data.X, data.y)
    blocks, values = _agreement(estimator, found, data, [range(len(found))])
    if key == "test":
        blocks = missing_cells(data.missing) + blocks
        values |= {"missing_cells": data.missing, "weights": data.weights_column}
    return Section([Heading(title), *blocks], {key: values})


def missing_cells(counts: dict[str, int]) -> list[Block]:
    """A line that counts them, if there are any."""
    most = ", ".join(f"{n:,} in {name}" for name, n in Counter(counts).most_common(LISTED))
    line = f"{counted(sum(counts.values()), 'cell')} taken as missing: {most}"
    return [line + (", ..." if len(counts) > LISTED else ".")] if counts else []


def validated(model: Estimator, data: Data, result: "CrossValidation", by_fold: bool) -> Section:
    folds = result.folds
    blocks, values = _agreement(model, result.outcomes, data, folds)
    kind = "stratified folds" if model.is_classifier else "folds"
    title = "leaving one out" if len(folds) == len(data.y) else f"{len(folds)} {kind}"
    if data.weights:
        blocks.insert(0, "A row goes into one fold, with all of its weight.")
    if by_fold and len(folds) <= MOST_SHOWN:
        each = ", ".join(figure(score, 4) or "none" for score in result.fold_scores)
        blocks.append(f"The {TITLES[result.scoring]} of each fold: {each}")
    values |= {"scoring": result.scoring, "fold_scores": result.fold_scores}
    return Section([Heading(f"Cross-validation, {title}"), *blocks], {"cross_validation": values})


def searched(search: "GridSearch") -> Section:
    names = [key.rpartition("__")[2] for key in search.best_params]
    chosen, rows, values = search.candidates.index(search.best_params), [], []
    for k, (params, score) in enumerate(zip(search.candidates, search.scores)):
        rows.append([*map(figure, params.values()), score, "chosen" if k == chosen else ""])
        values.append(dict(zip(names, params.values())) | {"score": score})
    grid = Grid([*names, TITLES[search.best_validation.scoring], ""], rows)
    caution = "The chosen score is the best of several, so it flatters; --test gives a fair one."
    blocks: list[Block] = [Heading("Grid search"), grid, caution]
    return Section(blocks, {"grid": values, "best": values[chosen]})


def _agreement(model: Estimator, found: Outcomes, data: Data, folds: Folds) -> Agreement:
    s = list(map(float, data.weights)) if data.weights else [1] * len(found)
    names = scoring.OF_CLASSES if model.is_classifier else scoring.OF_NUMBERS
    scores = {name: scoring.validated_score(name, found, s, folds) for name in names}
    blocks, values = (_of_classes if model.is_classifier else _of_numbers)(model, found, s, scores)
    return blocks, {str(name): score for name, score in scores.items()} | values


def _of_numbers(_: Estimator, found: Outcomes, s: Vector, scores: Scores) -> Agreement:
    found, s = scoring.with_weight(found, s)
    baseline = deviation([cast("Real", each.actual) for each in found], s)
    line = ", ".join(f"{TITLES[name]} {figure(score)}" for name, score in scores.items())
    return [f"{line}, against {figure(baseline)} for always the mean"], {"baseline_rmse": baseline}


def _of_classes(model: Estimator, found: Outcomes, s: Vector, scores: Scores) -> Agreement:
    y = [each.actual for each in found]
    counts = totals_by(((each.actual, each.predicted) for each in found), s)
    classes = list(dict.fromkeys([*model.fitted.classes, *y]))
    confusion = [[counts.get((actual, guess), 0) for guess in classes] for actual in classes]
    right = total(row[k] for k, row in enumerate(confusion))
    usual, baseline = commonest(y, s)
    first, *others = (
        f"{TITLES[name]} {score:.4f}" for name, score in scores.items() if score is not None
    )
    lines = [
        f"{first.capitalize()} ({figure(right, 10)} of {figure(total(s), 10)}), "
        f"against {baseline:.4f} for always {figure(str(usual))}",
        ", ".join(others),
    ]
    line = "; ".join(lines)
    blocks: list[Block] = [line if len(line) <= WIDTH else Verbatim("\n".join(lines))]
    if len(classes) <= MOST_SHOWN:
        rows = [[str(label), *row] for label, row in zip(classes, confusion)]
        blocks.append(Grid(["actual \\ predicted", *classes], rows))
    values = {"baseline_class": usual, "baseline_accuracy": baseline}
    return blocks, values | {"classes": classes, "confusion": confusion}
