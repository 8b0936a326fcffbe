"""A conformance run: every case is asked, and then the generated failures are shrunk."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace

from refml.porting.outcomes import Conformance, Failure, Outcome, RunOptions
from refml.porting.session import Session
from refml.porting.shrinking import shrink
from refml.porting.vectors import Case, CaseName
from refml.tally import tallied

SHRUNK_OF_A_KIND = 2  # later failures in the same field of an operation mostly have the same cause


def conform(options: RunOptions, choose: Callable[[list[str]], Iterable[CaseName]]) -> Conformance:
    """Start the port, and put to it the cases that are chosen for the operations that it lists."""
    with Session(options) as session:
        names = list(choose(session.operations))
        outcomes = [session.ask(name) for name in tallied("case", names, len(names))]
    seen: Counter[tuple[str, str | None]] = Counter()
    for k, outcome in enumerate(outcomes):
        if outcome.failure and outcome.case.group == "generated" and options.shrink_time:
            seen[kind := (outcome.case.operation, outcome.failure.field)] += 1
            if seen[kind] <= SHRUNK_OF_A_KIND:
                outcomes[k] = _cut_down(options, outcome, outcome.failure)
    errors = session.port.errors.decode(errors="replace")
    return Conformance(options, session.operations, outcomes, session.breakdown, errors)


def _cut_down(options: RunOptions, outcome: Outcome, failure: Failure) -> Outcome:
    """Shrink a failure. Both ends of the search are tried on a port that has just started."""
    if not _alone(options, failure.case):
        return replace(outcome, passes_alone=True)
    with ExitStack() as lives:
        session = lives.enter_context(Session(options))

        def fails_alike(case: Case) -> bool:
            nonlocal session
            if session.breakdown:
                lives.close()
                session = lives.enter_context(Session(options))
            found = session.ask(case).failure
            return found is not None and found.symptom == failure.symptom

        smallest = shrink(failure.case, fails_alike, options.shrink_time)
    return replace(outcome, shrunk=_alone(options, smallest))


def _alone(options: RunOptions, case: Case) -> Failure | None:
    with Session(options) as session:
        return session.ask(case).failure
