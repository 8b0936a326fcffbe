"""What the auditor gives besides the model: the training data, and a few options."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import prod
from typing import Self

from refml.auditing.claim import Mismatch
from refml.auditing.readers.foreign import Foreign
from refml.auditing.readers.terms import evaluated
from refml.errors import InputError
from refml.estimators.inputs import Label, Samples, Target
from refml.estimators.inputs.cells import exact_values, is_missing
from refml.estimators.inputs.samples import as_samples
from refml.estimators.inputs.spelling import respelled
from refml.estimators.inputs.targets import as_target, as_weights
from refml.parameters import shown
from refml.text import counted
from refml.textbook.matrix import Real, Vector

MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Data:
    """What a model is said to have been fitted to."""

    X: Samples
    native: Foreign  # the same, in the form that the model's own methods take
    y: Target
    weights: list[Real]
    is_weighted: bool
    whole: Samples  # X as it was given, with any column that y was taken from

    @property
    def s(self) -> list[float]:
        return list(map(float, self.weights))

    def targets(self) -> Vector:
        """y as numbers, at their exact values."""
        self.y.floats(self.X)  # refuses what is no number
        return exact_values(self.y.values)

    def labels(self, classes: Sequence[Label], weights: Vector) -> list[int]:
        """Each row's index among a model's classes. Only a row of no weight may have none, −1."""
        self.y.classes(self.X)  # refuses what is no label
        index = {label: k for k, label in enumerate(classes)}
        spelt = self.y if index.keys() >= set(self.y) else respelled(self.y, classes)
        labels = [index.get(label, -1) for label in spelt]
        if strays := [i for i, k in enumerate(labels) if k < 0 and weights[i]]:
            found = shown(self.y[strays[0]])
            raise Mismatch(f"y has the class {found}, and the model only {shown(classes)}", strays)
        return labels

    def every_class(self, classes: Sequence[Label], weights: Vector) -> list[int]:
        """The same, for a model that cannot have a class without rows."""
        labels = self.labels(classes, weights)
        present = {k for k, weight in zip(labels, weights) if weight}
        if absent := [label for k, label in enumerate(classes) if k not in present]:
            raise Mismatch(f"no row of any weight has the model's class {shown(absent[0])}")
        return [max(k, 0) for k in labels]

    def with_table(self, native: Foreign) -> Self:
        """With another table of the same rows in the place of X."""
        X = as_table(native.value)
        if len(X) != len(self.X):
            raise InputError(f"a step turns {len(self.X)} rows into {len(X)}")
        return replace(self, X=replace(X, places=self.X.places, unit=self.X.unit), native=native)

    def with_columns(self, names: Sequence[str], width: int | None) -> Self:
        """With the columns of a fit: by name, if both have names."""
        data, columns = self, self.X.columns
        if names and columns and tuple(names) != columns:
            X = self.X.select(names)
            data = replace(self, X=X, native=self.native.select(list(map(columns.index, names))))
        if width is not None and data.X.width != width:
            raise InputError(
                f"X has {data.X.width or 'no'} columns, but the model was fitted to {width}"
            )
        return data

    def complete(self) -> tuple[Self, list[str]]:
        """Without the rows that have a missing value, as statistical packages leave them out."""
        kept = [
            i for i, (x, y) in enumerate(zip(self.X, self.y)) if not any(map(is_missing, (*x, y)))
        ]
        if len(kept) == len(self.X):
            return self, []
        if not kept:
            raise InputError("every row has a missing value")
        note = f"Left out for a missing value: {counted(len(self.X) - len(kept), 'row')}."
        X, y, weights = self.X.take(kept), self.y.take(kept), [self.weights[i] for i in kept]
        return replace(self, X=X, native=self.native.take(kept), y=y, weights=weights), [note]


def training_data(X: object, y: object, sample_weight: object) -> Data:
    """y may name a column of X, or be a formula's left side, such as log(price)."""
    table = as_table(X)
    can_be_indexed = Foreign(X).has("shape") and not Foreign(X).kind_in("pyarrow")
    native = Foreign(X if can_be_indexed else table.rows)
    term = evaluated(y, table) if isinstance(y, str) else None
    target = Target(term.values, str(y)) if term else as_target(y, table)
    weights = list(exact_values(as_weights(sample_weight, table)))
    data = Data(table, native, target, weights, sample_weight is not None, table)
    if not term or len(term.columns) > 1:
        return data
    others = [name for j, name in enumerate(table.columns or ()) if j not in term.columns]
    if not others:
        raise InputError(f"X has no column besides the target {shown(y)}")
    return data.with_columns(others, None)


def as_table(X: object) -> Samples:
    if (cells := prod(Foreign(X).get("shape", ()).wholes)) > MAX_CELLS:
        raise InputError(f"X has {cells:,} cells, zeros included, and the limit is {MAX_CELLS:,}")
    return as_samples(X)


@dataclass(frozen=True)
class Options:
    """The arguments of `audit` that only some models take."""

    family: object = None
    alpha: object = None
    C: object = None
    epsilon: object = None
    class_weight: object = None
    queries: object = None

    def allow_only(self, *names: str) -> None:
        for name, value in vars(self).items():
            if value is not None and name not in names:
                raise InputError(f"{name} does not apply to it")


def unsupported(setting: str, advice: str = "fit the model without it") -> InputError:
    return InputError(f"{setting} is not supported; {advice}")


def refuse(settings: Mapping[str, object]) -> None:
    """Refuse the first of these settings that is in force. Any advice follows a semicolon."""
    for text, in_force in settings.items():
        if in_force:
            raise unsupported(*text.split("; ", 1))
