"""The conformance vectors in spec/vectors/: one file for each chapter."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from refml.tracing.formulas import SPEC

VECTORS = SPEC / "vectors"
PROTOCOL = 1

Json: TypeAlias = Any


@dataclass(frozen=True)
class Rule:
    """A number passes within absolute + relative·|expected|; `judged` maps fields to judges."""

    relative: float
    absolute: float
    judged: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    """One conformance vector."""

    chapter: str  # the name of its file, such as "08-smo"
    id: str
    operation: str
    slugs: list[str]
    catches: str
    input: dict[str, Json]
    compare: Rule
    expected: dict[str, Json]
    confirmed: str

    @property
    def level(self) -> str:
        return "steps" if self.operation.endswith("-steps") else "results"


def read_cases(folder: Path = VECTORS) -> list[Case]:
    """Every vector, in the order of the chapters."""
    return [
        as_case(path.stem, fields)
        for path in sorted(folder.glob("*.json"))
        for fields in json.loads(path.read_text(encoding="utf-8"))
    ]


def as_case(chapter: str, fields: dict[str, Json]) -> Case:
    fields = fields | {"compare": Rule(**fields["compare"])}
    return Case(chapter, **fields)
