"""How large a table may be. Each limit is checked before the memory that it guards is taken."""

from refml.errors import InputError

MAX_BYTES = 250_000_000
MAX_LINES = 2_000_000
MAX_LINE_LENGTH = 10_000_000
MAX_COLUMNS = 100_000  # also the largest sparse index
MAX_CELLS = 20_000_000  # the zeros that a sparse file leaves out are counted


def require(count: int, limit: int, things: str) -> None:
    """Refuse a table that has too many of something."""
    if count > limit:
        raise InputError(f"the table has more than {limit:,} {things}, which is the limit")


def require_shape(rows: int, columns: int) -> None:
    """Refuse a table that is empty, too wide or too large."""
    if not rows:
        raise InputError("the table has no rows of data")
    require(columns, MAX_COLUMNS, "columns")
    require(rows * columns, MAX_CELLS, f"cells ({rows:,} rows of {columns:,})")
