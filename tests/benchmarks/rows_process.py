"""Whole processes (start, read, fit, score, print) beside the shortest scikit-learn script."""

from functools import partial

from tests.benchmarks.data import as_file, classes, measurements, real
from tests.benchmarks.harness import Process, Row

SCRIPT = """
import sys, numpy
from sklearn.{module} import {name}
table = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
X, y = table[:, :-1], table[:, -1]
print({name}({params}).fit(X, y).score(X, y))
"""
# Our options, and the peer for the same problem at the same tolerance.
PEERS = {
    "svc": ("--tol 1e-3 --gamma scale", "svm", "SVC", ""),
    "svr": ("--tol 1e-3 --gamma scale", "svm", "SVR", ""),
    "primal-svc": ("--tol 1e-3", "svm", "SVC", "kernel='linear'"),
    "linear": ("", "linear_model", "LinearRegression", ""),
    "ridge": ("", "linear_model", "Ridge", ""),
    "logistic": (
        "--alpha 1",
        "linear_model",
        "LogisticRegression",
        "solver='newton-cholesky', tol=1e-10",
    ),
    "knn": ("", "neighbors", "KNeighborsClassifier", ""),
    "knn-regressor": ("", "neighbors", "KNeighborsRegressor", ""),
    "id3": ("", "tree", "DecisionTreeClassifier", "criterion='entropy'"),
    "c45": ("", "tree", "DecisionTreeClassifier", "criterion='entropy'"),
}
REGRESSORS = ("svr", "linear", "ridge", "knn-regressor")


def whole_run(model, make_data):
    def prepare():
        (options, module, name, params), path = PEERS[model], as_file("table", *make_data())
        script = SCRIPT.format(module=module, name=name, params=params)
        return Process("-m", "refml", "fit", model, path, *options.split()), Process(
            "-c", script, path
        )

    return prepare


def rows(model):
    name = "diabetes" if model in REGRESSORS else "breast_cancer"
    small = whole_run(model, partial(real, name, scaled=True))
    large = whole_run(model, partial(measurements if model in REGRESSORS else classes, 2000, 10))
    yield Row(f"Whole process, {model}, {name.replace('_', ' ')}", small, at_least=4, megabytes=30)
    yield Row(f"Whole process, {model}, 2,000 × 10", large, at_least=2)


ROWS = [
    Row(
        "Whole process, svc, iris",
        whole_run("svc", partial(real, "iris")),
        at_least=8,
        megabytes=30,
    ),
    *(row for model in PEERS for row in rows(model)),
    Row("Whole process, svc, 8,000 × 20", whole_run("svc", partial(classes, 8000)), megabytes=200),
]
