"""Cases for chapter 14: a model of any kind is fitted and saved, and the port predicts from it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

from refml.errors import RefmlError
from refml.estimators.least_squares import LinearRegression, Ridge
from refml.estimators.logistic import LogisticRegression
from refml.estimators.models.neighbors import Weighting
from refml.estimators.neighbors import KNeighborsClassifier, KNeighborsRegressor
from refml.estimators.one_hot import OneHot
from refml.estimators.primal_svc import PrimalSVC
from refml.estimators.standardized import Standardized
from refml.estimators.svc import SVC
from refml.estimators.svr import SVR
from refml.estimators.trees import C45Classifier, ID3Classifier
from refml.formats.models import save
from refml.numerics.kernels.kernel import Kernel
from refml.porting.generated.dice import TIMESTAMP, Dice
from refml.porting.generated.fairness import (
    ROUNDING,
    TIGHT,
    Recipe,
    Trial,
    Unfair,
    require_clear_winner,
    shaken,
)
from refml.porting.generated.kernels import string_kernel, vector_kernel
from refml.porting.values import Json, JsonObject, Rows, read
from refml.porting.vectors import Rule

Model: TypeAlias = (
    SVC
    | SVR
    | PrimalSVC
    | LinearRegression
    | Ridge
    | LogisticRegression
    | KNeighborsClassifier
    | KNeighborsRegressor
    | ID3Classifier
    | C45Classifier
    | Standardized
    | OneHot
)
COLOURS = ("red", "Red", "blue", "红", "", "teal")  # the last is kept for queries


def estimator(dice: Dice, n: int, kernel: Kernel) -> Model:
    # With p = 1, sums in another order could part rows that tie whatever the query.
    vote: tuple[int, float, Weighting] = (
        dice.randint(1, min(n, 20)),
        dice.pick(2, 3, float("inf")),
        dice.pick("uniform", "distance"),
    )
    models: list[Model] = [
        SVC(kernel=kernel),
        SVC(kernel=kernel),
        SVR(kernel=kernel),
        PrimalSVC(loss=dice.pick("hinge", "squared_hinge")),
        LinearRegression(),
        Ridge(),
        LogisticRegression(alpha=1),
        KNeighborsClassifier(*vote),
        KNeighborsRegressor(*vote),
        ID3Classifier(),
        C45Classifier(),
    ]
    return dice.choice(models)


def predict(dice: Dice) -> JsonObject:
    n, d = dice.shape(rows=400, columns=36, least=4)
    Z = dice.table(n, d) + dice.table(dice.randint(1, 8), d, digits=3)
    model = estimator(dice, n, read(Kernel, vector_kernel(dice, d)))
    labels = dice.classes(Z[:n], dice.class_count(n, most=11 if d < 6 else 3))
    names = dice.pick(range(20), range(-7, 99, 5), [f"class {k}" for k in range(20)])
    y = [names[k] for k in labels] if model.is_classifier else dice.targets(Z[:n])

    is_tree, is_scaled = model.traits.takes_missing_values, dice.chance(0.3)
    units = dice.units(d, common=6, mixed=4, offsets=(2000, TIMESTAMP))
    rows: Sequence[Sequence[Json]] = units(Z) if is_tree or is_scaled else Z
    if is_scaled and not is_tree:
        model = Standardized(model)
    if dice.chance(0.3):
        rows = [[*x, dice.choice(COLOURS[: -1 if i < n else None])] for i, x in enumerate(rows)]
        model = model if is_tree else OneHot(model, drop_first=dice.chance(0.5))
    if is_tree:
        rows = [[None if dice.chance(0.1) else cell for cell in x] for x in rows]
    elif isinstance(model, SVC | SVR) and n <= 30 and dice.chance(0.3):
        model.kernel, rows = read(Kernel, string_kernel(dice)), dice.words(len(rows), 10)
    try:
        model.fit(rows[:n], y)
    except RefmlError as error:
        raise Unfair(str(error)) from None
    with TemporaryDirectory() as folder:
        save(model, path := Path(folder, "model.json"))
        return {"model": json.loads(path.read_bytes()), "queries": rows[n:]}


def predict_rule(trial: Trial) -> Rule:
    model = json.dumps(trial.given["model"])
    if '"nodes":' in model:  # a tree compares exactly, and has a tolerance for ties
        return TIGHT
    rule = shaken(trial, replace(TIGHT, absolute=1e-9), ROUNDING, "queries")
    for decisions in trial.output(Rows, "decisions") if trial.expected["decisions"] else ():
        for f in decisions:
            require_clear_winner([f, 0], rule, "decisions")
    is_count = '"weights": "uniform"' in model  # equal counts tie exactly
    for p in (
        trial.output(Rows, "probabilities")
        if trial.expected["probabilities"] and not is_count
        else ()
    ):
        require_clear_winner(p, rule, "probabilities")
    return rule


RECIPES = {"predict": Recipe("14-model-files", predict, predict_rule, turns=5)}
