"""The page that an explanation is written on, and the fit that it is about."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeVar, cast

from refml.errors import RefmlError
from refml.estimators.base import Estimator
from refml.estimators.inputs import Samples, Target
from refml.estimators.models import Step
from refml.text import WIDTH, Block, Grid, Heading, Maths, counted
from refml.textbook.matrix import Matrix, Real
from refml.tracing.plain import plain
from refml.tracing.recording import Line, TooLongError
from refml.tracing.symbols import symbol
from refml.tracing.values import typeset
from refml.tracing.workings import Working

Item = TypeVar("Item")
DIGITS = 6
MOST_ROWS = 20  # of a table, unless everything was asked for
FEW = 12  # rows or columns: as many as anyone would work on paper


@dataclass(frozen=True)
class Fit:
    """A certified fit, with its data and the record of each step."""

    estimator: Estimator
    X: Samples
    y: Target
    weights: Sequence[Real]
    records: Sequence[Step]

    @cached_property
    def is_weighted(self) -> bool:
        return any(weight != 1 for weight in self.weights)

    @property
    def columns(self) -> Sequence[str]:
        return self.X.columns or [f"x{j + 1}" for j in range(self.X.width or 0)]


@dataclass
class Page:
    """Small problems are worked in fractions, so that 0 is 0. Only an `exact` page shows them."""

    most: int | None  # steps to show
    exact: bool = False
    blocks: list[Block] = field(default_factory=list)

    def add(self, *blocks: Block) -> None:
        self.blocks += blocks

    def heading(self, text: str, *paragraphs: str) -> None:
        self.add(Heading(text), *paragraphs)

    def work(self, line: Line, *entry: int, remark: str = "") -> None:
        """A line of the textbook: symbols, numbers, result."""
        if not self.exact:
            used = {node.id for node in ast.walk(line.statement.node) if isinstance(node, ast.Name)}
            before = {name: self.shown(x) if name in used else x for name, x in line.before.items()}
            line = replace(line, before=before, result=self.shown(line.result))
        working = line.working(*entry, digits=DIGITS)
        if "pmatrix" in working.numbers and len(plain(working.numbers)) > WIDTH - 10:
            working = replace(working, numbers="")  # a large matrix reads better as a table
        self._maths(line.slug, working, remark)

    def state(self, slug: str, remark: str = "", /, **values: object) -> None:
        """Values under the textbook's names for them, with no working."""
        written = ((name, typeset(self.shown(x), DIGITS, True)) for name, x in values.items())
        equations = (f"{symbol(name)} = {tex.text}" for name, tex in written if tex)
        self._maths(slug, Working(r", \quad ".join(equations)), remark)

    def _maths(self, slug: str, working: Working, remark: str) -> None:
        self.add(Maths(slug, working.tex, list(map(plain, working.pieces)), remark))

    def table(
        self,
        header: Sequence[object] | None,
        rows: Iterable[Iterable[object]],
        most: int = MOST_ROWS,
    ) -> None:
        """A table, cut short if it is long and the run is being abridged."""
        rows = list(rows)
        kept = rows[:most] if self.most and len(rows) > most + 2 else rows
        self.add(Grid(header, [list(map(self.shown, row)) for row in kept]))
        if len(kept) < len(rows):
            self.add(f"... and {counted(len(rows) - most, 'more row')}")

    def abridged(self, steps: Sequence[Item], noun: str = "step") -> Iterator[tuple[int, Item]]:
        """The first steps and the last, numbered from 1, with a note in place of the others."""
        skipped = max(0, len(steps) - self.most) if self.most else 0
        yield from enumerate(steps[: len(steps) - skipped - 1], 1)
        if skipped:
            self.add(f"... {counted(skipped, noun)} not shown (--all, or steps=None) ...")
        yield from enumerate(steps[-1:], len(steps))

    def in_full(self, steps: Sequence[Item], few: int) -> Iterator[tuple[int, Item]]:
        """The steps to work line by line, numbered from 1."""
        return enumerate(steps[: self.most and min(self.most, few)], 1)

    def progress(
        self, header: Sequence[str], steps: Sequence[Item], row: Callable[[Item], Iterable[object]]
    ) -> None:
        """A row for each step, or for the first ones and the last. A long fraction is rounded."""
        aside = Page(self.most)
        rows: list[list[object]] = []
        for number, step in aside.abridged(steps):
            rows += [["…", *[None] * len(header)]] * len(aside.blocks)
            cells = (self.shown(x) if is_short(x) else aside.shown(x) for x in row(step))
            rows.append([number, *cells])
        self.add(Grid(["step", *header], rows), *aside.blocks)

    def beyond(self, what: str) -> None:
        self.add(
            f"The textbook's workings do not cover {what}, so here is the certified fit in brief."
        )

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """The textbook has no guards. Where it fails, the page says so and goes on."""
        try:
            yield
        except OverflowError:
            self.add("The textbook's code can go no further: its numbers overflow a float.")
        except (ArithmeticError, ValueError, RefmlError, TooLongError) as error:
            self.add(f"The textbook's code can go no further: {error}.")

    def shown(self, value: object) -> object:
        """The value, with floats for its fractions unless the page is exact."""
        if isinstance(value, Fraction) and not self.exact:
            return float(value)
        if isinstance(value, Matrix):
            return Matrix(cast("list[Real]", self.shown(list(row))) for row in value)
        if type(value) is list or type(value) is tuple:
            return type(value)(map(self.shown, value))
        return value


def first(gaps: Mapping[str, object]) -> str:
    """The first of these descriptions that applies, if any does."""
    return next((gap for gap, applies in gaps.items() if applies), "")


def is_short(value: object) -> bool:
    return not isinstance(value, Fraction) or value.denominator < 10**6


def named(lines: Iterable[Line]) -> dict[str, Line]:
    """The last line to assign each variable: a formula, rather than a step that passes it on."""
    return {line.target: line for line in sorted(lines, key=lambda line: line.is_formula)}


def passes(lines: Iterable[Line], function: str) -> list[list[Line]]:
    """The lines of each pass through the loop of this function."""
    found: list[list[Line]] = []
    for line in lines:
        if line.target == "for" and line.call.function == function:
            found.append([])
        elif found:
            found[-1].append(line)
    return found
