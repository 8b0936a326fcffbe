"""Cases for chapter 12. Its rules have tolerances of their own, so no tie is left to rounding."""

from dataclasses import replace
from functools import partial

from refml.porting.generated.dice import TIMESTAMP, Dice
from refml.porting.generated.fairness import EXACT, TIGHT, Recipe, Trial, always, require
from refml.porting.reference.trees import Cells
from refml.porting.values import Json, JsonObject, Numbers, Rows
from refml.porting.vectors import Rule

SUMMED = replace(TIGHT, absolute=1e-10)


def class_weights(dice: Dice, rows: int) -> Rows:
    classes, most = dice.shape(columns=40)[1] + 1, dice.pick(3, 20, 1000, 10**5)
    share = dice.pick(1, 1, 0.25, 0.1)
    return [
        [
            round(share * dice.pick(0, 1, dice.randint(0, most), dice.randint(0, most)), 2)
            for _ in range(classes)
        ]
        for _ in range(rows)
    ]


def gain(dice: Dice) -> JsonObject:
    return {
        "branches": class_weights(dice, dice.shape(rows=40, least=2)[0]),
        "missing": dice.pick(0, 0, 1, 7.5),
    }


def gain_rule(trial: Trial) -> Rule:
    require(trial.output(float, "split_information") > 1e-3, "the ratio is of two rounding errors")
    return SUMMED


def leaf_costs(dice: Dice) -> JsonObject:
    return {"confidence": dice.pick(0.25, 0.5, 0.1, 0.37, 0.001), "leaves": class_weights(dice, 8)}


def exact_threshold(dice: Dice) -> JsonObject:
    column = dice.column(dice.shape(least=2)[0])
    a, b = sorted(dice.sample(column, 2))
    return {"column": column, "a": a, "b": b}


def threshold_rule(trial: Trial) -> Rule:
    a, b = trial.input(float, "a"), trial.input(float, "b")
    require(a < b and {a, b} <= set(trial.input(Numbers, "column")), "a and b are not a cut")
    return EXACT


def tree_data(dice: Dice, rows: int) -> dict[str, Json]:
    """Numeric and nominal columns, with holes, and perhaps a class that never occurs."""
    n, d = dice.shape(rows)
    n = min(n, rows // 4) if dice.size == "wide" else n
    Z = dice.table(n + dice.randint(1, 8), d)
    classes = dice.class_count(n, most=dice.pick(5, 20))
    y = dice.classes(Z[:n], classes, noise=dice.pick(0, 0.5, 1.5))
    nominal_share = dice.pick(0, 0.4, 0.4, 1)
    arities = [
        dice.pick(2, 3, 3, 5, 12, 40, min(300, n + 2)) if dice.chance(nominal_share) else None
        for _ in range(d)
    ]
    if dice.turn % 10 == 6:  # of a tall table
        arities[-1] = min(300, n + 2)
    holes = dice.pick(0, 0, 0.05, 0.2)
    units = dice.units(d, common=12, mixed=6, offsets=(2000, TIMESTAMP))
    X: Cells = [
        [
            None if dice.chance(holes) else level(z_j, arity, i >= n) if arity else x_j
            for z_j, x_j, arity in zip(z, x, arities)
        ]
        for i, (z, x) in enumerate(zip(Z, units(Z)))
    ]
    scale = dice.pick(1, 1, 1, 1 / 64, 16)
    weights = [scale * s for s in dice.weights(n)]
    classes += dice.chance(0.2)
    return {
        "X": X[:n],
        "arities": arities,
        "y": y,
        "classes": classes,
        "weights": weights,
        "queries": X[n:],
    }


def level(z: float, arity: int, is_query: bool) -> int:
    """A value of about ±2 as one of so many levels; a query may have one that has no branch."""
    return max(0, min(arity - 1 + is_query, int((z / 8 + 0.5) * arity)))


def stripes(dice: Dice, rows: int) -> dict[str, Json]:
    """Classes that alternate along one column, so that the tree is as deep as they are many."""
    n, width = dice.randint(rows // 3, rows // 2), dice.pick(2, 3)
    return {
        "X": [[i] for i in range(n)],
        "arities": [None],
        "y": [i // width % 2 for i in range(n)],
        "classes": 2,
        "weights": [1] * n,
        "queries": [[dice.randrange(n) + 0.25] for _ in range(4)],
    }


def measurements(dice: Dice) -> dict[str, Json]:
    """Noisy classes on numbers: fine and heavy, to cut and snap; or coarse, to raise branches."""
    is_fine = dice.turn % 10 == 7
    n, d, digits, classes, scale = (100, 3, 3, 2, 16) if is_fine else (180, 8, 0, 4, 1)
    X = dice.table(dice.randint(n - 20, n + 20), d, digits)
    return {
        "X": X,
        "arities": [None] * d,
        "y": dice.classes(X, classes, noise=1.5),
        "classes": classes,
        "weights": [scale] * len(X),
        "queries": dice.queries(X),
    }


def id3(dice: Dice, rows: int) -> JsonObject:
    if dice.turn % 10 == 9:
        return {**stripes(dice, rows), "min_gain": 0, "max_depth": None}
    limits: JsonObject = {
        "min_gain": dice.pick(0, 0, 0, 0.05),
        "max_depth": dice.pick(None, None, None, 1, 4),
    }
    return {**tree_data(dice, rows), **limits}


def c45(dice: Dice, rows: int) -> JsonObject:
    if dice.turn % 10 in (5, 7, 8):
        data = measurements(dice)
    else:
        data = stripes(dice, rows // 2) if dice.turn % 10 == 9 else tree_data(dice, rows)
    if isinstance(y := data["y"], list) and (share := dice.in_turn(0.1, 0, 0, 0.3)):
        data["y"] = [None if dice.chance(share) else y_i for y_i in y]
    confidence = dice.pick(0.25, 0.25, 0.25, 0.05, 0.5, None)
    return {**data, "min_cases": dice.pick(2, 2, 1, 5), "confidence": confidence}


RECIPES = {
    "gain": Recipe("12-trees", gain, gain_rule),
    "leaf-costs": Recipe("12-trees", leaf_costs, always(replace(TIGHT, absolute=1e-9))),
    "exact-threshold": Recipe("12-trees", exact_threshold, threshold_rule),
    "id3": Recipe("12-trees", partial(id3, rows=600), always(TIGHT), turns=3),
    "c45": Recipe("12-trees", partial(c45, rows=900), always(TIGHT), turns=4),
    "id3-steps": Recipe("12-trees", partial(id3, rows=90), always(SUMMED)),
    "c45-steps": Recipe("12-trees", partial(c45, rows=120), always(SUMMED), turns=3),
}
