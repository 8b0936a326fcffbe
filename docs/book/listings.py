"""Highlighted source, whole or as the lines that implement one formula."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from pathlib import Path

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from refml.tracing.statements import Statement, read_statements, read_tags


@dataclass(frozen=True)
class Line:
    number: int
    html: str
    indent: int


@dataclass(frozen=True)
class Excerpt:
    """The lines of one function that carry a tag, or that a tag covers."""

    path: Path
    function: str
    numbers: Sequence[int]


def excerpts() -> dict[str, list[Excerpt]]:
    """The code of each formula, by slug."""
    tagged: dict[str, list[Statement]] = defaultdict(list)
    for statement in read_statements():
        for tag in statement.tags:
            tagged[tag].append(statement)
    return {
        slug: [
            Excerpt(path, function, sorted({n for statement in group for n in statement.lines}))
            for (path, function), group in groupby(statements, lambda s: (s.path, s.function))
        ]
        for slug, statements in tagged.items()
    }


def lines(path: Path, link_of: Mapping[str, str], numbers: Sequence[int] = ()) -> list[Line]:
    """The file's lines, or some of them moved to the margin, with each tag linked."""
    plain, marked, tags = _read(path)
    numbers = numbers or range(1, len(plain) + 1)
    indents = {n: len(plain[n - 1]) - len(plain[n - 1].lstrip()) for n in numbers}
    margin = min((indents[n] for n in numbers if plain[n - 1].strip()), default=0)
    found = []
    for n in numbers:
        html = marked[n - 1].replace(" " * margin, "", 1)
        if n in tags:
            code, start, comment = html.rpartition('<span class="c1">')
            for tag in link_of.keys() & tags[n]:
                comment = comment.replace(f"[{tag}]", f'<a href="{link_of[tag]}">[{tag}]</a>')
            html = code + start + comment
        found.append(Line(n, html, max(indents[n] - margin, 0)))
    return found


def colours() -> str:
    """The style sheet for highlighted code, on a light page and on a dark one."""
    light, dark = (
        "\n".join(HtmlFormatter(style=style).get_token_style_defs(".code"))
        for style in ("xcode", "github-dark")
    )
    return (
        f"@media not (prefers-color-scheme: dark) {{\n{light}\n}}\n"
        f"@media (prefers-color-scheme: dark) {{\n{dark}\n}}\n"
    )


@cache
def _read(path: Path) -> tuple[list[str], list[str], dict[int, list[str]]]:
    source = path.read_text(encoding="utf-8")
    marked = highlight(source, PythonLexer(stripnl=False), HtmlFormatter(nowrap=True))
    return source.splitlines(), marked.splitlines(), read_tags(source)
