"""Every kind for every model, awkward data, refusals, and the command."""

import re
from xml.etree import ElementTree

import pytest

import refml
from docs.book import gallery
from refml import InputError, plot
from refml.cli.main import main
from refml.estimators.catalogue import MODELS
from refml.estimators.inputs.samples import Samples
from refml.estimators.one_hot import OneHot
from refml.teaching.pictures import kinds_for
from refml.teaching.pictures.subject import Subject
from tests.pictures.reading import NUMBER, SVG, texts

X = [[i % 5, i // 2, "uvw"[i % 3]] for i in range(12)]
NUMBERS = [row[:2] for row in X]
Y = [0, 0, 1, 0, 1, 1, 0, 2, 1, 2, 2, 2]


@pytest.fixture
def hasty(monkeypatch):
    """Trace boundaries coarsely and in a strip only, for tests that do not look at them."""
    monkeypatch.setattr(Subject, "affordable_calls", lambda _: 0)
    monkeypatch.setattr("refml.teaching.pictures.contours.WIDTH", 48)


def require_sound(picture):
    root = ElementTree.fromstring(picture.svg)
    tags = {element.tag.removeprefix(SVG) for element in root.iter()}
    assert tags <= {"svg", "title", "desc", "style", "g", "rect", "path", "text"}
    attributes = [pair for element in root.iter() for pair in element.items()]
    assert not [pair for pair in attributes if pair[0] == "id" or re.search("nan|inf", pair[1])]


@pytest.mark.parametrize("name", MODELS.values())
def test_every_kind_of_every_model(name, hasty):
    model = getattr(refml, name)()
    if name == "LogisticRegression":
        model.alpha = 1
    if not model.traits.takes_missing_values:
        model = OneHot(refml.Standardized(model))
    model.fit(X, Y)
    for kind in kinds_for(model):
        require_sound(plot(model, X, Y, kind=kind, cv=2 if kind == "cv" else None))


@pytest.mark.parametrize(
    "rows",
    [
        [[a] for a, _ in NUMBERS],
        [[a, 7] for a, _ in NUMBERS],
        [[0, 0] for _ in NUMBERS],
        [[a + 1e15, b * 1e-200] for a, b in NUMBERS],
        [[a * 1e150, b * 5e-324] for a, b in NUMBERS],
    ],
)
def test_awkward_columns(rows, hasty):
    for model in (refml.KNeighborsClassifier(2), refml.KNeighborsRegressor(2)):
        require_sound(plot(model.fit(rows, Y), rows, Y))
    require_sound(plot(model, kind="kd-tree"))
    require_sound(plot(refml.ID3Classifier().fit(rows, Y)))


def test_labels_stay_text(hasty):
    names = ("</svg><script>", "长度\x00\n\ufffe\ud800")
    rows, y = Samples(NUMBERS, names), [["a&b", "\u202eשלום", " "][k] for k in Y]
    for kind in ("tree", "regions"):
        picture = plot(refml.ID3Classifier().fit(rows, y), rows, y, kind=kind)
        require_sound(picture)
        for shown in (names[0], r"长度\x00\n\ufffe", "a&b", r"\u202eשלום", "' '"):
            assert shown in texts(picture)


def test_rows_that_are_left_out_are_counted(hasty):
    rows = [[None, 1], *NUMBERS[1:]]
    model = refml.C45Classifier().fit(rows, Y)
    assert "11 of 12 rows are drawn" in texts(plot(model, rows, Y, kind="regions"))
    assert "3,000 of 3,600" in texts(plot(model, NUMBERS * 300, Y * 300, kind="regions"))


def test_the_weather_tree_reads_as_quinlans():
    picture = plot(refml.ID3Classifier().fit(*refml.load_example("weather")))
    for part in ("outlook 14 rows", "overcast yes 4 rows", "high no 3 rows", "FALSE yes 3 rows"):
        assert part in texts(picture)


def test_a_large_tree_is_abridged_and_says_so():
    rows, y = [[f"v{i:02}"] for i in range(30)], [i % 2 for i in range(30)]
    model = refml.ID3Classifier().fit(rows, y)
    assert "15 more branches" in texts(plot(model))
    assert "The tree has 30 leaves" in texts(plot(model))
    assert "v29" in texts(plot(model, leaves=30))


def test_a_refit_uses_the_parameters_of_the_fit_and_leaves_the_model_alone():
    model = refml.SVC(C=2).fit(NUMBERS, Y).set_params(C=3)
    fitted = model.fitted
    assert "C = 2" in texts(plot(model, NUMBERS, Y, kind="convergence"))
    assert model.fitted is fitted


def test_strings_have_no_regions_but_do_converge():
    words, y = ["abc", "abd", "xyz", "xyw"], [0, 0, 1, 1]
    model = refml.SVC(kernel=refml.SubsequenceKernel(2, 0.5)).fit(words, y)
    assert plot(model, words, y).title == "Convergence"
    with pytest.raises(InputError, match="no coordinates"):
        plot(model, words, y, kind="regions")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("SVC", {"kind": "pie"}, "kind must be one of"),
        ("SVC", {"kind": "tree"}, "SVC has no 'tree' picture; it has regions, convergence, cv"),
        ("SVC", {"X": None}, "needs data"),
        ("SVC", {"model": refml.SVC()}, "not fitted"),
        ("SVC", {"model": "svc"}, "must be a refml estimator"),
        ("SVC", {"model": None}, "give a model"),
        ("SVC", {"colour": "red"}, "no option 'colour'; it takes features"),
        ("SVC", {"features": [0, 0]}, "distinct features"),
        ("SVC", {"features": "z"}, "no column 'z'"),
        ("SVC", {"features": [0, 2]}, "from 0 to 1"),
        ("SVC", {"X": [[1, "a"]], "y": [0]}, "row 0, column 1"),
        ("SVC", {"X": [[1, 1e308]], "y": [0]}, "beyond"),
        ("SVC", {"grid": {"C": []}}, "from 1 to 200 values"),
        ("LinearRegression", {"kind": "cv"}, "has no 'cv' picture"),
        ("KNeighborsClassifier", {"query": [1]}, "the query has 1 value"),
        ("KNeighborsClassifier", {"k": 13}, "only 12 rows"),
    ],
)
def test_refusals(name, options, message):
    given = {"model": getattr(refml, name)().fit(NUMBERS, Y), "X": NUMBERS, "y": Y}
    with pytest.raises(InputError, match=message):
        plot(**given | options)


def test_the_command(tmp_path, monkeypatch, capsys, hasty):
    monkeypatch.chdir(tmp_path)
    assert main(["fit", "knn", "weather", "-k", "3", "-o", "m.json"]) == 0
    for options, expected in [
        ("weather --feature windy --feature outlook", "temperature\xa0=\xa0mild"),
        ("--query sunny,hot,high,TRUE -k 2", "2 nearest"),
        ("--grid k=1,3 weather --cv loo", "over 14 folds"),
    ]:
        assert main(["plot", "m.json", *options.split(), "-o", "out.svg"]) == 0
        assert expected in (tmp_path / "out.svg").read_text(encoding="utf-8")
    capsys.readouterr()
    assert main(["plot", "--kind", "losses"]) == 0
    assert capsys.readouterr().out == plot(kind="losses")._repr_svg_()
    assert main(["plot", "m.json", "weather", "-o", "m.json"]) == 2
    assert main(["plot", "m.json", "--query", "1,2"]) == 2


@pytest.mark.parametrize("name", gallery.KEPT)
def test_the_pictures_in_the_documents_are_current(name):
    """Rounding differs between platforms, so paths need only agree in their extent."""

    def outline(svg):
        root = ElementTree.fromstring(svg)
        words = [(e.tag, e.get("fill"), e.get("stroke"), e.text) for e in root.iter()]
        paths = [re.findall(NUMBER, path.get("d")) or [0] for path in root.iter(f"{SVG}path")]
        return words, [end(map(float, path)) for path in paths for end in (min, max)]

    words, extents = outline((gallery.FOLDER / f"{name}.svg").read_text(encoding="utf-8"))
    fresh = outline(gallery.KEPT[name]().svg)
    assert fresh == (words, pytest.approx(extents, abs=4)), "run make pictures"


def test_a_kd_tree_of_one_leaf_is_drawn_as_the_textbook_s():
    points = [(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)]
    usual, textbook = (
        re.findall(r' d="[^"]*"', plot(tree, query=(3, 4.5)).svg)
        for tree in (refml.KDTree(points), refml.KDTree(points, leaf_size=1, split="cycle"))
    )
    assert usual == textbook


@pytest.mark.parametrize(
    ("points", "query", "counts"),
    [
        # Li Hang's search measures the root, and leaves only the two points beyond its cut.
        ([(2, 3), (5, 4), (9, 6), (4, 7), (8, 1), (7, 2)], (3, 4.5), "4 compared 2 skipped"),
        # The third copy is the root, and so the other two are beyond a cut that is 8 away.
        ([(1, 1), (1, 1), (1, 1), (9, 1), (9, 2)], (9, 1), "3 compared 2 skipped"),
    ],
)
def test_a_small_kd_tree_compares_the_rows_that_its_workings_measure(points, query, counts):
    tree = refml.KDTree(points)
    assert counts in texts(plot(tree, query=query))
    assert str(refml.explain(tree, query=query)).count("At row ") == int(counts[0])
