"""The cells of a kd-tree, and what one query makes of them."""

from collections.abc import Sequence
from math import cos, inf, sin, tau
from typing import cast

from refml.errors import InputError
from refml.estimators.base import Estimator
from refml.estimators.inputs.cells import listed
from refml.estimators.inputs.frames import column_names
from refml.estimators.inputs.neighbors import checked_k
from refml.estimators.inputs.samples import as_samples
from refml.estimators.kd_tree import KDTree
from refml.estimators.models.neighbors import NeighborsModel
from refml.numerics.fast import kd_tree
from refml.numerics.fast.kd_search import Visit, search
from refml.numerics.fast.kd_tree import Cell, Tree
from refml.numerics.neighbors.distances import Distance, Neighbor, Point, lp_distance
from refml.numerics.steps import recorded
from refml.teaching.pictures import marks, scales
from refml.teaching.pictures.features import find_columns, some_rows
from refml.teaching.pictures.marks import Marker, Stroke, Wash
from refml.teaching.pictures.numbering import number_rows
from refml.teaching.pictures.page import HEIGHT, WIDTH, Page, Panel
from refml.teaching.pictures.section import MAX_POINTS
from refml.teaching.pictures.subject import Subject, description
from refml.teaching.pictures.svg import INK, Picture, Pixel, label, polygons, polyline, simplified
from refml.text import counted, figure
from refml.textbook import kd_tree as textbook
from refml.textbook.matrix import Vector

MAX_DEPTH = 10  # deeper cells are too small to see
SEARCHED, BALL = Wash(marks.ORANGE, 0.24), Stroke(marks.RED, 1.8)
QUERY = Marker(marks.RED, 6.5, marks.CROSS)


def kd_cells(
    model: Estimator | KDTree, features: object = None, query: object = None, k: object = None
) -> Picture:
    """The planes of the tree, the leaves that the search opens, and the ball that it ends with."""
    row = None if query is None else as_samples([listed(query, "query")], "query")
    if isinstance(model, KDTree):
        tree, p, usual_k, columns = model.tree, model.p, 1, model.columns
        page = Page("kd-tree search", f"KDTree, p = {figure(p)}")
    else:
        subject, page = Subject(model), Page("kd-tree search", description(model))
        found = cast("NeighborsModel", subject.model)
        tree, p, usual_k = found.tree, found.p, found.k
        if subject.inner is not model:
            page.notes.append("The axes are the columns as the tree sees them.")
            row = row and subject.transformed(row)
        if found.algorithm == "brute":
            page.notes.append("The model itself compares every row, and finds the same neighbours.")
        columns = subject.inner.fitted.columns
    points, names = list(zip(*tree.columns)), column_names(columns, len(tree.columns))
    if tree.root.axis is None:  # one leaf would show nothing
        page.notes.append("So few rows fit in one leaf; this is the textbook's tree and search.")
    root = textbook.build(points, range(len(points))) if _is_for_the_textbook(tree) else None
    tree = Tree(_as_drawn(root, tree.columns), {}) if root else tree
    axes = _first_cut(tree) if features is None else find_columns(features, names, (1, 2))
    q = row.floats()[0] if row else _centre(tree)
    if len(q) != len(names):
        have, need = counted(len(q), "value"), counted(len(names), "column")
        raise InputError(f"the query has {have}, but the tree has {need}")
    k, distance = checked_k("k", usual_k if k is None else k, len(points)), lp_distance(p)

    if root:
        compared, neighbors = _textbook_search(root, points, q, k, distance)
    else:
        steps, neighbors = recorded(search(tree, q, k, distance))
        compared = {i for step in steps if isinstance(step, Visit) for i in step.node.rows}
        compared |= {j for i in compared for j in tree.copies.get(i, ())}
    radius = neighbors[-1][0]
    plane = Plane(tree, names, axes, q, radius)
    plane.draw_cells(compared)

    drawn = some_rows(range(len(points)), MAX_POINTS)
    size = marks.marker_radius(len(drawn))
    for marker, rows in [
        (Marker(marks.GREY, 0.8 * size), [i for i in drawn if i not in compared]),
        (Marker(marks.BLUE, size), [i for i in drawn if i in compared]),
        (marks.ring_around(size), [i for _, i in neighbors]),
    ]:
        marker.draw(plane.panel.data, (plane.at(points[i], i) for i in rows))
    BALL.draw(plane.panel.data, polygons([plane.ball(radius, distance)]))
    QUERY.draw(plane.panel.data, [plane.at(q, (len(points) - 1) / 2)])

    page.keys += [
        (QUERY, "query"),
        (BALL, f"radius {figure(radius, 3)}"),
        (Marker(radius=6.5), f"{k:,} nearest"),
        (SEARCHED, "searched"),
        (Marker(marks.BLUE), f"{len(compared):,} compared"),
        (Marker(marks.GREY, 3.2), f"{len(points) - len(compared):,} skipped"),
    ]
    if not row:
        page.notes.append("The query is at the middle of the data's range.")
    if len(names) > len(axes):
        page.notes.append(
            f"In the other {counted(len(names) - len(axes), 'column')} the cells and the ball are "
            "cut through the query. Rows are projected, so one that looks near may be far."
        )
    if len(drawn) < len(points):
        page.notes.append(f"{len(drawn):,} of {len(points):,} rows are drawn.")
    number_rows(page, plane.panel, {i: plane.at(points[i], i) for i in drawn})
    return page.with_panels(plane.panel)


class Plane:
    """The plane through the query along the chosen axes. With one axis, the other is the row."""

    def __init__(
        self, tree: Tree, names: Sequence[str], axes: Sequence[int], q: Point, radius: float
    ) -> None:
        self.tree, self.axes, self.q = tree, axes, q
        spans = [scales.span([*tree.columns[j], q[j] - radius, q[j] + radius], 0.08) for j in axes]
        if len(axes) == 2:
            spans = list(scales.to_same_scale(spans[0], spans[1], WIDTH / HEIGHT, most=3))
        by_row = scales.linear("row", scales.span([0, len(tree.columns[0]) - 1]), whole=True)
        across, up, *_ = *(scales.linear(label(names[j]), s) for j, s in zip(axes, spans)), by_row
        self.panel = Panel(across, up)

    def at(self, x: Point, row: float) -> Pixel:
        """Where a point is drawn."""
        return self.panel.at(x[self.axes[0]], x[self.axes[1]] if self.axes[1:] else row)

    def ball(self, radius: float, distance: Distance) -> list[Pixel]:
        """The outline of all that is within the radius of the query."""
        if len(self.axes) == 1:
            centre = self.q[self.axes[0]]
            return _box(self.panel.at(centre - radius, -inf), self.panel.at(centre + radius, inf))
        directions = [(cos(tau * k / 360), sin(tau * k / 360)) for k in range(360)]
        x, y = (self.q[j] for j in self.axes)
        reaches = [radius / distance((0, 0), direction) for direction in directions]
        return simplified(
            [self.panel.at(x + r * dx, y + r * dy) for r, (dx, dy) in zip(reaches, directions)]
        )

    def draw_cells(self, compared: set[int]) -> None:
        """Shade the leaves whose rows were compared, and draw each cut: the earlier, the bolder."""
        cuts: list[list[str]] = [[] for _ in range(MAX_DEPTH)]
        leaves = []
        for cell in filter(self._meets, kd_tree.cells(self.tree)):
            node = cell.node
            if node.axis is None and not compared.isdisjoint(node.rows):
                leaves.append(_box(self.at(cell.low, -inf), self.at(cell.high, inf)))
            elif node.axis is not None and node.axis in self.axes and cell.depth < MAX_DEPTH:
                low = kd_tree.moved(cell.low, node.axis, node.threshold)
                high = kd_tree.moved(cell.high, node.axis, node.threshold)
                cuts[cell.depth].append(polyline([self.at(low, -inf), self.at(high, inf)]))
        SEARCHED.draw(self.panel.data, polygons(leaves))
        for depth, paths in enumerate(cuts):
            Stroke(INK, max(1.8 * 0.72**depth, 0.3)).draw(self.panel.data, "".join(paths))

    def _meets(self, cell: Cell) -> bool:
        others = (j for j in range(len(self.q)) if j not in self.axes)
        return all(cell.low[j] <= self.q[j] < cell.high[j] for j in others)


def _is_for_the_textbook(tree: Tree) -> bool:
    """Whether the tree is one leaf, or has a point in each node and takes the axes in turn."""
    cells, d = kd_tree.cells(tree), len(tree.columns)
    return bool(tree.root.rows) and all(c.node.axis in (None, c.depth % d) for c in cells)


def _as_drawn(node: textbook.Node, columns: kd_tree.Columns) -> kd_tree.Node:
    """The textbook's tree, in the form that has cells."""
    left, right = (
        _as_drawn(child, columns) if child else None for child in (node.left, node.right)
    )
    axis = node.axis if left else None
    return kd_tree.Node(columns, [node.row], axis, float(node.point[node.axis]), left, right)


def _textbook_search(
    root: textbook.Node, points: Sequence[Point], q: Point, k: int, distance: Distance
) -> tuple[set[int], list[Neighbor]]:
    """The rows that it measures, which are those of every node it passes, and the nearest."""
    row_of, measured = {id(x): i for i, x in enumerate(points)}, set[int]()

    def measure(q: Vector, x: Vector) -> float:
        measured.add(row_of[id(x)])
        return distance(cast("Point", q), cast("Point", x))

    return measured, [(float(d), i) for d, i in textbook.search(root, q, k, measure)]


def _first_cut(tree: Tree) -> list[int]:
    """The first two axes that the tree cuts."""
    by_depth = sorted(kd_tree.cells(tree), key=lambda cell: cell.depth)
    cut = [cell.node.axis for cell in by_depth if cell.node.axis is not None]
    return sorted(list(dict.fromkeys([*cut, *range(len(tree.columns))]))[:2])


def _centre(tree: Tree) -> Point:
    return [min(column) / 2 + max(column) / 2 for column in tree.columns]


def _box(a: Pixel, b: Pixel) -> list[Pixel]:
    return [a, (b[0], a[1]), b, (a[0], b[1])]
