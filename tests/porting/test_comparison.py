"""The comparison passes every valid answer and nothing else."""

from dataclasses import replace

import pytest

from refml.porting.comparison import first_difference
from refml.porting.vectors import Rule, read_cases

CASES = {case.id: case for case in read_cases()}


def place(expected, output):
    case = replace(CASES["solve-three"], expected=expected, compare=Rule(0.01, 0.5))
    difference = first_difference(case, output)
    return difference and difference.place


@pytest.mark.parametrize(
    ("expected", "actual", "where"),
    [
        (100, 101.5, None),
        (100, 101.6, ("a",)),
        (-100, -101.5, None),
        (1, True, ("a",)),
        (True, 1.0, ("a",)),
        (0, None, ("a",)),
        (None, 0.0, ("a",)),
        (1, "1", ("a",)),
        (1, float("inf"), ("a",)),
        ("inf", "inf", None),
        ("1/2", "2/4", ("a",)),
        ([1, 2], [1], ("a", 1)),
        ([1], [1, None], ("a", 1)),
        ([1, 2, 3], [9], ("a", 0)),
        ([], {}, ("a",)),
        ({"b": None, "c": 1}, {"c": 1, "d": 2}, None),
        ([{"b": 1, "c": 1}], [{"c": 9, "b": 9}], ("a", 0, "b")),
    ],
)
def test_values(expected, actual, where):
    assert place({"a": expected}, {"a": actual}) == where


def test_an_error_must_be_the_named_one():
    assert place({"a": 1}, {"a": 1, "error": "InputError"}) == ("error",)
    assert place({"error": "InputError"}, {"error": "TypeError"}) == ("error",)
    assert place({"error": "InputError"}, {}) == ("error",)


@pytest.mark.parametrize(
    ("name", "field", "valid", "invalid"),
    [
        ("psd-positive-minors", "witness", [1, 1, 1], [[1, 1, 0], [0, 0, 0], [1, 1], None]),
        ("svm-indefinite", "witness", [-2, -2, -2], [[1, -1, 0], [1e300] * 3, ["1", 1, 1]]),
        ("separate-threshold", "direction", [2, -5], [[1, -2], [-1, 3]]),
        ("separate-weakly-touching", "direction", [0.1, -0.3], [[0, 0], [1, -2.9]]),
        (
            "separate-interleaved",
            "weights",
            [0, 1 / 6, 1 / 2, 1 / 3],
            [[0, 1, 3, 2], [0.25] * 4, [2 / 3, 5 / 6, -1 / 6, -1 / 3]],
        ),
        ("separate-weakly-zero-column", "weights", [2 / 3, 1 / 3], [[1, 0]]),
        ("logistic-quasi-separated", "direction", [[7, -7]], [[[1, -2]], [[0, 0]], [1, -1]]),
        ("logistic-separated-by-weight", "direction", [[3, 0]], [[[3, 1]], [[-3, 0]]]),
        ("softmax-one-class-apart", "direction", [[1, -6], [0, 0], [0, 0]], [[[1, -6]] * 3]),
        ("svm-contradicting-rows", "witness", [0, 1, 0, 1], [[1, 1, 0, 0], [0, 2, 0, 2]]),
        ("svm-three-points", "beta", [0.25, 1e-18, -0.25], [[0.2, 0, -0.2], [0.25, 0, 0.25]]),
        ("svr-tube", "beta", [-0.5, 0, 0.5 + 1e-12], [[0.5, 0, -0.5], [0, 0, 0]]),
    ],
)
def test_judges(name, field, valid, invalid):
    case = CASES[name]
    assert first_difference(case, case.expected | {field: valid}) is None
    for value in invalid:
        assert first_difference(case, case.expected | {field: value}).place[0] == field
