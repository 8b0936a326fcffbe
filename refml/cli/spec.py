"""`refml spec`: the index of formulas, or one of them beside its code."""

from argparse import ArgumentParser, Namespace
from difflib import get_close_matches
from itertools import groupby

from refml.errors import InputError
from refml.text import Block, Document, Heading, Verbatim
from refml.tracing.formulas import PACKAGE, Formula, read_formulas, title
from refml.tracing.statements import read_statements


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("slug", nargs="?", metavar="SLUG", help="such as smo-curvature")


def run(args: Namespace) -> int:
    formulas = {formula.slug: formula for formula in read_formulas()}
    if args.slug is None:
        print(Document(_index(list(formulas.values()))))
    elif (slug := args.slug.strip("[]")) in formulas:
        print(Document(_beside_its_code(formulas[slug])))
    else:
        near = [each for each in formulas if slug in each][:8] or get_close_matches(slug, formulas)
        advice = f"did you mean {', '.join(near)}?" if near else "`refml spec` lists them"
        raise InputError(f"there is no formula {slug!r}; {advice}")
    return 0


def _index(formulas: list[Formula]) -> list[Block]:
    blocks: list[Block] = []
    for chapter, its_formulas in groupby(formulas, lambda formula: formula.chapter):
        slugs = "  ".join(formula.slug for formula in its_formulas)
        blocks += [Heading(f"{title(chapter)} (spec/{chapter.name})"), slugs]
    return blocks


def _beside_its_code(formula: Formula) -> list[Block]:
    optional = ", optional for a port" if formula.optional else ""
    heading = Heading(f"{formula.slug} (spec/{formula.chapter.name}{optional})")
    blocks: list[Block] = [heading, Verbatim(formula.text)]
    tagged = [statement for statement in read_statements() if formula.slug in statement.tags]
    for (path, function), statements in groupby(tagged, lambda s: (s.path, s.function)):
        source = path.read_text(encoding="utf-8").splitlines()
        lines = sorted({line for statement in statements for line in statement.lines})
        place = f"{path.relative_to(PACKAGE.parent).as_posix()}  {function}".rstrip()
        listing = (f"{line:5}  {source[line - 1]}".rstrip() for line in lines)
        blocks.append(Verbatim("\n".join([place, *listing])))
    return blocks
