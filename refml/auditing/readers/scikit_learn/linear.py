"""scikit-learn's linear models. Each is held to the objective that its documentation states."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from refml.auditing.claim import Claim, Reading
from refml.auditing.families.least_squares import ExactClaim, LeastSquaresClaim
from refml.auditing.families.linear import LinearClaim
from refml.auditing.families.one_against_rest import OneAgainstRest
from refml.auditing.readers import liblinear
from refml.auditing.readers.data import Data, refuse
from refml.auditing.readers.foreign import Foreign
from refml.auditing.readers.scikit_learn import common
from refml.auditing.readers.scikit_learn.common import classes_of, settings, version
from refml.numerics.optimality.linear import SQUARED_ERROR, Binomial, Miss, Multinomial
from refml.numerics.optimality.tolerances import (
    BY_EIGENVALUES,
    DIRECT,
    DIRECT_IN_SINGLES,
    DOUBLE,
    SCIKIT_LEARN,
    SCIKIT_LEARN_KINKED,
    SINGLE,
)
from refml.parameters import shown
from refml.textbook.matrix import Matrix, Vector, total

STOPS_SHORT = {
    "stopping rule": "If the data and the parameters are right, the solver's rule stopped it short "
    "of the optimum. Fit it again with a lower tol, such as 1e-8, and with any large columns "
    "scaled; or, if the effect above does not matter, give the audit a tol."
}


def least_squares(model: Foreign, data: Data) -> Reading:
    rows = _coefficients(model)
    refuse({"a second target; fit and audit each alone": rows[1:]})
    claim = _ridge(model, data, data.targets(), data.weights, rows)
    reading = _reading(model, claim, "fit_intercept", "alpha", "alpha_")
    if isinstance(claim, ExactClaim) and model.has("rank_"):
        taken, rank = int(model["rank_"].number), len(rows[0]) - 1 - len(claim.dependences)
        text = (
            f"The solver took the rank to be {taken}, and it is {rank}: it drops singular "
            "values that are small beside the largest. Scale the columns."
        )
        return replace(reading, hints={"rank cut off": text} if taken < rank else {})
    return reading


def ridge_classifier(model: Foreign, data: Data) -> Reading:
    labels = data.every_class(classes_of(model), data.weights)
    s = common.class_weighted(data, labels, common.factors(model, labels))

    def against_the_rest(k: int, row: Vector) -> LinearClaim:
        y = [1.0 if label == k else -1.0 for label in labels]
        return _ridge(model, data, y, s, Matrix([row]), signs_are_classes=True)

    claim = _for_each_class(model, data, against_the_rest)
    return _reading(model, claim, "fit_intercept", "alpha", "alpha_", "class_weight")


def _ridge(
    model: Foreign, data: Data, y: Vector, s: Vector, rows: Matrix, signs_are_classes: bool = False
) -> LinearClaim:
    refuse({"positive=True": model.get("positive")})
    alpha = model.get("alpha_", model.get("alpha", 0).value).number
    has_alpha = model.has("alpha") or model.has("alpha_")
    is_sparse_fit = data.native.has("toarray") and not has_alpha
    direct = BY_EIGENVALUES if model.has("alpha_") else DIRECT
    direct = DIRECT_IN_SINGLES if model["coef_"].is_single or data.native.is_single else direct
    usual = SCIKIT_LEARN if _is_iterative(model) or is_sparse_fit else direct
    problem = data.X, y, s, SQUARED_ERROR, rows, usual, bool(model["fit_intercept"])
    claim = LeastSquaresClaim(*problem, l2=alpha, signs_are_classes=signs_are_classes)
    return claim if usual is SCIKIT_LEARN else claim.suitably_exact()


def elastic_net(model: Foreign, data: Data) -> Reading:
    rows = _coefficients(model)
    refuse({"positive=True": model["positive"]})
    refuse({"a second target; fit and audit each alone": rows[1:]})
    alpha = model.get("alpha_", model.get("alpha").value).number
    share = model.get("l1_ratio_", model.get("l1_ratio", 1).value).number
    problem = data.X, data.y.floats(data.X), data.s, SQUARED_ERROR
    terms = float(1 / (2 * total(data.s))), alpha * (1 - share) / 2, alpha * share
    claim = LinearClaim(*problem, rows, SCIKIT_LEARN, bool(model["fit_intercept"]), *terms)
    return replace(_reading(model, claim), parameters={"alpha": alpha, "l1_ratio": share})


def logistic(model: Foreign, data: Data) -> Reading:
    classes, rows, scheme = classes_of(model), _coefficients(model), model.get("multi_class")
    solver = model.get("solver_", model["solver"].value)
    is_binary_softmax = len(rows) < 2 and scheme.is_one_of("multinomial")
    refuse({"multi_class='multinomial' for two classes": is_binary_softmax})
    refuse({"refit=False, which averages the folds' coefficients,": not model.get("refit", True)})
    labels = data.every_class(classes, data.weights)
    by_class = common.factors(model, labels, data.weights if version() >= (1, 7) else None)
    s = common.class_weighted(data, labels, by_class)
    data.every_class(classes, s)
    (alpha, share), has_b = _logistic_penalty(model), bool(model["fit_intercept"])
    terms = SCIKIT_LEARN, has_b, 1.0, alpha * (1 - share) / 2, alpha * share

    def against_the_rest(k: int, row: Vector) -> LinearClaim:
        y = [float(label == k) for label in labels]
        return LinearClaim(data.X, y, s, Binomial(), Matrix([row]), *terms)

    was_one_against_rest = solver.is_one_of("newton-cholesky") and version() < (1, 6)
    if solver.is_one_of("liblinear"):
        problem = liblinear.Problem(Binomial(), share == 1, 1 / alpha, _bias(model), SCIKIT_LEARN)
        found = problem.classification(data, classes, by_class, rows)
    elif not rows[1:] or scheme.is_one_of("ovr") or was_one_against_rest:
        found = Reading(_for_each_class(model, data, against_the_rest))
    else:
        found = Reading(LinearClaim(data.X, labels, s, Multinomial(), rows, *terms))
    reading = _reading(model, found.claim, "fit_intercept", "class_weight")
    strength = {"C": 1 / alpha, "l1_ratio": share} if alpha else {"penalty": "none"}
    return replace(reading.adding(notes=found.notes), parameters={**strength, **reading.parameters})


def _logistic_penalty(model: Foreign) -> tuple[float, float]:
    """α = 1/C, and the share of it that is L1. Versions differ in their names for both."""
    penalty = model.get("penalty", "deprecated")
    names = "alpha_", "C_", "C", "alpha"
    name = next(n for n in names if not model.get(n).is_one_of(None, "deprecated"))
    strengths = set(map(float, model[name].items))
    refuse({"another C for each class; audit a LogisticRegression for each": len(strengths) > 1})
    alpha = 0.0
    if not penalty.is_one_of(None, "none"):
        alpha = 1 / min(strengths) if name[0] == "C" else min(strengths)
    ratio = model.get("l1_ratio_", model.get("l1_ratio").value).items[0]
    return alpha, float(penalty.is_one_of("l1") or (not penalty.is_one_of("l2") and ratio) or 0)


def linear_machine(model: Foreign, data: Data) -> Reading:
    refuse({"multi_class='crammer_singer'": model.get("multi_class").is_one_of("crammer_singer")})
    classes, power = classes_of(model), 2 if model["loss"].value.startswith("squared") else 1
    loss = Miss(power, None if classes else model["epsilon"].number)
    is_l1 = model.get("penalty").is_one_of("l1")
    usual = SCIKIT_LEARN if power == 2 else SCIKIT_LEARN_KINKED
    problem = liblinear.Problem(loss, is_l1, model["C"].number, _bias(model), usual)
    if classes:
        labels = data.every_class(classes, data.weights)
        by_class = common.factors(model, labels, data.weights if version() >= (1, 7) else None)
        found = problem.classification(data, classes, by_class, _coefficients(model))
    else:
        found = problem.regression(data, _coefficients(model))
    names = "C", "loss", "penalty", "epsilon", "fit_intercept", "class_weight"
    return _reading(model, found.claim, *names).adding(notes=found.notes)


def _for_each_class(
    model: Foreign, data: Data, against_the_rest: Callable[[int, Vector], LinearClaim]
) -> Claim:
    rows, classes = _coefficients(model), classes_of(model)
    if len(rows) == 1:
        return against_the_rest(1, rows[0])
    parts = {f"class {shown(classes[k])}": against_the_rest(k, row) for k, row in enumerate(rows)}
    return OneAgainstRest(data.X, parts)


def _reading(model: Foreign, claim: Claim, *parameters: str) -> Reading:
    hints: Mapping[str, str] = STOPS_SHORT if _is_iterative(model) else {}
    counts = model.get("n_iter_").items  # a search has a table, which says nothing of its refit
    if hints and model["max_iter"] and model["max_iter"].value in counts:
        hints = common.STOPPED_EARLY
    precision = SINGLE if model["coef_"].is_single else DOUBLE
    return Reading(claim, settings(model, *parameters), hints=hints, precision=precision)


def _coefficients(model: Foreign) -> Matrix:
    W, b = model["coef_"].rows, model["intercept_"].numbers
    return Matrix((*w, b_k) for w, b_k in zip(W, b * len(W)))


def _bias(model: Foreign) -> float:
    scaling = model.get("intercept_scaling", 1)
    bias = 1.0 if scaling.is_one_of("deprecated") else scaling.number
    return bias if model["fit_intercept"] else 0.0


def _is_iterative(model: Foreign) -> bool:
    return model.get("n_iter_").value is not None or model.get("solver_").is_one_of("sparse_cg")
