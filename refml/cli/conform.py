"""`refml conform`: put the conformance vectors to a port."""

import json
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from fnmatch import fnmatchcase

from refml.errors import InputError
from refml.formats.files import write_text
from refml.parameters import number
from refml.porting.reports import as_json, as_junit, as_text
from refml.porting.runner import conform
from refml.porting.vectors import Case, read_cases


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add("command", nargs="+", metavar="COMMAND", help="what starts the port, with its arguments")
    add("--chapter", action="append", help="only this chapter, such as 8 or smo; may be repeated")
    add("--id", action="append", help="only this vector; * matches anything; may be repeated")
    add("--level", choices=["results", "steps"], help="only the vectors of this level")
    add("--timeout", type=float, default=10.0, metavar="SECONDS", help="for each line (10)")
    add("--json", action="store_true", help="print the report as JSON")
    add("--junit", metavar="FILE", help="also write the report as JUnit XML")


def run(args: Namespace) -> int:
    timeout, cases = number("--timeout", args.timeout, above=0), _chosen(args)
    # Being told to stop must unwind the run, which ends the port.
    before = signal.signal(signal.SIGTERM, lambda code, _: sys.exit(128 + code))
    try:
        result = conform(args.command, cases, timeout)
    finally:
        signal.signal(signal.SIGTERM, before)
    print(json.dumps(as_json(result), indent=2) if args.json else as_text(result))
    if args.junit:
        write_text(args.junit, as_junit(result))
    return 0 if result.passed else 1


def _chosen(args: Namespace) -> list[Case]:
    """The vectors that meet every filter. A value that matches no vector is a mistake."""
    everything = chosen = read_cases()
    filters: list[tuple[str, list[str], Callable[[Case, str], bool]]] = [
        ("--chapter", args.chapter or [], _in_chapter),
        ("--id", args.id or [], lambda case, pattern: fnmatchcase(case.id, pattern)),
        ("--level", [args.level] if args.level else [], lambda case, level: case.level == level),
    ]
    for option, values, matches in filters:
        for value in values:
            if not any(matches(case, value) for case in everything):
                files = ", ".join(dict.fromkeys(case.chapter for case in everything))
                raise InputError(f"no vector matches {option} {value}; spec/vectors has {files}")
        if values:
            chosen = [case for case in chosen if any(matches(case, value) for value in values)]
    if not chosen:
        raise InputError("no vector meets all the filters")
    return chosen


def _in_chapter(case: Case, name: str) -> bool:
    return name.zfill(2) in (case.chapter, *case.chapter.split("-", 1))
