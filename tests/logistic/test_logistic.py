import math
import random
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from refml import (
    ConvergenceError,
    InputError,
    LogisticRegression,
    SeparationError,
    cross_validate,
    load_example,
)
from refml.estimators.inputs import Samples
from refml.numerics.linalg.feasibility import Direction, separate_weakly
from refml.numerics.optimality.gradient import FitInputs
from refml.numerics.regression import gradient_ascent, separation
from refml.textbook.matrix import exactly
from tests.hard_cases import HARD_CASES

seeds = st.integers(0, 10**6)


def overlapping(seed, K=2, n=12):
    """Three points that carry every class rule out separation."""
    rng = random.Random(seed)
    X = [[rng.randint(-20, 20), rng.randint(-20, 20)] for _ in range(n)]
    y = [rng.randrange(K) for _ in X]
    return X + [[0, 0], [9, 0], [0, 9]] * K, y + [k for k in range(K) for _ in range(3)]


def flat(rows):
    return [entry for row in rows for entry in row]


def numbers(model):
    return flat(model.fitted.model.coefficients) + flat(model.fitted.model.standard_errors)


def assert_separated(X, y, **params):
    with pytest.raises(SeparationError, match="alpha") as caught:
        LogisticRegression(**params).fit(X, y)
    classes, error = sorted(set(y)), caught.value
    W, b = (error.w, error.b) if len(classes) > 2 else ([[0] * len(X[0]), error.w], [0, error.b])
    leads = []
    for x, label in zip(X, y):
        f = [sum(w_j * Fraction(a) for w_j, a in zip(w, x)) + b_k for w, b_k in zip(W, b)]
        leads += [f[classes.index(label)] - f_k for f_k in f]
    assert min(leads) == 0 < max(leads)
    return error


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_the_default_has_no_penalty(solver):
    case = HARD_CASES["logit-default-penalty"]
    model, right = LogisticRegression(solver=solver).fit(case["X"], case["y"]), case["right_answer"]
    assert [*model.coef_, model.intercept_] == pytest.approx([*right["w"], right["b"]], rel=1e-9)
    assert model.predict_proba(case["query"])[0] == pytest.approx([0.25, *right["p"]])
    assert model.decision_function([[0]]) == pytest.approx([right["b"]])
    assert model.predict([[0], [1]]) == [0, 1]
    assert model.standard_errors_ == pytest.approx([math.sqrt(8 / 3)])
    assert model.intercept_standard_error_ == pytest.approx(math.sqrt(4 / 3))
    assert model.log_likelihood_ == pytest.approx(6 * math.log(0.75) + 2 * math.log(0.25))


def test_softmax_on_a_table_gives_its_log_odds_ratios():
    X, y, counts = [[0]] * 3 + [[1]] * 3, list("abcabc"), [1, 2, 4, 3, 3, 1]
    model = LogisticRegression().fit(X, y, counts)
    assert flat(model.coef_) == pytest.approx([0, -math.log(2), -math.log(12)])
    assert model.intercept_ == pytest.approx([0, math.log(2), math.log(4)])
    variances = [None, 1 + 1 / 2 + 2 / 3, 1 + 1 / 4 + 1 / 3 + 1]
    assert [e and e**2 for e in flat(model.standard_errors_)] == pytest.approx(variances)
    assert model.predict_proba([[1]])[0] == pytest.approx([3 / 7, 3 / 7, 1 / 7])
    assert model.predict([[0]]) == ["c"] and model.classes_ == ["a", "b", "c"]


def test_the_first_step_is_recorded_in_the_users_units():
    """At zero g = Zᵀ(½ − t) and H = ZᵀZ / 4."""
    X, y = [[10]] * 4 + [[12]] * 4, [0, 0, 0, 1, 0, 1, 1, 1]
    first = next(LogisticRegression().steps(X, y))
    assert [*first.gradient, *first.step, first.length] == pytest.approx([-2, 0, 1, -11, 1])


def test_a_tie_goes_to_the_earliest_class():
    for classes in ("ab", "abc"):
        model = LogisticRegression(1, False).fit([[k] for k in range(len(classes))], list(classes))
        assert model.predict([[0]]) == ["a"]


@given(seeds, st.sampled_from([2, 3]), st.sampled_from([0, 0.5]))
def test_a_weight_of_two_is_a_repeated_row_and_zero_is_none(seed, K, alpha):
    X, y = overlapping(seed, K)
    weights = [2] + [1] * (len(X) - 1) + [0]
    weighted = LogisticRegression(alpha).fit([*X, [1e300, 0]], [*y, 7], weights)
    repeated = LogisticRegression(alpha).fit([*X, X[0]], [*y, y[0]])
    assert numbers(weighted) == pytest.approx(numbers(repeated), abs=1e-9)


@given(seeds, st.sampled_from([2, 3]), st.sampled_from([2.0**-600, 1000, 2.0**600]))
def test_timestamps_and_units_change_nothing(seed, K, unit):
    X, y = overlapping(seed, K)
    plain, moved = LogisticRegression(), LogisticRegression()
    steps = list(plain.steps(X, y))
    assert len(list(moved.steps([[1.7e12 + a, b * unit] for a, b in X], y))) <= len(steps) + 1
    for part in ("coefficients", "standard_errors"):
        ours, theirs = (getattr(model.fitted.model, part)[-1] for model in (moved, plain))
        assert [ours[0], ours[1] * unit] == pytest.approx(theirs[:2], abs=1e-10)


@pytest.mark.parametrize("K", [2, 3])
def test_nearly_dependent_columns_are_fitted_in_full(K):
    (X, y), tiny = overlapping(0, K), 2.0**-30
    plain = LogisticRegression().fit(X, y)
    close = LogisticRegression().fit([[a, a + tiny * b] for a, b in X], y)
    assert close.log_likelihood_ == pytest.approx(plain.log_likelihood_, rel=1e-6)
    assert close.fitted.model.coefficients[-1][1] * tiny == pytest.approx(
        plain.fitted.model.coefficients[-1][1], rel=1e-5
    )


def test_a_far_outlier_on_its_own_side_changes_nothing():
    case = HARD_CASES["logit-default-penalty"]
    model = LogisticRegression().fit([*case["X"], [1e30]], [*case["y"], 1])
    assert model.coef_ == pytest.approx(case["right_answer"]["w"], rel=1e-9)


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("alpha", [0, 2])
def test_the_solvers_agree(K, intercept, alpha):
    X, y = overlapping(3, K)
    newton, ascent = (
        LogisticRegression(alpha, intercept, solver).fit(X, y) for solver in ("newton", "gradient")
    )
    assert numbers(ascent) == pytest.approx(numbers(newton), abs=1e-8)


def test_gradient_ascent_that_runs_out_of_steps_raises(monkeypatch):
    monkeypatch.setattr(gradient_ascent, "MAX_STEPS", 1)
    with pytest.raises(ConvergenceError, match="newton"):
        LogisticRegression(solver="gradient").fit(*overlapping(0))


@pytest.mark.parametrize("K", [2, 3])
def test_dependent_columns_give_the_limit_of_a_small_penalty(K):
    X, y = overlapping(1, K)
    X = [[a, b, 3 * a + 1, 5] for a, b in X]
    model, penalised = LogisticRegression().fit(X, y), LogisticRegression(1e-6).fit(X, y)
    rows = penalised.fitted.model.coefficients
    limit = [a - (first if K > 2 else 0) for a, first in zip(rows[-1], rows[0])]
    assert model.fitted.model.coefficients[-1] == pytest.approx(limit, abs=1e-6)
    assert [(each.column, each.on) for each in model.certificate_.dependences] == [
        (2, (0,)),
        (3, ()),
    ]
    known = [e is not None for e in model.fitted.model.standard_errors[-1]]
    assert known == [False, True, False, False, False]


def test_a_small_penalty_shares_a_coefficient_between_multiples_of_a_column():
    X = [[x, 0.1 * x + 3, 1000 * x] for x in (-1.3, -0.4, 0.6, 1.1)]
    w = LogisticRegression(1e-6).fit(X, [0, 0, 1, 1]).coef_
    assert [w_j / w[0] for w_j in w] == pytest.approx([1, 0.1, 1000], rel=1e-6)


def test_columns_of_zeros_without_an_intercept():
    model = LogisticRegression(fit_intercept=False).fit([[0]] * 3, [0, 1, 1])
    assert numbers(model) == [0, 0, None, None]


@pytest.mark.parametrize("solver", ["newton", "gradient"])
def test_complete_separation(solver):
    case = HARD_CASES["logit-complete-separation"]
    assert "are completely" in str(assert_separated(case["X"], case["y"], solver=solver))
    assert LogisticRegression(1, solver=solver).fit(case["X"], case["y"]).predict(
        case["query"]
    ) == [1]


@pytest.mark.parametrize("params", [{}, {"solver": "gradient"}, {"tol": 0.1}])
@pytest.mark.parametrize("offset", [0, 1.7e12])
def test_quasi_complete_separation(params, offset):
    error = assert_separated([[offset + x, 2] for x in (1, 3, 3, 5)], [0, 0, 1, 1], **params)
    assert (error.w, error.b) == ([1, 0], -3 - offset) and "quasi" in str(error)


def test_iris_is_separated():
    X, y = load_example("iris")
    assert_separated([list(map(float, x)) for x in X], list(y))


def test_classes_that_are_separated_only_in_pairs():
    assert_separated([[x] for x in (1, 2, 1, 2, 5, 6, 5, 6)], [0, 0, 1, 1, 2, 2, 3, 3])


def test_cross_validation_names_the_fold():
    with pytest.raises(SeparationError, match="fold"):
        cross_validate(LogisticRegression(), [[x] for x in range(6)], [0, 0, 1, 0, 1, 1], cv=3)


@pytest.mark.parametrize("gap", [2.0**-10, 2.0**-30, 2.0**-51])
def test_data_that_only_comes_close_is_fitted(gap):
    """The outer rows pull with about 4 exp(−2w), and the inner ones with gap / 2."""
    model = LogisticRegression().fit([[1], [3], [3 - gap], [5]], [0, 0, 1, 1])
    assert model.coef_ == pytest.approx([math.log(8 / gap) / 2], rel=1e-3)


@pytest.mark.parametrize("K", [2, 3])
@given(seeds, st.booleans())
def test_a_fit_is_refused_exactly_when_the_simplex_method_finds_a_direction(K, seed, intercept):
    rng = random.Random(seed)
    y = [*range(K), *(rng.randrange(K) for _ in range(2 * K))]
    X = [[rng.randint(-1, 1), rng.randint(-2, 2)] for _ in y]
    leads = [
        [((m == own) - (m == k)) * a for m in range(K) for a in (*x, intercept)]
        for x, own in zip(X, y)
        for k in range(K)
    ]
    if isinstance(separate_weakly(exactly(leads)), Direction):
        assert_separated(X, y, fit_intercept=intercept)
    else:
        assert LogisticRegression(0, intercept).fit(X, y).certificate_.check.violation <= 1e-10


def test_softmax_that_only_comes_close_is_fitted():
    X = [[1], [3], [3 - 2.0**-40], [5], [4], [6]]
    model = LogisticRegression().fit(X, [0, 0, 1, 1, 2, 2])
    assert model.predict_proba([[3]])[0][0] == pytest.approx(0.5, abs=0.2)


def test_a_false_direction_is_not_reported():
    given = FitInputs(exactly([[1], [2], [3]]), [1, 1, 1], 0, True, 1e-10)
    for V in ([[0, 0], [0, 0]], [[0, 0], [1, -2.5]]):
        assert separation.refuse_direction(given, [0, 1, 1], V) is None


@given(seeds, st.sampled_from([2, 4]))
def test_ordinary_data_needs_no_exact_work(seed, K):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(separation, "design", lambda _: pytest.fail("the search was run"))
        LogisticRegression().fit(*overlapping(seed, K))


@pytest.mark.parametrize(
    ("params", "X", "y", "weights", "message"),
    [
        ({"alpha": -1}, [[0], [1]], [0, 1], None, "alpha"),
        ({"solver": "lbfgs"}, [[0], [1]], [0, 1], None, "solver"),
        ({"tol": 0}, [[0], [1]], [0, 1], None, "tol"),
        ({"fit_intercept": "no"}, [[0], [1]], [0, 1], None, "fit_intercept"),
        ({}, [[0], [math.nan]], [0, 1], None, "row 1, column 0"),
        ({}, [[0], [1]], [1, 1], None, "one class"),
        ({}, [[0], [1]], [0, 1], [0, 1], "one class, 1, among the rows that have weight"),
        ({}, [[-1.7e308], [1.7e308]], [0, 1], None, "overflow"),
        ({}, [[0] * 2000] * 2, [0, 1], None, "limit is 2000"),
    ],
)
def test_bad_input(params, X, y, weights, message):
    with pytest.raises(InputError, match=message):
        LogisticRegression(**params).fit(X, y, weights)


def test_a_score_that_overflows_is_refused():
    model = LogisticRegression(1e-6).fit([[0, 1], [1, 0]], [0, 1])
    with pytest.raises(InputError, match="row 0"):
        model.predict([[1e308, 1e308]])


def test_a_separating_column_is_named_in_full():
    name = "customer_total_spend_in_2023_by_region_usd"
    with pytest.raises(SeparationError, match=f"along column '{name}'"):
        LogisticRegression().fit(Samples([[0], [1], [2], [3]], (name,)), [0, 0, 1, 1])
