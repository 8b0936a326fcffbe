"""More columns than rows. The expected values come from the gradient, written out here."""

import random
from math import exp

import pytest

from refml import SVC, LogisticRegression, PrimalSVC


def wide(n, d, units=(1,), offset=0):
    rng = random.Random(n)
    X = [[offset + rng.gauss(0, 1) * units[j % len(units)] for j in range(d)] for _ in range(n - 1)]
    return [*X, X[1]], [i % 2 for i in range(n)]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("units", "offset"), [((1,), 0), ((1e-3, 1, 1e3), 0), ((1,), 100)])
def test_the_gradient_is_zero(units, offset, intercept):
    X, y = wide(9, 3000, units, offset)
    model = LogisticRegression(2, intercept).fit(X, y)
    r = [y_i - 1 / (1 + exp(-f)) for y_i, f in zip(y, model.decision_function(X))]
    pull = [sum(r_i * x[j] for r_i, x in zip(r, X)) for j in range(3000)]
    assert [2 * w for w in model.coef_] == pytest.approx(pull, abs=1e-7)


def test_softmax_and_the_primal_losses_take_the_same_road():
    X, y = wide(9, 40)
    padded = [*X, *[X[0]] * 40]  # the same problem, but no longer wide
    weights = [1 / 41] + [1] * 8 + [1 / 41] * 40
    for model, labels in [
        (LogisticRegression(1), [0, 1, 2] * 3),
        (PrimalSVC(loss="exponential"), y),
    ]:
        tall = model.clone().fit(padded, labels + [0] * 40, weights)
        assert model.fit(X, labels).intercept_ == pytest.approx(tall.intercept_, abs=1e-8)
    assert PrimalSVC().fit(X, y).coef_ == pytest.approx(SVC(kernel="linear").fit(X, y).coef_)


def test_equal_rows_span_nothing():
    model = LogisticRegression(1).fit([[1, 2, 3, 4, 5]] * 2, [0, 1])
    assert (model.coef_, model.intercept_) == ([0] * 5, 0)
