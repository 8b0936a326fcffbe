"""Decision trees beside scikit-learn's entropy tree and chefboost's C4.5."""

import contextlib
import io
import sys
import tempfile

from refml import C45Classifier
from tests.benchmarks.harness import Row


def table(rows, columns, informative):
    from sklearn.datasets import make_classification

    return make_classification(rows, columns, n_informative=informative, random_state=0)


def entropy_tree():
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(criterion="entropy", random_state=0)


def fitting(informative):
    X, y = table(10_000, 20, informative)
    rows, labels = X.tolist(), y.tolist()
    return lambda: C45Classifier().fit(rows, labels), lambda: entropy_tree().fit(X, y)


def predicting_one_row():
    X, y = table(2_000, 20, 10)
    ours, theirs = C45Classifier().fit(X, y), entropy_tree().fit(X, y)
    as_array, as_list = X[:1], X[:1].tolist()
    return lambda: ours.predict(as_list), lambda: theirs.predict(as_array)


def fitting_beside_chefboost():
    import pandas as pd
    from chefboost import Chefboost

    X, y = table(1_000, 8, 4)
    rows, labels = X.tolist(), ["yes" if label else "no" for label in y]
    frame = pd.DataFrame(rows, columns=[f"x{j}" for j in range(8)])
    frame["Decision"] = pd.Series(labels, dtype=object)

    def theirs():
        # It writes its tree as a module under the working directory, and imports that.
        with (
            tempfile.TemporaryDirectory() as folder,
            contextlib.chdir(folder),
            contextlib.redirect_stdout(io.StringIO()),
        ):
            sys.path.insert(0, folder)
            config = {"algorithm": "C4.5", "enableParallelism": False}
            Chefboost.fit(frame.copy(), config, silent=True)
            sys.path.remove(folder)

    return lambda: C45Classifier().fit(rows, labels), theirs


ROWS = [
    Row(
        "C4.5, 10,000 × 20, 2 informative, against the entropy tree", lambda: fitting(2), at_most=4
    ),
    Row(
        "C4.5, 10,000 × 20, 10 informative, against the entropy tree",
        lambda: fitting(10),
        at_most=4,
    ),
    Row("One-row prediction, tree", predicting_one_row, at_least=10),
    Row("C4.5, 1,000 × 8, against chefboost", fitting_beside_chefboost, at_least=10),
]
