"""Synthetic and real tables for the benchmarks, as arrays and as files."""

from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.preprocessing import scale

from tests.benchmarks.harness import SCRATCH


def classes(n, d=20, k=2):
    X, y = datasets.make_classification(
        n, d, n_informative=d // 2, n_classes=k, n_clusters_per_class=2, flip_y=0.05, random_state=0
    )
    return scale(X), y


def measurements(n, d=20):
    X, y = datasets.make_friedman1(n, d, noise=1, random_state=0)
    return scale(X), scale(y)


def real(name, scaled=False):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return (scale(X), scale(y) if name == "diabetes" else y) if scaled else (X, y)


def as_file(name, X, y):
    """Write a CSV file where the benchmarks' processes run, and give its path."""
    path, header = Path(SCRATCH.name, f"{name}.csv"), [*(f"x{j}" for j in range(X.shape[1])), "y"]
    np.savetxt(path, np.c_[X, y], fmt="%.6g", delimiter=",", header=",".join(header), comments="")
    return path
