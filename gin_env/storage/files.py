"""Reading files as people save them, and writing files so that none is ever half written."""

import json
import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..errors import GinError

# On Windows a file cannot be replaced while a scanner or a viewer has it open.
_PAUSES = (0.01, 0.03, 0.1, 0.3, 1.0, 2.0)


def write_atomically(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` in one step. A crash or a full disk leaves the old file whole."""
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block ends well, and is removed if not.

    An old file's permissions are kept, and so is a link to it.
    """
    try:
        if Path(path).exists() and not Path(path).is_file():
            with Path(path).open("wb") as file:  # A device or a pipe is not ours to replace.
                yield file
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch = target.parent / f".{target.name[:60]}.{secrets.token_hex(4)}.tmp"
        try:
            with scratch.open("xb") as file:
                with suppress(OSError):  # There may be no old file, or no modes on this disk.
                    shutil.copymode(target, scratch)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(scratch, target)
        finally:
            with suppress(OSError):
                scratch.unlink()
    except GinError:
        raise
    except (OSError, ValueError) as error:
        raise GinError(f"cannot write {Path(path)}: {_reason(error)}") from error


def _replace(scratch: Path, target: Path) -> Path:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return scratch.replace(target)
        time.sleep(pause)
    return scratch.replace(target)


def _reason(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def decode_text(content: bytes) -> str:
    """UTF-8, or UTF-16 as Windows tools save it."""
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise GinError(f"not UTF-8 text (at byte {error.start}); save it as UTF-8") from None


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """Read a text file, refusing one over `max_bytes` without reading the rest of it."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        raise GinError(f"cannot read {path}: {_reason(error)}") from None
    if len(content) > max_bytes:
        raise GinError(f"{path} is over the limit of {max_bytes:,} bytes")
    try:
        return decode_text(content)
    except GinError as error:
        raise GinError(f"{path} is {error}") from None
