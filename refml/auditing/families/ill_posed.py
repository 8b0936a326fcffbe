"""Why a linear problem has many optima, or none."""

from collections.abc import Iterator, Sequence

from refml.auditing.checks import none_of
from refml.auditing.report import IllPosed
from refml.errors import SeparationError
from refml.estimators.inputs import Samples
from refml.numerics.linalg.dependence import Dependence
from refml.numerics.optimality.gradient import FitInputs
from refml.numerics.optimality.linear import LinearProblem
from refml.numerics.regression.logistic_columns import implied_values
from refml.numerics.regression.separation import require_overlap
from refml.text import figure
from refml.textbook.matrix import Matrix


def dependent(dependences: Sequence[Dependence], X: Samples) -> Iterator[IllPosed]:
    """The first dependence in words, and all of them as the witness."""
    for first in dependences[:1]:
        terms = [f"{figure(c)} × {X.column_name(j)}" for c, j in zip(first.coefficients, first.on)]
        terms = _first(terms)
        terms += [figure(first.intercept)] if first.intercept or not terms else []
        more = f", and {len(dependences) - 1} more are dependent" if dependences[1:] else ""
        yield IllPosed(
            "dependent columns",
            f"{X.column_name(first.column)} = {' + '.join(terms)}{more}. Many sets of "
            "coefficients fit equally well, and any of them passes.",
            {"dependences": list(dependences)},
        )


def separated(
    problem: LinearProblem, dependences: Sequence[Dependence], named: Samples
) -> Iterator[IllPosed]:
    """The direction in which an unpenalised likelihood rises for ever, if there is one."""
    rows = [
        (x, label)
        for x, y, c in zip(problem.X, problem.y, problem.c)
        for label in ([0, 1] if 0 < y < 1 else [int(y)])  # a proportion has some of each class
        if c
    ]
    X = Matrix(x for x, _ in rows)
    columns = {each.column: implied_values(each, X) for each in dependences}
    given = FitInputs(X, [1.0] * len(X), 0.0, problem.has_intercept, 0.0, columns)
    try:
        require_overlap(given, [label for _, label in rows])
    except SeparationError as error:
        direction = f"w = {figure(error.w)}, b = {figure(error.b)}"
        direction = direction if len(direction) < 100 else "the direction in the witness"
        if names := _first([named.column_name(j) for j in error.columns]):
            direction += f", which uses {', '.join(names)}"
        yield IllPosed(
            "separation",
            f"the likelihood rises for ever along {direction}, so it has no maximum. "
            "Merge any level that has only one class, or fit with a penalty.",
            {"w": error.w, "b": error.b},
            none_of("maximum exists", "separation-direction", 1),
        )


def _first(items: list[str]) -> list[str]:
    return [*items[:6], "..."] if len(items) > 7 else items
