"""What every estimator shares: parameters, `fit`, `score`, and the columns of the fit."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import repeat
from math import isfinite
from operator import truediv
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

from refml.errors import InputError
from refml.estimators import scikit_learn
from refml.estimators.inputs import Array, Column, Inputs, Label, Samples, Target, Weights
from refml.estimators.inputs.arrays import as_array, lossless_type, per_row
from refml.estimators.inputs.frames import are_positions, column_names
from refml.estimators.inputs.samples import as_samples
from refml.estimators.inputs.spelling import respelled
from refml.estimators.inputs.targets import as_target, as_weights
from refml.estimators.models import Model, Step
from refml.numerics.selection.scores import accuracy, r_squared
from refml.numerics.steps import Steps
from refml.parameters import Params, check_fields, shown
from refml.tally import tallied
from refml.textbook.matrix import Real

if TYPE_CHECKING:  # which has defaults, so that a bare `Estimator` is one with any model
    import typing_extensions as te

    M = te.TypeVar("M", bound=Model, covariant=True, default=Model)
    E = te.TypeVar("E", bound="Estimator", covariant=True, default="Estimator[Model]")
else:
    M, E = TypeVar("M"), TypeVar("E")
Item = TypeVar("Item")
Learning: TypeAlias = Steps[Step, Item]


@dataclass(frozen=True)
class Fitted(Generic[M]):
    """All that a fit leaves behind. Predictions and model files read nothing else."""

    model: M
    params: Params  # as they stood during the fit
    columns: tuple[str, ...] | None
    width: int | None  # None where the samples are strings
    target: str | None
    from_array: bool = False  # no part of a model file

    @property
    def classes(self) -> Sequence[Label]:
        """As plain values; a regressor has none."""
        return self.model.classes or ()

    @cached_property
    def label_type(self) -> str | None:
        """The dtype of an array of predictions, whichever classes turn up in it."""
        return lossless_type(self.classes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return column_names(self.columns, self.width or 1)

    def as_given(self, value: Item, dtype: str | None = None) -> Item | Array:
        """A list as an array, if `fit` was given one. A pickle may wake where there is no numpy."""
        is_wanted = self.from_array and isinstance(value, list) and "numpy" in sys.modules
        return as_array(value, dtype) if is_wanted else value

    def one_or_all(self, values: list[Item]) -> Item | list[Item] | Array:
        """A value for each machine or class, or the value itself where there is only one."""
        return self.as_given(values[0] if len(values) == 1 else values)

    def rows_or_row(self, rows: Iterable[Iterable[Item]]) -> list[Item] | list[list[Item]] | Array:
        lists = list(map(list, rows))
        return self.one_or_all(lists)


class Traits(NamedTuple):
    """What an estimator, with its present parameters, asks of the data."""

    takes_exact_values: bool = False  # a decimal is worth more to it than the nearest float
    takes_missing_values: bool = False
    takes_weights: bool = True
    is_pairwise: bool = False  # X is a kernel matrix, so taking rows means taking columns too


@dataclass(eq=False, init=False)
class Estimator(Generic[M]):
    """A subclass is a dataclass of its parameters, with `learn` and `predictions`."""

    model_type: ClassVar[type[Model]]  # what `learn` returns, and so what a model file holds

    def __new__(cls, *args: object, **params: object) -> Self:
        known = [field.name for field in fields(cls)]
        if unknown := [name for name in params if name not in known]:
            raise scikit_learn.unknown_parameter(cls.__name__, unknown[0], known)
        return super().__new__(cls)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[M]:
        """Run the algorithm, and return the model that it found."""
        raise NotImplementedError

    def predictions(self, X: Samples) -> Sequence[Label | Real]:
        """`predict`, for rows that have the columns of the fit."""
        raise NotImplementedError

    @per_row
    def predict(self, X: Inputs) -> Sequence[Label | Real] | Array:
        """One prediction for each row of X."""
        return self.answer(self.predictions, X, are_labels=True)

    def answer(
        self, method: Callable[[Samples], Item], X: object, are_labels: bool = False
    ) -> Item | Array:
        """What the method finds for the rows of X: an array if X is one, and otherwise a list."""
        samples = self.query(X)
        values = method(samples)
        if not samples.from_array or type(X) is Samples:
            return values
        return as_array(values, self.fitted_.label_type if are_labels else None)

    def fit(self, X: Inputs, y: Column, sample_weight: Column | None = None) -> Self:
        """Learn from the rows of X and their targets y. A failed fit changes nothing."""
        for _ in tallied("step", self.steps(X, y, sample_weight)):
            pass
        return self

    def steps(self, X: Inputs, y: Column, sample_weight: Column | None = None) -> Iterator[Step]:
        """Fit one step at a time, yielding the record of each."""
        samples = as_samples(X)
        target = as_target(y, samples)
        weights = as_weights(sample_weight, samples)
        self.check_params()
        try:
            model = yield from self.learn(samples, target, weights)
        except OverflowError:
            raise InputError(
                "the numbers overflow a float; scale the columns (Standardized, or --scale) "
                "or use smaller parameters"
            ) from None
        inputs = samples.columns, samples.width, target.name, samples.from_array
        self.fitted_ = Fitted(model, self._copied_params(), *inputs)

    def score(self, X: Inputs, y: Column, sample_weight: Column | None = None) -> float:
        """The accuracy of a classifier; R² of a regressor."""
        samples = self.query(X)
        target, predicted = as_target(y, samples), self.predictions(samples)
        weights = list(map(float, as_weights(sample_weight, samples)))
        weights = list(map(truediv, weights, repeat(max(weights))))  # so that their sum is finite
        if self.is_classifier:
            classes = list(self.fitted.classes)
            truth = respelled(target, classes)
            if not {isinstance(t, str) for t in truth} & {isinstance(c, str) for c in classes}:
                raise InputError(
                    f"y has labels like {shown(truth[0])}, but the classes are {shown(classes)}"
                )
            return accuracy(truth, predicted, weights)
        return r_squared(target.floats(samples), list(map(float, predicted)), weights)

    @property
    def is_classifier(self) -> bool:
        """Whether the predictions are classes."""
        return False

    @property
    def fitted(self) -> Fitted[M]:
        """What the last fit left behind."""
        try:
            return self.fitted_
        except AttributeError:
            raise scikit_learn.not_fitted(type(self).__name__) from None

    @property
    def n_features_in_(self) -> int | None:
        return self.fitted.width

    @property
    def feature_names_in_(self) -> list[str] | Array:
        if not self.fitted.columns or are_positions(self.fitted.columns):
            raise AttributeError("the columns of the fit had no names")
        return self.fitted.as_given(list(self.fitted.columns))

    def query(self, X: object) -> Samples:
        """Rows to predict, with the columns of the fit."""
        fitted = self.fitted
        return as_samples(X).matching(fitted.columns, fitted.width, "the model was fitted to")

    def unwrapped(self, X: object) -> tuple["Estimator", Samples]:
        """The fitted estimator within any wrappers, and the rows of X as it takes them."""
        return self, self.query(X)

    def get_params(self, deep: bool = True) -> Params:
        """The parameters; with `deep`, those of a wrapped estimator too, as `estimator__C`."""
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, inner in list(params.items()):
            if deep and isinstance(inner, Estimator):
                params |= {f"{name}__{key}": value for key, value in inner.get_params().items()}
        return params

    def check_params(self) -> None:
        """Refuse a parameter that no data could suit."""
        check_fields(self)

    def set_params(self, **params: object) -> Self:
        """Change parameters, for the next fit."""
        for key, value in sorted(params.items()):
            name, _, inner_key = key.partition("__")
            known = self.get_params()
            if inner_key and isinstance(inner := known.get(name), Estimator):
                inner.set_params(**{inner_key: value})
            elif key in known:
                setattr(self, key, value)
            else:
                raise scikit_learn.unknown_parameter(type(self).__name__, key, known)
        return self

    def clone(self) -> Self:
        """An unfitted estimator with the same parameters."""
        return type(self)(**self._copied_params())

    def _copied_params(self) -> Params:
        return {name: _copied(value) for name, value in self.get_params(deep=False).items()}

    @property
    def traits(self) -> Traits:
        return Traits()

    def is_affine_invariant(self) -> bool:
        """Whether its fit ignores each column's unit and offset: no penalty, and an intercept."""
        return False

    @property
    def innermost(self) -> "Estimator":
        """The estimator within any wrappers."""
        return self

    def _repr_html_(self) -> str | None:
        from refml.estimators.display import as_html

        return as_html(self) if "fitted_" in vars(self) else None

    # scikit-learn before 1.6 asks these two, and later releases the third.

    @property
    def _estimator_type(self) -> str:
        return "classifier" if self.is_classifier else "regressor"

    def _more_tags(self) -> dict[str, bool]:
        return {"pairwise": self.traits.is_pairwise, "allow_nan": self.traits.takes_missing_values}

    def __sklearn_tags__(self) -> object:
        kind = {"classifier": self.is_classifier, "transformer": self.innermost is not self}
        return scikit_learn.tags(**kind, **self._more_tags())


def _copied(param: object) -> object:
    """A parameter that no later change to the caller's dict, list or estimator can reach."""
    if isinstance(param, Estimator):
        return param.clone()
    if isinstance(param, Mapping):
        return {key: _copied(value) for key, value in param.items()}
    return param.copy() if hasattr(param, "copy") and not callable(param) else param


def finite_scores(
    f: Callable[[Item], list[Real]], points: Iterable[Item], X: Samples
) -> list[list[Real]]:
    """f at each of the points, which are the rows of X; an overflow is an error that names one."""
    scores: list[list[Real]] = []
    try:
        for x in tallied("row", points, len(X)):
            if not all(map(isfinite, f_x := f(x))):
                raise OverflowError
            scores.append(f_x)
    except InputError:
        raise
    except (OverflowError, ValueError):  # `fsum` has a ValueError for ∞ − ∞
        raise InputError(f"{X.row_name(len(scores))}: the prediction overflows a float") from None
    return scores
