"""Whether the first row of a CSV file names the columns or is a row of data."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from refml.errors import InputError
from refml.formats.tables import limits
from refml.formats.tables.layout import Layout
from refml.formats.tables.numbers import is_quantity, mostly_numbers
from refml.parameters import shown

MISSING = frozenset(("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"))
MANY_ROWS = 10  # with fewer, a value that does not recur proves little


def is_header(line: int, rows: Sequence[Sequence[str]], layout: Layout | None) -> bool:
    """Judge the first row by those below it, and refuse to guess from mixed evidence."""
    width = len(rows[0])
    limits.require(width, limits.MAX_COLUMNS, "columns")
    rows = [[cell.strip() for cell in row[:width]] + [""] * (width - len(row)) for row in rows]
    if layout and layout.naming == "header" and _has_names(rows[0], [*layout.inputs]):
        return True
    like_name, like_data = _evidence(rows, layout)
    if not layout and _counts_columns(rows[0]):
        if not rows[0][0] or any("." in cell for row in rows for cell in row[:3]):
            return True
        like_name = ["its counting 0, 1, 2"]
    if like_name and like_data:
        raise InputError(
            f"line {line} may be a header or data: {like_name[0]} looks like a name, but "
            f"{like_data[0]} like a value; say --header or --no-header"
        )
    return bool(like_name) or not (like_data or layout)


def _has_names(row: Sequence[str], names: list[str]) -> bool:
    """Whether the row holds most of the names. Names that are numbers must all be in order."""
    words, wanted = {name for name in names if not is_quantity(name)}, set(names)
    return 2 * len(words & set(row)) > len(words) or [c for c in row if c in wanted] == names


def _counts_columns(row: Sequence[str]) -> bool:
    """Whether the row is 0, 1, 2, ..., as pandas names columns, but for an index and a target."""
    numbered = [cell for cell in row if is_quantity(cell)]
    return len(numbered) >= 3 and numbered == list(map(str, range(len(numbered))))


def _evidence(rows: Sequence[Sequence[str]], layout: Layout | None) -> tuple[list[str], list[str]]:
    """The cells of the first row that look like names, and those that look like values."""
    first = rows[0]
    below = [row for row in rows[1:] if row != first]
    known = _known_roles(len(first), layout)
    signs: defaultdict[str | None, list[str]] = defaultdict(list)
    for j, top in enumerate(first):
        cells = [row[j] for row in below if row[j] not in MISSING]
        signs[_sign(top, cells, known.get(j))].append(f"{shown(top)} in column {j + 1}")
    if signs["word"] or signs["number"]:  # columns of numbers outrank columns of text
        return signs["word"] or ([] if signs["recurs"] else signs["alone"]), signs["number"]
    return signs["alone"] + ([] if layout else signs["new"]), signs["recurs"]


def _sign(top: str, below: Sequence[str], is_numeric: bool | None) -> str | None:
    """How the top cell of a column stands to the cells below it."""
    if top in MISSING:
        return None
    if is_numeric is None:
        is_numeric = mostly_numbers(below or [top])
    if is_numeric:
        return "number" if is_quantity(top) else "word"
    counts = Counter(below)
    if top in counts:
        return "recurs"
    if len(below) >= MANY_ROWS and min(counts.values()) > 1:
        return "alone"  # every other value recurs
    return "new" if len(counts) < len(below) else None


def _known_roles(width: int, layout: Layout | None) -> dict[int, bool]:
    """Whether the model has numbers at each position, if the width tells which is which."""
    found = layout.arrangements(width, with_target=False) if layout else []
    if not layout or len(found) != 1:
        return {}
    inputs = layout.inputs
    return {j: inputs[name] == "number" for j, name in enumerate(found[0]) if name in inputs}


def column_names(line: int, titles: Sequence[str]) -> list[str]:
    """The header's names, with x1, x2, ... where there is none."""
    titles = [titles[0].removeprefix("# "), *titles[1:]]  # NumPy writes its header as a comment
    names = [title or f"x{j}" for j, title in enumerate(titles, 1)]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(
            f"line {line}: two columns are named {shown(name)}; rename one, or say --no-header"
        )
    return names
