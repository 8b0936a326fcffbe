"""What holds of every tree, on seeded random tables."""

import pickle
import random
import sys
from dataclasses import replace
from decimal import Decimal
from math import fsum, inf, nextafter

import pytest
from hypothesis import given, strategies as st

from refml import C45Classifier, ID3Classifier
from refml.numerics.fast.tree_scan import scanner
from refml.numerics.optimality.splits import GivenNode, check_splits
from refml.numerics.trees.table import Table
from refml.numerics.trees.ties import first_best
from refml.textbook import splits
from refml.textbook.entropy import entropy, gain

BOTH = pytest.mark.parametrize("kind", [ID3Classifier, C45Classifier])
SEEDS = range(12)
ARITIES = [None, None, 3, 5]


def random_rows(seed, holes=0.15, n=50):
    """Two numeric columns, one full of ties, and two nominal ones, coded; classes; weights."""
    rng = random.Random(seed)
    X = [[rng.randrange(k) for k in (6, 10**4, 3, 4)] for _ in range(n)]
    y = [rng.randrange(3) if rng.random() < 0.3 else (x[0] // 3 + x[2]) % 3 for x in X]
    X = [[None if rng.random() < holes else cell for cell in x] for x in X]
    return X, y, [rng.choice([1, 2, 3]) if seed % 2 else 1 for _ in X]


def random_table(seed, holes=0.15, n=50):
    X, y, s = random_rows(seed, holes, n)
    return Table(list(zip(*X)), ARITIES, y, 3, s), dict(enumerate(s))


def fit(kind, X, y, s=None, **params):
    return kind(categories={2: range(3), 3: range(5)}, classes=range(3), **params).fit(X, y, s)


def shape_of(tree):
    return [(node.column, node.threshold, node.children) for node in tree.tree_]


@given(st.lists(st.lists(st.floats(0, 1e6), min_size=3, max_size=3), min_size=1), st.floats(0, 9))
def test_gain_lies_between_zero_and_the_entropy(branches, missing):
    assert 0 <= gain(branches, missing) <= entropy([fsum(c) for c in zip(*branches)]) + 1e-15


def test_rounding_does_not_decide_a_tie():
    assert first_best([0.1, 0.3, 0.1 + 0.2], 1e-10) == 1
    assert first_best([0.0, 1e-7], 1e-6, floor=0.0) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_id3_fits_any_consistent_table(seed):
    rng = random.Random(seed)
    rows = [(rng.choice("pqr"), rng.randrange(4), rng.random() < 0.5) for _ in range(40)]
    label = {row: rng.randrange(3) for row in rows}
    y, s = [label[row] for row in rows], [10.0 ** rng.randint(-200, 200) for _ in rows]
    assert ID3Classifier().fit(rows, y, s if seed % 2 else None).predict(rows) == y


def textbook_cases(table, cases):
    rows = list(zip(*table.columns))
    named = [
        [x if k is None or x is None else str(x) for x, k in zip(row, ARITIES)] for row in rows
    ]
    return [splits.Case(named[i], table.y[i], w) for i, w in cases.items()]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_scan_finds_the_textbooks_gains(seed):
    table, cases = random_table(seed, holes=[0, 0.2, 1][seed % 3], n=30)
    for size in (1, 2, 20):
        some = dict(random.Random(seed).sample(sorted(cases.items()), size))
        D = textbook_cases(table, some)
        for cuts in scanner(table)(some):
            tests = [A for A in splits.splits_on(D, cuts.column) if A.threshold is not None]
            gains = [splits.gain_of(D, A) for A in tests]
            assert list(cuts.gains[:-1]) == pytest.approx(gains, abs=1e-13)
            below = [splits.weight(splits.sort_out(D, A)[0]["<="]) for A in tests]
            assert list(cuts.below[:-1]) == below


@BOTH
@pytest.mark.parametrize("seed", SEEDS)
def test_weight_is_conserved(kind, seed):
    X, y, s = random_rows(seed)
    tree = fit(kind, X, y, s)
    nodes = tree.tree_
    totals = [sum(w for w, label in zip(s, y) if label == c) for c in range(3)]
    assert list(nodes[0].weights) == totals
    for node in nodes:
        if node.children:
            below = [fsum(c) for c in zip(*(nodes[child].weights for child in node.children))]
            assert below == pytest.approx(node.weights)
    assert list(map(fsum, tree.predict_proba(X))) == pytest.approx([1] * len(X))
    assert tree.predict_proba([[None] * 4])[0] == pytest.approx([w / sum(s) for w in totals])


def test_pruning_never_adds_leaves():
    def saved(*data):
        grown, pruned = (fit(C45Classifier, *data, prune=p) for p in (False, True))
        return grown.get_n_leaves() - pruned.get_n_leaves()

    savings = [saved(*random_rows(seed)) for seed in SEEDS]
    assert min(savings) >= 0 < max(savings)


@BOTH
@pytest.mark.parametrize(
    ("unit", "offset"), [("1e-300", 0), ("1e304", 0), ("0.1", 0), ("2.54", -40), ("1", 17 * 10**14)]
)
def test_no_unit_or_offset_matters(kind, unit, offset):
    def moved(rows):
        return [[x and x * Decimal(unit) for x in row[:2]] + row[2:] for row in rows]

    def shifted(rows):
        return [[None if x is None else x + offset for x in row[:2]] + row[2:] for row in rows]

    X, y, _ = random_rows(2)
    queries = [[a, b, *row[2:]] for a, (_, b, *_), row in zip(list(range(6)) * 9, X, X[::-1])]
    plain, other = fit(kind, X, y), fit(kind, shifted(moved(X)), y)
    assert [node.weights for node in other.tree_] == [node.weights for node in plain.tree_]
    assert other.predict_proba(shifted(moved(queries))) == plain.predict_proba(queries)


@BOTH
@pytest.mark.parametrize(
    "pair",
    [
        (1.0, nextafter(1.0, inf)),
        (nextafter(1.0, 0), 1.0),
        (0.0, 5e-324),
        (-1.7e308, 1.7e308),
        (1.6e308, 1.7e308),
        (2**62 + 1, 2**62 + 2),
        (Decimal(2**62 + 1), Decimal(2**62 + 2)),
    ],
)
def test_any_two_numbers_can_be_parted(kind, pair):
    X, y = [[x] for x in pair] * 3, [0, 1] * 3
    tree = kind().fit(X, y)
    assert tree.predict(X) == y
    printed = tree.to_text().split()[2].rstrip(":")
    assert (int if printed.isdigit() else float)(printed) == tree.tree_[0].threshold


@BOTH
@pytest.mark.parametrize("seed", range(4))
def test_a_whole_weight_repeats_the_row(kind, seed):
    X, y, _ = random_rows(seed, holes=0.15 if kind is C45Classifier else 0)
    s = [(i + seed) % 4 for i in range(len(X))]
    copies = [i for i, count in enumerate(s) for _ in range(count)]
    repeated = fit(kind, [X[i] for i in copies], [y[i] for i in copies])
    assert shape_of(fit(kind, X, y, s)) == shape_of(repeated)


@BOTH
@pytest.mark.parametrize("weight", [1 / 50, 1e-300])
def test_small_weights_are_proportions(kind, weight):
    X, y, _ = random_rows(0)
    plain = shape_of(fit(kind, X, y))
    assert len(plain) > 1
    assert shape_of(fit(kind, X, y, [weight] * len(X))) == plain


def test_id3_stops_where_it_is_told_to():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1]  # the gains are 0.311, and then 1
    limits = [{}, {"max_depth": 1}, {"max_depth": 0}, {"min_gain": 0.31}, {"min_gain": 0.32}]
    assert [ID3Classifier(**p).fit(X, y).get_depth() for p in limits] == [2, 1, 0, 2, 0]
    assert ID3Classifier().fit([[1, "p"]] * 2, [1, 0]).to_text() == "0 (2/1)"


def test_id3_splits_off_a_fraction_of_a_row_only_from_two_rows_or_more():
    X, y = [["p", 1], ["q", 2], [None, 3], ["p", 4]], list("abba")
    tree = ID3Classifier().fit(X, y)
    assert tree.predict(X) == y
    _, *halves = ID3Classifier().steps([["p"], ["q"], [None]], list("abc"))
    assert [record.choice.reason for record in halves] == ["less than two rows"] * 2


@BOTH
def test_depth_needs_no_recursion(kind):
    """Alternating classes are peeled off a row at a time."""
    n = sys.getrecursionlimit() + 50
    X, y = [[i] for i in range(n)], [i % 2 for i in range(n)]
    tree = pickle.loads(pickle.dumps(kind().fit(X, y, [100] * n)))
    assert tree.get_depth() == n - 1
    assert tree.predict(X[::25] + X[-2:]) == y[::25] + y[-2:]
    assert tree.predict_proba([[None]])[0] == pytest.approx([0.5, 0.5])
    assert len(tree.to_text().splitlines()) == tree.to_dot().count("->") == 2 * n - 2
    assert len(tree.to_rules().splitlines()) == n


def checked(nodes, X, y, s):
    claims = [GivenNode(n.weights, n.column, n.threshold, n.children) for n in nodes]
    return check_splits(claims, X, y, s, nominal=frozenset({2, 3}))


@pytest.mark.parametrize("seed", range(6))
def test_id3_passes_the_check_of_splits(seed):
    data = random_rows(seed, holes=0.15 * (seed > 2))
    report = checked(fit(ID3Classifier, *data).tree_, *data)
    assert max(report.shortfall, report.weight_error) < 1e-12
    assert seed > 2 or not report.unfinished


def test_the_check_finds_each_kind_of_fault():
    X, y, s = [[1], [2], [3], [4]], [0, 0, 1, 1], [1] * 4
    poor = [GivenNode([2, 2], 0, 1.5, (1, 2)), GivenNode([1, 0]), GivenNode([1, 2])]
    report = check_splits(poor, X, y, s)
    assert report.shortfall == pytest.approx(0.75 * 0.918296)
    assert (report.findings[0].node, report.findings[0].best.between) == (0, (2, 3))
    assert (report.weight_error, report.unfinished) == (0, [2])
    assert check_splits([*poor[:2], GivenNode([0, 3])], X, y, s).weight_error == 1 / 3
    useless = check_splits([replace(poor[0], threshold=9), *poor[1:]], X, y, s)
    assert (useless.shortfall, useless.weight_error) == (1, 2 / 3)
    assert check_splits(poor, [[None]] * 4, y, s).weight_error == 1


@pytest.mark.parametrize("column", [0, 1])
def test_the_check_allows_either_side_of_a_tie(column):
    tree = [GivenNode([1, 1], column, 0.5, (1, 2)), GivenNode([1, 0]), GivenNode([0, 1])]
    assert check_splits(tree, [[0, 0], [1, 1]], [0, 1], [1, 1]).shortfall == 0
