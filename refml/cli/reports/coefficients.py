"""The report on least squares, ridge and logistic regression."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TypeAlias

from refml.cli.reports.section import Section
from refml.estimators.base import Estimator, Fitted
from refml.estimators.inference import Inference, UndefinedError
from refml.estimators.models.linear import LinearModel, LogisticModel
from refml.numerics.inference.coefficients import odds_ratio, statistic
from refml.numerics.linalg.dependence import Dependence
from refml.text import Block, Grid, Heading, Verbatim, figure

# A figure for each coefficient and then the intercept, in a row for each class.
Rows: TypeAlias = Sequence[Sequence[object]]

DIGITS, LIMIT_DIGITS, TEST_DIGITS = 10, 6, 4
SIDE_BY_SIDE = 6  # the most classes to share one table, where each has only its coefficients
LEVEL, LIMITS = 0.95, ("2.5%", "97.5%")
# The attributes that tell of a whole fit.
STATISTICS = {
    "linear": "residual_deviation degrees_of_freedom r_squared adjusted_r_squared f_statistic "
    "rank f_p_value",
    "logistic": "log_likelihood null_deviance deviance degrees_of_freedom aic",
}
# Each is shown if the fit has all its figures.
PHRASES = (
    "residual deviation {residual_deviation} on {degrees_of_freedom} degrees of freedom",
    "R² {r_squared}",
    "adjusted R² {adjusted_r_squared}",
    "F {f_statistic} on {rank} and {degrees_of_freedom} degrees of freedom, p {f_p_value}",
    "log-likelihood {log_likelihood}",
    "null deviance {null_deviance}",
    "deviance {deviance} on {degrees_of_freedom} degrees of freedom",
    "AIC {aic}",
)
INTERCEPT_KEYS = {
    "coef": "intercept",
    "standard_errors": "intercept_standard_error",
    "test_statistics": "intercept_test_statistic",
    "p_values": "intercept_p_value",
}


def describe(estimator: Estimator, model: LinearModel | LogisticModel) -> Section:
    fitted, classes, proof = estimator.fitted, estimator.fitted.classes, model.certificate
    assert proof, "a fresh fit has its certificate"
    columns, absent = _by_coefficient(estimator, model.coefficients)
    values: dict[str, object] = {}
    for key, rows in columns.items():
        if key in INTERCEPT_KEYS:
            values[INTERCEPT_KEYS[key]] = fitted.one_or_all([row[-1] for row in rows])
        has_intercept = key == "confidence_intervals"
        values[key] = fitted.rows_or_row(row if has_intercept else row[:-1] for row in rows)
    statistics: dict[str, object] = {}
    wanted = STATISTICS[model.kind] if isinstance(estimator, Inference) else "r_squared"
    for key in wanted.split():
        try:
            statistics[key] = getattr(estimator, f"{key}_")
        except UndefinedError as error:
            absent[key] = error.reason

    titles = [f"score of {label}" for label in classes]
    if len(classes) <= 2:
        titles = [f"log-odds of {classes[1]}" if classes else ""]
    blocks: list[Block] = [
        _table(fitted, title, {key: rows[k] for key, rows in columns.items()})
        for k, title in enumerate(titles)
    ]
    if 2 < len(classes) <= SIDE_BY_SIDE and fitted.params["alpha"]:
        blocks = [Grid(["score of", *classes], list(zip(_terms(fitted), *columns["coef"])))]
    blocks.append(_sentences(statistics, absent))

    violation, tolerance = figure(proof.violation, 2), figure(proof.tolerance, 2)
    conditions = "The gradient is zero" if classes else "The normal equations hold"
    verdict = f"{conditions} to {violation}; the tolerance is {tolerance}."
    blocks += [Heading("Certificate"), verdict]
    if proof.dependences:
        blocks += [
            "Some columns depend on others, so this is the best fit that has the least ‖w‖, and "
            "the coefficients involved have no standard errors:",
            Grid(None, [[_equation(each, fitted.names)] for each in proof.dependences]),
        ]
    return Section(blocks, values | statistics | {"absent": absent, "certificate": proof})


def _by_coefficient(estimator: Estimator, coef: Rows) -> tuple[dict[str, Rows], dict[str, str]]:
    """The figures that the fit has, and why it lacks the others."""
    if not isinstance(estimator, Inference):
        return {"coef": coef}, {}
    columns = {"coef": coef, "standard_errors": estimator.fitted.model.standard_errors}
    try:
        columns["test_statistics"] = estimator.for_each(statistic)
    except UndefinedError as error:
        keys = ("test_statistics", "p_values", "confidence_intervals")
        return columns, dict.fromkeys(keys, error.reason)
    columns["p_values"] = estimator.p_values()
    columns["confidence_intervals"] = estimator.intervals(LEVEL)
    if estimator.is_classifier:
        ratios = estimator.for_each(lambda w, se: None if se is None else odds_ratio(w))
        columns["odds_ratios"] = [[*row[:-1], None] for row in ratios]
    return columns, {}


def _table(fitted: Fitted, title: str, row: Mapping[str, Sequence[object]]) -> Grid:
    """A line for each coefficient. A column with nothing in it is left out."""
    limits = zip(LIMITS, zip(*row.get("confidence_intervals", ())))
    columns = [
        ("coefficient", row["coef"], DIGITS),
        ("standard error", row.get("standard_errors", ()), DIGITS),
        ("z" if fitted.classes else "t", row.get("test_statistics", ()), TEST_DIGITS),
        ("p", row.get("p_values", ()), TEST_DIGITS),
        *((heading, limit, LIMIT_DIGITS) for heading, limit in limits),
        ("odds ratio", row.get("odds_ratios", ()), LIMIT_DIGITS),
    ]
    cells = {
        heading: [figure(value, digits) for value in column]
        for heading, column, digits in columns
        if any(value is not None for value in column)
    }
    return Grid([title, *cells], list(zip(_terms(fitted), *cells.values())))


def _terms(fitted: Fitted) -> Sequence[str]:
    return [*fitted.names, "intercept"] if fitted.params["fit_intercept"] else fitted.names


def _sentences(statistics: Mapping[str, object], absent: Mapping[str, str]) -> Verbatim:
    digits = {"f_p_value": TEST_DIGITS}
    shown = {k: figure(x, digits.get(k, DIGITS)) for k, x in statistics.items() if x is not None}
    phrases = []
    for phrase in PHRASES:
        with suppress(KeyError):
            phrases.append(phrase.format_map(shown))
    lines = [", ".join(phrases[k : k + 2]) for k in range(0, len(phrases), 2)]
    if reason := absent.get("p_values"):
        lines.append(f"No tests or intervals: {reason}.")
    elif reason := absent.get("f_statistic"):
        lines.append(f"No F: {reason}.")
    return Verbatim("\n".join(lines))


def _equation(each: Dependence, columns: Sequence[str]) -> str:
    terms = [f"{figure(c)} × {columns[j]}" for j, c in zip(each.on, each.coefficients) if c]
    if each.intercept or not terms:
        terms.append(figure(each.intercept))
    return f"{columns[each.column]} = {' + '.join(terms)}"
