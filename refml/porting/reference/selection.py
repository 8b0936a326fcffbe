"""Chapters 1 and 13: scores, folds, grids, scaling and categories."""

from collections.abc import Callable

from refml.estimators.inputs import Column
from refml.estimators.neighbors import KNeighborsClassifier
from refml.estimators.selection import grid_search
from refml.numerics.linalg.vector import mean, subtract, variance
from refml.numerics.selection import folds, one_hot, scaling, scores
from refml.porting.values import Numbers, Output, Rows


def all_scores(y: Numbers, predicted: Numbers, weights: Numbers) -> Output:
    return {
        "mean": mean(y, weights),
        "variance": variance(y, weights),
        "accuracy": scores.accuracy(y, predicted, weights),
        "rms_error": scores.root_mean_square(subtract(y, predicted), weights),
        "r_squared": scores.r_squared(y, predicted, weights),
    }


def deal(strata: list[int], k: int, seed: str) -> Output:
    return {
        "shuffled": folds.shuffled(len(strata), int(seed)),
        "folds": folds.deal(strata, k, int(seed)),
    }


def search(X: Rows, y: list[int], ks: list[int], ps: Numbers) -> Output:
    grid: dict[str, Column] = {"n_neighbors": ks, "p": ps}
    knn, ones = KNeighborsClassifier(algorithm="brute"), [1] * len(X)
    # Given weights, the search fits each fold and candidate, which is the loop that a port needs.
    found = grid_search(knn, grid, X, y, cv="loo", sample_weight=ones)
    return {
        "scores": found.scores,
        "best": found.candidates.index(found.best_params),
        "predictions": list(found.best_validation.predictions),
    }


def standardize(column: Numbers, weights: Numbers, queries: Numbers) -> Output:
    learnt = scaling.learn_scaling(column, weights)
    return {**vars(learnt), "values": scaling.standardize(queries, learnt)}


def encode(
    column: list[str], weights: Numbers, order: list[str], drop_first: bool, queries: list[str]
) -> Output:
    learnt = one_hot.learn_encoding(column, weights, order, drop_first)
    return {"levels": learnt.levels, "rows": one_hot.encode(queries, learnt)}


OPERATIONS: dict[str, Callable[..., Output]] = {
    "scores": all_scores,
    "folds": deal,
    "grid-search": search,
    "standardize": standardize,
    "one-hot": encode,
}
