"""A table of coefficients as it arrives: a mapping, a frame, a CSV file, or what R prints."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import dropwhile, takewhile

from refml.auditing.readers.foreign import Foreign
from refml.errors import InputError
from refml.estimators.inputs.cells import is_missing
from refml.formats.tables import read_table
from refml.parameters import shown

NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?")
UNDEFINED = ("", "NA", ".")  # what stands for a coefficient that a dependent column cannot have
ESTIMATE = re.compile(r"(parameter )?estimates?|coef(f?\.?|ficients?)|b|beta|value", re.IGNORECASE)
ERROR = re.compile(r"(std|standard)\W*_?err(or)?\.?|s\.?e\.?", re.IGNORECASE)
R_TITLES = re.compile(r"Estimate|Std\. Error|[tz] value|Pr\(")

FREEDOM = r"Residual (?:standard error|deviance):.* on +(\d+) +degrees|(\d+) Residual\n"
R_FAMILIES = {
    **dict.fromkeys(["gaussian", "gaussian identity"], "linear"),
    **dict.fromkeys(["binomial", "binomial logit"], "logistic"),
    **dict.fromkeys(["quasibinomial", "quasibinomial logit"], "logistic"),
}
NO_TABLE = (
    "this is no model file, and no table of coefficients: that needs a column of terms, "
    "and then one of numbers, which among several is headed Estimate"
)


@dataclass(frozen=True)
class Entry:
    term: str
    estimate: Decimal | None
    error: Decimal | None = None


@dataclass(frozen=True)
class CoefficientTable:
    entries: Sequence[Entry]
    is_single: bool = False  # whether it came in single precision
    call: str = ""  # these two are in R's printouts
    freedom: int | None = None

    @property
    def response(self) -> str | None:
        return found[1] if (found := re.search(r"formula = (.+?) ~", self.call)) else None

    @property
    def family(self) -> str | None:
        """As R's call names it, if that is one of lm or glm."""
        if not self.call.startswith(("lm(", "glm(")):
            return None
        named = re.search(r'family = "?(\w+)"?(?:\((?:link = )?"?(\w+))?', self.call)
        family = " ".join(filter(None, named.groups())) if named else "gaussian"
        return R_FAMILIES.get(family, family)


def from_object(table: Foreign) -> CoefficientTable:
    """A mapping or a Series from terms to numbers or their text, or a frame."""
    if table.has("columns"):
        rows = table["itertuples"].value(name=None)
        header = ["", *table["columns"].items]
        found = _from_cells([list(map(_text, row)) for row in [header, *rows]])
    else:
        pairs = table["items"].value()
        found = CoefficientTable([Entry(str(k), _number(_text(v), str(k))) for k, v in pairs])
    return replace(found, is_single=table.is_single)


def from_printout(text: str) -> CoefficientTable:
    lines = text.splitlines()
    start = next((k + 1 for k, line in enumerate(lines) if line.startswith("Coefficients:")), 0)
    below = dropwhile(lambda line: not line.strip(), lines[start:])
    block = list(takewhile(lambda line: line.strip(" -"), below))
    is_in_pairs = block and len(block) % 2 == 0
    if block and re.match(r"\s*Estimate +Std\. Error", block[0]):
        entries = _summary(block)
    elif start or (is_in_pairs and all(map(_is_number, " ".join(block[1::2]).split()))):
        entries = [entry for pair in zip(block[::2], block[1::2]) for entry in _side_by_side(*pair)]
    else:
        try:
            table = read_table(io.StringIO(text), header=False, na=())
        except InputError as error:
            raise InputError(f"{NO_TABLE}; as a CSV file, {error}") from None
        return _from_cells(list(map(list, zip(*(column.cells for column in table.columns)))))
    call = re.search(r"Call:\s+(.+?)\n\n", text, re.S)
    counts = re.search(FREEDOM, text)
    freedom = int(counts[1] or counts[2]) if counts else None
    return CoefficientTable(entries, False, " ".join(call[1].split()) if call else "", freedom)


def _summary(block: Sequence[str]) -> list[Entry]:
    """R's `summary`. Of a table that is too wide, the rest follows under an indented header."""
    count, entries = len(R_TITLES.findall(block[0])), []
    for line in takewhile(lambda line: not line.startswith(" "), block[1:]):
        term, *cells = line.rstrip(" *.").replace("< ", "<").rsplit(None, count)
        if len(cells) < count:
            raise InputError(f"the line {shown(line)} must hold a term and {count} numbers")
        entries.append(Entry(term.strip(), _number(cells[0], term), _number(cells[1], term)))
    return entries


def _side_by_side(names: str, values: str) -> list[Entry]:
    """R's `print`, which ends each name where its value ends."""
    cells, terms = list(re.finditer(r"\S+", values)), names.split()
    if len(terms) != len(cells):
        ends = [cell.end() for cell in cells]
        terms = [names[a:b].strip() for a, b in zip([0, *ends], ends)]
    return [Entry(term, _number(cell[0], term)) for term, cell in zip(terms, cells)]


def _from_cells(rows: list[list[str]]) -> CoefficientTable:
    """A term and its estimate in each row, under any header; or one row of each."""
    if not any("." in cell and _is_number(cell) for row in rows for cell in row if cell != "."):
        rows = [
            [re.sub(r"^([-+]?\d*),(\d+([eE].*)?)$", r"\1.\2", cell) for cell in row] for row in rows
        ]
    if len(rows) == 2 and not rows[0][0] and rows[1][0].isdigit() and rows[0][2:]:
        rows = [row[1:] for row in rows]  # the number of a frame's only row
    are_names = all(rows[0]) and not any(map(_is_number, rows[0]))
    if len(rows) == 2 and are_names and all(map(_is_number, rows[1])):
        rows = list(map(list, zip(*rows)))
    has_header = not rows[0][0] or not any(NUMBER.fullmatch(cell) for cell in rows[0])
    header, body = (rows[0], rows[1:]) if has_header else ([""] * len(rows[0]), rows)
    columns = list(zip(*body))
    numeric = [
        j for j, cells in enumerate(columns) if j and any(cells) and all(map(_is_number, cells))
    ]
    titled = [j for j, name in enumerate(header) if j and ESTIMATE.fullmatch(name)]
    if not (chosen := titled or numeric) or (not titled and numeric[1:]) or not body:
        raise InputError(NO_TABLE)
    j, error = chosen[0], next((k for k in numeric if ERROR.fullmatch(header[k])), None)
    # Row numbers and SAS's degrees of freedom are no part of a name, but its column of levels is.
    parts = [k for k in range(j) if not all(map(NUMBER.fullmatch, columns[k]))] or [j - 1]
    terms = [" ".join(row[k] for k in parts).strip() for row in body]
    estimates = map(_number, columns[j], terms)
    errors = map(_number, columns[error] if error else [""] * len(body), terms)
    return CoefficientTable(list(map(Entry, terms, estimates, errors)))


def _text(value: object) -> str:
    return "" if is_missing(value) else str(value).strip()


def _is_number(cell: str) -> bool:
    return cell in UNDEFINED or bool(NUMBER.fullmatch(_plain(cell)))


def _plain(cell: str) -> str:
    """Without the commas of 1,234.5, a typeset minus sign, or stars for significance."""
    cell = cell.replace("−", "-").rstrip("* ")
    return cell.replace(",", "") if re.fullmatch(r"-?\d{1,3}(,\d{3})+\.\d*", cell) else cell


def _number(cell: str, term: str) -> Decimal | None:
    if not _is_number(cell) or abs(float(_plain(cell)) if cell not in UNDEFINED else 0) > 1e300:
        raise InputError(f"{shown(term)} has {shown(cell)}, where a number is needed")
    return None if cell in UNDEFINED else Decimal(_plain(cell))
