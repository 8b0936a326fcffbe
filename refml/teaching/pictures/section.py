"""A section through the space of rows: one or two columns vary, and the rest are held still."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isnan

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.catalogue import nominal_values
from refml.estimators.inputs import Samples, Target
from refml.estimators.inputs.cells import is_missing
from refml.estimators.inputs.frames import column_names
from refml.teaching.pictures import scales
from refml.teaching.pictures.features import (
    Feature,
    find_columns,
    most_telling,
    read_feature,
    some_rows,
)
from refml.teaching.pictures.marks import Marker, class_marker, marker_radius, ring_around
from refml.teaching.pictures.numbering import number_rows
from refml.teaching.pictures.page import HEIGHT, WIDTH, Page, Panel
from refml.teaching.pictures.subject import Subject, description, labelled
from refml.teaching.pictures.svg import Pixel
from refml.text import counted

MAX_POINTS = 3000
NAMED = 6  # fixed columns in a note


@dataclass(frozen=True)
class Section:
    subject: Subject
    X: Samples
    target: Feature
    features: Sequence[Feature]
    chosen: Sequence[int]
    rows: Sequence[int]  # those to draw

    @property
    def axes(self) -> list[Feature]:
        return [self.features[j] for j in self.chosen]

    @property
    def fixed(self) -> list[Feature]:
        return [feature for j, feature in enumerate(self.features) if j not in self.chosen]

    def samples(self, points: Iterable[Sequence[float]]) -> Samples:
        """The rows at these positions on the axes."""
        template, rows = [feature.typical for feature in self.features], []
        for point in points:
            rows.append(row := template.copy())
            for j, position in zip(self.chosen, point):
                row[j] = self.features[j].cell_at(position)
        return Samples(rows, self.X.columns, unit="point of the picture")

    def plane(self, same_scale: bool) -> tuple[Panel, dict[int, Pixel]]:
        """A panel for the two axes, or for the one and the target; and where each row goes."""
        across, up, *_ = *self.axes, self.target
        panel = Panel(across.scale(), up.scale())
        if same_scale and across.levels is None and up.levels is None:
            spans = scales.to_same_scale(across.span(), up.span(), WIDTH / HEIGHT)
            panel = Panel(across.scale(spans[0]), up.scale(spans[1]))
        return panel, {i: panel.at(across.drawn_at(i, 0), up.drawn_at(i, 1)) for i in self.rows}

    def under(self, panel: Panel, pixels: Sequence[Pixel]) -> Samples:
        """The rows that these pixels stand for."""
        across, up = panel.across.value, panel.up.value
        return self.samples((across(x / WIDTH), up(1 - y / HEIGHT)) for x, y in pixels)

    def page(self, title: str) -> Page:
        """A page that says what was done with the columns and the rows that are not shown."""
        page = Page(title, description(self.subject.estimator))
        if fixed := self.fixed:
            kinds = {"median" if feature.levels is None else "commonest value" for feature in fixed}
            values = ", ".join(feature.at_typical() for feature in fixed[:NAMED])
            more = f" and {len(fixed) - NAMED:,} more" if len(fixed) > NAMED else ""
            rule = " or ".join(sorted(kinds, reverse=True))
            page.notes.append(f"Each other column is held at its {rule}: {values}{more}.")
        if len(self.rows) < len(self.X):
            why = "a sample" if len(self.rows) == MAX_POINTS else "the rest lack a value"
            page.notes.append(f"{len(self.rows):,} of {len(self.X):,} rows are drawn: {why}.")
        if any(feature.levels is not None for feature in self.axes):
            page.notes.append("Rows are spread out within the band of their value.")
        return page

    def draw_classes(
        self, page: Page, panel: Panel, place: dict[int, Pixel], avoid: Sequence[Pixel] = ()
    ) -> None:
        """A marker for each row, by its class; and its number, clear of the pixels to `avoid`."""
        layers: dict[tuple[int, int], list[Pixel]] = defaultdict(list)
        for n, i in enumerate(place):  # in a crowd, several layers keep one class from hiding all
            layers[n % (1 + len(place) // 250), int(self.target.positions[i])].append(place[i])
        for (_, k), points in sorted(layers.items()):
            class_marker(k, marker_radius(len(place))).draw(panel.data, points)
        page.name_classes(self.target.levels or (), class_marker)
        number_rows(page, panel, place, avoid)

    def draw_rings(self, page: Page, panel: Panel, place: dict[int, Pixel]) -> None:
        """A ring around each support vector."""
        support = self.subject.support_rows(self.X)
        if support is None:
            page.notes.append("These are not the training rows, so no support vector is ringed.")
        elif support:
            ring = ring_around(marker_radius(len(place)))
            ring.draw(panel.data, (place[i] for i in place if i in support))
            page.keys.append((Marker(radius=6.5), counted(len(support), "support vector")))


def section(
    kind: str, estimator: Estimator, X: object, y: object, chosen: object, counts: Sequence[int]
) -> Section:
    """The section along the chosen columns, or else along the most telling."""
    X, y = labelled(kind, X, y)
    subject, X = Subject(estimator), estimator.query(X)
    _require_readable(subject, X)
    names = column_names(estimator.fitted.columns or X.columns, len(X[0]))
    levels = nominal_values(estimator)
    features = [read_feature(*column) for column in zip(names, zip(*X), levels)]
    target = _read_target(subject, X, y)
    if chosen is None:
        columns = most_telling(features, target, max(counts))
    else:
        columns = find_columns(chosen, names, counts)
    if len(columns) < min(counts):
        raise InputError(f"this picture needs {min(counts)} columns to draw; use kind 'line'")
    drawn = [target, *(features[j] for j in columns)]
    complete = [i for i in range(len(X)) if not any(isnan(f.positions[i]) for f in drawn)]
    return Section(subject, X, target, features, columns, some_rows(complete, MAX_POINTS))


def _require_readable(subject: Subject, X: Samples) -> None:
    """Refuse what the model would refuse, without paying for a prediction where that is dear."""
    if subject.inner.traits.takes_missing_values:
        subject.predict(X)
    else:
        subject.transformed(X).require_numbers()


def _read_target(subject: Subject, X: Samples, y: Target) -> Feature:
    name = y.name or subject.estimator.fitted.target or "y"
    if not subject.estimator.is_classifier:
        return Feature(name, y.floats(X))
    rows = [i for i, value in enumerate(y) if not is_missing(value)]
    y.take(rows).classes(X.take(rows))  # refuses what is not a label
    return read_feature(name, y, list(subject.inner.fitted.classes))
