"""Folds, cross-validation and grid search, on estimators simple enough to work by hand."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from multiprocessing import get_context

import pytest
from hypothesis import given, strategies as st

from refml import (
    SVC,
    InputError,
    KNeighborsClassifier,
    LinearRegression,
    NotSeparableError,
    Standardized,
    SubsequenceKernel,
    cross_validate,
    grid_search,
    load_example,
)
from refml.estimators.base import Estimator
from refml.numerics.selection.folds import deal, random_words, shuffled


@dataclass(eq=False)
class Mean(Estimator):
    """Predicts the weighted mean of y, plus `shift`."""

    shift: float = 0
    idle: object = None

    def learn(self, X, y, weights):
        yield "step"
        return sum(s * v for s, v in zip(weights, y)) / sum(weights) + self.shift

    def predictions(self, X):
        return [self.fitted.model] * len(X)


X4, Y4 = [[0], [1], [2], [3]], [0, 3, 6, 15]


def test_the_generator_is_splitmix64():
    words = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert list(islice(random_words(0), 3)) == words


def test_every_order_is_about_as_likely():
    counts = Counter(tuple(shuffled(3, seed)) for seed in range(1200))
    assert len(counts) == 6
    assert all(150 < count < 250 for count in counts.values())


@given(st.lists(st.integers(0, 3), min_size=2, max_size=40), st.integers(0, 2**64 - 1), st.data())
def test_folds_part_the_rows_and_each_class_evenly(strata, seed, data):
    folds = deal(strata, data.draw(st.integers(2, len(strata))), seed)
    assert sorted(i for fold in folds for i in fold) == list(range(len(strata)))
    for kept in [*({c} for c in strata), set(strata)]:
        counts = [sum(strata[i] in kept for i in fold) for fold in folds]
        assert max(counts) - min(counts) <= 1


@pytest.mark.parametrize("unit", [1, 2.0**600, 2.0**-600])
def test_leave_one_out_has_a_pooled_r_squared(unit):
    result = cross_validate(Mean(), X4, [v * unit for v in Y4], cv="loo")
    assert result.predictions == [v * unit for v in (8, 7, 6, 3)]
    assert result.score == pytest.approx(1 - (4 / 3) ** 2)  # each residual grows by n / (n − 1)
    assert result.fold_scores == [None] * 4


def test_weights_reach_the_fits_and_the_scores():
    result = cross_validate(Mean(), X4, Y4, cv="loo", sample_weight=[2, 1, 1, 0])
    assert result.predictions == [4.5, 2, 1, 2.25]
    assert result.score == pytest.approx(
        1 - (2 * 4.5**2 + 1 + 25) / (2 * 2.25**2 + 0.75**2 + 3.75**2)
    )


def test_a_classifier_gets_stratified_folds_that_follow_the_seed():
    X, y = load_example("iris")
    model = KNeighborsClassifier()
    first, again, other = (cross_validate(model, X, y, seed=seed) for seed in (1, 1, 2))
    assert first == again
    assert first.folds != other.folds
    assert all(set(Counter(y[i] for i in fold).values()) == {10} for fold in first.folds)
    assert first.score == pytest.approx(sum(first.fold_scores) / 5)
    assert not hasattr(model, "classes_")


def test_a_kernel_matrix_has_its_columns_cut_too():
    words, y = ["cat", "cart", "card", "care", "bit", "bin", "big", "bid"], [0] * 4 + [1] * 4
    kernel = SubsequenceKernel(2, 0.5)
    K = [[kernel(s, t) for t in words] for s in words]
    result = cross_validate(SVC(kernel="precomputed", C=100), K, y, cv=4)
    assert result == cross_validate(SVC(kernel=kernel, C=100), words, y, cv=4)
    assert result.score == 1
    with pytest.raises(InputError, match=r"^a precomputed kernel matrix must be square"):
        cross_validate(SVC(kernel="precomputed"), [row[1:] for row in K], y, cv=4)


def test_grid_search_orders_its_candidates_and_the_first_wins_a_tie():
    result = grid_search(Mean(), {"shift": [5, 0], "idle": ["", "b"]}, X4, Y4, cv="loo")
    assert [tuple(c.values()) for c in result.candidates] == [(5, ""), (5, "b"), (0, ""), (0, "b")]
    assert result.scores == pytest.approx([1 - 324 / 126] * 2 + [1 - 224 / 126] * 2)
    assert (result.best_params, result.best_score) == ({"shift": 0, "idle": ""}, result.scores[2])
    assert result.best_estimator.predict([[9]]) == [6]


def test_a_grid_reaches_inside_a_wrapper_and_changes_nothing():
    inner, other = Mean(), Mean()
    grid = {"estimator": [other], "estimator__shift": [9, 1]}
    assert grid_search(Standardized(inner), grid, X4, Y4, cv=2).best_estimator.predict([[0]]) == [7]
    assert inner.shift == other.shift == 0


@pytest.fixture(scope="module", params=["serial", "threads", "processes"])
def executor(request):
    if request.param == "serial":
        yield None
        return
    threads = request.param == "threads"
    with ThreadPoolExecutor(2) if threads else ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield pool


def test_any_executor_gives_the_serial_result(executor):
    arguments = Standardized(KNeighborsClassifier()), {"estimator__n_neighbors": [1, 7]}
    X, y = load_example("iris")
    serial, result = (grid_search(*arguments, X, y, cv=3, executor=e) for e in (None, executor))
    assert (result.scores, result.best_validation) == (serial.scores, serial.best_validation)


def test_an_error_keeps_its_type_and_evidence_and_names_the_fold(executor):
    X, y = [[0], [1], [2], [3], [4]], [0, 0, 1, 0, 0]
    with pytest.raises(NotSeparableError, match=r"^C=inf, fold 1 of 5: ") as caught:
        grid_search(SVC(kernel="linear"), {"C": [float("inf")]}, X, y, "loo", executor=executor)
    assert (caught.value.fold, caught.value.training_rows) == (0, [1, 2, 3, 4])
    assert len(caught.value.witness) == 4


def test_an_error_names_the_row_in_the_whole_table():
    with pytest.raises(InputError, match="fold 1 of 4: row 3, column 0"):
        cross_validate(LinearRegression(), [[0], [1], [2], [None]], Y4, cv="loo")


def test_a_process_pool_cannot_take_a_lambda():
    with ProcessPoolExecutor(1) as pool, pytest.raises(InputError, match="another process"):
        cross_validate(SVC(kernel=lambda x, z: 0), X4, [0, 0, 1, 1], cv=2, executor=pool)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"cv": 1}, "cv"),
        ({"cv": 5}, "from 2 to 4"),
        ({"cv": "all"}, "loo"),
        ({"seed": -1}, "seed"),
        ({"executor": 4}, "executor"),
        ({"estimator": Mean}, "estimator"),
        ({"X": [[0]], "y": [0]}, "two rows"),
        ({"y": [0, 1, 2, "a"]}, "row 3 of y"),
        ({"sample_weight": [1e308] * 4}, "sample_weight"),
        ({"grid": [1]}, "grid must map"),
        ({"grid": {"shift": 1}}, "must be a sequence"),
        ({"grid": {"shift": []}}, "no values"),
        ({"grid": {"C": [1]}}, "no parameter 'C'"),
        ({"grid": {"shift": range(101), "idle": range(100)}}, "10,000"),
    ],
)
def test_bad_arguments(change, message):
    with pytest.raises(InputError, match=message):
        grid_search(**{"estimator": Mean(), "grid": {}, "X": X4, "y": Y4, "cv": 2} | change)
