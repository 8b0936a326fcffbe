from math import exp, log

import pytest
from hypothesis import given

from refml import SVC, InputError, PrimalSVC, load_example
from tests.svm.problems import blobs, costs, labelled

LOSSES = {
    "hinge": lambda z: max(0, 1 - z),
    "squared_hinge": lambda z: max(0, 1 - z) ** 2,
    "logistic": lambda z: log(1 + exp(-z)),
    "exponential": lambda z: exp(-z),
}


def objective(loss, X, y, C, theta):
    *w, b = theta
    margins = (y_i * (sum(a * c for a, c in zip(w, x)) + b) for x, y_i in zip(X, y))
    return sum(a * a for a in w) / 2 + C * sum(map(LOSSES[loss], margins))


@pytest.mark.parametrize("loss", LOSSES)
@given(labelled(), costs)
def test_no_nearby_plane_is_better(loss, data, C):
    model = PrimalSVC(C, loss).fit(*data)
    theta = [*model.coef_, model.intercept_]
    least = objective(loss, *data, C, theta)
    for j in range(3):
        for change in (-1e-4, 1e-4):
            moved = [a + change * (k == j) for k, a in enumerate(theta)]
            assert objective(loss, *data, C, moved) >= least * (1 - 1e-13)


@given(labelled(), costs)
def test_the_primal_solver_and_smo_agree(data, C):
    primal, dual = PrimalSVC(C).fit(*data), SVC(C, "linear", solver="smo", tol=1e-11).fit(*data)
    assert [*primal.coef_, primal.intercept_] == pytest.approx(
        [*dual.coef_, dual.intercept_], abs=1e-8
    )
    P = objective("hinge", *data, C, [*primal.coef_, primal.intercept_])
    assert -dual.certificate_.dual_objective == pytest.approx(P, abs=1e-8)


@pytest.mark.parametrize("loss", LOSSES)
def test_a_weight_is_a_repeated_row(loss):
    X, y = blobs(20, 2)
    weighted = PrimalSVC(loss=loss).fit(X, y, [2, 0] + [1] * 18)
    repeated = PrimalSVC(loss=loss).fit([X[0], X[0], *X[2:]], [y[0], y[0], *y[2:]])
    assert weighted.coef_ == pytest.approx(repeated.coef_, abs=1e-8)


def test_mean_loss():
    X, y = blobs(40, 2)
    model = PrimalSVC(loss="logistic").fit(X, y)
    margins = [y_i * f for y_i, f in zip(y, model.decision_function(X))]
    assert model.mean_loss(X, y) == pytest.approx(sum(map(LOSSES["logistic"], margins)) / 40)
    assert model.mean_loss(X, y, "zero_one") == pytest.approx(1 - model.score(X, y))
    with pytest.raises(InputError, match="the class 7"):
        model.mean_loss(X[:1], [7])


def test_more_classes_go_one_against_one():
    X, y = load_example("iris")
    assert PrimalSVC().fit(X, y).predict(X) == SVC(kernel="linear").fit(X, y).predict(X)
    with pytest.raises(InputError, match="loss must be one of"):
        PrimalSVC(loss="zero_one").fit(X, y)


def test_a_multiplier_of_1e_minus_10():
    """The far positive row reaches its margin at w = 2 / 10⁵, by a multiplier of w / 10⁵."""
    X, y = [[0]] * 9 + [[1e5], [-1e5]], [0] * 8 + [1, 1, 0]
    model = PrimalSVC().fit(X, y)
    assert [*model.coef_, model.intercept_] == pytest.approx([2e-5, -1], rel=1e-9)
