"""Choosing the command, and turning errors into messages and exit codes."""

import argparse
import atexit
import gc
import re
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module

from refml import __version__
from refml.cli import streams
from refml.errors import InputError, RefmlError

COMMANDS = {
    "fit": "fit a model to a table, and report on it",
    "predict": "apply a saved model to a table",
    "audit": "check that a model, or a table of coefficients, is right for its training data",
    "explain": "show the steps of a fit, with their numbers",
    "exercise": "write a method with its formulas left blank, or mark your copy",
    "plot": "draw a model as SVG",
    "spec": "list the formulas, or show one beside its code",
    "conform": "test a port against the conformance vectors",
    "adapter": "act as the reference port, on standard input and output",
}
# What starts with a dash and yet is a value: -1=2, -1,2, -1e-3, -inf.
DASHED_VALUE = re.compile(r"-(?!-|[A-Za-z]$)")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command: 0 on success, 1 if a fit or a check fails, 2 for bad usage or input."""
    argv = sys.argv[1:] if argv is None else argv
    # A run makes many rows and few cycles, so hunting for cycles would be a sixth of a short one.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    streams.open_all()
    try:
        args = _parser(argv).parse_args(argv)
        with _progress(argv):
            status: int = args.run(args)
        sys.stdout.flush()
    except MemoryError:
        streams.note("out of memory; use fewer rows or columns")
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except (RefmlError, OSError) as error:
        streams.note(error)
        return 2 if isinstance(error, InputError) else 1
    finally:
        streams.finish(sys.stdout)
        streams.finish(sys.stderr)
    return status


def _progress(argv: Sequence[str]) -> AbstractContextManager[None]:
    """The progress line is for a terminal, unless the command waits on what is typed there."""
    is_typing = "-" in argv and sys.stdin.isatty()
    if not sys.stderr.isatty() or is_typing or argv[0] == "adapter":
        return nullcontext()
    from refml.cli.progress import shown

    return shown(argv[0])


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
        sentence = f"{purpose[0].upper()}{purpose[1:]}."
        command = commands.add_parser(name, help=purpose, description=sentence, allow_abbrev=False)
        if name in argv[:1]:
            module = import_module(f"refml.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
            command._negative_number_matcher = DASHED_VALUE  # argparse has no public way
    return parser
