"""Text columns for the models that need numbers, with the encoding learned inside `fit`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from refml.errors import InputError
from refml.estimators.base import E, Learning
from refml.estimators.inputs import Samples, Target, Weights
from refml.estimators.inputs.cells import is_missing
from refml.estimators.inputs.frames import column_names
from refml.estimators.inputs.spelling import respelled
from refml.estimators.models.wrappers import OneHotModel
from refml.estimators.wrapper import Wrapper
from refml.numerics.selection.one_hot import Encoding, encode, learn_encoding
from refml.parameters import checked, flag, shown

MAX_INDICATOR_CELLS = 20_000_000


@dataclass(eq=False)
class OneHot(Wrapper[OneHotModel, E]):
    """`estimator`, fitted with each text column replaced by indicators named "column=value".

    A value that training never saw counts as the average training row of its column. Numeric
    columns pass through untouched. `estimator_` is the fitted copy.

    drop_first: leave out each column's first level. By default that is done for a linear or
        logistic fit with an intercept and no penalty, where its indicator would be redundant.
    """

    model_type = OneHotModel
    drop_first: bool | None = checked(None, flag)

    def learn(self, X: Samples, y: Target, weights: Weights) -> Learning[OneHotModel]:
        s, columns = list(map(float, weights)), range(X.width or 0)
        drops = self.innermost.is_affine_invariant() if self.drop_first is None else self.drop_first
        encodings = tuple(_learn_column(X, j, s, bool(drops)) for j in columns)
        if self.drop_first is None and not _names(X, encodings):
            encodings = tuple(_learn_column(X, j, s, drop_first=False) for j in columns)
        inner = yield from self.fit_inner(_encoded(X, encodings), y, weights)
        return OneHotModel(inner, encodings)

    def prepared(self, X: Samples) -> Samples:
        return _encoded(X, self.fitted.model.encodings)


def _learn_column(X: Samples, j: int, weights: list[float], drop_first: bool) -> Encoding | None:
    declared = list(map(str, (X.categories or {}).get(j, ())))
    if not declared and not any(issubclass(kind, str) for kind in {type(row[j]) for row in X}):
        return None
    column = _text_column(X, j, declared)
    order = declared or sorted(set(column))
    if undeclared := set(column).difference(order):
        i = next(i for i, cell in enumerate(column) if cell in undeclared)
        raise X.fault(i, j, f"{shown(column[i])} is not a declared value")
    return learn_encoding(column, weights, order, drop_first)


def _text_column(X: Samples, j: int, levels: Sequence[str]) -> list[str]:
    """Column j as text. Any other cell must be one of the levels, or be declared a category."""
    column = respelled((row[j] for row in X), levels)
    if j in (X.categories or {}):
        column = [cell if is_missing(cell) else str(cell) for cell in column]
    for i, cell in enumerate(column):
        if not isinstance(cell, str):
            fault = "the value is missing"
            if not is_missing(cell):
                word = next((c for c in column if isinstance(c, str)), None)
                fault = f"{shown(cell)} is not text, but the column holds text"
                fault += f" such as {shown(word)}" if word is not None else " in training"
            raise X.fault(i, j, fault)
    return column


def _encoded(X: Samples, encodings: Sequence[Encoding | None]) -> Samples:
    if not any(encodings):
        return X
    names = _names(X, encodings)
    if not names:
        raise InputError("every column has a single value, so drop_first leaves no columns")
    if len(X) * (len(names) - len(encodings)) > MAX_INDICATOR_CELLS:
        j = max(range(len(encodings)), key=lambda j: len(e.levels) if (e := encodings[j]) else 0)
        raise InputError(
            f"the indicators would fill more than {MAX_INDICATOR_CELLS:,} cells, which is the "
            f"limit; drop {X.column_name(j)}, which has the most values"
        )
    rows: list[list[object]] = [[] for _ in X]
    for j, e in enumerate(encodings):
        parts = encode(_text_column(X, j, e.levels), e) if e else ([x[j]] for x in X)
        for row, part in zip(rows, parts):
            row.extend(part)
    return replace(X, rows=rows, columns=names, categories=None)


def _names(X: Samples, encodings: Sequence[Encoding | None]) -> tuple[str, ...]:
    """The names of the new columns."""
    names = []
    for name, e in zip(column_names(X.columns, len(encodings)), encodings):
        names += [f"{name}={level}" for level in e.levels[e.first :]] if e else [name]
    return tuple(names)
