"""One small fit of every kind that a model file can hold."""

from decimal import Decimal
from fractions import Fraction
from math import inf

import refml as r

NUMBERS = [[0.5, 3], [1.5, 1], [2, 4], [3, 0.25], [4.5, 2], [5, 5], [2.5, 2.5], [1, 2], [4, 1]]
MIXED = [[x, "红" if z > 2 else "blue"] for x, z in NUMBERS]
HOLED = [[None, "blue"], *MIXED[1:]]
WORDS = ["cat", "car", "cab", "dog", "dot", "doll", "cot", "cog", "dab"]
GRAM = [[float(x * a + z * b) for a, b in NUMBERS] for x, z in NUMBERS]
TWO, THREE = [0, 1, 0, 1, 1, 0, 0, 1, 0], list("abcabcbca")
VALUES = [1.5, 2, 0.25, 4, 3, 7, 2, 1, 0.5]
STRINGS = r.SubsequenceKernel(2, 0.5)

ZOO = {
    "svc": (r.SVC(class_weight={"a": 2}), NUMBERS, THREE),
    "svc-hard": (r.SVC(C=inf, kernel=r.GaussianKernel(1) * r.PolynomialKernel(2)), NUMBERS, TWO),
    "svc-exact": (r.SVC(kernel="linear", C=Fraction(1, 3), exact=True), NUMBERS, TWO),
    "svc-strings": (r.SVC(kernel=STRINGS.normalized() + STRINGS), WORDS, TWO),
    "svc-precomputed": (r.SVC(kernel="precomputed"), GRAM, [bool(label) for label in TWO]),
    "svr": (r.SVR(kernel="poly", degree=2), NUMBERS, VALUES),
    "primal-hinge": (r.PrimalSVC(), NUMBERS, THREE),
    "primal-smooth": (r.PrimalSVC(loss="exponential"), NUMBERS, TWO),
    "linear": (r.LinearRegression(), [[x, z, x + z] for x, z in NUMBERS], VALUES),
    "ridge": (r.Ridge(Decimal("0.1"), exact=True), NUMBERS, VALUES),
    "logistic": (r.LogisticRegression(), NUMBERS, TWO),
    "softmax": (r.OneHot(r.Standardized(r.LogisticRegression(alpha=1))), MIXED, THREE),
    "knn": (r.KNeighborsClassifier(3, p=inf, weights="distance"), NUMBERS, THREE),
    "knn-regressor": (r.KNeighborsRegressor(2, algorithm="kd_tree"), NUMBERS, VALUES),
    "id3": (r.ID3Classifier(categories={1: ["红", "green", "blue"]}), MIXED, THREE),
    "c45": (r.C45Classifier(min_cases=1, prune=False), HOLED, TWO),
}


def fitted(name):
    estimator, X, y = ZOO[name]
    return estimator.clone().fit(X, y), X


def answers(estimator, X):
    methods = ("predict", "predict_proba", "decision_function")
    return [getattr(estimator, name)(X) for name in methods if hasattr(estimator, name)]
