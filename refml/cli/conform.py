"""`refml conform`: put fixed, generated or your own vectors to a port."""

import json
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from refml.errors import InputError
from refml.formats.files import write_text
from refml.parameters import number, whole
from refml.porting.generated import RECIPES, name_of, named, names_for
from refml.porting.outcomes import RunOptions
from refml.porting.reports import as_json, as_junit, as_text
from refml.porting.runner import conform
from refml.porting.vectors import GROUPS, CaseName, read_cases, read_folder, save_cases

MOST_GENERATED = 10**6
FILTERS: dict[str, Callable[[CaseName, str], object]] = {
    "chapter": lambda c, name: {name, name.zfill(2)} & {c.chapter, *c.chapter.split("-", 1)},
    "id": lambda case, pattern: case.id == pattern or fnmatchcase(case.id, pattern),
    "level": lambda case, level: case.level == level,
    "group": lambda case, group: case.group == group,
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    parser.usage = "%(prog)s [options] -- COMMAND..."
    add("command", nargs="+", metavar="COMMAND", help="what starts the port, with its arguments")
    add("--timeout", type=float, default=10.0, metavar="SECONDS", help="for each line (10)")

    add = parser.add_argument_group("in place of the fixed vectors").add_argument
    add("--fuzz", type=int, metavar="N", help="N generated cases")
    add("--seed", type=int, metavar="S", help="the same seed gives the same cases (0)")
    add("--vectors", type=Path, metavar="DIR", help="the vectors in the JSON files of a folder")

    add = parser.add_argument_group("choosing; each may be repeated").add_argument
    add("--chapter", action="append", help="only this chapter, such as 8 or smo")
    add("--id", action="append", help="only this vector or generated case; * matches anything")
    add("--level", action="append", choices=["results", "steps"], help="only this level")
    add("--group", action="append", choices=GROUPS, help="only this group of the fixed vectors")

    add = parser.add_argument_group("judging and reporting").add_argument
    add_list = partial(add, action="extend", type=lambda text: text.split(","))
    add_list("--require", metavar="OPERATION,...", help="fail if absent or declined; or all")
    add_list("--without", metavar="FIELD,...", help="do not compare these outputs")
    add("--shrink", type=float, default=20.0, metavar="SECONDS", help="for each failure (20)")
    add("--save", type=Path, metavar="DIR", help="add the generated failures to these vectors")
    add("--json", action="store_true", help="print the report as JSON")
    add("--junit", metavar="FILE", help="also write the report as JUnit XML")


def run(args: Namespace) -> int:
    count = 0
    if args.fuzz is not None:
        count = whole("--fuzz", args.fuzz, at_least=1, at_most=MOST_GENERATED)
    if args.seed is not None and not count:
        raise InputError("--seed chooses generated cases; give --fuzz too")
    seed = whole("--seed", args.seed or 0, at_least=0, at_most=2**64)
    chosen = _chosen(args, _on_offer(args, seed))
    # With --fuzz, the first case of each kind stands in for the others among the chosen.
    firsts = {kind: name_of(kind, seed, 0) for kind in RECIPES}
    listed = [case for case in chosen if not count or case.group != "generated"]
    options = RunOptions(
        args.command,
        timeout=number("--timeout", args.timeout, above=0),
        shrink_time=number("--shrink", args.shrink, at_least=0),
        required=_required(args.require or [], chosen),
        left_out=args.without or [],
        folder=args.vectors,
    )

    def cases(offered: list[str]) -> list[CaseName]:
        kinds = [k for k, first in firsts.items() if first in chosen and first.operation in offered]
        return [*listed, *names_for(kinds, count, seed)]

    # Being told to stop must unwind the run, which ends the port.
    before = signal.signal(signal.SIGTERM, lambda code, _: sys.exit(128 + code))
    try:
        result = conform(options, cases)
    finally:
        signal.signal(signal.SIGTERM, before)
    print(json.dumps(as_json(result), indent=2) if args.json else as_text(result))
    if args.junit:
        write_text(args.junit, as_junit(result))
    if args.save:
        save_cases((each.shrunk.case for each in result.outcomes if each.shrunk), args.save)
    return 0 if result.passed else 1


def _on_offer(args: Namespace, seed: int) -> Sequence[CaseName]:
    """What the filters choose from."""
    own = read_folder(args.vectors, "own") if args.vectors else []
    if args.vectors and not own:
        raise InputError(f"{args.vectors} is not a folder with vectors in .json files")
    if args.fuzz:
        if args.id:
            raise InputError("--id draws a generated case from its id alone; leave out --fuzz")
        return [*own, *(name_of(kind, seed, 0) for kind in RECIPES)]
    return [*(own or read_cases()), *filter(None, map(named, args.id or []))]


def _chosen(args: Namespace, everything: Sequence[CaseName]) -> Sequence[CaseName]:
    """The cases that meet every filter. A value that matches no case is a mistake."""
    chosen = everything
    for option, matches in FILTERS.items():
        for value in (values := vars(args)[option] or []):
            if not any(matches(case, value) for case in everything):
                known = ", ".join(sorted({case.chapter for case in everything}))
                raise InputError(f"no vector matches --{option} {value}; the chapters are {known}")
        if values:
            chosen = [case for case in chosen if any(matches(case, value) for value in values)]
    if not chosen:
        raise InputError("no vector meets all the filters")
    return chosen


def _required(names: list[str], chosen: Sequence[CaseName]) -> list[str]:
    """A gate on an operation that the run never asks for would let anything through."""
    asked = list(dict.fromkeys(case.operation for case in chosen))
    for name in names:
        if name not in (*asked, "all"):
            raise InputError(f"--require {name}: the chosen vectors have only {', '.join(asked)}")
    return [name for name in asked if name in names or "all" in names]
