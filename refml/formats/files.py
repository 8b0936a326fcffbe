"""Whole text files, in and out, with errors that name them."""

import os
from pathlib import Path
from typing import TypeAlias

from refml.errors import InputError

Location: TypeAlias = str | os.PathLike[str]
MAX_BYTES = 2**30


def read_text(path: Location) -> str:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) <= MAX_BYTES:
            return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{str(path)!r} is not UTF-8 text (a pickle is never loaded)") from None
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"cannot read {str(path)!r}: {_reason(error)}") from None
    raise InputError(f"{str(path)!r} is larger than the limit of {MAX_BYTES:,} bytes")


def write_text(path: Location, text: str) -> None:
    """Replace the file in one step, so that a failure leaves the old one as it was."""
    try:
        content = text.encode("utf-8")
        if Path(path).is_char_device() or Path(path).is_fifo():
            Path(path).write_bytes(content)
        else:
            _replace(Path(path).resolve(), content)
    except (OSError, TypeError, ValueError) as error:
        raise InputError(f"cannot write {str(path)!r}: {_reason(error)}") from None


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


def _reason(error: Exception) -> object:
    return getattr(error, "strerror", None) or error
