"""Choosing the command, and turning errors into messages and exit codes."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from refml import __version__
from refml.errors import InputError, RefmlError

COMMANDS = {
    "fit": "fit a model to a table, and report on it",
    "predict": "apply a saved model to a table",
    "audit": "check that a model, ours or LIBSVM's, is right for its training data",
    "explain": "show the steps of a fit, with their numbers",
    "plot": "draw a model as SVG",
    "spec": "list the formulas, or show one beside its code",
    "conform": "test a port against the conformance vectors",
    "adapter": "act as the reference port, on standard input and output",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command: 0 on success, 1 if a fit or a check fails, 2 for bad usage or input."""
    argv = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args = _parser(argv).parse_args(argv)
        status: int = args.run(args)
        sys.stdout.flush()
    except RefmlError as error:
        print(f"refml: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        print("refml: out of memory; use fewer rows or columns", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python would otherwise try the same output again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        print(f"refml: {error}", file=sys.stderr)
        return 1
    return status


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    """The parser, with only the chosen command's module imported."""
    parser = argparse.ArgumentParser(
        prog="refml",
        description="Classical machine learning, traced line for line to its formulas.",
        epilog="Try: refml fit svc iris --cv 5",
    )
    parser.add_argument("--version", action="version", version=f"refml {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        description = f"{purpose[0].upper()}{purpose[1:]}."
        command = commands.add_parser(
            name, help=purpose, description=description, allow_abbrev=False
        )
        if name in argv[:1]:
            module = import_module(f"refml.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser
