import pickle
from fractions import Fraction
from itertools import combinations, permutations
from math import inf, nan, prod

import pytest
from hypothesis import given, strategies as st

from refml import InputError, Matrix, SingularMatrixError


def integer_rows(m, n):
    return st.lists(st.lists(st.integers(-9, 9), min_size=n, max_size=n), min_size=m, max_size=m)


sizes = st.integers(1, 5)
squares = sizes.flatmap(lambda n: integer_rows(n, n))
products = st.tuples(sizes, sizes, sizes).flatmap(
    lambda s: st.tuples(integer_rows(s[0], s[1]), integer_rows(s[1], s[2]))
)


def leibniz(rows):
    return sum(
        (-1) ** sum(a > b for a, b in combinations(p, 2)) * prod(r[j] for r, j in zip(rows, p))
        for p in permutations(range(len(rows)))
    )


@given(squares)
def test_determinant_is_the_sum_over_permutations(rows):
    assert Matrix(rows, exact=True).determinant() == leibniz(rows)
    assert Matrix(rows).determinant() == pytest.approx(leibniz(rows), rel=1e-11, abs=0)


@given(squares.filter(leibniz))
def test_inverse_is_exact_on_fractions(rows):
    A = Matrix(rows, exact=True)
    assert A @ A.inverse() == A.inverse() @ A == Matrix.identity(len(A))


@given(products)
def test_null_space_completes_the_rank(factors):
    A = Matrix(factors[0], exact=True) @ factors[1]
    basis = A.null_space()
    assert A.rank() + len(basis) == A.shape[1]
    assert A.rank() == A.T.rank() <= len(factors[1])
    assert all(any(v) and not any(A @ v) for v in basis)


@given(products, st.sampled_from([1e-200, 0.1, 1 / 3, 1e200]))
def test_float_rank_ignores_scale_and_rounding(factors, unit):
    A = Matrix(factors[0]) @ factors[1]
    assert (unit * A).rank() == Matrix(A, exact=True).rank()


@pytest.mark.parametrize(
    ("rows", "b", "x"),
    [
        ([[1e-20, 1], [1, 1]], [1, 2], [1, 1]),  # the first pivot is tiny
        ([[1e10, 1e30], [1, 1]], [1e30, 2], [1, 1]),  # the same, disguised by a row's scale
        ([[1e20, 1e20], [1, 2]], [2e20, 3], [1, 1]),
        ([[1e20, 1e-20], [1e20, 2e-20]], [2, 3], [1e-20, 1e20]),
    ],
)
def test_badly_scaled_systems(rows, b, x):
    assert Matrix(rows).solve(b) == pytest.approx(x, rel=1e-14, abs=0)


def test_singular_matrix_comes_with_a_null_vector():
    with pytest.raises(SingularMatrixError, match="rank 2") as caught:
        Matrix([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]).inverse()
    assert pickle.loads(pickle.dumps(caught.value)).null_vector == pytest.approx([1, -2, 1])


def test_arithmetic_is_that_of_matrices_and_not_of_tuples():
    A = Matrix([[1, 2], [3, 4]])
    assert A + A == 2 * A == ((2, 4), (6, 8))
    assert A - A.T == ((0, -1), (1, 0))
    assert A.reduced() == A.solve(A) == ((1, 0), (0, 1))
    assert pickle.loads(pickle.dumps(A)) == A


def test_one_fraction_makes_the_matrix_exact():
    assert Matrix([[Fraction(1, 3), 0], [0, 7]]).solve([1, 1]) == [3, Fraction(1, 7)]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Matrix([[1, 2], [3]]), "row 1 of the matrix has 1 values"),
        (lambda: Matrix([[1, nan]]), "row 0, column 1: the value is missing"),
        (lambda: Matrix([[inf]]), "inf is not finite"),
        (lambda: Matrix([["1"]]), "text, not a number"),
        (lambda: Matrix([]), "no rows"),
        (lambda: Matrix([[1, 2]]).inverse(), "1 by 2"),
        (lambda: Matrix([[1, 2]]) @ [1], "1 rows, where 2"),
        (lambda: Matrix([[1, 2]]) + Matrix([[1]]), "different shapes"),
        (lambda: Matrix([[1, 2], [3, 4]]).negative_direction(), "symmetric"),
    ],
)
def test_bad_input(action, message):
    with pytest.raises(InputError, match=message):
        action()


def test_determinant_does_not_overflow_on_the_way():
    sizes = [2.0**700, 2.0**700, 2.0**-700, 2.0**-700]
    assert (
        Matrix([[a * (i == j) for j in range(4)] for i, a in enumerate(sizes)]).determinant() == 1
    )
    with pytest.raises(InputError, match="exact=True"):
        Matrix([[1e200, 0], [0, 1e200]]).determinant()
