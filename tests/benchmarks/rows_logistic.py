"""Logistic regression beside scikit-learn's."""

import numpy as np
from sklearn import linear_model

from refml import LogisticRegression
from tests.benchmarks.harness import Row


def problem(n, d):
    rng = np.random.default_rng(0)
    X, w = rng.normal(size=(n, d)), rng.normal(size=d) / 2
    return X, (X @ w + rng.logistic(size=n) > 0).astype(int)


def peer(alpha):
    model = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-10)
    if "alpha" in model.get_params():
        return model.set_params(alpha=alpha)
    return model.set_params(C=1 / alpha if alpha else np.inf)  # before scikit-learn 1.10


def fit(alpha):
    X, y = problem(10_000, 20)
    rows, labels = X.tolist(), y.tolist()
    return lambda: LogisticRegression(alpha).fit(rows, labels), lambda: peer(alpha).fit(X, y)


def predict_one_row():
    X, y = problem(500, 20)
    ours, theirs = LogisticRegression(1.0).fit(X, y), peer(1.0).fit(X, y)
    row, array = X[:1].tolist(), X[:1]
    return lambda: ours.predict(row), lambda: theirs.predict(array)


ROWS = [
    Row("Logistic, 10,000 × 20, with standard errors", lambda: fit(0.0), at_most=25),
    Row("Logistic, 10,000 × 20, α = 1", lambda: fit(1.0), at_most=25),
    Row("Logistic, one-row prediction", predict_one_row, at_least=10),
]
