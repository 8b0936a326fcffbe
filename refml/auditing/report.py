"""What an audit found, for a program, a terminal, a notebook or a sign-off."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from refml.auditing.checks import Check
from refml.auditing.record import Record
from refml.estimators.inputs import Samples
from refml.formats.models.writing import encoded
from refml.numerics.optimality.verdict import VERDICTS, Verdict
from refml.text import Block, Document, Grid, counted, figure

HEADLINES = {"passed": "PASSED", "undecided": "CANNOT BE JUDGED", "failed": "FAILED"}
COLUMNS_SHOWN, LONG_PLACE = 8, 40


@dataclass(frozen=True)
class IllPosed:
    """Why a problem has no single answer, and a witness that anyone can check."""

    kind: str  # "separation", "dependent columns" or "indefinite kernel"
    text: str
    witness: Mapping[str, object]
    failure: Check | None = None  # where no answer at all can be shown right


@dataclass(frozen=True)
class Coefficient:
    name: str
    value: float
    optimum: float
    effect: float  # of the difference, on a typical f(x)


@dataclass(frozen=True)
class Distance:
    """The model beside the optimum, on the training rows."""

    objective: float
    optimum: float
    largest_change: float  # of f(x)
    differing: tuple[int, ...] | None  # the rows that get another class; None in regression
    probability_change: float | None  # the largest
    coefficient: Coefficient | None  # the one whose difference has the most effect

    def __str__(self) -> str:
        what = "predictions" if self.differing is None else "decision values"
        text = f"Its {what} differ from the optimum's by up to {self.largest_change:.2g}"
        if self.probability_change is not None:
            text += f", and its probabilities by up to {self.probability_change:.2g}"
        if self.differing is not None:
            count = len(self.differing)
            rows = counted(count, "row gets", "rows get") if count else "no row gets"
            text += f"; {rows} another class"
        if worst := self.coefficient:
            a, b = _told_apart(worst.value, worst.optimum)
            furthest = f". The coefficient furthest off is that of {worst.name}: {a} against {b}"
            text += furthest if a != b else ""
        a, b = _told_apart(self.objective, self.optimum)
        return f"{text}. The objective is {a} against {b}."


@dataclass(frozen=True)
class Unnoticed:
    """How much the data could differ from those of the fit, and still pass."""

    rows: int  # that could have been added or removed
    text: str  # what else, and on what terms


@dataclass(frozen=True, repr=False)
class Audit:
    """`ok` is True only if every check passed. `print` gives the report."""

    model: str
    X: Samples  # as the model's last step takes it
    columns: Sequence[str] | int  # of the data as they were given: their names, or their number
    target: str | None  # its name
    record: Record
    checks: Sequence[Check]
    meaning: str = ""  # of the verdict, in practice
    distance: Distance | None = None
    ill_posed: Sequence[IllPosed] = ()
    mistakes: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    objective: str = ""
    parameters: Mapping[str, object] = field(default_factory=dict)
    not_checked: Sequence[str] = ()
    unnoticed: Unnoticed | None = None

    @property
    def verdict(self) -> Verdict:
        """The worst of the checks' verdicts: "passed", "undecided" or "failed"."""
        return max((check.verdict for check in self.checks), key=VERDICTS.index)

    @property
    def ok(self) -> bool:
        return self.verdict == "passed"

    @property
    def rows(self) -> int:
        return len(self.X)

    @property
    def terms(self) -> Sequence[str] | int:
        """The columns that the model uses, or makes of the given ones."""
        return names_of(self.X)

    def __bool__(self) -> bool:
        """So that `assert audit(...)` means what it says."""
        return self.ok

    def __getitem__(self, name: str) -> Check:
        """The check of this name."""
        return {check.name: check for check in self.checks}[name]

    def to_json(self) -> str:
        """The report as one JSON object. Fractions and infinities are text, as in a model file."""
        first = {"model": self.model, "ok": self.ok, "verdict": self.verdict, "rows": self.rows}
        rest = {key: value for key, value in vars(self).items() if key != "X"}
        return json.dumps(encoded(first | rest | {"terms": self.terms}), indent=2)

    def __repr__(self) -> str:
        return repr(Document(list(self._blocks())))

    def markdown(self) -> str:
        return Document(list(self._blocks())).markdown()

    def _repr_markdown_(self) -> str:
        return self.markdown()

    def _blocks(self) -> Iterator[Block]:
        yield f"{HEADLINES[self.verdict]}: {self.model} on {counted(self.rows, 'row')}"
        yield self.meaning
        doubts = {check.doubt: check.name for check in reversed(self.checks) if check.doubt}
        yield from (f"Undecided ({name}): {doubt}." for doubt, name in doubts.items())
        yield from (f"Ill-posed ({each.kind}): {each.text}" for each in self.ill_posed)
        yield from (f"Likely cause ({name}): {text}" for name, text in self.mistakes.items())
        header = ("check", "formula", "measured", "tolerance", "verdict", "worst")
        yield Grid(header[: 5 if self.ok else 6], list(map(self._line, self.checks)))
        if self.objective:
            given = ", ".join(f"{key} = {figure(x)}" for key, x in self.parameters.items())
            parameters = [f"Parameters: {given}."] if given else []
            yield " ".join([f"Held to: {self.objective}.", *parameters, *self.notes])
        if self.not_checked:
            yield f"Not checked: {'; '.join(self.not_checked)}."
        if self.unnoticed:
            yield f"Could go unnoticed: {self.unnoticed.text}."
        target = f" Target: {self.target}." * bool(self.target)
        terms = f" The model's terms: {_listing(self.terms)}." * (self.terms != self.columns)
        yield f"Columns: {_listing(self.columns)}.{target}{terms}"
        versions = ", ".join(map(" ".join, self.record.versions.items()))
        hashes = {"the data": self.record.sha256, **self.record.files}
        yield Grid(("SHA-256 of", ""), list(hashes.items()))
        yield f"Audited on {self.record.date} with {versions}."

    def _line(self, check: Check) -> list[str]:
        is_repeat = len(check.where) > LONG_PLACE and check.where in self.meaning
        places = [
            "see above" if is_repeat else check.where,
            self.X.row_names(check.rows) if check.rows else "",
        ]
        worst = "" if check.ok else "; ".join(filter(None, places))
        numbers = (figure(float(number), 3) for number in (check.value, check.tolerance))
        return [check.name, check.slug, *numbers, check.verdict, *[worst] * (not self.ok)]


def names_of(X: Samples) -> Sequence[str] | int:
    return X.columns or X.width or 1


def _listing(names: Sequence[str] | int) -> str:
    if isinstance(names, int):
        return f"{names:,}, by position"
    more = f" and {len(names) - COLUMNS_SHOWN:,} more" if names[COLUMNS_SHOWN:] else ""
    return ", ".join(names[:COLUMNS_SHOWN]) + more


def _told_apart(a: float, b: float) -> tuple[str, str]:
    """Two numbers, to enough digits to show a difference that could matter."""
    digits = next((n for n in range(4, 10) if figure(a, n - 1) != figure(b, n - 1)), 6)
    return figure(a, digits), figure(b, digits)
