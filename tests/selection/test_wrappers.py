"""`Standardized` and `OneHot`, seen from the estimator inside them."""

import pickle
import statistics
import sys
from dataclasses import dataclass
from decimal import Decimal

import pytest
from hypothesis import given, strategies as st

import refml
from refml import (
    SVC,
    ID3Classifier,
    InputError,
    KNeighborsClassifier,
    LinearRegression,
    Ridge,
    Standardized,
    load_example,
)
from refml.estimators.base import Estimator
from refml.estimators.inputs import Samples
from refml.estimators.one_hot import OneHot


@dataclass(eq=False)
class Spy(Estimator):
    """Its model is the rows that it was given."""

    def learn(self, X, y, weights):
        yield from ("first", "second")
        return X


def seen(wrapper, X, weights=None):
    return wrapper.fit(X, [0] * len(X), weights).estimator_.fitted.model


def scaled(column, weights=None):
    return [z for (z,) in seen(Standardized(Spy()), [[x] for x in column], weights)]


@given(st.lists(st.tuples(st.integers(-99, 99), st.integers(1, 4)), min_size=2, max_size=12))
def test_a_weight_is_a_repeated_row(pairs):
    repeated = [x for x, count in pairs for _ in range(count)]
    mean, deviation = statistics.mean(repeated), statistics.pstdev(repeated) or 1
    column, weights = zip(*pairs)
    assert scaled(column, weights) == pytest.approx([(x - mean) / deviation for x in column])


@pytest.mark.parametrize(
    "column",
    [[1e15, 1e15 + 2], [1e-300, 3e-300], [1e300, 3e300], [-sys.float_info.max, sys.float_info.max]],
)
@pytest.mark.parametrize("weight", [1, 1e308, 5e-324])
def test_no_offset_or_unit_matters(column, weight):
    assert scaled(column, [weight] * 2) == pytest.approx([-1, 1])


def test_a_constant_column_is_only_centred():
    assert scaled([0.1] * 3) == scaled([0] * 3) == [0, 0, 0]
    assert scaled([0.3, 0.1 + 0.2]) == pytest.approx([0, 0])
    assert scaled([1e300, 7, 7], [0, 1, 1]) == [1e300, 0, 0]


def test_new_rows_are_scaled_as_the_training_rows_were():
    model = Standardized(Spy()).fit(Samples([[1, 0], [5, 1e-300]], ("a", "b")), [0, 0])
    assert (model.mean_[0], model.scale_[0]) == (3, 2)
    assert model.transform(Samples([[0, 9]], ("b", "a"))) == [[3, -1]]
    with pytest.raises(InputError, match=r"row 0, column 'b'.*overflows"):
        model.transform([[0, 1e300]])


TABLE = Samples([[Decimal("0.1"), "v"], [2, "u"], [3.5, "v"], [4, "v"]], ("n", "c"))


def test_text_becomes_indicators_and_numbers_keep_their_type():
    X = seen(OneHot(Spy()), TABLE)
    assert (X.columns, X[0], X[1]) == (("n", "c=u", "c=v"), [Decimal("0.1"), 0, 1], [2, 1, 0])
    assert seen(OneHot(Spy(), drop_first=True), list(TABLE)).columns == ("x1", "x2=v")
    assert seen(OneHot(Spy()), TABLE, [1, 0, 1, 1]).columns == ("n", "c=v")
    assert list(seen(OneHot(Spy()), ["cat", "car"])) == ["cat", "car"]


def test_a_declared_order_is_kept():
    X = seen(OneHot(Spy(), drop_first=True), load_example("weather")[0])
    assert X.columns[:2] == ("outlook=overcast", "outlook=rainy")


@pytest.mark.parametrize("drop_first", [False, True])
def test_an_unseen_value_has_the_average_effect(drop_first):
    model = OneHot(LinearRegression(), drop_first).fit([["u"], ["v"], ["v"], ["w"]], [0, 4, 4, 20])
    assert model.predict([["u"], ["w"], ["new"]]) == pytest.approx([0, 20, 7])


@pytest.mark.parametrize(
    ("wrapper", "X", "message"),
    [
        (OneHot(Spy()), [["u"], [1]], "row 1, column 0: 1 is not text.*such as 'u'"),
        (OneHot(Spy()), [["u"], [None]], "row 1, column 0: the value is missing"),
        (OneHot(Spy()), Samples([["u"], ["v"]], None, {0: ["u"]}), "row 1.*not a declared value"),
        (OneHot(Spy(), drop_first=True), [["u"], ["u"]], "leaves no columns"),
        (OneHot(Spy(), drop_first="no"), [[1]], "drop_first"),
        (OneHot(Spy()), [[1, str(i)] for i in range(5000)], "limit; drop column 1"),
        (OneHot("svc"), [[1]], "must be a refml estimator"),
        (Standardized(Spy()), [["u"]], "row 0, column 0: 'u' is text"),
        (Standardized(SVC(kernel="precomputed")), [[1]], "precomputed"),
    ],
)
def test_refusals(wrapper, X, message):
    with pytest.raises(InputError, match=message):
        seen(wrapper, X)


def test_steps_come_from_a_copy_of_the_inner_estimator():
    inner = Spy()
    assert list(OneHot(Standardized(inner)).steps(TABLE, [0] * 4)) == ["first", "second"]
    assert not hasattr(inner, "fitted")


def test_a_wrapper_has_only_what_its_estimator_has():
    X, y = load_example("weather")
    svc = pickle.loads(pickle.dumps(OneHot(Standardized(SVC(C=100))).fit(X, y)))
    assert (svc.is_classifier, list(svc.classes_), svc.score(X, y)) == (True, ["yes", "no"], 1)
    assert [f > 0 for f in svc.decision_function(X)] == [label == "no" for label in y]
    assert svc.certificate_ is svc.estimator_.estimator_.certificate_
    assert not hasattr(svc, "predict_proba")
    knn = OneHot(KNeighborsClassifier(1))
    assert hasattr(knn, "predict_proba")
    assert not hasattr(knn, "decision_function")
    assert list(knn.fit(X, y).predict_proba([X[0]])[0]) == [0, 1]
    line = Standardized(LinearRegression()).fit([[0], [1]], [0, 1])
    assert not line.is_classifier
    assert not hasattr(line, "classes_")


def test_a_reference_level_is_left_out_where_it_would_be_redundant():
    X, y = [["u"], ["u"], ["v"], ["v"]], [0, 2, 4, 6]
    assert OneHot(refml.LinearRegression()).fit(X, y).estimator_.standard_errors_ == [2**0.5]
    for inner, width in [
        (Standardized(refml.LogisticRegression()), 1),
        (refml.LogisticRegression(alpha=1), 2),
        (refml.LinearRegression(fit_intercept=False), 2),
    ]:
        assert OneHot(inner).fit(X, [0, 1, 0, 1]).estimator_.n_features_in_ == width
    assert OneHot(refml.LinearRegression()).fit(X[:2], y[:2]).predict(X[:1]) == [1]


def test_rules_keep_the_conditions_on_two_columns_of_one_name():
    X = Samples([["b", 0], ["c", 0], ["b", 1], ["c", 1]], ("a", "a=b"))
    rules = OneHot(ID3Classifier()).fit(X, [1, 0, 0, 0]).estimator_.to_rules()
    assert "if 'a=b' > 0.5 and 'a=b' <= 0.5 then class = 1 (1)" in rules.splitlines()


def test_a_wrapper_checks_parameters_before_it_reads_them():
    class Undecided:
        def __bool__(self):
            raise TypeError

    with pytest.raises(InputError, match="fit_intercept must be True or False"):
        Standardized(Ridge(fit_intercept=Undecided())).fit([[0], [1]], [0, 1])
