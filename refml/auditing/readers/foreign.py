"""Another library's object, read through its attributes. No such library is ever imported."""

import sys
import warnings
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from refml.errors import InputError
from refml.estimators.inputs import Samples
from refml.estimators.inputs.cells import all_finite
from refml.parameters import shown


@dataclass(frozen=True)
class Foreign:
    """`model["coef_"].rows` is the attribute `coef_`, as rows of finite floats."""

    value: Any

    def __getitem__(self, name: str) -> "Foreign":
        return Foreign(getattr(self.value, name))

    def get(self, name: str, default: object = None) -> "Foreign":
        return Foreign(getattr(self.value, name, default))

    def has(self, name: str) -> bool:
        return hasattr(self.value, name)

    def call(self, method: str, *arguments: object) -> "Foreign":
        """The method gets copies, since some change their input. Its warnings are not ours."""
        try:
            with warnings.catch_warnings(action="ignore"):
                return Foreign(getattr(self.value, method)(*map(deepcopy, arguments)))
        except Exception as error:
            raise InputError(f"{self.kind}.{method} fails on these data: {error}") from error

    def __bool__(self) -> bool:
        return bool(self.value)

    def is_one_of(self, *options: str | None) -> bool:
        return isinstance(self.value, str | None) and self.value in options

    @property
    def kind(self) -> str:
        return type(self.value).__name__

    def kind_in(self, package: str) -> str | None:
        """The name of the nearest of its classes that this package defines."""
        homes = ((kind.__module__.partition(".")[0], kind) for kind in type(self.value).__mro__)
        return next((kind.__name__ for home, kind in homes if home == package), None)

    @property
    def plain(self) -> object:
        """As Python's own lists and numbers."""
        dense = self.value.toarray() if self.has("toarray") else self.value
        dense = dense.to_numpy() if hasattr(dense, "to_numpy") else dense
        return dense.tolist() if hasattr(dense, "tolist") else dense

    @property
    def items(self) -> list[Any]:
        """The entries of an array or a list; a single value is a list of one."""
        return list(plain) if isinstance(plain := self.plain, list | tuple) else [plain]

    @property
    def each(self) -> list["Foreign"]:
        return list(map(Foreign, self.value))

    @property
    def rows(self) -> list[tuple[float, ...]]:
        """A matrix; a vector is one row."""
        items = self.items
        rows = items if items and isinstance(items[0], list | tuple) else [items] * bool(items)
        if (bad := next((row for row in rows if not all_finite(row)), None)) is not None:
            raise InputError(f"it holds {shown(bad)}, where finite numbers are needed")
        return [tuple(map(float, row)) for row in rows]

    @property
    def numbers(self) -> list[float]:
        return [x for row in self.rows for x in row]

    @property
    def number(self) -> float:
        (only,) = self.items
        return float(only)

    @property
    def wholes(self) -> list[int]:
        return list(map(int, self.numbers))

    @property
    def is_single(self) -> bool:
        """Whether it is an array or a frame with some numbers in single precision."""
        types = self.value.dtypes if self.has("columns") else [self.get("dtype").value]
        return any(str(each).lower() == "float32" for each in types)

    def take(self, rows: Sequence[int]) -> "Foreign":
        """Some rows of a table, which stays of its own kind."""
        table, rows = self.value, list(rows)
        if isinstance(table, Samples):
            return Foreign(table.take(rows))
        if self.has("shape"):
            table = table.tocsr() if self.has("tocsr") else getattr(table, "iloc", table)
            return Foreign(table[rows])
        return Foreign([table[i] for i in rows])

    def select(self, columns: Sequence[int]) -> "Foreign":
        """Some columns of a table, in the same way."""
        table, columns = self.value, list(columns)
        if self.has("shape"):
            table = table.tocsc() if self.has("tocsc") else getattr(table, "iloc", table)
            return Foreign(table[:, columns])
        return Foreign([[row[j] for j in columns] for row in table])


def version_of(package: str) -> str:
    """Of a package that is loaded, since one of its objects is at hand."""
    return str(getattr(sys.modules.get(package), "__version__", "of unknown version"))
