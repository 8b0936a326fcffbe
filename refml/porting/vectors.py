"""Conformance vectors, and their files: one for each chapter, in a folder for each group."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

from refml.errors import InputError
from refml.formats.files import read_text, write_text
from refml.formats.models.writing import laid_out
from refml.forms import FLOAT, OBJECT, TEXT, Form, Schema, one_of, record, tuple_of
from refml.porting.judges import JUDGES
from refml.porting.values import Json, JsonObject
from refml.tracing.formulas import SPEC

VECTORS = SPEC / "vectors"
PROTOCOL = 1
# The demanding groups run last, because a plain method may hang on them, which ends the run.
GROUPS = {
    "basic": VECTORS,
    "real-size": VECTORS / "real-size",
    "unscaled": VECTORS / "unscaled",
    "ill-conditioned": VECTORS / "ill-conditioned",
}


@dataclass(frozen=True)
class Rule:
    """A number passes within absolute + relative·|expected| + the slack of its field."""

    relative: float
    absolute: float
    slack: Mapping[str, float] = field(default_factory=dict)
    judged: Mapping[str, str] = field(default_factory=dict)  # the judge of each such field

    def allowance(self, name: str, expected: float) -> float:
        return self.absolute + self.relative * abs(expected) + self.slack.get(name, 0)


@dataclass(frozen=True)
class CaseName:
    """Enough to choose a case and to count it. A generated one is drawn only when it is asked."""

    group: str  # one of GROUPS, or "generated", or "own"
    chapter: str  # the name of its file, such as "08-smo"
    id: str
    operation: str

    @property
    def level(self) -> str:
        return "steps" if self.operation.endswith("-steps") else "results"


@dataclass(frozen=True)
class Case(CaseName):
    """One conformance vector."""

    input: JsonObject
    compare: Rule
    expected: JsonObject
    slugs: tuple[str, ...] = ()
    catches: str = ""
    confirmed: str = ""


def read_cases() -> list[Case]:
    """The fixed set: group by group, and each in the order of the chapters."""
    return [case for group, folder in GROUPS.items() for case in read_folder(folder, group)]


def read_folder(folder: Path, group: str) -> list[Case]:
    cases = [case for path in sorted(folder.glob("*.json")) for case in _read_file(path, group)]
    for name, count in Counter(case.id for case in cases).items():
        if count > 1:
            raise InputError(f"{folder} has {count} vectors with the id {name!r}")
    return cases


def save_cases(cases: Iterable[Case], folder: Path) -> None:
    """Add each case to its chapter's file in the folder, unless its id is there already."""
    for case in cases:
        path = folder / f"{case.chapter}.json"
        present = _read_file(path, case.group) if path.exists() else []
        if all(other.id != case.id for other in present):
            folder.mkdir(parents=True, exist_ok=True)
            write_text(path, laid_out(list(map(as_vector, [*present, case]))) + "\n")


def as_vector(case: Case) -> JsonObject:
    """The case as it stands in a file."""
    compare = {name: value for name, value in asdict(case.compare).items() if value != {}}
    return {name: compare if name == "compare" else getattr(case, name) for name in FIELDS}


def as_case(group: str, chapter: str, value: Json, place: str) -> Case:
    return record(partial(Case, group, chapter), **FIELDS).read(value, place)


def _by_name(form: Form[object]) -> Form[object]:
    """An object with any names, each for a value of this form."""

    def convert(given: JsonObject, place: str) -> object:
        return {name: form.read(given[name], f"{place}.{name}") for name in given}

    return Form(OBJECT.wanted, OBJECT.fits, convert, is_required=False)


RULE = record(
    Rule, relative=FLOAT, absolute=FLOAT, slack=_by_name(FLOAT), judged=_by_name(one_of(*JUDGES))
)
FIELDS: Schema = {
    "id": TEXT,
    "operation": TEXT,
    "slugs": tuple_of(TEXT).optional(),
    "catches": TEXT.optional(),
    "input": OBJECT,
    "compare": RULE,
    "expected": OBJECT,
    "confirmed": TEXT.optional(),
}


def _read_file(path: Path, group: str) -> list[Case]:
    text = read_text(path)
    try:
        vectors = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}") from None
    if not isinstance(vectors, list):
        raise InputError(f"{path} must hold an array of vectors")
    return [as_case(group, path.stem, each, f"{path}[{k}]") for k, each in enumerate(vectors)]
