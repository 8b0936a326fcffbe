"""refml's estimators. Their parameters state the problem; no stored certificate is ever read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import inf
from typing import assert_never, cast

from refml.auditing.checks import none_of, same_data
from refml.auditing.claim import Mismatch, Reading
from refml.auditing.families.least_squares import LeastSquaresClaim, completed
from refml.auditing.families.linear import LinearClaim, StandardErrors
from refml.auditing.families.machine_checks import Solver
from refml.auditing.families.machines import MachineClaim
from refml.auditing.families.trees import GreedyTreeClaim, SameTreeClaim, as_given_node
from refml.auditing.readers import support
from refml.auditing.readers.asking import StoredRows, asking, neighbors
from refml.auditing.readers.data import Data, Options
from refml.auditing.readers.foreign import Foreign
from refml.estimators.base import Estimator
from refml.estimators.catalogue import layers
from refml.estimators.inputs import Label, Target
from refml.estimators.inputs.cells import as_typed, fraction
from refml.estimators.inputs.costs import class_factors, class_weighted, row_costs
from refml.estimators.inputs.kernel_parts import formula
from refml.estimators.inputs.kernel_points import kernel_points
from refml.estimators.inputs.kernels import in_numbers, resolve
from refml.estimators.inputs.neighbors import checked_k, checked_p
from refml.estimators.inputs.spelling import respelled
from refml.estimators.inputs.tree_columns import codes_of, read_row
from refml.estimators.least_squares import Ridge
from refml.estimators.models.linear import LinearModel, LogisticModel
from refml.estimators.models.machines import SupportVectorModel
from refml.estimators.models.neighbors import NeighborsModel
from refml.estimators.models.primal import PrimalModel
from refml.estimators.models.tree import TreeModel
from refml.estimators.models.wrappers import OneHotModel, StandardizedModel
from refml.estimators.primal_svc import PrimalSVC
from refml.estimators.svc import SVC
from refml.estimators.trees import C45Classifier
from refml.estimators.wrapper import Wrapper
from refml.numerics.kernels.kernel import PrecomputedKernel
from refml.numerics.kernels.vectors import LinearKernel
from refml.numerics.optimality import nearest, splits
from refml.numerics.optimality.linear import SQUARED_ERROR, Binomial, Multinomial
from refml.numerics.optimality.statistics import STATISTIC_TOL, encoding_error, scaling_error
from refml.numerics.optimality.tolerances import EXACT, REFML_LOGISTIC, ROUNDED_ONCE
from refml.numerics.regression.losses import SMOOTH_LOSSES
from refml.numerics.trees import id3
from refml.numerics.trees.ties import C45_TOLERANCE
from refml.parameters import Params, choice, flag, number, whole
from refml.textbook.matrix import Matrix, Real, Vector, total

SOLVER_SETTINGS = ("tol", "solver", "selection", "algorithm")  # which leave the problem as it is


def title(estimator: Estimator) -> str:
    names = [type(layer).__name__ for layer in layers(estimator)]
    return f"refml {'('.join(names)}{')' * (len(names) - 1)}"


def read(estimator: Estimator, data: Data, options: Options) -> Reading:
    fitted = estimator.fitted
    labels = respelled(data.y, fitted.classes) if fitted.classes else data.y
    if set(map(type, labels)) != set(map(type, data.y)):  # the fit read them from a file
        order = fitted.classes if set(labels) <= set(fitted.classes) else None
        data = replace(data, y=Target(labels, data.y.name, order))
    X = estimator.query(data.X)
    reading = _read(estimator, replace(data, X=X), options)
    if isinstance(reading.claim, LinearClaim | MachineClaim) and not reading.ask:
        reading = replace(reading, ask=asking(Foreign(estimator), Foreign(X), fitted.classes))
    stated = {k: v for k, v in fitted.params.items() if isinstance(v, str | int | float | Fraction)}
    verified = {k: v for k, v in stated.items() if k not in SOLVER_SETTINGS}
    return replace(reading, parameters={**verified, **reading.parameters})


def _read(estimator: Estimator, data: Data, options: Options) -> Reading:
    """The parameters are those of the fit, which the estimator's may no longer be."""
    model, params = estimator.fitted.model, estimator.fitted.params
    if not isinstance(model, StandardizedModel | OneHotModel | NeighborsModel):
        options.allow_only()
    match model:
        case StandardizedModel() | OneHotModel():
            return _wrapper(cast("Wrapper", estimator), model, data, options)
        case SupportVectorModel():
            return _support_vectors(model, params, data)
        case PrimalModel():
            return _primal(model, params, data)
        case LinearModel():
            return _least_squares(model, params, data)
        case LogisticModel():
            return _logistic(model, params, data)
        case NeighborsModel():
            return _neighbors(estimator, model, data, options)
        case TreeModel():
            is_pruned = isinstance(estimator, C45Classifier)
            if model.tolerance > (C45_TOLERANCE if is_pruned else id3.TOLERANCE):
                raise Mismatch("the stored tolerance for ties is above the spec's")
            return (_c45 if is_pruned else _id3)(model, params, data)
        case _:
            assert_never(model)


def _support_vectors(model: SupportVectorModel, params: Params, data: Data) -> Reading:
    X, classes = data.X, model.classes or ()
    kind: Callable[[object], Real] = fraction if model.exact else lambda x: float(fraction(x))
    costs, y = _costs(classes, params, data, model.exact)
    epsilon = None
    if not classes:
        number("epsilon", typed := params["epsilon"], at_least=0)
        epsilon = kind(as_typed(typed))

    declared = model.kernel  # unless the parameters describe one
    if params["kernel"] != "rbf" or params["gamma"] is not None:
        declared = resolve(params, X, data.s, model.exact)
    formulas = formula(model.kernel), formula(declared)
    same = formulas[0] == formulas[1]
    kernel = in_numbers(model.kernel, model.exact) if same else declared
    named = none_of("kernel", "audit-data", int(not same))
    named = named.at(where="the kernel is stored as {}, and declared as {}".format(*formulas))

    points = kernel_points(kernel, X, model.exact)
    machines: list[support.Sparse] = [
        (
            list(zip(m.support, map(kind, m.beta))),
            kind(m.b),
            list(map(kind, m.w)) if m.w and same else None,
        )
        for m in model.machines
    ]
    row_of = dict(enumerate(model.rows))
    if not isinstance(kernel, PrecomputedKernel):
        row_of = support.located(machines, model.vectors, points, y, costs, len(classes))
    parts = support.parts(machines, row_of, y, costs, classes)
    solver = Solver(0 if model.exact else SVC().tol, relative=True)
    claim = MachineClaim(X, kernel, points, costs, parts, len(classes), epsilon, solver)
    return Reading(claim, checks=[same_data(), named])


def _costs(
    classes: Sequence[Label], params: Params, data: Data, exact: bool
) -> tuple[Vector, Vector]:
    """Cᵢ for each row, and its target or the index of its class."""
    C = number("C", params["C"], above=0, infinite=True)
    factors = [Fraction(1)] * len(data.X)
    if classes:
        present, labels = data.y.classes(data.X)
        by_class = class_factors(params["class_weight"], present, labels, data.weights)
        factors = [by_class[label] for label in labels]
    pairs = zip(data.weights, factors)
    shares = [fraction(s) * factor if exact else float(s) * float(factor) for s, factor in pairs]
    costs = row_costs(as_typed(params["C"]) if exact and C < inf else C, shares, data.X)
    if classes:
        return costs, data.every_class(classes, costs)
    return costs, data.y.fractions(data.X) if exact else data.y.floats(data.X)


def _primal(model: PrimalModel, params: Params, data: Data) -> Reading:
    costs, y = _costs(model.classes, params, data, exact=False)
    planes: list[support.Sparse] = [([], float(p.b), list(map(float, p.w))) for p in model.planes]
    parts = support.parts(planes, {}, y, costs, model.classes)
    parts = [replace(part, answer=replace(part.answer, beta=None)) for part in parts]
    solver = Solver(PrimalSVC().tol, loss=choice("loss", params["loss"], ("hinge", *SMOOTH_LOSSES)))
    points, k = data.X.floats(), len(model.classes)
    return Reading(MachineClaim(data.X, LinearKernel(), points, costs, parts, k, None, solver))


def _least_squares(model: LinearModel, params: Params, data: Data) -> Reading:
    alpha = Ridge(**{"alpha": 0, **params}).penalty()
    stated = [*model.uncertainty.standard_errors, model.uncertainty.intercept_standard_error]
    errors = StandardErrors([stated], total(data.weights)) if stated[1:] and any(stated) else None
    has_b, v = flag("fit_intercept", params["fit_intercept"]), Matrix([completed(model)])
    problem = data.X, data.targets(), data.weights, SQUARED_ERROR
    claim = LeastSquaresClaim(*problem, v, ROUNDED_ONCE, has_b, l2=alpha, errors=errors)
    if isinstance(model.b, float):
        return Reading(claim.suitably_exact())
    exact = claim.in_fractions()
    return Reading(exact if exact.has_rounded_dependence else replace(exact, usual=EXACT))


def _logistic(model: LogisticModel, params: Params, data: Data) -> Reading:
    alpha = number("alpha", params["alpha"], at_least=0)
    rows, stated = Matrix(Foreign(model.coefficients).rows), model.standard_errors
    errors = StandardErrors(stated, len(data.X)) if any(map(any, stated)) else None
    s = class_weighted(params["class_weight"], data.X, data.y, data.weights)
    loss = Multinomial() if rows[1:] else Binomial()
    problem = data.X, data.every_class(model.classes, s), s, loss
    has_b = flag("fit_intercept", params["fit_intercept"])
    return Reading(LinearClaim(*problem, rows, REFML_LOGISTIC, has_b, l2=alpha / 2, errors=errors))


def _neighbors(knn: Estimator, model: NeighborsModel, data: Data, options: Options) -> Reading:
    options.allow_only("queries")
    params = knn.fitted.params
    k = checked_k("n_neighbors", params["n_neighbors"], len(model.points))
    by_distance = choice("weights", params["weights"], ("uniform", "distance")) == "distance"
    rule = k, checked_p(params["p"]), by_distance
    stored = StoredRows(model.points, model.targets, model.classes)
    return neighbors(Foreign(knn), stored, data, options.queries, rule, nearest.TOLERANCE)


def _c45(model: TreeModel, params: Params, data: Data) -> Reading:
    # The orders settle ties, and the table that they were declared in may not be this one.
    orders = {j: values for j, values in enumerate(model.categories) if values}
    again = C45Classifier(**params).set_params(classes=model.classes, categories=orders)
    refit = again.fit(data.X, data.y, data.weights).fitted.model
    if refit.categories != model.categories:
        raise Mismatch("the data have text in a column where the model has numbers")
    return Reading(SameTreeClaim(data.X, model, refit))


def _id3(model: TreeModel, params: Params, data: Data) -> Reading:
    X, s = data.X, data.s
    labels, codes = data.labels(model.classes, s), list(map(codes_of, model.categories))
    rows = [read_row(X, i, codes) if s[i] else () for i in range(len(X))]
    unseen = [i for i, x in enumerate(rows) if any(c and v == len(c) for v, c in zip(x, codes))]
    if unseen:
        raise Mismatch("the data have a category that the model lacks", unseen)
    depth, has_gaps = params["max_depth"], any(None in x for x in rows)
    rules = splits.Rules(
        max_depth=inf if depth is None else whole("max_depth", depth, at_least=0),
        min_gain=number("min_gain", params["min_gain"], at_least=0),
        min_errors=max(s) if has_gaps else 0,  # less than a row is out of place
    )
    nominal = frozenset(j for j, code in enumerate(codes) if code is not None)
    nodes = list(map(as_given_node, model.nodes))
    return Reading(GreedyTreeClaim(X, rows, labels, s, nominal, nodes, rules))


def _wrapper(
    wrapper: Wrapper, model: StandardizedModel | OneHotModel, data: Data, options: Options
) -> Reading:
    inner = replace(data, X=wrapper.transformed(data.X))
    for j, column in enumerate(zip(*data.X)):
        if isinstance(model, StandardizedModel):
            error = scaling_error(model.scalings[j], list(map(float, column)), data.s)
        else:
            error = encoding_error(model.encodings[j], column, data.s)
        if error > STATISTIC_TOL:
            raise Mismatch(f"the stored scaling or encoding is not that of {data.X.column_name(j)}")
    if options.queries is not None:
        options = replace(options, queries=wrapper.transformed(options.queries))
    return read(model.estimator, inner, options).adding([same_data()])
