"""ARFF, LIBSVM's format, the limits, the examples, and damaged files of every kind."""

import contextlib
import io
import random
import statistics
from collections import Counter

import pytest

from refml import InputError, RefmlError, load_example, read_table
from refml.formats.tables import limits

ARFF = r"""% A comment
@RELATION 'a name'
@attribute 'leaf size' REAL % in cm
@attribute colour { red , 'light, blue',NA, '?'}
@attribute note string
@attribute class {2,1}

@data
1.5, 'light, blue', "it\'s", 1
% between rows
?,NA,'50%',2
{0 3, 2 x}
4,'?',?,1
"""
SPARSE = "+1 1:0.5 3:-2 # a comment\n\n-1 qid:4 2:1e-3\n+1\n"
CSV = 'Title\n,a,"b c",y\n0,1.5,u,p\n1,"2,000",v,q\n2,NA,u,p\n'


def read(text, **options):
    return read_table(io.StringIO(text), **options)


def test_arff():
    X, y = read(ARFF).split()
    assert X.columns == ("leaf size", "colour", "note")
    assert list(X) == [
        (1.5, "light, blue", "it's"),
        (None, "NA", "50%"),
        (3, "red", "x"),
        (4, "?", None),
    ]
    assert X.categories == {1: ("red", "light, blue", "NA", "?")}
    assert (list(y), y.order, list(X.places)) == (["1", "2", "2", "1"], ("2", "1"), [9, 11, 12, 13])


def test_libsvm():
    X, y = read(SPARSE).split(labels=True)
    assert list(X) == [(0.5, 0, -2), (0, 0.001, 0), (0, 0, 0)]
    assert (list(y), y.order, list(X.places)) == (["+1", "-1", "+1"], ["-1", "+1"], [1, 3, 4])
    assert read("1\n2 0:1 1:1\n").names == ("x0", "x1", "label")


def test_times_of_day_are_not_sparse_values():
    assert list(read("12:30,1,a\n12:30,2,b\n").split()[0]) == [("12:30", 1), ("12:30", 2)]


def test_heart_scale(reference_data):
    X, y = read_table(reference_data / "libsvm" / "heart_scale").split()
    assert (X.width, X[0][0], X[0][10], Counter(y)) == (13, 0.708333, 0, {1: 120, -1: 150})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF.replace("?,NA", "?,green"), "line 11, column 'colour': 'green' is not one of"),
        (ARFF.replace("?,NA", "x,NA"), "line 11, column 'leaf size': 'x' is not a number"),
        (ARFF.replace("?,NA", "NA"), "line 11 has 3 values for 4 attributes"),
        (ARFF.replace("'50%'", "'50"), "line 11: a quote is not closed"),
        (ARFF.replace("'50%',2", "'50%',2,{3}"), "line 11: a row's weight"),
        (ARFF.replace("2 x}", "4 x}"), "line 12: '4' is not the index"),
        (ARFF.replace("2 x}", "2}"), "line 12: a sparse row"),
        (ARFF.replace("string", "relational"), "line 5: attribute 'note' has type"),
        (ARFF.replace("note", "colour"), "line 5: two attributes"),
        (ARFF.replace("@data", ""), "line 9: expected @attribute"),
        (ARFF.partition("@data")[0], "no @data"),
        (SPARSE + "1 2:x", "line 5, column 'x2': 'x' is not a number"),
        (SPARSE + "1 2", "line 5: '2' is not of the form"),
        (SPARSE + "1 -2:1", "line 5: '-2:1' is not of the form"),
        (SPARSE + "1 2:1 2:1", "line 5: index 2 occurs twice"),
        (SPARSE + "1 99999999999:1", "line 5: .* past the limit of 100,000"),
        ("1 100000:1\n" * 201, "more than 20,000,000 cells"),
        ("1," * 100_000 + "1", "more than 100,000 columns"),
        ("\n" * 2_000_001, "more than 2,000,000 lines"),
        ("a,b\n1," + "x" * 200_000, "line 2: .* a cell is too long"),
    ],
    ids=lambda value: value[-30:],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text).split()


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINE_LENGTH", "MAX_COLUMNS", "MAX_CELLS"])
@pytest.mark.parametrize("text", [ARFF, SPARSE, CSV], ids=["arff", "libsvm", "csv"])
def test_each_limit_holds_in_each_format(limit, text, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match="limit"):
        read(text)


PIECES = [*",;\t\n\r\"'{}%#:?|. -+e0\\", "", "1e999", "NA", "²", "٣", "@data", "9" * 30, "\ufeff"]


def damaged(text, rng):
    for _ in range(rng.randint(1, 5)):
        start = rng.randint(0, len(text))
        text = text[:start] + rng.choice(PIECES) + text[start + rng.choice([0, 0, 1, 3, 40]) :]
    return text


@pytest.mark.parametrize(
    "text", [ARFF, SPARSE, CSV, "1;2,5\n"], ids=["arff", "libsvm", "csv", "row"]
)
def test_damaged_files_raise_only_our_errors(text, trials=600):
    rng, table, survivors = random.Random(0), read(text), 0
    layouts = [table.layout(*table.split(), classes) for classes in (None, ["1", "p"])]
    for _ in range(trials):
        layout, header = rng.choice([None, None, *layouts]), rng.choice([None, None, True, False])
        options = {"exact": rng.random() < 0.5, "missing": rng.choice(["keep", "drop", "refuse"])}
        with contextlib.suppress(RefmlError):
            table = read(damaged(text, rng), layout=layout, header=header)
            if layout:
                table.match(layout, **options)
                X, y = table.match_with_target(layout, **options)
            else:
                X, y = table.split(labels=rng.choice([None, True, False]), **options)
                table.layout(X, y)
            assert len(X) == len(y) > 0
            survivors += 1
    assert survivors > 10


def test_the_published_examples():
    X, y = load_example("iris")
    assert Counter(y) == {"setosa": 50, "versicolor": 50, "virginica": 50}
    assert [round(statistics.mean(column), 3) for column in zip(*X)] == [5.843, 3.057, 3.758, 1.199]
    X, y = load_example("weather")
    assert (Counter(y), X.categories[0]) == ({"yes": 9, "no": 5}, ("sunny", "overcast", "rainy"))
    X, y = load_example("longley")
    assert (len(X), X[0], y[0]) == (16, (83, 234289, 2356, 1590, 107608, 1947), 60323)
    with pytest.raises(InputError, match="'iris', 'weather'"):
        load_example("../iris")


def test_the_generated_examples():
    X, y = load_example("ellipse")
    assert len(X) == 200
    assert list(y) == [1 if a * a / 5 + b * b / 2 < 1 else -1 for a, b in X]
    X, y = load_example("overlap")
    assert Counter(y) == {1: 100, -1: 100}
    # The best line errs with probability Φ(−√2), about 8%.
    assert 5 < sum((a + b) * label < 0 for (a, b), label in zip(X, y)) < 30
