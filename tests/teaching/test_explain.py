import random
import re
from math import exp, log
from pathlib import Path

import pytest

from refml import (
    SVC,
    SVR,
    C45Classifier,
    ID3Classifier,
    InputError,
    KDTree,
    KNeighborsClassifier,
    KNeighborsRegressor,
    LinearRegression,
    LogisticRegression,
    Matrix,
    Ridge,
    Standardized,
    SubsequenceKernel,
    explain,
    grid_search,
    load_example,
)
from refml.cli.main import main
from refml.numerics.trees.grow import Growth
from refml.text import Document, Grid, Heading, Verbatim
from refml.tracing.formulas import read_formulas
from tests.models.zoo import ZOO, answers, fitted
from tests.teaching.reading import calculated, column, lines, results, tables

SLUGS = {formula.slug for formula in read_formulas()}
EXERCISE = [[1, 2], [2, 3], [3, 3], [2, 1], [3, 2]], [1, 1, 1, -1, -1]
ODDS = [[0]] * 4 + [[1]] * 4, [0, 0, 0, 1, 0, 1, 1, 1]
BEYOND = "The textbook's workings do not cover "


@pytest.mark.parametrize("name", ZOO)
def test_an_explanation_ends_at_the_model_that_fit_gives(name):
    estimator, X, y = ZOO[name]
    explanation = explain(estimator, X, y, query=X[1])
    assert answers(explanation.estimator, X) == answers(fitted(name)[0], X)
    assert not hasattr(estimator, "fitted_")
    cited = re.findall(r"\[([a-z0-9]+(?:-[a-z0-9]+)+)\]", text := str(explanation))
    assert cited
    assert set(cited) <= SLUGS
    assert "no further" not in text
    assert "\\" not in text


@pytest.mark.parametrize(("model", "C"), [(SVC, 2), (SVC, 0.8), (SVR, 0.8)])
def test_pair_steps_can_be_followed_with_a_calculator(model, C):
    page = explain(model(kernel="linear", C=C), *EXERCISE, steps=None)
    sums = [re.split("  +", line)[0].split(" = ") for line in lines(page, tuple("ςLHηαdbW"))]
    sums = [parts[-2:] for parts in sums if len(parts) == 4 and not re.search("[…|]", parts[2])]
    assert len(sums) >= 30
    for arithmetic, result in sums:
        assert calculated(arithmetic) == pytest.approx(calculated(result), abs=3e-4)


@pytest.mark.parametrize("model", [ID3Classifier(), C45Classifier(threshold_penalty=False)])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_textbooks_gains_are_those_that_the_fit_chose_by(model, weighted):
    draw = random.Random(1)
    X = [[draw.choice([*"abc", None]), draw.choice([*range(9), None])] for _ in range(60)]
    y = [draw.choice("pq" + 3 * str(x[0])[0]) for x in X]
    s = [draw.choice([0, 0.5, 1]) for _ in X] if weighted else None
    page = explain(model, X, y, sample_weight=s, steps=None)
    chosen = [row[2] for table in tables(page, "gain") for row in table.rows if "chosen" in row]
    choices = [step.choice for step in model.clone().steps(X, y, s) if isinstance(step, Growth)]
    gains = [each.candidates[each.column].gain for each in choices if each.column is not None]
    assert len(gains) > 2
    assert chosen == pytest.approx(gains, abs=1e-6)


def test_elimination(refml):
    Path("d.csv").write_text("0,2,1\n3,1,1\n")
    text = refml("explain gauss-jordan d.csv --exact")
    for line in ["exchange rows 0 and 1", "1/3 − 1/3 × 1/2", "det = −6", "x = (1/6, 1/2)"]:
        assert line in text
    assert "no solution" in str(explain(Matrix([[1, 1], [2, 2]]), [1, 3]))
    assert "v = (−1, 1)" in str(explain(Matrix([[1, 1], [2, 2]])))
    assert BEYOND in str(explain(Matrix.identity(13)))


def test_the_normal_equations():
    page = explain(LinearRegression(exact=True), [[0], [1], [2]], [1, 3, 4])
    assert lines(page, "w") == ["w = (Xᵀ X)⁻¹ Xᵀ y = [3, 3; 3, 5]⁻¹ (8, 11) = (7/6, 3/2)"]
    assert results(page, "E") == [1 / 6]


def test_newtons_first_step():
    page = explain(LogisticRegression(), *ODDS)
    assert lines(page, "Δ")[0] == "Δ = H⁻¹ g = [2, 1; 1, 1]⁻¹ (0, 1) = (−1, 2)"
    assert column(tables(page, "w₁")[0], "w₁")[-1] == pytest.approx(log(9))


def test_a_small_hessian_is_shown_however_many_rows_there_are():
    X, y = load_example("overlap")
    page = explain(LogisticRegression(), X, y)
    H = next(block.rows for block in page.blocks if isinstance(block, Grid) and not block.header)
    columns = [[1] * len(X), *zip(*X)]  # at w = 0, every p (1 − p) is 1/4
    for H_j, u in zip(H, columns, strict=True):
        assert H_j == pytest.approx([sum(a * b for a, b in zip(u, v)) / 4 for v in columns])


def test_plain_ascent_takes_its_rate(refml):
    page = explain(LogisticRegression(solver="gradient"), *ODDS, rate=0.5)
    assert lines(page, "wⱼ")[0].endswith("= (0 + 0.5 × 0, 0 + 0.5 × 1) = (0, 0.5)")
    likelihood = 4 * log(0.5) + 3 * 0.5 - 4 * log(1 + exp(0.5))
    assert results(page, "l =")[0] == pytest.approx(likelihood, rel=1e-5)
    assert "+ 0.01 ×" in refml("explain logistic overlap --solver gradient --rate 0.01")
    assert "with no --rate" in refml("explain logistic overlap --solver gradient")


@pytest.mark.parametrize(("solver", "rate"), [("newton", None), ("gradient", 0.1)])
@pytest.mark.parametrize("wrap", [lambda model: model, Standardized])
def test_w_grows_without_end_on_separable_data(solver, rate, wrap):
    model = wrap(LogisticRegression(solver=solver))
    page = explain(model, *load_example("three-points"), rate=rate, steps=None)
    lengths = column(tables(page, "‖w‖")[0], "‖w‖")
    assert len(lengths) >= 12
    assert lengths == sorted(set(lengths))
    assert page.estimator is None
    assert "no maximum" in page.blocks[-1]


def test_the_folds_that_choose_k(refml):
    X, y = [[x] for x in (0, 1, 2.1, 3, 4, 10, 11, 12, 13)], list("aabaabbbb")
    page = explain(KNeighborsClassifier(), X, y, k=[1, 3], cv="loo")
    assert sum(column(tables(page, "fold")[0], "k = 3")) == 8  # all but the stray b
    assert "= 8/9 =" in lines(page, "score")[1]
    assert page.estimator.n_neighbors == 3
    scores = grid_search(KNeighborsClassifier(), {"n_neighbors": [1, 9]}, *load_example("iris"))
    text = refml("explain knn iris --grid k=1,9")
    assert all(f"= {score:.6g}" in text for score in scores.scores)
    assert BEYOND in refml("explain knn iris --grid k=1,9 --scale --query 5,3,1,0")


def test_choosing_k_refuses_weights_as_the_fit_does():
    with pytest.raises(InputError, match="takes no sample_weight"):
        explain(KNeighborsClassifier(), *ODDS, k=[1, 3], cv="loo", sample_weight=[9] + [1] * 7)


def test_a_query(refml):
    Path("d.csv").write_text("a,b\n2,3\n5,4\n9,6\n4,7\n8,1\n7,2\n")
    assert "so skip its right side" in refml("explain kd-tree d.csv --query 3,4.5")
    assert "The prediction is setosa" in refml("explain knn iris --scale --query 5,3.4,1.5,0.2")
    assert "kd-tree" in refml("explain knn iris --algorithm kd_tree --query 5,3.4,1.5,0.2")
    mean = explain(
        KNeighborsRegressor(3), [[0], [1], [2], [9]], [1, 2, 4, 8], query=[0], exact=True
    )
    assert lines(mean, "y")[0].endswith("= (1 + 2 + 4) / 3 = 7/3")
    with pytest.raises(InputError, match="--query"):
        explain(KDTree([[1]]))


def test_weights_by_distance_are_shown_for_the_k_neighbours_alone():
    model = KNeighborsRegressor(2, weights="distance")
    page = explain(model, [[1], [2], [4], [8]], [3, 6, 0, 0], query=[0])
    assert lines(page, "u")[0].startswith("u = (1, 0.5)")
    assert "The prediction is 4." in prose(page)  # (3 + 6/2) / (1 + 1/2)


def test_sigma_is_the_width_of_the_gaussian(refml):
    Path("d.csv").write_text("a,b\n0,0\n3,4\n")
    assert f"(2 × 5²)) = {exp(-0.5):.6g}" in refml("explain kernel d.csv --sigma 5")
    assert refml("fit svc three-points --sigma 0.5") == refml("fit svc three-points --gamma 2")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("knn iris --query 5", "--query needs 4 values"),
        ("svc iris --query 5", "svc has no option --query"),
        ("svc iris --sigma 1 --gamma 1", "one or the other"),
        ("svc iris --sigma 1 --kernel linear", "--sigma needs --kernel rbf"),
        ("svc iris --sigma 0", "sigma must be"),
        ("logistic overlap --rate 1", "--solver gradient"),
        ("logistic overlap --solver gradient --rate 0", "rate must be"),
        ("logistic overlap --solver gradient --rate 1 --alpha 1", "does not cover a penalty"),
        ("knn iris --grid p=1,2", "chooses only k"),
        ("knn iris --cv 3", "--grid k="),
    ],
)
def test_bad_options(refml, line, message):
    assert message in refml(f"explain {line}", 2)


@pytest.mark.parametrize(
    ("options", "gap"),
    [
        ("svc overlap --kernel linear --solver interior", "the interior solver"),
        ("svc overlap --selection maximal-pair", "maximal-pair selection"),
        ("svc overlap --class-weight balanced", "weights"),
        ("primal-svc overlap", "solving the primal"),
        ("logistic iris --alpha 1", "a penalty"),
    ],
)
def test_what_the_textbook_does_not_cover_is_said_and_shown_in_brief(refml, options, gap):
    text = refml(f"explain {options}")
    assert BEYOND + gap in text
    assert re.search(r"step +kind +progress +formula\n +1 ", text)


def test_the_textbooks_selection_takes_pair_steps(refml):
    assert "[smo-textbook-second]" in refml(
        "explain svc overlap --kernel linear --selection textbook"
    )


@pytest.mark.parametrize("model", ["svc", "c45", "id3", "knn --query 6,3,5,2 --algorithm kd_tree"])
def test_150_rows_take_a_few_pages(refml, model):
    text = refml(f"explain {model} iris").splitlines()
    assert len(text) < 250
    assert max(map(len, text)) <= 101


def test_long_runs_are_abridged():
    short, full = (explain(SVC(kernel="linear"), *EXERCISE, steps=steps) for steps in (3, None))
    count = len(results(full, "η"))
    assert column(tables(short, "W")[0], "step") == [1, 2, "…", count]
    assert f"{count - 3} steps not shown" in str(short)


def test_markdown_has_maths_that_markdown_leaves_alone(refml):
    text = refml("explain svc three-points --kernel linear --markdown")
    eta = r"- $\eta = K_{ii} + K_{jj} - 2 K_{ij} = 18 + 2 - 2 \times 6 = 8$ `smo-curvature`"
    assert eta in text
    maths = re.findall(r"\$(.*?)\$", text + refml("explain ridge three-points --markdown"))
    assert not re.findall(r"\\[\\{},;]|[<>*]", "".join(maths))


def test_strings_and_class_names_never_enter_the_maths():
    odd = "$<b>*`"
    pages = [
        explain(SubsequenceKernel(), [odd, odd[::-1]]),
        explain(KNeighborsClassifier(1), [[0], [1]], [odd, "b"], query=[0]),
        explain(SVC(), [[0], [1]], [odd, "b"]),
    ]
    for page in pages:
        assert odd in str(page)
        assert not re.search(r"<b|\$<|\*`", page.markdown())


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


def prose(explanation):
    return " ".join(str(explanation).split())


def test_a_tie_on_paper_that_floats_break_is_pointed_out():
    def told(x, q):
        return prose(explain(KNeighborsRegressor(1), x, [1, 2], query=q, exact=True))

    assert "Rows 1 and 0 only look tied" in told([[0.1], [0.3]], [0.2])
    assert "look tied" not in told([[1], [3]], [2])


def test_separated_classes_with_dependent_columns_say_why_there_is_no_step():
    text = prose(explain(LogisticRegression(), [[1, 2], [2, 4], [3, 6], [4, 8]], [0, 0, 1, 1]))
    assert re.search("H has no inverse.*No w is best", text)


def test_the_prose_follows_the_case():
    assert "squared error plus the penalty is zero" in prose(explain(Ridge(), *ODDS))
    assert "squared error is zero" in prose(explain(LinearRegression(), *ODDS))
    assert "shuffled" not in prose(explain(KNeighborsClassifier(), *ODDS, k=[1, 3], cv="loo"))
    gaps = explain(ID3Classifier(), [["a"], ["b"], [None]], [0, 1, 1])
    assert "its gain is not H less H(D|A)" in prose(gaps)


def test_a_kd_tree_of_a_labelled_table_leaves_out_the_labels(capsys):
    assert main(["explain", "kd-tree", "iris", "--query", "5.1,3.5,1.4,0.2"]) == 0
    printed = capsys.readouterr()
    assert "left out 'species'" in printed.err
    assert printed.out.split()[-6:] == ["0", "(5.1,", "3.5,", "1.4,", "0.2)", "0"]
