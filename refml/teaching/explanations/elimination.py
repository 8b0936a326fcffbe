"""Gauss-Jordan elimination, one tableau at a time; and least squares, which rests on it."""

from collections.abc import Iterable, Sequence
from typing import cast

from refml.errors import InputError
from refml.estimators.inputs.cells import as_typed
from refml.estimators.matrix import Matrix
from refml.estimators.models.linear import LinearModel
from refml.numerics.linalg import gauss_jordan as certified
from refml.numerics.linalg.dependence import Dependence
from refml.numerics.linalg.matrix import beside
from refml.teaching.explanations.page import FEW, Fit, Page, first, named, passes
from refml.textbook import gauss_jordan, least_squares as textbook
from refml.textbook.matrix import Real, Rows
from refml.tracing.recording import Line, Textbook
from refml.tracing.values import MOST_ENTRIES

MOST_ROWS = 2000  # for least squares in fractions


def system(page: Page, A: Matrix, b: object) -> None:
    """Reduce [A | b], or A alone, and say what the result shows."""
    B = None if b is None else Matrix([cast("Iterable[object]", b)], A.exact).T
    if B and len(B) != len(A):
        raise InputError(f"the matrix has {len(A)} rows, but b has {len(B)}")
    n, pivots = A.shape[1], list(certified.eliminate(A, B))
    page.heading("Gauss-Jordan elimination")
    if max(A.shape) > FEW:
        page.beyond(f"more than {FEW} rows or columns")
        page.progress(
            ["column", "from row", "pivot"], pivots, lambda p: [p.column, p.source, p.value]
        )
    else:
        book = Textbook()
        echelon = book[gauss_jordan.eliminate](as_written(A), as_written(B or ()))
        _pivots(page, book.lines, n)
        if len(echelon.pivot_columns) != len(pivots):
            page.add(
                "But as floats, some of those numbers cannot be told from 0 [gauss-negligible]."
            )

    page.heading("Result")
    page.state("gauss-rank", rank=len(pivots))
    if len(A) == n:
        page.state("gauss-determinant", det=A.determinant())
    for v in A.null_space():
        page.state("gauss-null-space", "has Av = 0", v=v)
    if B and Matrix(beside(A, B)).rank() > len(pivots):
        page.add("A row reads 0 = something else, so there is no solution.")
    elif B:
        x = {p.column: row[-1] for p, row in zip(pivots, pivots[-1].tableau if pivots else A)}
        remark = "plus any multiple of each v" * (len(pivots) < n)
        page.state("gauss-solve", remark, x=[x.get(j, 0) for j in range(n)])


def least_squares(page: Page, fit: Fit, model: LinearModel) -> None:
    params, dependent = fit.estimator.fitted.params, dependences(page, fit)
    gaps = {
        "dependent columns": dependent,
        "weights": fit.is_weighted,
        "a fit with no intercept": not params["fit_intercept"],
        f"more than {FEW} unknowns": len(model.w) >= FEW,
        f"more than {MOST_ROWS:,} rows": len(fit.X) > MOST_ROWS,
    }
    if gap := first(gaps):
        page.beyond(gap)
    else:
        x = as_written(fit.X)
        y = list(map(as_typed, fit.y))
        alpha = as_typed(params.get("alpha", 0))
        with page.attempt():
            _normal_equations(page, x, y, alpha)
    page.heading("Result")
    page.table(["term", "coefficient"], zip(["intercept", *fit.columns], [model.b, *model.w]))
    page.state("least-squares-r-squared", **{"R^2": model.r_squared})


def _normal_equations(page: Page, x: Rows, y: Sequence[Real], alpha: Real) -> None:
    book, n = Textbook(), len(x[0]) + 1
    w = book[textbook.ridge](x, y, alpha) if alpha else book[textbook.least_squares](x, y)
    line, elimination = named(book.lines), book.lines[:]
    page.heading(
        "The normal equations",
        f"The gradient of the squared error{' plus the penalty' * bool(alpha)} is zero at this w, "
        "whose first entry is the intercept.",
    )
    for name in ["X"] * (len(x) <= MOST_ENTRIES >= n) + ["r"] * bool(alpha) + ["w"]:
        page.work(line[name])
    if n <= 3 or page.most is None:
        page.heading("The inverse, by elimination")
        _pivots(page, elimination, n)
    else:
        page.add("The matrix to invert is:")
        page.table(None, cast("Rows", line["p"].before["A"]))

    page.heading("The errors")
    book[textbook.squared_error](x, y, w)
    book[textbook.gradient](x, y, w)
    line = named(book.lines)
    for name in ["y_hat", "e", "E"] + ["g"] * (not alpha):
        page.work(line[name])


def dependences(page: Page, fit: Fit, found: Sequence[Dependence] = ()) -> bool:
    """Name the columns that others determine, and say if there are any."""
    found = found or [step for step in fit.records if isinstance(step, Dependence)]
    for each in found[: page.most]:
        page.add(
            f"{fit.columns[each.column]} is determined by the intercept and the columns before it. "
            "It is left out, and gets its share when the fit of least ‖w‖ is chosen [least-norm]."
        )
    return bool(found)


def as_written(rows: Rows) -> list[list[Real]]:
    """Fractions, with 0.1 as one tenth."""
    return [list(map(as_typed, row)) for row in rows]


def _pivots(page: Page, lines: Sequence[Line], n: int) -> None:
    columns = passes((line for line in lines if line.module == "gauss_jordan"), "eliminate")
    _tableau(page, columns[0][0], n)
    for number, column in page.abridged(columns, "column"):
        line = named(column)
        page.heading(f"Column {number - 1}")
        if "p" not in line:
            page.add("No row that is left has anything but 0 here, so the column is free.")
            continue
        p, k = line["p"].result, line["p"].before["k"]
        page.work(line["p"], remark=f"so exchange rows {k} and {p}" * (p != k))
        page.work(line["T[k]"], remark=f"row {k}")
        for each in column:
            if each.target == "T[i]" and each.before["T_ic"]:
                page.work(each, remark=f"row {each.before['i']}")
        _tableau(page, line["expr"], n)


def _tableau(page: Page, line: Line, n: int) -> None:
    """T after this line, with a bar after the first n columns if there are more."""
    T = cast("Rows", line.after["T"])
    page.table(None, ([*row[:n], *"│" * (len(row) > n), *row[n:]] for row in T))
