"""How well predictions agree with the truth."""

from collections.abc import Sequence

from refml.algorithms.linalg.vector import Vector, dot, subtract, total, variance


def accuracy(y: Sequence[object], predicted: Sequence[object], weights: Vector) -> float:
    """The weighted share of rows that are predicted rightly."""
    right = total(w for w, a, b in zip(weights, y, predicted) if a == b)  # [score-accuracy]
    return float(right / total(weights))  # [score-accuracy]


def mean_squared_error(y: Vector, predicted: Vector, weights: Vector) -> float:  # [score-mse]
    """The weighted mean of the squared residuals."""
    return float(dot(weights, [r * r for r in subtract(y, predicted)]) / total(weights))


def r_squared(y: Vector, predicted: Vector, weights: Vector) -> float:  # [score-r-squared]
    """The share of the variance of y that the predictions explain."""
    error, spread = mean_squared_error(y, predicted, weights), float(variance(y, weights))
    return 1 - error / spread if spread else float(error == 0)
