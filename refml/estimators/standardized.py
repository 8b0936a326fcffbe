"""Column scaling that is learned inside `fit`, so that cross-validation cannot leak it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from refml.errors import InputError
from refml.estimators.base import E, Learning
from refml.estimators.inputs import Array, Inputs, Samples, Target, Weights
from refml.estimators.inputs.arrays import per_row
from refml.estimators.inputs.cells import all_finite, exact_values
from refml.estimators.models.wrappers import StandardizedModel
from refml.estimators.wrapper import Wrapper
from refml.numerics.linalg.rounding import DOUBLE, Rounding
from refml.numerics.selection import scaling
from refml.numerics.selection.scaling import Scaling
from refml.textbook.matrix import Vector


@dataclass(eq=False)
class Standardized(Wrapper[StandardizedModel, E]):
    """`estimator`, fitted to columns of weighted mean 0 and variance 1.

    A constant column is only centred. `estimator_` is the fitted copy, and `mean_` and `scale_`
    are what was subtracted from each column and what it was divided by.
    """

    model_type = StandardizedModel

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[StandardizedModel]:
        if self.traits.is_pairwise:
            raise InputError("a precomputed kernel matrix cannot be standardised; fit it as it is")
        s = list(map(float, weights))
        columns = list(zip(*X.floats()))
        scalings = tuple(scaling.learn_scaling(column, s) for column in columns)
        scaled = list(map(scaling.standardize, columns, scalings))
        in_floats = [DOUBLE.scaled(each.centre, each.scale) for each in scalings]
        is_invariant = self.innermost.is_affine_invariant()
        exact = is_invariant and not scaling.floats_suffice(scaled, s, in_floats)
        inner = yield from self.fit_inner(_scaled(X, scaled, scalings, exact), y, weights)
        return StandardizedModel(inner, scalings, exact)

    def prepared(self, X: Samples) -> Samples:
        model = self.fitted.model
        scaled = list(map(scaling.standardize, zip(*X.floats()), model.scalings))
        return _scaled(X, scaled, model.scalings, model.exact)

    @per_row
    def transform(self, X: Inputs) -> list[list[float]] | Array:
        """The rows of X, scaled as the training rows were."""
        return self.answer(lambda X: list(map(list, self.transformed(X).floats())), X)

    @property
    def mean_(self) -> list[float] | Array:
        return self.fitted.as_given([each.centre for each in self.fitted.model.scalings])

    @property
    def scale_(self) -> list[float] | Array:
        return self.fitted.as_given([each.scale for each in self.fitted.model.scalings])


def _scaled(
    X: Samples, columns: Sequence[Vector], scalings: Sequence[Scaling], exact: bool
) -> Samples:
    """X with its standardised columns, which are worked out afresh if they are to be exact."""
    for j, column in enumerate(columns):
        if not all_finite(column):
            i = next(i for i, z in enumerate(column) if not all_finite([z]))
            complaint = "is so far from the training values that it overflows a float when scaled"
            raise X.fault(i, j, f"{float(X[i][j])} {complaint}")
    if exact:
        columns = list(map(scaling.standardize_exactly, map(exact_values, zip(*X)), scalings))
    find = partial(_roundings, X, scalings, exact)
    return replace(X, rows=list(zip(*columns)), categories=None, find_roundings=find)


def _roundings(X: Samples, scalings: Sequence[Scaling], exact: bool, s: Vector) -> list[Rounding]:
    """What the columns of X carry once they are scaled, which their new values would hide."""
    before = (rounding if exact else rounding.in_doubles() for rounding in X.roundings(s))
    return [e.scaled(each.centre, each.scale) for e, each in zip(before, scalings)]
