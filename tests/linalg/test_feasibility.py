import math
import random
from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from refml.numerics.linalg import feasibility_exact
from refml.numerics.linalg.feasibility import (
    Combination,
    Direction,
    System,
    phase_one,
    separate,
    separate_weakly,
    strict_system,
)
from refml.numerics.linalg.feasibility_exact import separate_exactly, separate_weakly_exactly
from refml.numerics.optimality.witnesses import separates
from refml.numerics.steps import drain
from refml.textbook.matrix import Matrix, exactly


def matrices(entries):
    rows = st.integers(1, 4).map(lambda d: st.lists(entries, min_size=d, max_size=d))
    return rows.flatmap(lambda row: st.lists(row, min_size=1, max_size=8)).map(Matrix)


# Few values make ties, repeated rows and zero rows common.
small = matrices(st.integers(-2, 2).map(float))
awkward = matrices(st.sampled_from([0.0, 1.0, -1.0, 0.1, -0.3, 1 + 2**-52, -1e-300, 1e300, 1e-20]))


def assert_strict(A, answer):
    A = exactly(A)
    if isinstance(answer, Direction):
        assert min(A @ answer.v) > 0
    else:
        assert min(answer.weights) >= 0 and sum(answer.weights) == 1
        assert not any(A.T @ answer.weights)


def assert_weak(A, answer):
    A = exactly(A)
    if isinstance(answer, Direction):
        assert min(A @ answer.v) >= 0 and any(A @ answer.v)
    else:
        assert min(answer.weights) > 0 and sum(answer.weights) == 1
        assert not any(A.T @ answer.weights)


@given(small | awkward)
def test_fractions_give_a_witness(A):
    assert_strict(A, separate(exactly(A)))
    assert_weak(A, separate_weakly(exactly(A)))


@given(small | awkward)
def test_floats_that_are_checked_give_a_witness(A):
    assert_strict(A, separate_exactly(A))
    assert_weak(A, separate_weakly_exactly(A))


@pytest.mark.parametrize("method", [separate, separate_weakly])
@given(small, st.sampled_from([1.0, 1e-100, 1e100]))
def test_floats_agree_with_fractions_in_any_units(method, A, unit):
    answer = method(Matrix((row[0] * unit, *row[1:]) for row in A))
    assert type(answer) is type(method(exactly(A)))
    if isinstance(answer, Combination):
        assert A.T @ answer.weights == pytest.approx([0] * len(A.T), abs=1e-12)


@given(small)
def test_the_infeasibility_never_rises(A):
    values = [step.infeasibility for step in phase_one(strict_system(exactly(A)))]
    assert values == sorted(values, reverse=True)


@pytest.mark.parametrize(("target", "feasible"), [(Fraction(5, 4), True), (Fraction(3, 2), False)])
def test_beales_cycling_example(target, feasible):
    """The last equation asks for a value of his objective, whose greatest is 5/4."""
    equations = [
        [0.25, -8, -1, 9, 1, 0, 0],
        [0.5, -12, -0.5, 3, 0, 1, 0],
        [0, 0, 1, 0, 0, 0, 1],
        [0.75, -20, 0.5, -6, 0, 0, 0],
    ]
    system = System(exactly(equations).T, list(map(Fraction, [0, 0, 1, target])))
    assert drain(phase_one(system)).feasible == feasible


@pytest.mark.parametrize(
    ("edge", "strict", "weak"),
    [
        (math.nextafter(3, 4), Direction, Direction),
        (3.0, Combination, Direction),
        (math.nextafter(3, 2), Combination, Combination),
    ],
)
def test_the_last_bit_decides(edge, strict, weak):
    A = Matrix([[-1.0, -1.0], [-3.0, -1.0], [edge, 1.0], [5.0, 1.0]])
    assert type(separate_exactly(A)) is strict
    assert type(separate_weakly_exactly(A)) is weak


@pytest.fixture
def floats_only(monkeypatch):
    def on_floats(system, *preferred):
        assert isinstance(system.c[0], float)
        return phase_one(system)

    monkeypatch.setattr(feasibility_exact, "phase_one", on_floats)


def signed_rows(noise, far_row=None):
    rng = random.Random(0)
    X = [[rng.gauss(0, 1e15 if i == far_row else 1) for _ in range(6)] + [1.0] for i in range(100)]
    signs = [math.copysign(1, sum(x) + rng.gauss(0, noise)) for x in X]
    return Matrix([y * a for a in x] for x, y in zip(X, signs))


@pytest.mark.parametrize("far_row", [0, 7])
@pytest.mark.parametrize(("noise", "kind"), [(0, Direction), (3, Combination)])
def test_one_far_row_needs_no_simplex_on_fractions(noise, kind, far_row, floats_only):
    A = signed_rows(noise, far_row)
    weak = separate_weakly_exactly(A)
    assert type(weak) is kind
    assert_weak(A, weak)


@pytest.mark.parametrize(("noise", "kind"), [(0, Direction), (3, Combination)])
def test_ordinary_data_needs_no_simplex_on_fractions(noise, kind, floats_only):
    A = signed_rows(noise)
    strict, weak = separate_exactly(A), separate_weakly_exactly(A)
    assert type(strict) is type(weak) is kind
    assert_strict(A, strict)
    assert_weak(A, weak)


def test_whole_solve_wants_exactly_one_solution():
    assert feasibility_exact.whole_solve([[0, 2, 1], [3, 1, 0]]) == [Fraction(-1, 6), 0.5]
    assert feasibility_exact.whole_solve([[1, 2, 3], [2, 4, 6]]) is None
    assert feasibility_exact.whole_solve([[1, 1], [1, 2]]) is None


def test_the_checks_refuse_false_witnesses():
    A = Matrix([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0]])
    assert separates(Matrix(A[1:]), [-1, 1]) and not separates(A, [0, 1])
    assert separates(Matrix([[1e30, 1.0, -1e30]]), [1.0, 1.0, 1.0])
