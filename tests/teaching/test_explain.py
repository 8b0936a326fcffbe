import re
from math import inf
from pathlib import Path

import pytest

from refml import SVC, ID3Classifier, InputError, KDTree, Matrix, explain, load_example
from refml.text import Document, Grid, Heading, Verbatim, Working
from refml.tracing.formulas import read_formulas
from tests.models.zoo import ZOO, answers, fitted

SLUGS = {formula.slug for formula in read_formulas()}
EXERCISE = [[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]], [1, 1, 1, -1, -1]


def workings(explanation, slug):
    return [b for b in explanation.blocks if isinstance(b, Working) and b.slug == slug]


def calculated(expression):
    """What a pocket calculator makes of the arithmetic in a line."""
    return eval(expression.replace("−", "-").replace("·", "*"), {"inf": inf})


@pytest.mark.parametrize("name", ZOO)
def test_an_explanation_ends_at_the_model_that_fit_gives(name):
    estimator, X, y = ZOO[name]
    explanation = explain(estimator, X, y, query=X[1], steps=None)
    assert answers(explanation.estimator, X) == answers(fitted(name)[0], X)
    assert not hasattr(estimator, "fitted_")
    cited = re.findall(r"\[([a-z0-9]+(?:-[a-z0-9]+)+)\]", str(explanation))
    assert cited
    assert set(cited) <= SLUGS


def test_three_points(refml):
    text = refml("explain svc three-points --kernel linear -C inf --exact")
    for line in ["α = (1/4, 0, 1/4)", "w = (1/2, 1/2)", "b = -2", "1/4 + (-1/4) = 0"]:
        assert line in text


def test_quinlans_gain_table(refml):
    root = refml("explain id3 weather").split("Node 1")[0]
    assert "= 0.940286" in root
    gains = re.findall(r"^  (\w+) +([\d.]+)", root, re.M)
    expected = {
        "outlook": 0.24675,
        "temperature": 0.029223,
        "humidity": 0.151836,
        "windy": 0.048127,
    }
    assert {name: float(gain) for name, gain in gains} == expected


def test_pruning_decisions(refml):
    text = refml("explain c45 weather")
    assert re.search(r"outlook +0.24675 +1.57741 +0.156428 +chosen", text)
    assert text.count("So: keep") == 3


@pytest.mark.parametrize(("C", "clips"), [(inf, False), (0.8, True)])
@pytest.mark.parametrize("selection", ["second-order", "textbook"])
def test_pair_steps_can_be_followed_with_a_calculator(selection, C, clips):
    explanation = explain(SVC(kernel="linear", C=C, selection=selection), *EXERCISE, steps=None)
    checked, best = 0, None
    for block in explanation.blocks:
        if isinstance(block, Working) and block.maths.startswith(("η", "δ", "β_")):
            *_, arithmetic, result = block.maths.split(" = ")
            assert calculated(arithmetic.replace("δ*", str(best))) == pytest.approx(
                float(result), abs=2e-5
            )
            checked, best = checked + 1, result
    assert checked >= 10
    assert not clips or any(line.remark == "clipped" for line in workings(explanation, "smo-clip"))


def test_the_exercise_ends_at_its_published_answer():
    text = str(explain(SVC(kernel="linear", C=inf, exact=True), *EXERCISE))
    assert "α = (1/2, 0, 2, 0, 5/2)" in text
    assert "w = (-1, 2)" in text


def test_elimination(refml):
    Path("d.csv").write_text("0,2,1\n3,1,1\n")
    text = refml("explain gauss-jordan d.csv --exact")
    for line in ["T₀ ↔ T₁", "T₀ ← T₀ − (1/3) · T₁", "det = -6", "x = (1/6, 1/2)"]:
        assert line in text
    assert "no solution" in str(explain(Matrix([[1, 1], [2, 2]]), [1, 3]))
    assert "v = (-1, 1)" in str(explain(Matrix([[1, 1], [2, 2]])))


def test_kd_tree_query(refml):
    Path("d.csv").write_text("a,b\n2,3\n5,4\n9,6\n4,7\n8,1\n7,2\n")
    text = refml("explain kd-tree d.csv --query 3,4.5")
    assert re.findall(r"L\(q, (.*?)\) = ", text) == ["(4, 7)", "(5, 4)", "(2, 3)"]
    assert "skip (7, 2)" in text
    assert "The prediction is setosa" in refml("explain knn iris --scale --query 5,3.4,1.5,0.2")
    assert "--query needs 4 values" in refml("explain knn iris --query 5", 2)
    with pytest.raises(InputError, match="--query"):
        explain(KDTree([[1]]))


def test_long_runs_are_abridged():
    X, y = load_example("overlap")
    short, full = (str(explain(SVC(solver="smo"), X, y, steps=steps)) for steps in (3, None))
    assert short.count("Step ") == 3
    assert f"{full.count('Step ') - 3} steps not shown" in short


def test_markdown_has_maths(refml):
    text = refml("explain svc three-points --kernel linear --markdown")
    assert "- $η = K_{0,0} + K_{2,2} − 2 K_{0,2} = 18 + 2 − 2 · 6 = 8$ `smo-curvature`" in text


def test_labels_stay_text():
    label = "<b>|$x$*[a](b)\x1b[31m\n```"
    explanation = explain(ID3Classifier(), [[label], ["ok"]], [label, "fine"])
    assert "\x1b" not in str(explanation)
    outside_the_listing = explanation.markdown().split("````")[0]
    assert not re.search(r"<b>|\$x\$|\[a\]|```", outside_the_listing)


def test_layout():
    blocks = [
        Heading("表"),
        Grid(["名", "n"], [["红色", 1], ["e\u0301", 0.25]]),
        Verbatim("a  b"),
        "- x",
    ]
    assert (
        str(Document(blocks))
        == "表\n--\n\n  名       n\n  红色     1\n  e\u0301     0.25\n\na  b\n\n- x"
    )
    assert Document(blocks).markdown().endswith("| e\u0301 | 0.25 |\n\n```text\na  b\n```\n\n\\- x")
