"""statsmodels' results. The design is built from the auditor's X, never from the model's copy."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from math import isfinite, prod

from refml.auditing.claim import Mismatch, Output, Reading
from refml.auditing.families.least_squares import LeastSquaresClaim
from refml.auditing.families.linear import LinearClaim, StandardErrors
from refml.auditing.readers.data import Data, Options, unsupported
from refml.auditing.readers.foreign import Foreign
from refml.auditing.readers.targets import proportions
from refml.auditing.readers.terms import evaluated
from refml.errors import InputError
from refml.estimators.inputs import Samples, Target
from refml.numerics.optimality.linear import SQUARED_ERROR, Binomial, Multinomial
from refml.numerics.optimality.tolerances import (
    DIRECT,
    DIRECT_IN_SINGLES,
    DOUBLE,
    SINGLE,
    STATSMODELS_NEWTON,
    STATSMODELS_OTHERS,
)
from refml.textbook.matrix import Matrix, Real, Vector, total

KINDS = ("OLS", "WLS", "GLM", "Logit", "MNLogit")
PLAIN_RESULTS = (
    "OLSResults",
    "RegressionResults",
    "GLMResults",
    "LogitResults",
    "MultinomialResults",
)
LINKS = {("Gaussian", "identity"), ("Binomial", "logit")}
STOPPED_EARLY = {"iteration limit": "The optimiser reports that it did not converge."}
LEARNING_TERM = re.compile(r"\b(center|standardize|scale|bs|cr|cc|te|poly)\(")


def title(results: Foreign) -> str:
    return f"statsmodels {results.get('model', results.value).kind}"


def read(results: Foreign, data: Data, options: Options) -> Reading:
    options.allow_only()
    kind, family = _kind(results)
    model, columns = results["model"], results["params"].rows
    params = Matrix([[0.0] * len(columns), *zip(*columns)] if kind == "MNLogit" else columns)
    data, notes = _design(results, _response(model, data)).complete()
    X, j = _without_constant(model, data.X)
    data, unchecked = _weighted(model, family, replace(data, X=X), j)
    constant = 0.0 if j is None else _constant(model, j)

    def laid_out(row: Vector) -> Vector:
        """As (w, b)."""
        return [*row, 0.0] if j is None else [*row[:j], *row[j + 1 :], row[j] * constant]

    errors = None
    if results.get("cov_type").is_one_of("nonrobust") and model.get("scaletype").is_one_of(None):
        stated = results["bse"].items
        rows = [[0.0] * len(stated), *zip(*stated)] if kind == "MNLogit" else [stated]
        count = total(model["freq_weights"].numbers) if kind == "GLM" else results["nobs"].number
        values = [[abs(float(e)) if isfinite(e) else None for e in laid_out(row)] for row in rows]
        errors = StandardErrors(values, count)
    else:
        unchecked.append("its standard errors, which are not the classical ones")

    is_single = results["params"].is_single or model["exog"].is_single or model["endog"].is_single
    precision, coefficients = SINGLE if is_single else DOUBLE, Matrix(map(laid_out, params))
    is_newton = results.get("mle_settings", {}).value.get("optimizer") in (None, "newton", "IRLS")
    in_doubles = DIRECT if family == "Gaussian" else STATSMODELS_NEWTON
    usual = STATSMODELS_OTHERS if not is_newton else DIRECT_IN_SINGLES if is_single else in_doubles
    terms = coefficients, usual, j is not None
    claim: LinearClaim
    if family == "Gaussian":
        problem = X, data.targets(), data.weights, SQUARED_ERROR
        claim = LeastSquaresClaim(*problem, *terms, errors=errors).suitably_exact()
    elif kind == "MNLogit":
        classes = [_level(name) for name in model["_ynames_map"].value.values()]
        labels = data.every_class(classes, data.s)
        claim = LinearClaim(X, labels, data.s, Multinomial(), *terms, errors=errors)
    else:
        y, s, said = proportions(data, _success(model))
        claim, notes = LinearClaim(X, y, s, Binomial(), *terms, errors=errors), [*notes, *said]

    def ask(rows: Sequence[int]) -> list[Output]:
        design = [
            [*x[:j], constant, *x[j:]] if j is not None else list(x) for x in X.take(rows).floats()
        ]
        found = results.call("predict", design, False).items
        if family == "Gaussian":
            return [Output([f]) for f in found]
        return [Output(probabilities=p if kind == "MNLogit" else [1 - p, p]) for p in found]

    formula = model.get("formula").value
    if formula and (learning := LEARNING_TERM.search(str(formula))):
        unchecked.append(f"what the formula's {learning[1]}() has learnt")
    outcome = results.get("mle_retvals").value or {}
    converged = outcome.get("converged", results.get("converged", True).value)
    parameters = {"formula": str(formula)} if formula else {}
    hints = {} if converged else STOPPED_EARLY
    reading = Reading(claim, parameters, (), notes, unchecked, hints, ask, precision)
    return reading.counting(int(results["nobs"].number))


def _kind(results: Foreign) -> tuple[str, str]:
    """The model and its family, unless this is no plain fit of one that can be judged."""
    if not results.has("params") or not results.has("model"):
        raise InputError("it is not fitted; give the results that its fit() returns")
    model, inner = results["model"], results.get("_results", results.value)
    kind = model.kind_in("statsmodels") or ""
    family = "Gaussian" if kind in ("OLS", "WLS") else "Binomial"
    if kind == "GLM":
        family, link = model["family"].kind, model["family"]["link"].kind.lower()
        if (family, link) not in LINKS:
            advice = "the checks are for Gaussian with identity, and Binomial with logit"
            raise unsupported(f"the {family} family with the {link} link", advice)
    if kind not in KINDS:
        raise unsupported(kind, f"the checks are for {', '.join(KINDS)}")
    if inner.has("regularized") or inner.kind_in("statsmodels") not in PLAIN_RESULTS:
        raise unsupported("fit_regularized", "audit a plain fit() on the columns that it kept")
    if inner.has("constraints"):
        raise unsupported("fit_constrained", "write the constraint into the columns, and use fit()")
    if model["exog"].value is None:
        raise unsupported("remove_data", "audit its params as a table, with their family")
    if model.get("offset").value is not None and any(model["offset"].numbers):
        raise unsupported("an offset")
    return kind, family


def _response(model: Foreign, data: Data) -> Data:
    """If the formula's left side is a function of the column that y holds, then that function."""
    name = model["endog_names"].value
    if not (model.get("formula") and isinstance(name, str) and name.endswith(")")):
        return data
    try:
        term = evaluated(name, data.whole)
    except InputError:  # y is then taken to be the left side already
        return data
    if any(
        all(x[j] == y or y != y for x, y in zip(data.whole, data.y) if y is not None)
        for j in term.columns
    ):
        return replace(data, y=Target(term.values, name))
    return data


def _design(results: Foreign, data: Data) -> Data:
    """The model's columns, with its constant one or without."""
    model, names = results["model"], results["model"]["exog_names"].items
    given = set(data.X.columns or ())
    if model.get("formula") and given and not given >= set(names):
        try:
            design = results.call("_transform_predict_exog", data.native.value).each[0]
        except InputError as error:
            cause = " ".join(str(error).rpartition(" is:")[2].rstrip("^ ").split())
            raise InputError(f"its formula cannot be evaluated on X: {cause}") from error
        X = replace(data.X, rows=design.items, columns=tuple(names), categories=None)
        return replace(data, X=X)
    j = model["data"]["const_idx"].value
    others = [name for k, name in enumerate(names) if k != j]
    # statsmodels makes up the names of an array's columns, so only a frame's count.
    if model["data"]["orig_exog"].has("index") and given >= set(others):
        return data.with_columns(names if given >= set(names) else others, None)
    if data.X.width not in (len(names), len(others)):
        raise InputError(
            f"X has {data.X.width or 'no'} columns, but the model was fitted to {len(others)}"
        )
    return data


def _without_constant(model: Foreign, X: Samples) -> tuple[Samples, int | None]:
    """X without the constant column, and where that stands among the parameters."""
    j, width = model["data"]["const_idx"].value, len(model["exog_names"].items)
    if j is None or width == 1:
        return X, None
    if X.width == width:
        if strays := [i for i, x in enumerate(X) if x[j] != _constant(model, j)]:
            raise Mismatch(f"{X.column_name(j)} is not the model's constant", strays)
        columns = X.columns and (*X.columns[:j], *X.columns[j + 1 :])
        X = replace(X, rows=[(*x[:j], *x[j + 1 :]) for x in X], columns=columns, categories=None)
    return X, int(j)


def _constant(model: Foreign, j: int) -> float:
    return float(model["exog"].value[0][j])


def _weighted(model: Foreign, family: str, data: Data, j: int | None) -> tuple[Data, list[str]]:
    """With the auditor's weights; failing those, with the model's own."""
    names = ["weights"]
    if model.has("var_weights"):  # a GLM, whose `weights` are those of its last step
        names = ["var_weights", "freq_weights"]
        names += [] if isinstance(data.y[0], list | tuple) else ["n_trials"]
    factors = [model[name].numbers for name in names if model.get(name).value is not None]
    factors = [each for each in factors if set(each) != {1}]
    if data.is_weighted or not factors:
        return data, []
    if len(factors[0]) != len(data.X):
        raise Mismatch(
            f"it was fitted to {len(factors[0]):,} rows, and the data have {len(data.X):,}"
        )
    own: list[Real] = list(map(prod, zip(*factors)))
    # The rows may be in another order, so each takes the weight of a stored row like it.
    alike: dict[tuple[object, ...], deque[Real]] = defaultdict(deque)
    for x, y, weight in zip(model["exog"].rows, model["endog"].numbers, own):
        alike[*(x if j is None else x[:j] + x[j + 1 :]), y].append(weight)
    targets = data.targets() if family == "Gaussian" else proportions(data, _success(model))[0]
    groups = (alike[*x, y] for x, y in zip(data.X.floats(), map(float, targets)))
    weights = [group.popleft() if group else weight for group, weight in zip(groups, own)]
    unchecked = "the weights, which are the model's own; give sample_weight to check them"
    return replace(data, weights=weights), [unchecked]


def _success(model: Foreign) -> str | None:
    """The label that a formula counts as 1, if its left side has labels."""
    names = model["endog_names"].items
    return _level(names[0]) if names[1:] and names[0].endswith("]") else None


def _level(name: str) -> str:
    """The "No" of a formula's "sick[No]"."""
    return found[1] if (found := re.fullmatch(r".+?\[(.*)\]", name)) else name
