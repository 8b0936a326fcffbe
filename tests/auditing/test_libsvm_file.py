"""The reader of LIBSVM's model files, on one that is worked out by hand and on damaged copies."""

import random
import re

import pytest

from refml import InputError, audit

# Classes 5, 2 and 9 at x = 0, 2 and 6. Points d apart have α = 2/d², and the earlier is positive.
X, Y = [[0], [2], [6]], [5, 2, 9]
MODEL = f"""svm_type c_svc
kernel_type linear
nr_class 3
total_sv 3
rho -1 -1 -2
label 5 2 9
nr_sv 1 1 1
SV
0.5 {1 / 18}
-0.5 0.125 1:2
{-1 / 18} -0.125 1:6
"""
# The worked example of the regression chapter, with a repeated x and a polynomial kernel x·z.
REGRESSION = """svm_type epsilon_svr
kernel_type polynomial
degree 1
gamma 1
coef0 0
nr_class 2
total_sv 2
rho -1
SV
-0.5
0.5 1:4
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model"


def test_the_layout_and_the_signs(path):
    path.write_text(MODEL)
    report = audit(path, X, Y, exact=True, tol=1e-15)
    assert report.ok and "C = 1" in report.notes[0]
    assert audit(path, X, [2, 5, 9])["data"].verdict == "failed"
    assert audit(path, X, Y, C=0.4)["feasibility"].where == "5 against 2"


def test_equal_rows_are_told_apart_by_their_targets(path):
    path.write_text(REGRESSION)
    assert audit(path, [[4], [0], [4], [0], [4]], [9, 1, 10, 0, 8.5], C=10, epsilon=1).ok


def test_the_digits_that_a_file_drops(path):
    path.write_text(MODEL)
    check = audit(path, [[0], [2.00000004], [6]], Y)["stored digits"]
    assert check.ok and check.value == pytest.approx(4e-8 * 0.5 * 2, rel=1e-5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("c_svc", "nu_svc", "nu_svc"),
        ("linear", "rbf", "lacks gamma"),
        ("linear", "cubic", "kernel_type must be"),
        ("nr_class 3", "nr_class 99999999999", "nr_class must be"),
        ("total_sv 3", "total_sv 4", "3 vectors follow"),
        ("rho -1", "rho nan", "line 5: rho must be 3 finite numbers"),
        ("label 5", "label 2", "twice"),
        ("nr_sv 1 1", "nr_sv 3 -1", "nr_sv"),
        ("nr_sv", "rho", "line 7"),
        ("SV\n", "", "unknown"),
        ("1:6", "1:6 1:7", "line 11: the indices must rise"),
        ("1:6", "6", "line 11: the values"),
        ("0.125 1:2", "1:2", "line 10: the coefficients"),
    ],
)
def test_a_fault_is_named(path, old, new, message):
    path.write_text(MODEL.replace(old, new))
    with pytest.raises(InputError, match=message):
        audit(path, X, Y)


def test_damage_is_refused_or_judged(path):
    rng = random.Random(0)
    junk = [
        "",
        "0",
        "-1",
        "3",
        "1e308",
        "-1e140",
        "1e-320",
        "inf",
        "9" * 5000,
        "x",
        "\n",
        "\0",
        "٣",
    ]
    junk += ["SV", "rbf", "sigmoid", "precomputed", "epsilon_svr", "0:1", "99999999999:1", ":"]
    outcomes = set()
    for _ in range(600):
        text, rows, y = rng.choice([(MODEL, X, Y), (REGRESSION, [[0], [4]], [0, 10])])
        pieces = re.split(r"([\s:])", text)
        for _ in range(rng.randint(1, 2)):
            pieces[rng.randrange(len(pieces))] = rng.choice(junk)
        path.write_text("".join(pieces), encoding="utf-8")
        try:
            report = audit(path, rows, y)
            outcomes.add(report.verdict)
            assert str(report) and report.to_json()
        except InputError:
            outcomes.add("refused")
    assert outcomes >= {"passed", "failed", "refused"}
