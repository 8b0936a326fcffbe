"""Correctly rounded least squares, against scikit-learn's floats."""

import numpy as np
from sklearn import linear_model

import refml
from tests.benchmarks.harness import Row


def problem(n, d):
    generator = np.random.default_rng(0)
    X = generator.normal(size=(n, d))
    return X, X @ generator.normal(size=d) + generator.normal(size=n)


def fitting(name, n, d):
    def prepare():
        X, y = problem(n, d)
        rows, targets = X.tolist(), y.tolist()
        ours, theirs = getattr(refml, name)(), getattr(linear_model, name)()
        return lambda: ours.fit(rows, targets), lambda: theirs.fit(X, y)

    return prepare


def predicting():
    X, y = problem(200, 20)
    ours, theirs = refml.LinearRegression().fit(X, y), linear_model.LinearRegression().fit(X, y)
    array = X[:1]
    row = array.tolist()
    return lambda: ours.predict(row), lambda: theirs.predict(array)


ROWS = [
    Row("Least squares, 10,000 × 20", fitting("LinearRegression", 10_000, 20), at_most=80),
    Row("Least squares, one-row prediction", predicting, at_least=10),
    Row("Least squares, 1,000 × 200", fitting("LinearRegression", 1000, 200)),
    Row("Least squares, 50 × 500", fitting("LinearRegression", 50, 500)),
    Row("Ridge, 50 × 500", fitting("Ridge", 50, 500)),
]
