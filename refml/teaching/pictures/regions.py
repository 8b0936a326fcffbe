"""What a model predicts over a plane: a classifier's regions, and a regressor's surface."""

from bisect import bisect
from collections.abc import Sequence
from decimal import Decimal
from itertools import combinations, pairwise

from refml.estimators.base import Estimator
from refml.estimators.models.tree import TreeModel
from refml.estimators.voting import VotingClassifier
from refml.teaching.pictures import scales
from refml.teaching.pictures.contours import Labelling, outlines
from refml.teaching.pictures.marks import Marker, Stroke, Wash, colour, marker_radius, ramp
from refml.teaching.pictures.numbering import number_rows
from refml.teaching.pictures.page import Panel
from refml.teaching.pictures.section import Section, section
from refml.teaching.pictures.svg import Picture, Pixel, label, polygons
from refml.textbook.matrix import Real

BOUNDARY, MARGIN, CONTOUR = Stroke(width=1.4), Stroke(width=1, dashes="5 4"), Stroke(width=0.3)


def regions(model: Estimator, X: object, y: object, features: object = None) -> Picture:
    """The area of each class, with an SVM's margins and support vectors."""
    view = section("regions", model, X, y, features, (1, 2))
    subject, page = view.subject, view.page("Decision regions")
    panel, place = view.plane(same_scale=not isinstance(subject.model, TreeModel))
    index: dict[object, int] = {name: k for k, name in enumerate(subject.inner.fitted.classes)}

    def predicted(pixels: Sequence[Pixel]) -> list[int]:
        return [index[name] for name in subject.predict(view.under(panel, pixels))]

    areas = _areas(view, predicted, place)
    for k, path in areas.items():
        Wash(colour(k), 0.14).draw(panel.data, path)
    has_margins = isinstance(subject.inner, VotingClassifier)
    if isinstance(subject.inner, VotingClassifier):
        _draw_margins(subject.inner, view, panel, place)

    if len(areas) > 1:
        page.keys.append((BOUNDARY, "boundary"))
    if has_margins:
        page.keys.append((MARGIN, "margin, f(x) = ±1"))
    if view.fixed:
        page.notes.append("Rows are projected, so one may lie outside the region predicted for it.")
    if has_margins and len(index) > 2:
        page.notes.append("Past its margin, a class wins each of its contests by 1 or more.")
    view.draw_rings(page, panel, place)
    view.draw_classes(page, panel, place)
    BOUNDARY.draw(panel.data, "".join(list(areas.values())[1:]))
    return page.with_panels(panel)


def surface(model: Estimator, X: object, y: object, features: object = None) -> Picture:
    """Bands of equal prediction, under rows coloured by their targets."""
    view = section("surface", model, X, y, features, (2,))
    page = view.page(f"Predicted {label(view.target.name)}")
    panel, place = view.plane(same_scale=False)
    marks = scales.round_numbers(*scales.span(view.target.known, padding=0))
    cuts = list(map(float, marks))

    def band(pixels: Sequence[Pixel]) -> list[int]:
        return [bisect(cuts, float(f)) for f in view.subject.predict(view.under(panel, pixels))]

    areas = _areas(view, band, place)
    for k, path in areas.items():
        Wash(ramp(k / len(cuts)), 0.6).draw(panel.data, path)
        CONTOUR.draw(panel.data, path)
    view.draw_rings(page, panel, place)
    for k, name in enumerate(_band_names(marks)):
        points = [place[i] for i in place if bisect(cuts, view.target.positions[i]) == k]
        Marker(ramp(k / len(cuts)), marker_radius(len(place))).draw(panel.data, points)
        if points or k in areas:
            page.keys.append((Wash(ramp(k / len(cuts)), 0.8), name))
    page.notes.append("The bands show the prediction, and each point its row's target.")
    number_rows(page, panel, place)
    return page.with_panels(panel)


def _areas(view: Section, labelling: Labelling, place: dict[int, Pixel]) -> dict[int, str]:
    """The path around the area of each label."""
    square = isinstance(view.subject.model, TreeModel) or all(f.levels for f in view.axes)
    found = outlines(labelling, place.values(), view.subject.affordable_calls(), square)
    return {k: polygons(loops) for k, loops in found.items()}


def _draw_margins(
    machines: VotingClassifier, view: Section, panel: Panel, place: dict[int, Pixel]
) -> None:
    """Deepen the colour where a class wins all its contests with |f(x)| ≥ 1."""
    subject, count = view.subject, len(view.subject.inner.fitted.classes)

    def clear_winner(f: Sequence[Real]) -> int:
        wins = [0] * count
        for (earlier, later), f_x in zip(combinations(range(count), 2), f):
            wins[later if f_x > 0 else earlier] += not -1 < f_x < 1
        return wins.index(count - 1) if count - 1 in wins else count

    def labelling(pixels: Sequence[Pixel]) -> list[int]:
        rows = subject.transformed(view.under(panel, pixels))
        return list(map(clear_winner, machines.evidence(rows)))

    for k, path in _areas(view, labelling, place).items():
        if k < count:
            Wash(colour(k), 0.14).draw(panel.data, path)
            MARGIN.draw(panel.data, path)


def _band_names(marks: Sequence[Decimal]) -> list[str]:
    names = list(map(scales.numeral, marks))
    between = [f"{low} to {high}" for low, high in pairwise(names)]
    return [f"below {names[0]}", *between, f"{names[-1]} or more"]
