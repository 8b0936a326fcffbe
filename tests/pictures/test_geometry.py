"""What is drawn lies where the mathematics puts it."""

import math
import random
from itertools import pairwise, product

import pytest
from pytest import approx

import refml
from refml import plot
from refml.teaching.pictures import scales
from refml.teaching.pictures.contours import outlines
from refml.teaching.pictures.marks import BLUE, COLOURS, ORANGE, RED
from tests.pictures.reading import Axes, texts

BOUNDARY = {"fill": "none", "stroke_width": "1.4"}
MARGIN = {"stroke_dasharray": "5 4"}
FIT = {"stroke": RED, "stroke_width": "2.2"}


def rings(axes):
    widths = {path.get("stroke-width") for path in axes.paths if "a" in path.get("d")}
    return axes.points(fill="none", stroke_width=max(widths, key=float))


def near(points, tolerance=0.01):
    return [approx(point, abs=tolerance) for point in points]


def area(loop):
    return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairwise(loop))) / 2


def test_a_circle_is_round_to_a_fraction_of_a_pixel():
    found = outlines(lambda pixels: [math.dist(p, (200, 150)) < 100 for p in pixels], [], 10_000)
    [loop] = found[1]
    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in pairwise(loop)]
    assert max(abs(math.dist(p, (200, 150)) - 100) for p in loop + middles) < 0.25


def test_an_island_between_the_coarse_lines_is_found_from_its_seed():
    def island(pixels):
        return [28.3 < x < 32.7 and 40.6 < y < 43.6 for x, y in pixels]

    [loop] = outlines(island, [(30, 42)], 10_000, square=True)[1]
    assert area(loop) == approx(4.4 * 3, rel=0.05)


def test_the_three_points_have_the_textbooks_boundary_and_margins():
    X, y = refml.load_example("three-points")
    axes = Axes(plot(refml.SVC(kernel="linear", C=math.inf).fit(X, y), X, y))
    for x1, x2 in product([1, 1.5, 2], [-0.02, 0.02]):
        assert axes.covers((x1, 4 - x1 + x2), fill=ORANGE) == (x2 > 0)
    assert {round(x1 + x2, 1) for x1, x2 in axes.points(**MARGIN)} <= {2, 6}
    assert rings(axes) == near([(3, 3), (1, 1)])


def test_curved_boundaries_and_margins_are_level_sets():
    X, y = refml.load_example("ellipse")
    model = refml.Standardized(refml.SVC(C=10)).fit(X, y)
    picture = plot(model, X, y)
    axes = Axes(picture)
    assert max(map(abs, model.decision_function(axes.points(**BOUNDARY)))) < 0.02
    on_margins = model.decision_function(axes.points(**MARGIN))
    assert {round(f, 1) for f in on_margins} == {-1, 1}
    assert rings(axes) == near([X[i] for i in model.estimator_.support_])
    assert len(picture.svg.encode()) < 200_000


@pytest.mark.parametrize("model", [refml.LogisticRegression(alpha=1), refml.C45Classifier()])
def test_each_of_three_regions_is_where_its_class_is_predicted(model):
    X, y = refml.load_example("iris")
    picture = plot(model.fit(X, y), X, y, kind="regions", features=["petal_width", 2])
    assert "sepal_length = 5.8, sepal_width = 3." in texts(picture)
    axes, rng = Axes(picture), random.Random(0)
    for _ in range(40):
        width, length = rng.uniform(0.1, 2.5), rng.uniform(1, 6.9)
        [predicted] = model.predict([[5.8, 3, length, width]])
        covering = [k for k in range(3) if axes.covers((width, length), fill=COLOURS[k])]
        assert covering == [model.classes_.index(predicted)]


def test_other_rows_than_the_training_rows_get_no_rings():
    X, y = refml.load_example("three-points")
    picture = plot(refml.SVC(kernel="linear").fit(X, y), [[0, 0], [5, 5], [1, 2]], [-1, 1, -1])
    assert "no support vector is ringed" in texts(picture)


def test_the_tube_is_epsilon_either_side_of_the_line():
    X, y = [[0], [2], [4]], [0, 5, 10]
    axes = Axes(plot(refml.SVR(kernel="linear", C=10, epsilon=1).fit(X, y), X, y))
    for x, gap in product([0, 3], [-1.05, -0.95, 0.95, 1.05]):
        assert axes.covers((x, 2 * x + 1 + gap), fill=ORANGE) == (abs(gap) < 1)
    assert rings(axes) == near([(0, 0), (4, 10)], 0.02)


def test_rows_keep_their_residuals_when_a_column_is_held():
    X = [[0, 0], [1, 5], [2, 1], [3, 2], [4, 9]]
    y = [2 * a + 10 * b for a, b in X]
    axes = Axes(plot(refml.LinearRegression().fit(X, y), X, y, features=0))
    assert axes.points(fill=BLUE) == near([(a, 2 * a + 20) for a in range(5)], 0.02)


def test_the_logistic_curve_is_the_sigmoid():
    X, y = [[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1]
    curve = Axes(plot(refml.LogisticRegression().fit(X, y), X, y, kind="line")).points(**FIT)
    assert len(curve) > 3
    assert curve == near([(x, 1 / (1 + 2 * 4**-x)) for x, _ in curve])


@pytest.mark.parametrize(("p", "radius"), [(1, 2.5), (2, math.hypot(1, 1.5)), (math.inf, 1.5)])
def test_the_ball_passes_through_the_nearest_neighbour(p, radius):
    points = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]
    tree = refml.KDTree(points, leaf_size=1, p=p, split="cycle")
    axes = Axes(plot(tree, query=[3, 4.5]))
    gaps = [(abs(x - 3), abs(y - 4.5)) for x, y in axes.points(stroke=RED)]
    lengths = [
        max(gap) if p == math.inf else (gap[0] ** p + gap[1] ** p) ** (1 / p) for gap in gaps
    ]
    assert len(lengths) >= 4
    assert lengths == approx([radius] * len(lengths), abs=0.02)
    assert axes.covers((4, 7), fill=ORANGE)
    assert not axes.covers((8, 1), fill=ORANGE)


def test_the_cross_validation_curve_shows_leave_one_out_by_hand():
    # With k = 1 each row's neighbour is its twin; with k = 3 the other class outvotes it.
    X, y = [[0], [1], [10], [11]], list("aabb")
    picture = plot(refml.KNeighborsClassifier(), X, y, grid={"n_neighbors": [1, 3]}, cv="loo")
    assert Axes(picture).points(fill=BLUE, stroke="currentColor") == near([(1, 1), (3, 0)])
    assert "best: k = 1" in texts(picture)


def test_newtons_objective_falls_to_the_known_minimum():
    X, y = [[0], [0], [0], [1], [1], [1]], [0, 0, 1, 0, 1, 1]
    points = Axes(plot(refml.LogisticRegression(), X, y, kind="convergence")).points(fill=BLUE)
    assert [round(step) for step, _ in points] == list(range(1, len(points) + 1))
    assert points[-1][1] == approx(-4 * math.log(2 / 3) - 2 * math.log(1 / 3), abs=1e-4)


def test_the_losses_follow_their_formulas():
    axes = Axes(plot(kind="losses"))
    formulas = [
        lambda z: max(0, 1 - z),
        lambda z: max(0, 1 - z) ** 2,
        lambda z: math.exp(-z),
        lambda z: math.log(1 + math.exp(-z)),
    ]
    for colour, loss in zip(COLOURS, formulas):
        curve = axes.points(stroke=colour)
        assert curve
        assert curve == near([(z, loss(z)) for z, _ in curve], 0.02)


@pytest.mark.parametrize(
    ("extent", "title", "labels"),
    [
        ((-0.01, 0.31), "x", "0 0.05 0.1 0.15 0.2 0.25 0.3"),
        ((1e12 - 2.5, 1e12 + 2.5), "x − 1e12", "−2 −1 0 1 2"),
        ((0.5e-20, 5.5e-20), "x", "1e−20 2e−20 3e−20 4e−20 5e−20"),
    ],
)
def test_ticks_are_round_and_short(extent, title, labels):
    scale = scales.linear("x", extent)
    assert (scale.title, [text for _, text in scale.ticks]) == (title, labels.split())
