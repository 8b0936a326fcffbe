"""Cases for chapter 5: logistic regression."""

from math import sqrt

from refml.porting.adapter import answer
from refml.porting.generated.conditioning import design_condition, require_firm_penalty
from refml.porting.generated.dice import Dice
from refml.porting.generated.fairness import (
    FITTED,
    RELATIVE,
    ROUNDING,
    TIGHT,
    Recipe,
    Trial,
    always,
    require,
    require_clear_winner,
    require_every_class,
    shaken,
)
from refml.porting.generated.least_squares import with_dependence
from refml.porting.values import Json, JsonObject, Numbers, Rows, read
from refml.porting.vectors import Rule
from refml.textbook.matrix import dot

NEWTON_NOISE = 1e-7  # a line search in doubles is blind to less than about √ε
SMOOTH_LOSSES = ("logistic", "squared_hinge", "exponential")


def losses(dice: Dice) -> JsonObject:
    z = [dice.pick(0, 1, dice.decimal(), dice.decimal(20), dice.decimal(100)) for _ in range(12)]
    return {"loss": dice.in_turn(*SMOOTH_LOSSES, "zero_one", "hinge", *SMOOTH_LOSSES), "z": z}


def softmax(dice: Dice) -> JsonObject:
    count, level = dice.shape(least=2)[0], dice.pick(0, 1000, -1000)
    spread = dice.in_turn(50, 50, 1, 10)
    f = [round(level + dice.decimal(spread), 3) for _ in range(count)]
    return {"f": f, "y": dice.in_turn(f.index(min(f)), f.index(max(f)), dice.randrange(count))}


def classified(dice: Dice, X: Rows, count: int, alpha: float) -> JsonObject:
    """What every logistic problem has besides its rows."""
    y = dice.classes(X, count, noise=dice.pick(0, 1.5, 3, 3) if alpha or len(X) < 40 else 3)
    return {"y": y, "weights": dice.weights(len(X)), "alpha": alpha, "intercept": dice.chance(0.8)}


def barely_overlapping(dice: Dice) -> JsonObject:
    """Separated rows, each with a faint copy in the other class. Newton needs dozens of steps."""
    X = dice.table(dice.randint(4, 12), dice.randint(1, 2), digits=0)
    y, faint = dice.classes(X, 2, noise=0), dice.pick(1e-10, 1e-13, 1e-13)
    return {
        "X": X + X,
        "y": y + [1 - y_i for y_i in y],
        "weights": [1.0] * len(X) + [faint] * len(X),
        "alpha": 0,
        "intercept": True,
        "queries": dice.queries(X, most=2),
    }


def partly_separated(dice: Dice) -> JsonObject:
    """Classes that overlap, and a column of flags that only rows of one class have raised."""
    X = dice.table(dice.randint(20, 60), dice.randint(1, 3))
    problem = classified(dice, X, dice.pick(2, 2, 3), 0)
    X = [[*x, int(y_i == 1 and dice.chance(0.4))] for x, y_i in zip(X, read(Numbers, problem["y"]))]
    return {"X": X, **problem, "queries": []}


def logistic(dice: Dice) -> JsonObject:
    if dice.turn % 10 == 5:
        return partly_separated(dice)
    if dice.turn % 10 == 7:
        return barely_overlapping(dice)
    n, d = dice.shape(least=2)
    count = dice.class_count(n, most=max(2, 40 // (d + 1)))
    count = min(count, 12 if d < 3 else 4 if d < 8 else 3 if d < 13 else 2)
    alpha = dice.pick(0, 0, 0.25, 1, 10) if n > 6 * d * (count - 1) or n * d < 100 else 1
    X = dice.table(n, d)
    units = dice.units(d, common=0 if alpha else 6, mixed=0 if alpha else 4, offsets=(100,))
    return {"X": units(X), **classified(dice, X, count, alpha), "queries": units(dice.queries(X))}


def dependent_logistic(dice: Dice) -> JsonObject:
    n, d = dice.shape(rows=150, columns=6, least=4)
    X = with_dependence(dice, dice.table(n, d, digits=0))
    return {"X": X, **classified(dice, X, dice.pick(2, 2, 3), 0), "queries": dice.queries(X)}


def logistic_rule(trial: Trial) -> Rule:
    X, y = trial.input(Rows, "X"), trial.input(list[int], "y")
    require_every_class(y, trial.input(Numbers, "weights"), range(max(y) + 1))
    require_firm_penalty(X, trial.input(float, "alpha"))
    if trial.operation == "dependent-logistic":
        # Whole numbers are dependent exactly, and would not be once shaken.
        require(all(a % 1 == 0 for x in X for a in x), "a dependence may be inexact")
        X, fields = independent_columns(trial, X), ["weights"]
    else:
        fields = ["X", "queries"]
    design_condition(trial, X, len(X[0]))
    if "error" not in trial.expected:
        require_firm_maximum(trial)
    rule = shaken(trial, FITTED, NEWTON_NOISE, *fields, apart=fields == ["weights"])
    for p in trial.output(Rows, "probabilities") if "error" not in trial.expected else ():
        require_clear_winner(p, rule, "probabilities")
    return rule


def require_firm_maximum(trial: Trial) -> None:
    """The gradient rounds in step with the likelihood, and moves a score by that × its variance."""
    ranges = [max(column) - min(column) for column in zip(*trial.input(Rows, "X"))]
    errors = trial.output(list[list[float | None]], "standard_errors")
    widest = max(width * (error or 0) for row in errors for width, error in zip(ranges, row))
    require(-trial.output(float, "log_likelihood") * widest**2 < 1e7, "the maximum is flat")


def independent_columns(trial: Trial, X: Rows) -> Rows:
    found: Json = answer("least-squares", trial.given).get("dependences")
    dependent = [each["column"] for each in read(list[JsonObject], found)]
    require(len(dependent) < len(X[0]), "no column is left")
    return [[a for j, a in enumerate(x) if j not in dependent] for x in X]


def descent_steps(dice: Dice) -> JsonObject:
    n, d = dice.shape(rows=400, columns=18, least=4)
    loss = dice.pick("logistic", *SMOOTH_LOSSES)
    solver = dice.pick("newton", "gradient") if loss == "logistic" else "newton"
    count = dice.pick(2, 3) if (loss, solver) == ("logistic", "newton") and d < 8 else 2
    X = dice.table(max(n, 2 * d), d)
    problem = classified(dice, X, count, dice.pick(0, 0.5, 3))
    return {
        "X": X,
        **problem,
        "loss": loss,
        "solver": solver,
        "tol": 1e-10,
        "count": dice.randint(1, 4),
    }


def descent_rule(trial: Trial) -> Rule:
    X = trial.input(Rows, "X")
    y = trial.input(list[int], "y")
    weights = trial.input(Numbers, "weights")
    require_every_class(y, weights, range(max(2, max(y) + 1)))
    require(
        sum(map(bool, weights)) > len(X[0]), "a wide problem may be solved in other coordinates"
    )
    require(trial.given["alpha"] or trial.given["loss"] != "squared_hinge", "H may be singular")
    noise = ROUNDING * sqrt(design_condition(trial, X, len(X[0])))
    steps = trial.output(list[JsonObject], "steps")
    require(len(steps) == trial.given["count"], "rounding decides when to stop")
    for step in steps:
        slope = dot(read(Numbers, step["gradient"]), read(Numbers, step["step"]))
        require(-slope > 1e-7 * (1 + read(float, step["objective"])), "a step is flat")
    return shaken(trial, TIGHT, noise, "X")


RECIPES = {
    "losses": Recipe("05-logistic", losses, always(RELATIVE)),
    "softmax": Recipe("05-logistic", softmax, always(RELATIVE)),
    "logistic": Recipe("05-logistic", logistic, logistic_rule, 4, ("SeparationError",)),
    "dependent-logistic": Recipe(
        "05-logistic", dependent_logistic, logistic_rule, errors=("SeparationError",)
    ),
    "descent-steps": Recipe("05-logistic", descent_steps, descent_rule),
}
