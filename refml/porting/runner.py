"""A conformance run: the handshake, and then one request and one reply for each vector."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from refml.porting.comparison import Difference, first_difference
from refml.porting.process import Breakdown, Port
from refml.porting.vectors import PROTOCOL, Case, Json

Status: TypeAlias = Literal["passed", "failed", "unsupported", "not run"]
STATUSES: tuple[Status, ...] = ("passed", "failed", "unsupported", "not run")


@dataclass(frozen=True)
class Outcome:
    """A vector that failed with no `difference` is the one at which the port broke down."""

    case: Case
    status: Status
    difference: Difference | None = None


@dataclass(frozen=True)
class Run:
    command: Sequence[str]
    operations: Sequence[str]  # those that the port listed
    outcomes: Sequence[Outcome]
    breakdown: str | None
    standard_error: str  # the end of it

    @property
    def passed(self) -> bool:
        """Whether something was tested, and nothing went wrong."""
        statuses = {outcome.status for outcome in self.outcomes}
        return not self.breakdown and statuses - {"unsupported"} == {"passed"}


def conform(command: Sequence[str], cases: Sequence[Case], timeout: float) -> Run:
    """Start the port once and put the vectors to it. It has `timeout` seconds for each line."""
    operations: list[str] = []
    outcomes: list[Outcome] = []
    port, breakdown = Port(command, timeout), None
    try:
        operations = _handshake(port)
        for case in cases:
            outcomes.append(Outcome(case, "failed"))  # which stands if the port breaks down
            offered = case.operation in operations
            outcomes[-1] = _ask(port, case) if offered else Outcome(case, "unsupported")
    except Breakdown as error:
        breakdown = f"{f'at {outcomes[-1].case.id}' if outcomes else 'at the handshake'}, {error}"
    finally:
        port.close(gently=breakdown is None)
    outcomes += [Outcome(case, "not run") for case in cases[len(outcomes) :]]
    return Run(command, operations, outcomes, breakdown, port.errors.decode(errors="replace"))


def _handshake(port: Port) -> list[str]:
    match port.receive():
        case {"protocol": float(version), "operations": list(names)} if version == PROTOCOL:
            if all(isinstance(name, str) for name in names):
                return names
    raise Breakdown(f'the first line must be {{"protocol": {PROTOCOL}, "operations": [names]}}')


def _ask(port: Port, case: Case) -> Outcome:
    port.send({"id": case.id, "operation": case.operation, "input": case.input})
    match reply := port.receive():
        case {"id": case.id, "output": dict(output)}:
            difference = first_difference(case, output)
            return Outcome(case, "failed" if difference else "passed", difference)
        case {"id": case.id, "unsupported": True}:
            return Outcome(case, "unsupported")
    raise Breakdown(f'the reply must be {{"id": "{case.id}", "output": {{…}}}}, not {brief(reply)}')


def brief(value: Json, limit: int = 300) -> str:
    """A value as JSON, cut short if it is long."""
    text = json.dumps(shallow(value))
    return text if len(text) <= limit else f"{text[:limit]}…"


def shallow(value: Json, depth: int = 8) -> Json:
    """A value that a port sent, fit to be written out: finite, not too deep, and 2 for 2.0."""
    if isinstance(value, list | dict) and not depth:
        return "…"
    if isinstance(value, list):
        return [shallow(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {field: shallow(item, depth - 1) for field, item in value.items()}
    if isinstance(value, float) and abs(value) == float("inf"):
        return "a number beyond the range of a float"
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53
    return int(value) if is_whole else value
