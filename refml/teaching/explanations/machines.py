"""A support vector fit: each machine's kernel, its SMO steps, and the proof that it is solved."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from refml.estimators.inputs.cells import as_typed
from refml.estimators.inputs.kernel_points import kernel_points
from refml.estimators.inputs.kernels import in_numbers
from refml.estimators.models import Step
from refml.estimators.models.machines import SupportVectorModel
from refml.estimators.models.primal import PrimalModel
from refml.numerics.kernels.vectors import LinearKernel, PolynomialKernel
from refml.numerics.svm.one_against_one import Contest
from refml.teaching.explanations.brief import in_brief
from refml.teaching.explanations.elimination import as_written
from refml.teaching.explanations.kernels import MOST_ROWS, gram
from refml.teaching.explanations.page import FEW, Fit, Page, first, named
from refml.teaching.explanations.smo import dual_objective, pair_steps, suits_fractions
from refml.text import counted
from refml.textbook import losses, svm
from refml.textbook.matrix import Matrix, Real, Vector, magnitude
from refml.tracing.recording import Textbook

MOST_MACHINES = 3


class Training(NamedTuple):
    """What one machine was trained on, and how."""

    rows: Sequence[int]
    y: Vector
    records: Sequence[Step]


def support_vectors(page: Page, fit: Fit, model: SupportVectorModel) -> None:
    params, points = fit.estimator.fitted.params, kernel_points(model.kernel, fit.X, model.exact)
    for m, (rows, y, records) in _problems(page, fit):
        kernel, x = model.kernel, [points[i] for i in rows]
        kind = as_typed if model.exact else float
        if len(x) <= FEW and isinstance(kernel, LinearKernel | PolynomialKernel):
            rational, written = in_numbers(kernel, exact=True), as_written(x)
            if suits_fractions([rational.row(x_i, written) for x_i in written]):
                kernel, x, kind = rational, written, as_typed
        C = inf if params["C"] == inf else kind(params["C"])
        y, epsilon = list(map(kind, y)), None if model.classes else kind(params["epsilon"])
        K = Matrix(kernel.row(x_i, x) for x_i in x) if len(x) <= MOST_ROWS else None

        if m == 0 or page.most is None:
            gram(page, kernel, x, rows)
            if (gap := _beyond(fit)) or not K:
                page.heading("The steps")
                in_brief(page, gap or f"more than {MOST_ROWS} rows", records)
            else:
                with page.attempt():
                    pair_steps(page, K, y, C, epsilon, rows)
            page.heading("The exact solution" if model.exact else "The certified solution")

        machine = model.machines[m]
        by_row = {model.rows[p]: beta for p, beta in zip(machine.support, machine.beta)}
        beta = [by_row.get(i, 0) for i in rows]
        alpha = list(map(magnitude, beta))
        if len(x) <= FEW and model.classes:
            page.state("svm-dual", alpha=alpha)
        elif len(x) <= FEW:
            page.state("svr-decision", "which is α − α*", beta=beta)
        if kernel == LinearKernel() and model.classes and (len(x) <= FEW or model.exact):
            book = Textbook()
            book[svm.weights](x, y, alpha)
            page.work(book.lines[0])
        elif kernel == LinearKernel():
            page.state("svm-weights", w=machine.w)
        page.state("svm-intercept", b=machine.b)
        if K:
            with page.attempt():
                Q, W = dual_objective(Textbook(), K, y, beta, epsilon)
                page.state(Q.slug, Q=Q.result)
                page.work(W)
                if m == 0 or page.most is None:
                    f = [svm.decision(K_i, [1] * len(y), beta, machine.b) for K_i in K]
                    _conditions(page, list(zip(rows, y, beta, f)), bool(model.classes))
        if proof := machine.certificate:
            remark = "P is the primal's objective; gap = P + W"
            page.state("svm-gap", remark, P=proof.primal_objective, gap=proof.gap)


def _beyond(fit: Fit) -> str:
    """What was asked for that the textbook does not cover, if anything."""
    params = fit.estimator.fitted.params
    gaps = {
        "weights": fit.is_weighted or params.get("class_weight") is not None,
        f"the {params['solver']} solver": params["solver"] not in ("auto", "smo"),
        f"{params['selection']} selection": params["selection"] not in ("auto", "textbook"),
    }
    return first(gaps)


def primal(page: Page, fit: Fit, model: PrimalModel) -> None:
    params = fit.estimator.fitted.params
    for m, problem in _problems(page, fit):
        in_brief(page, "solving the primal", problem.records)
        page.heading("The certified solution")
        w, b, book = model.planes[m].w, model.planes[m].b, Textbook()
        page.state("primal-objective", w=w, b=b)
        if not fit.is_weighted and params.get("class_weight") is None and params["C"] < inf:
            x, ell = fit.X.take(problem.rows).floats(), vars(losses)[params["loss"]]
            book[losses.penalised_loss](x, problem.y, w, b, float(params["C"]), ell)
            page.work(named(book.lines)["gamma_hat"], remark="the z of each row")
            page.work(named(book.lines)["P"], remark=f"with the {params['loss']} loss")


def _problems(page: Page, fit: Fit) -> Iterator[tuple[int, Training]]:
    """Each machine to be shown, with its number, after its heading."""
    contests = [(k, step) for k, step in enumerate(fit.records) if isinstance(step, Contest)]
    if not contests:
        rows = [i for i, weight in enumerate(fit.weights) if weight]
        yield 0, Training(rows, [fit.y[i] for i in rows], fit.records)
    ends, classes = [*(k for k, _ in contests[1:]), None], fit.estimator.fitted.classes
    few = replace(page, most=page.most and MOST_MACHINES)  # it shares the page's blocks
    for number, (start, contest) in few.abridged(contests, "machine"):
        sides = f"{classes[contest.later]} (y = +1) against {classes[contest.earlier]} (y = −1)"
        if len(contests) > 1:
            page.heading(f"Machine {number} of {len(contests)}")
        page.add(f"The classes are {sides}, in {counted(len(contest.rows), 'row')}.")
        yield number - 1, Training(contest.rows, contest.y, fit.records[start : ends[number - 1]])


def _conditions(
    page: Page, rows: Sequence[tuple[int, Real, Real, Real]], is_classifier: bool
) -> None:
    """Each row, with its y, β and f(x), beside the KKT condition that it must meet."""
    if is_classifier:
        rule, header = "y f(x) is ≥ 1 if α = 0, ≤ 1 if α = C, and 1", ["α", "y f(x)"]
        cells = [[i, y, magnitude(beta), y * f] for i, y, beta, f in rows]
    else:
        rule, header = "|y − f(x)| is ≤ ε if β = 0, ≥ ε if β = ±C, and ε", ["β", "y − f(x)"]
        cells = [[i, y, beta, y - f] for i, y, beta, f in rows]
    text = f"The KKT conditions [svm-kkt]: {rule} in between."
    if len(cells) > FEW and page.most:
        cells = [row for row in cells if row[2]]
        text += f" The {counted(len(cells), 'support vector')}:"
    page.add(text)
    page.table(["row", "y", *header], cells, FEW)
