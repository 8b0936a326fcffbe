import pickle
from decimal import Decimal
from fractions import Fraction as F
from math import inf, nan, sqrt

import pytest
from hypothesis import given, strategies as st

from refml import (
    SVC,
    ConvergenceError,
    GaussianKernel,
    IndefiniteKernelError,
    InputError,
    LinearKernel,
    Matrix,
    NotSeparableError,
    PolynomialKernel,
    SubsequenceKernel,
    load_example,
    polynomial_features,
    read_table,
)
from refml.numerics.kernels import psd
from refml.numerics.linalg.feasibility import Combination
from refml.numerics.svm import exact, separability
from tests.hard_cases import HARD_CASES
from tests.svm.problems import blobs, costs, kernels, labelled, rational_kernels

THREE = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
EXERCISE = [[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]], [1, 1, 1, -1, -1]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
both_kinds = pytest.mark.parametrize("exact", [False, True])


def hard_case(name, **more):
    case = HARD_CASES[name]
    return case, SVC(**case["params"] | more).fit(case["X"], case["y"])


def test_three_points():
    model = SVC(kernel="linear", C=inf, exact=True).fit(*THREE)
    assert (model.support_, model.dual_coef_) == ([0, 2], [F(1, 4), -F(1, 4)])
    assert (model.coef_, model.intercept_) == ([F(1, 2), F(1, 2)], -2)
    proof = model.certificate_
    assert (proof.dual_objective, proof.gap, proof.violation) == (-F(1, 4), 0, 0)
    assert proof.geometric_margin == pytest.approx(sqrt(2))


@pytest.mark.parametrize("C", [2.5, 100, inf])
@pytest.mark.parametrize("solver", ["smo", "block", "interior"])
def test_exercise_with_five_points(solver, C):
    model = SVC(kernel="linear", C=C, solver=solver).fit(*EXERCISE)
    assert [*model.coef_, model.intercept_] == pytest.approx([-1, 2, -2])
    assert model.support_ == [0, 2, 4]
    assert model.dual_coef_ == pytest.approx([0.5, 2, -2.5])
    assert model.certificate_.dual_objective == pytest.approx(-2.5)


@both_kinds
def test_offset(exact):
    case, model = hard_case("svm-offset-silent-wrong", exact=exact)
    right = case["right_answer"]
    assert (model.coef_, model.intercept_) == (right["w"], right["b"])
    assert (model.support_, model.dual_coef_) == ([1, 2], [-0.5, 0.5])
    assert model.decision_function(case["query"]) == right["decision"]


def test_the_later_class_is_positive():
    case, model = hard_case("svm-sign-convention")
    assert model.decision_function(case["query"]) == case["right_answer"]["decision"]
    assert model.predict([*case["query"], [2]]) == [7, 3]  # f = 0 goes to the earlier


@both_kinds
def test_intercept_without_a_free_vector(exact):
    case, model = hard_case("svm-no-free-sv", exact=exact)
    found = [*model.coef_, *model.certificate_.intercept_interval, model.intercept_]
    expected = [F(3, 10), -1, -F(1, 2), -F(3, 4)]
    assert found == (expected if exact else pytest.approx(expected))
    assert model.predict(case["query"]) == case["by_our_conventions"]["predict"]


@pytest.mark.parametrize(("gamma", "value"), [(None, 1 / 10), ("scale", 1 / 12), ("auto", 1 / 2)])
def test_named_gammas(gamma, value):
    assert hard_case("svm-default-gamma", gamma=gamma)[1].kernel_.gamma == pytest.approx(value)


def test_vote_tie():
    case, model = hard_case("svm-ovo-vote-tie", exact=True)
    assert model.evidence(model.query(case["query"])) == [[F(1, 4), -F(1, 3), 1]]
    assert model.predict(case["query"]) == case["by_our_conventions"]["predict"]
    # One vote each, and leads of 1/12, −3/4 and 2/3.
    assert model.decision_function(case["query"]) == [[1 + F(1, 39), 1 - F(1, 7), 1 + F(2, 15)]]


@pytest.mark.parametrize(
    "K", [HARD_CASES["svm-indefinite-kernel"]["X"], [[4, -3, -3], [-3, 4, -3], [-3, -3, 4]]]
)
@both_kinds
def test_indefinite_kernel(K, exact):
    y = [0] + [1] * (len(K) - 1)
    as_function = (lambda x, z: K[int(x[0])][int(z[0])]), [[i] for i in range(len(K))]
    for kernel, X in [("precomputed", K), as_function]:
        with pytest.raises(IndefiniteKernelError) as caught:
            SVC(kernel=kernel, exact=exact).fit(X, y)
        v = caught.value.witness
        assert (Matrix([v]) @ (Matrix(K) @ v))[0] == pytest.approx(caught.value.quadratic_form)
        assert caught.value.quadratic_form < 0


def test_negative_coef0_is_tested():
    with pytest.raises(IndefiniteKernelError):
        SVC(kernel="poly", degree=1, coef0=-5).fit(*THREE)


def test_given_kernels_equal_the_built_in(monkeypatch):
    X, y = load_example("iris")
    kernel = GaussianKernel(2.0)
    X, y = X[::3], y[::3]
    K = [[kernel(x, z) for z in X] for x in X]
    models = [
        (SVC(kernel=kernel).fit(X, y), X),
        (SVC(kernel="precomputed").fit(K, y), K),
        (SVC(kernel=lambda x, z: kernel(x, z)).fit(X, y), X),
    ]
    assert len({str(model.evidence(model.query(rows))) for model, rows in models}) == 1
    assert [m.certificate_.kernel_psd for m, _ in models] == ["by theorem", "tested", "tested"]
    monkeypatch.setattr(psd, "FULL_TEST_ROWS", 20)
    monkeypatch.setattr(psd, "SPOT_CHECK_ROWS", 10)
    assert SVC(kernel="precomputed").fit(K, y).certificate_.kernel_psd == "unverified"


@both_kinds
def test_strings(exact):
    model = SVC(kernel=SubsequenceKernel(2, 0.5), C=inf, exact=exact)
    model.fit(["cat", "car", "dog", "dot"], ["c", "c", "d", "d"])
    assert model.predict(["cab", "doll"]) == ["c", "d"]
    assert model.decision_function(["cat"]) == pytest.approx([-1])


def test_kernel_trick_equals_the_explicit_map():
    (X, y), kernel = load_example("ellipse"), PolynomialKernel(2)
    features = [polynomial_features(kernel, x) for x in X]
    explicit = SVC(kernel="linear", C=100).fit(features, y).decision_function(features)
    model = SVC(kernel=kernel, C=100).fit(X, y)
    assert model.decision_function(X) == pytest.approx(explicit, abs=1e-6)
    (f,) = model.functions_
    assert f(X[0]) + model.intercept_ == pytest.approx(explicit[0])


@given(labelled(), rational_kernels, costs)
def test_floats_agree_with_the_exact_proof(data, kernel, C):
    X, y = data
    exactly = SVC(kernel=kernel, C=C, exact=True).fit(X, y)
    assert exactly.certificate_.gap == exactly.certificate_.violation == 0
    assert isinstance(exactly.intercept_, F)
    rounded = SVC(kernel=kernel, C=C).fit(X, y)
    assert rounded.decision_function(X) == pytest.approx(exactly.decision_function(X), abs=1e-6)


def test_exact_fit_has_a_limit(monkeypatch):
    monkeypatch.setattr(exact, "MAX_FREE", 2)
    with pytest.raises(InputError, match="this one has 3"):
        SVC(kernel="linear", C=10, exact=True).fit(*EXERCISE)


@both_kinds
@given(labelled(), rational_kernels)
def test_hard_margin_is_found_or_disproved(exact, data, kernel):
    X, y = data
    try:
        model = SVC(kernel=kernel, C=inf, exact=exact).fit(X, y)
    except NotSeparableError as error:
        weights = error.witness
        assert min(weights) >= 0
        assert sum(w for w, y_i in zip(weights, y) if y_i > 0) == pytest.approx(1)
        for z in X:
            pull = sum(w * y_i * kernel(x, z) for w, y_i, x in zip(weights, y, X))
            assert pull == pytest.approx(0, abs=1e-9)
    else:
        assert min(y_i * f for y_i, f in zip(y, model.decision_function(X))) == pytest.approx(1)


def test_xor_needs_a_kernel():
    with pytest.raises(NotSeparableError, match="rows 0, 1, 2, 3") as caught:
        SVC(kernel="linear", C=inf).fit(*XOR)
    assert caught.value.witness == pytest.approx([0.5] * 4)
    assert SVC(C=inf).fit(*XOR).score(*XOR) == 1


def test_opposite_duplicates():
    X, y = [[0], [1], [1], [2]], [0, 0, 1, 1]
    with pytest.raises(NotSeparableError, match="rows 1, 2"):
        SVC(C=inf).fit(X, y)
    model = SVC(kernel="linear", C=10).fit(X, y)
    assert [*model.coef_, model.intercept_] == pytest.approx([1, -1])


@given(labelled(), kernels, st.data())
def test_a_weight_is_a_repeated_row(data, kernel, more):
    X, y = data
    weights = [1, 2] + [more.draw(st.integers(0, 3)) for _ in y[2:]]
    rows = [i for i, weight in enumerate(weights) for _ in range(weight)]
    kernel = "rbf" if isinstance(kernel, GaussianKernel) else kernel
    weighted = SVC(kernel=kernel).fit(X, y, weights)
    repeated = SVC(kernel=kernel).fit([X[i] for i in rows], [y[i] for i in rows])
    assert weighted.decision_function(X) == pytest.approx(repeated.decision_function(X), abs=1e-6)


def test_class_weights_are_sample_weights():
    X, y = blobs(30, 2)[0], ["a"] * 10 + ["b"] * 20
    expected = SVC(gamma=1).fit(X, y, [1.5] * 10 + [0.75] * 20).dual_coef_
    for class_weight in ["balanced", {"a": 1.5, "b": 0.75}]:
        assert SVC(gamma=1, class_weight=class_weight).fit(X, y).dual_coef_ == expected


def test_a_class_without_weight_is_left_out():
    model = SVC(kernel="linear", C=inf).fit([[0], [0], [2]], ["a", "b", "c"], [1, 0, 1])
    assert (model.classes_, model.support_, model.coef_) == (["a", "c"], [0, 2], [1])


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("n", [20, 100])
def test_a_huge_offset_changes_nothing(kernel, n):
    X, y = blobs(n, 2)
    X = [[round(8 * a) / 8 for a in x] for x in X]
    moved = [[a + 1.7e9, b - 1e6] for a, b in X]
    expected = SVC(kernel=kernel).fit(X, y).decision_function(X)
    assert SVC(kernel=kernel).fit(moved, y).decision_function(moved) == pytest.approx(
        expected, abs=1e-6
    )


@pytest.mark.parametrize(("C", "apart"), [(1, 1), (1e4, 1), (inf, 6)])
@pytest.mark.parametrize("n", [10, 60])
def test_columns_of_very_different_scales(n, C, apart):
    X, y = blobs(n, 3, apart=apart)
    X = [[a * 1e9, b, c * 1e-6] for a, b, c in X]
    exactly = SVC(kernel="linear", C=C, exact=True).fit(X, y)
    assert SVC(kernel="linear", C=C).fit(X, y).coef_ == pytest.approx(
        exactly.coef_, rel=1e-7, abs=0
    )


def test_a_high_floor_raises():
    X, y = blobs(60, 2, apart=0)
    with pytest.raises(ConvergenceError, match="scale the columns"):
        SVC(kernel="poly", solver="smo").fit([[a + 1e4 for a in x] for x in X], y)


def test_heart_scale_reaches_the_optimum_of_libsvm(reference_data):
    X, y = read_table(reference_data / "libsvm/heart_scale").split()
    model = SVC(gamma=1 / 13).fit(X, y)
    assert model.certificate_.dual_objective == pytest.approx(-100.877292, abs=5e-7)
    assert len(model.support_) == 132
    assert model.intercept_ == pytest.approx(-0.424508, abs=1e-6)
    assert model.certificate_.violation <= 1e-8
    for kernel in ["rbf", "linear", "poly"]:
        assert SVC(kernel=kernel, gamma=1 / 13, tol=1e-11).fit(X, y).certificate_.violation <= 1e-11


def test_numbers_of_any_type_and_pickling():
    X = [[Decimal("0.1")], [F(3, 10)]]
    model = pickle.loads(pickle.dumps(SVC(kernel=LinearKernel(), C=inf, exact=True).fit(X, [1, 0])))
    assert model.coef_ == [-10]


@pytest.mark.parametrize(
    ("params", "X", "y", "message"),
    [
        ({}, [[1, 2], [3]], [0, 1], "row 1 of X has 1 values"),
        ({}, [[1], [nan]], [0, 1], "row 1, column 0: the value is missing"),
        ({}, [[1, 2], [3, inf]], [0, 1], "row 1, column 1: inf is not finite"),
        ({}, [[1, 2], [3, "4"]], [0, 1], "row 1, column 1: '4' is text"),
        ({}, [1, 2], [0, 1], "row 0 of X must be a sequence"),
        ({}, [[1], [2]], [0, 0], "only one class, 0"),
        ({}, [[1], [2]], [0], "2 rows but y has 1"),
        ({}, [[1], [2]], [0, 0.5], "row 1 of y: 0.5 is not a class"),
        ({}, ["ab", "cd"], [0, 1], "SubsequenceKernel"),
        ({}, [[1e-200], [2e-200]], [0, 1], "scale the columns"),
        ({}, [[1e200], [2e200]], [0, 1], "scale the columns"),
        ({"kernel": "linear"}, [[1e200], [-1e200]], [0, 1], "scale the columns"),
        ({"C": 0}, *THREE, "C must be a number > 0"),
        ({"gamma": "wide"}, *THREE, "gamma must be one of"),
        ({"tol": 0}, *THREE, "tol must"),
        ({"kernel": "sigmoid"}, *THREE, "kernel must be one of"),
        ({"kernel": "precomputed"}, *THREE, "must be square"),
        ({"kernel": "precomputed"}, [[2, 1], [0, 2]], [0, 1], "not symmetric: row 1 against row 0"),
        ({"kernel": SubsequenceKernel()}, *THREE, "needs strings"),
        ({"kernel": lambda X, Y: X @ Y.T}, *THREE, "take two samples"),
        ({"kernel": lambda x, z: nan}, *THREE, "kernel function's value"),
        ({"solver": "interior"}, *THREE, "needs the linear kernel"),
        ({"exact": True}, *THREE, "rational kernel"),
        ({"class_weight": {"yes": 2}}, *THREE, "class_weight names 'yes'"),
        ({"class_weight": {1: -2}}, *THREE, r"class_weight\[1\] must"),
    ],
)
def test_bad_input(params, X, y, message):
    with pytest.raises(InputError, match=message):
        SVC(**params).fit(X, y)


def test_bad_predictions():
    with pytest.raises(InputError, match="not fitted"):
        SVC().predict([[1]])
    with pytest.raises(InputError, match="X has 1 columns, but the model was fitted to 2"):
        SVC().fit(*THREE).predict([[1]])
    with pytest.raises(InputError, match="overflow"):
        SVC(kernel="poly").fit(*THREE).predict([[1e200, 1e200]])


def test_a_witness_without_weight_is_not_believed(monkeypatch):
    monkeypatch.setattr(separability, "separate", lambda A: Combination([0.0] * len(A)))
    assert SVC(kernel="linear", C=inf).fit(*THREE).coef_ == [0.5, 0.5]
