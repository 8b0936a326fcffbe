"""Marking. The textbook is recorded on seeded inputs, and each answer is run on the variables that
its formulas met there. So a mistake in one place is never blamed on another, and a difference in
rounding cannot grow. Last, the student's file is run as a whole.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from refml.teaching.exercises.answers import Answer, divide
from refml.teaching.exercises.blanks import Blank, blanks, original
from refml.teaching.exercises.replay import Marks, Replay
from refml.teaching.exercises.trials import outcomes
from refml.teaching.exercises.values import same, sizes
from refml.tracing.recording import Call, Line, Textbook

WHOLE_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Original:
    """The textbook's own run."""

    book: Textbook
    results: list[object]
    floors: Mapping[Blank, float]  # beside this, a formula's value counts as small


def mark(name: str, source: str, endless: int = 0) -> Marks:
    """The statement on the line `endless`, if there is one, is known not to end, and is not run.

    Whatever importing the student's file raises passes through, as does `ChangedError`.
    """
    script, record = divide(name, source), recorded(name)
    own = Textbook({name: source}, keep=lambda _: False)
    namespace, right = vars(own.module(name)), vars(record.book.module(name))
    definitions = [node.name for node in ast.parse(original(name)).body if hasattr(node, "name")]
    written = {each: namespace[each] for each in definitions}

    # An answer that calls another function of the file gets the textbook's.
    namespace.update({each: right[each] for each in definitions})
    replay = Replay(f"<textbook {name}>", namespace, record.floors, endless)
    with record.book.unrecorded():
        for answer, lines in _runs(script.answers, record.book.lines):
            replay.run(answer, lines)
    namespace.update(written)
    if (marks := replay.marks).faults:
        return marks

    # With none of these, only rounding can part the two, say by breaking a tie the other way.
    may_differ = script.has_extra_lines or marks.returns_early or marks.overwritten
    try:
        for expected, found in zip(record.results, outcomes(name, own)):
            if may_differ and not same(expected, found, WHOLE_TOLERANCE, floor=1):
                marks.difference = expected, found
                break
    except (Exception, SystemExit) as error:
        marks.crash = error
    return marks


@cache
def recorded(name: str) -> Original:
    blank_at = {blank.statement.node.lineno: blank for blank in blanks(name)}
    book = Textbook(keep=lambda s: s.path.stem == name and s.is_formula)
    results, largest = list(outcomes(name, book)), dict.fromkeys(blanks(name), 0.0)
    for line in book.lines:
        blank = blank_at[line.span[0]]
        largest[blank] = max([largest[blank], *sizes(line.result)])
    return Original(book, results, {blank: min(size, 1) or 1 for blank, size in largest.items()})


def _runs(answers: Sequence[Answer], lines: Sequence[Line]) -> Iterator[tuple[Answer, list[Line]]]:
    """Each time that the textbook went through all of an answer's formulas, in order of time."""
    answer_at = {b.statement.node.lineno: answer for answer in answers for b in answer.blanks}
    begun: dict[Call, list[Line]] = defaultdict(list)
    for line in lines:
        begun[line.call].append(line)
        if len(begun[line.call]) == len((answer := answer_at[line.span[0]]).blanks):
            yield answer, begun.pop(line.call)
