"""The polynomial kernel on unscaled columns, and the options that name a method."""

import random
from itertools import pairwise
from math import inf

import pytest
from hypothesis import given

from refml import (
    SVC,
    SVR,
    ConvergenceError,
    InputError,
    Matrix,
    Standardized,
    audit,
    explain,
    load,
    load_example,
    plot,
    save,
)
from refml.numerics.fast.graded_basis import graded_basis
from refml.numerics.fast.interior_point import InteriorStep
from refml.numerics.svm import attempts
from refml.numerics.svm.machine import CentredDual
from refml.numerics.svm.pairs import RULES
from refml.numerics.svm.smo import PairStep
from tests.svm.problems import blobs, labelled

# R's `trees`: the girth, height and volume of 31 black cherry trees. From Ryan, Joiner and Ryan,
# The Minitab Student Handbook (1976).
GIRTH = """8.3 8.6 8.8 10.5 10.7 10.8 11 11 11.1 11.2 11.3 11.4 11.4 11.7 12 12.9 12.9 13.3
    13.7 13.8 14 14.2 14.5 16 16.3 17.3 17.5 17.9 18 18 20.6"""
HEIGHT = """70 65 63 72 81 83 66 75 80 75 79 76 76 69 75 74 85 86 71 64 78 80 74 72 77 81 82 80
    80 80 87"""
VOLUME = """10.3 10.3 10.2 16.4 18.8 19.7 15.6 18.2 22.6 19.9 24.2 21 21.4 21.3 19.1 22.2 33.8
    27.4 25.7 24.9 34.5 31.7 36.3 38.3 42.6 55.4 55.7 58.3 51.5 51 77"""
TREES = [[float(g), float(h)] for g, h in zip(GIRTH.split(), HEIGHT.split())]
VOLUMES = list(map(float, VOLUME.split()))


def ledger(n, columns):
    """A year, amounts of very different sizes, a flag, and a total of two of the others."""
    rng = random.Random(n)
    X = [
        [
            rng.randint(1990, 2020),
            rng.randint(0, 1),
            *(rng.randint(1, 10 ** (1 + j % 4)) for j in range(columns - 3)),
        ]
        for _ in range(n)
    ]
    return [[*x, x[0] + x[2]] for x in X], [x[2] + x[1] + rng.gauss(0, 2) for x in X]


def between(X):
    return [[(a + b) / 2 for a, b in zip(x, z)] for x, z in pairwise(X)]


@pytest.mark.parametrize("kind", [SVC, SVR])
@pytest.mark.parametrize(("X", "y"), [(TREES, VOLUMES), ledger(40, 4), ledger(14, 7)])
def test_unscaled_columns_give_the_exact_answer(kind, X, y):
    y = y if kind is SVR else [i % 3 == 0 for i in range(len(y))]
    model, exact = (kind(kernel="poly", exact=exact).fit(X, y) for exact in (False, True))
    f, right = ([f for (f,) in m.evidence(m.query(X + between(X)))] for m in (model, exact))
    assert f == pytest.approx(right, abs=1e-7 * (max(right) - min(right)))
    assert audit(model, X, y).ok


def test_many_rows_of_one_column():
    """With ε = 0 and a cubic for a target, only that cubic has no loss, and C is large."""
    X = [[40 + i / 5] for i in range(272)]
    y = [(x - 50) * (x - 70) * (x - 90) / 1000 for (x,) in X]
    assert SVR(kernel="poly", epsilon=0, C=100).fit(X, y).predict([[60]]) == pytest.approx([3])


def test_features_that_span_twenty_powers_of_ten():
    rng = random.Random(0)
    X = [
        [rng.randint(1985, 1995), p := rng.uniform(1e6, 3e7), p * rng.uniform(10, 20), rng.random()]
        for _ in range(40)
    ]
    y = [rng.gauss(50, 10) for _ in X]
    model, exact = (SVR(kernel="poly", exact=exact).fit(X, y) for exact in (False, True))
    assert model.predict(X) == pytest.approx(exact.predict(X), abs=1e-4)


def test_many_classes_share_the_work_and_the_interior_solver_ignores_it(monkeypatch):
    monkeypatch.setattr(attempts, "WORK", 31 * 10 * 30)  # just enough for two classes

    def uses_features(classes, **params):
        steps = SVC(kernel="poly", **params).steps(TREES, [i % classes for i in range(31)])
        return next(step for step in steps if isinstance(step, CentredDual)).on_features

    assert [uses_features(2), uses_features(3)] == [True, False]
    assert uses_features(3, solver="interior")
    with pytest.raises(InputError, match="10,000 polynomial features, and these are 10,660"):
        SVC(kernel="poly", solver="interior").fit(*blobs(4, 38))


def test_a_hard_margin():
    X, y = [[2000 + i] for i in range(20)], [5 <= i < 12 for i in range(20)]
    model = SVC(kernel="poly", C=inf, degree=2).fit(X, y)
    assert model.decision_function([[2004], [2005], [2011], [2012]]) == pytest.approx(
        [-1, 1, 1, -1], abs=1e-5
    )


def test_a_model_with_a_w_is_saved_drawn_and_explained(tmp_path):
    model = SVR(kernel="poly").fit(TREES, VOLUMES)
    assert len(model.fitted.model.machines[0].w) == 10
    assert not hasattr(model, "coef_")
    save(model, tmp_path / "m.json")
    assert load(tmp_path / "m.json").predict(TREES) == model.predict(TREES)
    assert "φ has 10 features" in str(explain(model, TREES, VOLUMES))
    large = [volume > 25 for volume in VOLUMES]
    assert "<svg" in plot(SVC(kernel="poly").fit(TREES, large), TREES, large).svg


def test_an_audit_judges_the_w_that_predicts():
    model = SVR(kernel="poly").fit(TREES, VOLUMES)
    model.fitted.model.machines[0].w[0] *= 1.001
    assert not audit(model, TREES, VOLUMES).ok


def test_too_many_features_are_refused_with_advice_that_works():
    X, y = ledger(60, 45)
    X = [[a + 10**6 for a in x] for x in X]
    with pytest.raises(ConvergenceError, match=r"Standardized.*gamma='scale'"):
        SVR(kernel="poly").fit(X, y)
    assert Standardized(SVR(kernel="poly", gamma="scale")).fit(X, y).score(X, y) > 0.5


@given(labelled())
def test_the_graded_basis_keeps_every_inner_product(data):
    X = Matrix([a, 0.0, b * 1e6, a + b * 1e6, 7.0, a * a] for a, b in data[0])
    L, V = graded_basis(X)
    for x, rotated in zip(X, L @ V):
        assert rotated == pytest.approx([a - b for a, b in zip(x, X[0])], abs=1e-7)
    if any(V[0]):
        identity = [int(i == j) for i in range(len(V)) for j in range(len(V))]
        assert [entry for row in V @ V.T for entry in row] == pytest.approx(identity, abs=1e-12)


@pytest.mark.parametrize("selection", RULES)
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_a_named_selection_takes_pair_steps(kernel, selection):
    X, y = load_example("overlap")
    model = SVC(kernel=kernel, degree=2, selection=selection)
    kinds = set(map(type, model.steps(X, y)))
    assert PairStep in kinds and InteriorStep not in kinds
    expected = SVC(kernel=kernel, degree=2).fit(X, y).decision_function(X)
    assert model.decision_function(X) == pytest.approx(expected, abs=1e-6)


def test_a_selection_cannot_go_with_the_interior_point_method():
    with pytest.raises(InputError, match="takes no pair steps"):
        SVC(kernel="linear", solver="interior", selection="textbook").fit(*blobs(10, 2))


def test_gamma_scale_counts_each_row_once():
    """The cells 0, 2 and 4 have the variance 8/3; with the last twice it is 11/4."""
    data = [[0], [2], [4]], [0, 1, 1], [1, 1, 2]
    assert SVC(gamma="scale").fit(*data).kernel_.gamma == pytest.approx(3 / 8)
    assert SVC().fit(*data).kernel_.gamma == pytest.approx(4 / 11)
