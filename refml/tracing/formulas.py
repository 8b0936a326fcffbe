"""The formulas of the spec: each `### slug` heading, with the text under it."""

import re
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# A wheel carries the spec inside the package; a checkout has it alongside.
SPEC = PACKAGE / "spec" if (PACKAGE / "spec").is_dir() else PACKAGE.parent / "spec"

SLUG = r"[a-z0-9]+(?:-[a-z0-9]+)+"
DERIVATION = "*Derivation.*"
OPTIONAL = "(optional for a port)"


@dataclass(frozen=True)
class Formula:
    slug: str
    chapter: Path
    text: str
    optional: bool  # a port may leave it out

    @property
    def is_derivation(self) -> bool:
        """Whether it only explains, and so needs no code."""
        return self.text.startswith(DERIVATION)


def chapters(spec: Path = SPEC) -> list[Path]:
    """The chapter files, in reading order."""
    return sorted(spec.glob("[0-9]*.md"))


def title(chapter: Path) -> str:
    return chapter.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")


def read_formulas(spec: Path = SPEC) -> list[Formula]:
    """Every formula, in reading order."""
    formulas = []
    for chapter in chapters(spec):
        _, *parts = re.split(r"^(#{1,3}) (.+)\n", chapter.read_text(encoding="utf-8"), flags=re.M)
        optional = False
        for level, heading, text in zip(parts[0::3], parts[1::3], parts[2::3]):
            if level != "###":
                optional = heading.endswith(OPTIONAL)
            elif re.fullmatch(SLUG, heading):
                formulas.append(Formula(heading, chapter, text.strip(), optional))
    return formulas
