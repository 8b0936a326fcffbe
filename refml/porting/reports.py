"""A conformance run for a reader, as JSON, and as JUnit XML."""

import shlex
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from xml.etree import ElementTree

from refml.porting.comparison import Place
from refml.porting.runner import STATUSES, Outcome, Run, brief, shallow
from refml.porting.step_formulas import formula_of
from refml.porting.vectors import Json
from refml.text import Block, Document, Grid, Heading, Verbatim, counted, printable
from refml.tracing.formulas import read_formulas

SHOWN_IN_FULL = 10  # failures; later ones often have the same cause


def as_text(run: Run) -> Document:
    """The first failures in full, a table by chapter, and the verdict."""
    failures = [outcome for outcome in run.outcomes if outcome.status == "failed"]
    blocks: list[Block] = []
    for outcome in failures[:SHOWN_IN_FULL]:
        blocks += [Heading(f"FAILED {outcome.case.id}"), Verbatim(_explained(run, outcome))]
    if others := [outcome.case.id for outcome in failures[SHOWN_IN_FULL:]]:
        blocks.append(f"Also failed: {', '.join(others)}")
    if (failures or run.breakdown) and run.standard_error.strip():
        last_lines = map(printable, run.standard_error.splitlines()[-15:])
        blocks += [Heading("The end of the port's standard error"), Verbatim("\n".join(last_lines))]
    rows = [[name, *_counts(some).values()] for name, some in _by_chapter(run).items()]
    blocks.append(Grid(["chapter", *STATUSES], [*rows, ["all", *_counts(run.outcomes).values()]]))
    asked = dict.fromkeys(outcome.case.operation for outcome in run.outcomes)
    if not run.breakdown and (absent := [name for name in asked if name not in run.operations]):
        blocks.append(f"Operations that the port does not list: {', '.join(absent)}")
    return Document([*blocks, _verdict(run)])


def as_json(run: Run) -> dict[str, Json]:
    return {
        "passed": run.passed,
        "verdict": _verdict(run),
        "counts": _counts(run.outcomes),
        "chapters": {name: _counts(some) for name, some in _by_chapter(run).items()},
        "vectors": [
            {"id": each.case.id, "status": each.status, **_details(run, each)}
            for each in run.outcomes
        ],
        "standard_error": run.standard_error,
    }


def as_junit(run: Run) -> str:
    """A suite for each chapter. A run that fails though no vector did gets a case that says why."""
    root = ElementTree.Element("testsuites", name="refml conform")
    for chapter, outcomes in _by_chapter(run).items():
        n = _counts(outcomes)
        sizes = {"tests": len(outcomes), "failures": n["failed"]}
        sizes["skipped"] = n["unsupported"] + n["not run"]
        suite = _child(root, "testsuite", name=chapter, **sizes)
        for outcome in outcomes:
            test = _child(suite, "testcase", classname=chapter, name=outcome.case.id)
            if outcome.status == "failed":
                failure = _child(test, "failure", message=outcome.case.catches)
                failure.text = _explained(run, outcome)
            elif outcome.status != "passed":
                _child(test, "skipped", message=outcome.status)
    if not run.passed and not _counts(run.outcomes)["failed"]:
        suite = _child(root, "testsuite", name="protocol", tests=1, errors=1)
        test = _child(suite, "testcase", classname="protocol", name="run")
        _child(test, "error", message=_verdict(run))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _verdict(run: Run) -> str:
    n = _counts(run.outcomes)
    if run.breakdown:
        return f"FAILED: {run.breakdown}"
    if n["failed"]:
        return f"FAILED: {n['failed']} of {counted(n['failed'] + n['passed'], 'vector')}"
    if not n["passed"]:
        return "FAILED: nothing was tested; the port supports none of these vectors"
    return f"Passed {counted(n['passed'], 'vector')}; {n['unsupported']} unsupported"


def _details(run: Run, outcome: Outcome) -> dict[str, Json]:
    """What a porter needs to know of a failure."""
    if outcome.status != "failed":
        return {}
    case, found = outcome.case, outcome.difference
    details: dict[str, Json] = {"remark": run.breakdown}
    if found:
        details = {"at": _written(found.place), "expected": found.expected}
        details |= {"actual": shallow(found.actual), "remark": found.remark}
    own = found and formula_of(case, found.place)
    rerun = shlex.join(["refml", "conform", "--id", case.id, "--", *run.command])
    return details | {
        "formulas": [own] if own else case.slugs,
        "catches": case.catches,
        "rerun": rerun,
    }


def _explained(run: Run, outcome: Outcome) -> str:
    details = _details(run, outcome)
    links = {each.slug: f"spec/{each.chapter.name}#{each.slug}" for each in read_formulas()}
    lines = [("vector", f"{outcome.case.operation} in spec/vectors/{outcome.case.chapter}.json")]
    if outcome.difference:
        lines.append(("at", details["at"]))
        lines += [(name, brief(details[name])) for name in ("expected", "actual")]
    lines += [("remark", details["remark"])] if details["remark"] else []
    is_located = outcome.difference and formula_of(outcome.case, outcome.difference.place)
    lines += [("formula" if is_located else "covers", links[slug]) for slug in details["formulas"]]
    lines += [("aimed at", details["catches"]), ("rerun", details["rerun"])]
    return "\n".join(f"  {name:9}{printable(text)}" for name, text in lines)


def _written(place: Place) -> str:
    """Such as steps[2].eta."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)[1:]


def _by_chapter(run: Run) -> dict[str, list[Outcome]]:
    return {name: list(some) for name, some in groupby(run.outcomes, lambda o: o.case.chapter)}


def _counts(outcomes: Iterable[Outcome]) -> dict[str, int]:
    counter = Counter(outcome.status for outcome in outcomes)
    return {status: counter[status] for status in STATUSES}


def _child(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {k: str(v) for k, v in attributes.items()})
