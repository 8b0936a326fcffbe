"""Print the accuracy tables. Every measure is worked out here, from a model's coefficients."""

import os
from fractions import Fraction
from math import log10
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model, svm

import refml
from tests.benchmarks.data import real
from tests.least_squares.nist import NAMES, read_set


def digits(values, certified):
    """The correct digits of the worst coefficient; NIST certifies 15."""
    worst = max(abs(Fraction(values[int(k)]) / Fraction(c) - 1) for k, c, _ in certified)
    return f"{max(0, -log10(max(worst, 1e-15))):.1f}"


def nist_row(folder, name):
    X, y, certified, _ = read_set(folder, name)
    intercept, A, b = "NoInt" not in name, np.array(X, float), np.array(y, float)
    fits = (
        refml.LinearRegression(intercept).fit(X, y),
        linear_model.LinearRegression(fit_intercept=intercept).fit(A, b),
    )
    by_qr = sm.OLS(b, sm.add_constant(A) if intercept else A).fit(method="qr").params
    answers = [*([fit.intercept_, *fit.coef_] for fit in fits), [0] * (not intercept) + list(by_qr)]
    return f"| {name} | {' | '.join(digits(answer, certified) for answer in answers)} |"


def violation(model, X, y):
    """The worst violating pair of a fit with C = 1."""
    beta = np.zeros(len(y))
    model.fit(X, y)
    beta[model.support_] = np.ravel(model.dual_coef_)
    E = np.asarray(model.decision_function(X)) - y
    return f"{E[beta > np.minimum(y, 0)].max() - E[beta < np.maximum(y, 0)].min():.0e}"


def hinge_objective(model, X, y):
    w, b = np.ravel(model.fit(X, y).coef_), np.ravel(model.intercept_)
    return f"{w @ w / 2 + np.maximum(0, 1 - y * (X @ w + b)).sum():.4f}"


def svm_rows():
    (X, y), (Z, _) = real("breast_cancer"), real("breast_cancer", scaled=True)
    pair, y = (refml.SVC, svm.SVC), 2 * y - 1
    yield "Gaussian, scaled: KKT violation by default", [violation(kind(), Z, y) for kind in pair]
    yield "The same, with tol = 1e-11", [violation(kind(tol=1e-11), Z, y) for kind in pair]
    yield (
        "Linear, unscaled: objective",
        [hinge_objective(kind(kernel="linear"), X, y) for kind in pair],
    )


print("| SVC on breast cancer, C = 1 | refml | scikit-learn |\n|---|--:|--:|")
print(*(f"| {name} | {' | '.join(cells)} |" for name, cells in svm_rows()), sep="\n")
if folder := os.environ.get("REFML_REFERENCE_DATA"):
    print("\n| NIST set | refml | scikit-learn | statsmodels, QR |\n|---|--:|--:|--:|")
    print(*(nist_row(Path(folder), name) for name in NAMES.split()), sep="\n")
