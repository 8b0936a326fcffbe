"""Whole text files, in and out, with errors that name them."""

import errno
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from refml.errors import InputError
from refml.parameters import shown

Location: TypeAlias = str | os.PathLike[str]
MAX_BYTES = 2**30
MAX_LINKS = 40


@contextmanager
def trying_to(verb: str, path: object) -> Iterator[None]:
    """Turn what the system refuses into an error that names the file."""
    try:
        yield
    except (InputError, BrokenPipeError):
        raise  # a reader that has left is no fault of the input
    except (OSError, TypeError, ValueError) as error:
        name = repr(str(path)) if isinstance(path, str | os.PathLike) else shown(path)
        reason = error.strerror if isinstance(error, OSError) else None
        raise InputError(f"cannot {verb} {name}: {reason or error}") from None


def read_text(path: Location) -> str:
    with trying_to("read", path), Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{str(path)!r} is larger than the limit of {MAX_BYTES:,} bytes")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{str(path)!r} is not UTF-8 text (a pickle is never loaded)") from None


def write_text(path: Location, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was.

    A device, a pipe or an open descriptor, such as /dev/stdout, is written to instead.
    """
    with trying_to("write", path):
        content, target = text.encode("utf-8"), _followed(Path(path))
        if target.parent == Path("/dev/fd").resolve() and target.name.isdecimal():
            if printed := {"1": sys.stdout, "2": sys.stderr}.get(target.name):
                printed.flush()
            with os.fdopen(int(target.name), "wb", closefd=False) as stream:
                stream.write(content)
        elif _is_descriptor(target) or (target.exists() and not target.is_file()):
            with target.open("ab") as stream:
                stream.write(content)
        else:
            _replace(target, content)


def _followed(path: Path) -> Path:
    """Where the links lead, stopping at a descriptor: its file is not ours to replace."""
    for _ in range(MAX_LINKS):
        path = Path(os.path.realpath(path.parent), path.name)
        if _is_descriptor(path) or not path.is_symlink():
            return path
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))


def _is_descriptor(path: Path) -> bool:
    return bool(re.fullmatch(r"/(dev|proc/.+)/fd", str(path.parent)))


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".refml-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode & 0o777)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
