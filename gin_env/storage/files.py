"""Reading files as people save them, and writing files so that none is ever half written."""

import codecs
import os
import secrets
from pathlib import Path

from ..errors import GinError


def write_atomically(path: str | os.PathLike[str], content: bytes | str) -> None:
    """Replace `path` in one step. A crash or a full disk leaves the old file whole."""
    target = Path(path)
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("xb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                os.fsync(file.fileno())
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise GinError(f"cannot write {target}: {error.strerror}") from error


def decode_text(content: bytes) -> str:
    """UTF-8, or UTF-16 with its byte-order mark, as Windows tools save it."""
    wide = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return content.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise GinError(f"not UTF-8 text (at byte {error.start}); save it as UTF-8") from None


def read_text(path: str | os.PathLike[str], max_bytes: int) -> str:
    """Read a text file, refusing one over `max_bytes` without reading the rest of it."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise GinError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > max_bytes:
        raise GinError(f"{path} is over the limit of {max_bytes:,} bytes")
    try:
        return decode_text(content)
    except GinError as error:
        raise GinError(f"{path} is {error}") from None
