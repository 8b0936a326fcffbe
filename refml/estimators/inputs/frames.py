"""Other libraries' tables as plain rows, with the labels of their columns."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, TypeAlias

from refml.errors import InputError
from refml.estimators.inputs.cells import listed
from refml.estimators.inputs.protocols import Label
from refml.parameters import shown

Names: TypeAlias = tuple[str, ...] | None
Levels: TypeAlias = dict[int, list[Label]]  # the values of each categorical column


def read_frame(X: Any, name: str) -> tuple[list[Any], Names, Levels]:
    """The rows of X, its columns' names and its declared categories."""
    # A frame has an attribute for each of its columns, so it is the type that is asked.
    kind = type(X)
    if hasattr(kind, "itertuples"):  # pandas
        X, declared = _pandas_categories(X)
        return list(X.itertuples(index=False, name=None)), _names(X.columns), declared
    if hasattr(kind, "iter_rows"):  # polars
        return list(X.iter_rows()), _names(X.columns), {}
    if hasattr(kind, "schema") and hasattr(kind, "column_names"):
        return _arrow_table(X)
    if hasattr(kind, "collect"):
        raise InputError(f"{name} is a lazy frame, which has no rows yet; call its collect()")
    return listed(X.toarray() if hasattr(kind, "toarray") else X, name), _field_names(X), {}


def read_rows(rows: Sequence[object], name: str) -> tuple[list[list[Any]], Names]:
    """Rows of any type. Those with labels, such as series, are put in the order of the first."""
    columns, cells = _row_labels(rows[0]), []
    for i, row in enumerate(rows):
        cells.append(listed(row, f"row {i} of {name}"))
        if (labels := _row_labels(row)) == columns:
            continue
        if labels is None or columns is None or set(labels) != set(columns):
            raise InputError(
                f"row {i} of {name} has the labels {shown(labels)}, but row 0 has {shown(columns)}"
            )
        cells[i] = list(map(dict(zip(labels, cells[i])).get, columns))
    return cells, columns


def column_names(columns: Names, width: int) -> tuple[str, ...]:
    """Columns without names are x1, x2, ..."""
    return columns or tuple(f"x{j + 1}" for j in range(width))


def are_positions(columns: Sequence[str]) -> bool:
    """Whether the labels are 0, 1, 2, ..., which a frame gets if it is given none."""
    return all(name == str(j) for j, name in enumerate(columns))


def _names(labels: Iterable[object]) -> tuple[str, ...]:
    """Labels of any type go by their text, which is what a model file or a CSV file keeps."""
    names = tuple(map(_text, labels))
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise InputError(f"two columns are named {repeated!r}")
    return names


def _text(label: object) -> str:
    return f"({', '.join(map(_text, label))})" if isinstance(label, tuple) else str(label)


def _row_labels(row: Any) -> Names:
    if hasattr(type(row), "iloc"):
        return _names(row.index)
    if fields := getattr(row, "_fields", None):  # a named tuple, where _1 stands for a lost name
        return None if any(field.startswith("_") for field in fields) else tuple(fields)
    return _field_names(row)


def _field_names(records: object) -> Names:
    return getattr(getattr(records, "dtype", None), "names", None)


def _pandas_categories(frame: Any) -> tuple[Any, Levels]:
    """The declared values of the categorical columns. Intervals become text."""
    declared = {}
    for j, kind in enumerate(frame.dtypes):
        if hasattr(kind, "categories"):
            declared[j] = kind.categories.tolist()
            if not all(isinstance(value, str | int | float) for value in declared[j]):
                declared[j], frame = list(map(str, declared[j])), frame.copy(deep=False)
                frame.isetitem(j, frame.iloc[:, j].cat.rename_categories(declared[j]))
    return frame, declared


def _arrow_table(table: Any) -> tuple[list[Any], Names, Levels]:
    """A table that was made from a pandas frame holds its index too, which is no input."""
    index = (table.schema.pandas_metadata or {}).get("index_columns", ())
    names = tuple(name for name in _names(table.column_names) if name not in index)
    columns = list(map(table.column, names))
    declared = {}
    for j, column in enumerate(columns):
        if hasattr(column.type, "index_type"):
            values = (part.dictionary.to_pylist() for part in getattr(column, "chunks", [column]))
            declared[j] = list(dict.fromkeys(chain.from_iterable(values)))
    return list(zip(*(column.to_pylist() for column in columns))), names, declared
