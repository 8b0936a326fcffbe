"""A table as it was typed, and the two ways to take samples from it: to fit, and to predict."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeAlias
from unicodedata import normalize

from refml.errors import InputError
from refml.estimators.inputs import Label, Number, Samples, Target
from refml.formats.tables.columns import Column, decimal_mark, value_of
from refml.formats.tables.identifiers import without_identifiers
from refml.formats.tables.labels import (
    loosely,
    read_labels,
    require_categories,
    require_classes,
    respell_labels,
)
from refml.formats.tables.layout import DecimalMark, Layout, Naming, Role
from refml.formats.tables.matching import find_columns
from refml.formats.tables.missing import Missing, read_as, settle_missing
from refml.parameters import listing, shown

Key: TypeAlias = str | int  # a column's name, or its number counted from 1
Keys: TypeAlias = Key | Iterable[Key]

_TEXT_ADVICE = "; correct it, read the column as categories with --text {0}, or say --drop {0}"
_MODEL_ADVICE = ", and the model was fitted to numbers in this column; correct it"
_ONE_COLUMN_ADVICE = "; add a column, or name the character between the cells with --delimiter"


@dataclass(frozen=True, repr=False)
class Table:
    """Columns of text. Types wait for `split` or `match`, so unused columns cause no error."""

    columns: tuple[Column, ...]
    naming: Naming = "header"
    decimal: DecimalMark | None = "."  # None where the numbers must show it
    point_is_usual: bool = True  # whether 1.234 needs no other number to vouch for it
    notes: tuple[str, ...] = ()  # what the reader left out
    na: tuple[str, ...] | None = None  # the words for a missing value, if not the usual ones
    unnormalized: Callable[[], "Table"] | None = None  # if the file spelt some accent in two parts

    def __len__(self) -> int:
        return len(self.columns[0].cells)

    def __repr__(self) -> str:
        return f"<Table of {len(self)} rows: {listing(self.names)}>"

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def split(
        self,
        target: Key | None = None,
        drop: Keys = (),
        *,
        text: Keys = (),
        keep: Keys = (),
        labels: bool | None = None,
        strings: bool = False,
        exact: bool = False,
        missing: Missing = "keep",
    ) -> tuple[Samples, Target]:
        """The samples X and the target y, which is by default the last column not dropped.

        `text` names columns to take as categories, whatever they look like, and `keep` those to
        use though they seem to number the rows. With `labels`, y is class labels as typed; with
        `labels=False` it is numbers; by default it is what it looks like. `strings` gives the only
        input column as strings, for a string kernel. `exact` gives `Decimal`s in place of floats.
        A row with a missing value is kept (with None), dropped or refused as `missing` says; one
        without a target cannot be kept.
        """
        forced = self.named(text, "--text")
        *inputs, outcome = self._target_last(target, drop)
        is_forced = outcome.name in forced
        as_labels = (is_forced or not self._numeric(outcome)) if labels is None else labels
        inputs = without_identifiers(inputs, forced | self.named(keep, "--keep"), as_labels)
        if strings and len(inputs) > 1:
            raise InputError(
                f"a string kernel reads one column, but there are {len(inputs)}: "
                f"{listing([column.name for column in inputs])}; remove the others with --drop"
            )
        inputs = [self._as("string", c) if strings else self._typed(c, forced) for c in inputs]
        outcome = self._as("text" if as_labels else "number", outcome)
        if as_labels and not is_forced:
            require_classes(outcome)
        *inputs, outcome = settle_missing([*inputs, outcome], missing, has_target=True)
        mark = self._mark([*inputs, outcome])
        X = _samples(inputs, mark, exact, _TEXT_ADVICE)
        if as_labels:
            return X, read_labels(outcome, keep_apart=is_forced)
        advice = "correct it" if outcome.is_numeric() else "a regression needs a numeric --target"
        values = outcome.numbers(mark, exact, f"; {advice}")
        are_whole = (y is not None and y == int(y) for y in values)
        if labels is None and all(are_whole) and not outcome.is_mostly_distinct():
            read_labels(outcome, keep_apart=False)  # they may be classes, so 01 must not become 1
        if labels is None and re.fullmatch(r"[-+0-9]*", "".join(outcome.cells)):
            values = [int(Decimal(cell)) for cell in outcome.cells]
        return X, Target(values, outcome.name)

    def samples(self, drop: Keys = (), *, text: Keys = ()) -> Samples:
        """Every column, gaps and all, for a reader that chooses among them itself."""
        forced, kept = self.named(text, "--text"), self._without(drop)
        numeric = {c.name: self._numeric(c) for c in kept if c.name not in forced}
        columns = [numeric.get(column.name) or self._as("text", column) for column in kept]
        return _samples(columns, self._mark(columns), False, _TEXT_ADVICE)

    def weights(
        self, key: Key, X: Samples, exact: bool = False, drop_missing: bool = False
    ) -> list[Number]:
        """A column's number for each row of some samples that were taken from this table.

        With `drop_missing`, a row that has no weight gets 0.
        """
        (name,) = self.named([key], "--weights")
        row_at = {line: i for i, line in enumerate(self.columns[0].lines)}
        lines = X.places or ()
        column = self.columns[self.names.index(name)].take([row_at[k] for k in lines], lines)
        column = self._as("number", column)
        if "" in column.cells and not drop_missing:
            advice = "fill it in, or say --drop-missing"
            raise InputError(f"{column.place('')}: the weight is missing; {advice}")
        weights = column.numbers(self._mark([column]), exact, "; correct it")
        for cell, weight in zip(column.cells, weights):
            if weight and weight < 0:
                raise column.fault(cell, "is negative, and so no weight")
        if not any(weights):
            raise InputError(f"column {name!r}: every weight is zero")
        return [weight or 0 for weight in weights]

    def as_typed(self, name: str) -> list[str]:
        """A column's cells with their own spelling and spaces, and nothing taken as missing."""
        table = self.unnormalized() if self.unnormalized else self
        column = table.columns[self.names.index(name)]
        return list(map(value_of, column.padded or column.cells))

    def layout(self, X: Samples, y: Target, classes: Iterable[Label] | None = None) -> Layout:
        """What to remember of a `split`, given the classes of the model if it has any."""
        role_of: dict[str | None, Role] = {y.name: "target"}
        for j, name in enumerate(X.columns or ()):
            if X.width is None:
                role_of[name] = "string"
            else:
                first = next((row[j] for row in X if row[j] is not None), None)
                is_text = isinstance(first, str) or j in (X.categories or {})
                role_of[name] = "text" if is_text else "number"
        roles = tuple(role_of.get(name, "dropped") for name in self.names)
        numeric = ("number", "target") if classes is None else ("number",)
        used = (c for c, role in zip(self.columns, roles) if role in numeric)
        mark = self._mark([self._as("number", column) for column in used])
        labels = None if classes is None else tuple(classes)
        return Layout(self.names, roles, self.naming, labels, mark, self.na)

    def match(
        self, layout: Layout, drop: Keys = (), *, exact: bool = False, missing: Missing = "keep"
    ) -> Samples:
        """The columns that a model was fitted to, in its order and with its types."""
        inputs = settle_missing(self._find(layout, drop, False), missing, has_target=False)
        return _samples(inputs, self._mark(inputs), exact, _MODEL_ADVICE)

    def match_with_target(
        self, layout: Layout, drop: Keys = (), *, exact: bool = False, missing: Missing = "keep"
    ) -> tuple[Samples, Target]:
        """As `match`, and the target too, with labels spelled as the model spells them."""
        *inputs, outcome = settle_missing(self._find(layout, drop, True), missing, has_target=True)
        mark = self._mark([*inputs, outcome])
        X = _samples(inputs, mark, exact, _MODEL_ADVICE)
        if layout.classes is None:
            return X, Target(outcome.numbers(mark, exact, "; correct it"), outcome.name)
        return X, respell_labels(outcome, layout.classes)

    def count_missing(
        self, layout: Layout, drop: Keys = (), with_target: bool = True
    ) -> dict[str, int]:
        """How many cells are taken as missing, in each of a model's columns that has any."""
        columns = self._find(layout, drop, with_target)
        return {column.name: count for column in columns if (count := column.cells.count(""))}

    def named(self, keys: Keys, option: str) -> set[str]:
        """The names of the columns that an option refers to."""
        names = self.names
        name_of = {str(j): name for j, name in enumerate(names, 1)} | dict(zip(names, names))
        given = [keys] if isinstance(keys, str) or not isinstance(keys, Iterable) else keys
        wanted = [normalize("NFC", key) if isinstance(key, str) else shown(key) for key in given]
        for key in wanted:
            if key not in name_of:
                near = [name for name in names if loosely(name) == loosely(str(key))]
                advice = f"did you mean {near[0]!r}?" if near else f"there are {listing(names)}"
                if option != "--target" and "," in str(key):
                    advice = f"give {option} once for each column"
                raise InputError(f"{option}: no column {shown(key)}; {advice}")
        return {name_of[key] for key in wanted}

    def _without(self, drop: Keys) -> list[Column]:
        dropped = self.named(drop, "--drop")
        return [column for column in self.columns if column.name not in dropped]

    def _target_last(self, target: Key | None, drop: Keys) -> list[Column]:
        kept = {column.name: column for column in self._without(drop)}
        if len(kept) < 2:
            advice = " after --drop" if len(self.columns) > 1 else _ONE_COLUMN_ADVICE
            raise InputError(f"a fit needs two columns or more, and there is {len(kept)}{advice}")
        (name,) = [*kept][-1:] if target is None else self.named([target], "--target")
        if name not in kept:
            raise InputError(f"column {name!r} is both the --target and in --drop")
        return sorted(kept.values(), key=lambda column: column.name == name)

    def _find(self, layout: Layout, drop: Keys, with_target: bool) -> list[Column]:
        """The model's input columns, and then its target if that is wanted."""
        kept = self._without(drop)
        if self.naming == "index":  # its label is last, and no column to drop
            kept = [column for column in kept if column.name != "label"] + [self.columns[-1]]
        last: Role = "number" if layout.classes is None else "text"
        roles = [*layout.inputs.values(), last]
        columns = map(self._as, roles, find_columns(kept, self.naming, layout, with_target))
        return [c.counting_truth() if c.role == "number" else c for c in columns]

    def _typed(self, column: Column, forced: set[str]) -> Column:
        """An input, as the numbers or the categories that it holds."""
        if column.name in forced:
            return self._as("text", column)
        return self._numeric(column) or require_categories(self._as("text", column))

    def _numeric(self, column: Column) -> Column | None:
        numbers = self._as("number", column)
        if not any(numbers.cells) and any(self._as("text", column).cells):
            return None  # all NA, and that is a value
        return numbers if numbers.is_numeric() else None

    def _as(self, role: Role, column: Column) -> Column:
        return read_as(role, column, self.na, self.columns)

    def _mark(self, columns: Sequence[Column]) -> DecimalMark:
        numeric = [column for column in columns if column.role == "number"]
        return self.decimal or decimal_mark(numeric, self.point_is_usual)


def _samples(columns: Sequence[Column], mark: str, exact: bool, advice: str) -> Samples:
    """Read each column as its role says. `advice` follows a cell that is not a number."""
    names, lines = tuple(column.name for column in columns), columns[0].lines
    if columns[0].role == "string":
        (column,) = settle_missing([columns[0]], "refuse", has_target=False)
        return Samples(column.texts(), names, None, lines, "line")
    values = [
        c.numbers(mark, exact, advice.format(c.argument)) if c.role == "number" else c.texts()
        for c in columns
    ]
    declared = {j: c.order for j, c in enumerate(columns) if c.order and c.role == "text"}
    return Samples(list(zip(*values)), names, declared or None, lines, "line")
