"""How a solver closes in on the optimum, read from the records of a fresh fit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import inf, log10

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import layers
from refml.estimators.inputs import Column
from refml.estimators.models import Step
from refml.estimators.primal_svc import PrimalSVC
from refml.estimators.support_vectors import SupportVectorEstimator
from refml.numerics.fast.block_smo import BlockStep
from refml.numerics.fast.interior_point import InteriorStep
from refml.numerics.fast.newton_finish import FaceStep
from refml.numerics.linalg.vector import largest
from refml.numerics.regression.newton import Move
from refml.numerics.svm.machine import CentredDual
from refml.numerics.svm.one_against_one import Contest
from refml.numerics.svm.smo import PairStep
from refml.teaching.pictures import scales
from refml.teaching.pictures.marks import GREY, Stroke, class_marker, colour, series_stroke
from refml.teaching.pictures.page import HEIGHT, Page, Panel
from refml.teaching.pictures.subject import description, labelled, unfitted
from refml.teaching.pictures.svg import Picture, Pixel, label, polyline
from refml.text import counted
from refml.textbook.matrix import Real

FLOOR = 1e-14  # stands for anything less, which is rounding noise or 0
MAX_RUNS = 10
MAX_MARKERS = 80
METHODS: dict[type, str] = {
    PairStep: "SMO step",
    BlockStep: "block of SMO steps",
    FaceStep: "Newton finish",
    InteriorStep: "interior-point step, μ",
}
CERTIFIED, TOLERANCE = "certificate", Stroke(width=1, dashes="5 4")


@dataclass
class History:
    """One solver's run: what each step was, and how far from the optimum it found itself."""

    contest: Contest | None = None
    is_dual: bool = False
    methods: list[str] = field(default_factory=list)
    distances: list[float] = field(default_factory=list)
    objectives: list[float] = field(default_factory=list)  # of a smooth loss

    def note(self, method: str, distance: Real) -> None:
        self.methods.append(method)
        self.distances.append(log10(min(max(float(distance), FLOOR), scales.LARGEST)))


def convergence(
    model: Estimator, X: object, y: object, sample_weight: Column | None = None
) -> Picture:
    """The KKT violation at each step; or for a smooth loss, the objective and its gradient."""
    estimator = unfitted(model)
    runs = _read_runs(estimator.steps(*labelled("convergence", X, y), sample_weight))
    inner, page = layers(estimator)[-1], Page("Convergence", description(estimator))
    if len(runs) > MAX_RUNS:
        page.notes.append(f"These are the first {MAX_RUNS} of {len(runs):,} contests.")
    runs = runs[:MAX_RUNS]
    is_smooth = not any(run.is_dual for run in runs)
    if isinstance(inner, SupportVectorEstimator | PrimalSVC) and not is_smooth:
        for run, certificate in zip(runs, inner.certificates_):
            run.note(CERTIFIED, certificate.violation)
    if not any(run.distances for run in runs):
        raise InputError("the solver takes no step on this data: it starts at the optimum")
    if any(log10(FLOOR) in run.distances for run in runs):
        page.notes.append("Anything below 1e−14, 0 included, is drawn at 1e−14.")

    longest = max(len(run.distances) for run in runs)
    steps = scales.linear("step", scales.span([0, max(longest - (not is_smooth), 1)], 0.03), True)
    distances = [d for run in runs for d in run.distances]
    if is_smooth:
        objectives = scales.span(J for run in runs for J in run.objectives)
        upper = Panel(steps, scales.linear("objective, J", objectives), HEIGHT // 2)
        up = scales.logarithmic("largest entry of ∇J", scales.span(distances))
        lower = Panel(steps, up, HEIGHT // 2)
        for k, run in enumerate(runs):
            _draw(upper, k, run.objectives, first=1)
            _draw(lower, k, run.distances, first=0)
        _name_runs(page, runs, inner)
        return page.with_panels(upper, lower)

    tolerance = log10(inner.fitted.params["tol"])
    title = "KKT violation" + (", or μ" if _uses(runs, METHODS[InteriorStep]) else "")
    panel = Panel(steps, scales.logarithmic(title, scales.span([*distances, tolerance])))
    TOLERANCE.draw(panel.data, polyline(panel.path([-inf, inf], [tolerance] * 2)))
    _draw_methods(page, panel, runs)
    if len(runs) > 1:
        _name_runs(page, runs, inner)
    page.keys.append((TOLERANCE, "tolerance"))
    return page.with_panels(panel)


def _read_runs(records: Iterable[Step]) -> list[History]:
    runs, unit = [History()], 1.0
    for record in records:
        match record:
            case Contest():
                runs.append(History(record))
            case CentredDual():
                runs[-1].is_dual, unit = True, float(record.problem.unit)
            case PairStep() | BlockStep() | FaceStep():
                runs[-1].note(METHODS[type(record)], record.violation / unit)
            case InteriorStep():
                runs[-1].note(METHODS[InteriorStep], record.mu)
            case Move():
                runs[-1].note("step", largest(record.gradient))
                runs[-1].objectives.append(float(record.objective))
    return runs[1:] or runs


def _uses(runs: Sequence[History], method: str) -> bool:
    return any(method in run.methods for run in runs)


def _draw(panel: Panel, k: int, values: Sequence[float], first: int) -> None:
    points = panel.path(range(first, first + len(values)), values)
    series_stroke(k).draw(panel.data, polyline(_thinned(points)))
    if len(points) <= MAX_MARKERS:
        class_marker(k, 3.2).draw(panel.data, points)


def _draw_methods(page: Page, panel: Panel, runs: Sequence[History]) -> None:
    """A line for each run, with markers whose shape tells the method."""
    paths = [panel.path(range(len(run.distances)), run.distances) for run in runs]
    for k, points in enumerate(paths):
        series_stroke(k).draw(panel.data, polyline(_thinned(points)))
    for m, method in enumerate(m for m in [*METHODS.values(), CERTIFIED] if _uses(runs, m)):
        marker = class_marker(m, 3.4)
        for k, (run, points) in enumerate(zip(runs, paths)):
            own = [point for point, name in zip(points, run.methods) if name == method]
            tinted = replace(marker, colour=colour(k)) if len(runs) > 1 else marker
            tinted.draw(panel.data, own if len(own) <= MAX_MARKERS else own[:: len(own) // 12])
        page.keys.append((replace(marker, colour=GREY) if len(runs) > 1 else marker, method))


def _name_runs(page: Page, runs: Sequence[History], inner: Estimator) -> None:
    for k, run in enumerate(runs):
        name = counted(len(run.objectives), "step")
        if run.contest and len(runs) > 1:
            pair = run.contest.earlier, run.contest.later
            name = " against ".join(label(inner.fitted.classes[c], 120) for c in pair)
        page.keys.append((series_stroke(k), name))


def _thinned(points: Sequence[Pixel]) -> list[Pixel]:
    """The highest and the lowest point in each column of pixels."""
    kept = []
    for _, group in groupby(points, lambda point: round(point[0])):
        by_height = sorted(group, key=lambda point: point[1])
        kept += sorted({by_height[0], by_height[-1]})
    return kept
