"""What the commands that play agents have in common."""

import argparse
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ..registry import ENGINE_TIMEOUT

if TYPE_CHECKING:
    from gin_env.game.record import Record


def add_rules(parser: argparse.ArgumentParser, default: str = "standard") -> None:
    add, presets = parser.add_argument, "standard, classic, eaai, oklahoma, straight or tiny"
    add("--rules", default=default, metavar="R", help=f"{presets} (default: {default})")
    add("--house", action="append", metavar="FIELD=VALUE", help="change a rule; may be repeated")


def add_engine_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--engine-timeout",
        type=float,
        default=ENGINE_TIMEOUT,
        metavar="SECONDS",
        help="the longest wait for a py: or exec: agent's move (default: %(default)g)",
    )


def checked_timeout(args: argparse.Namespace) -> float:
    from gin_env.errors import GinError

    if not args.engine_timeout > 0:
        raise GinError(f"--engine-timeout must be above 0, not {args.engine_timeout:g}")
    return args.engine_timeout


@contextmanager
def saving_a_failure() -> Iterator[None]:
    """Save the match in which an agent fails, and say where in the error."""
    from ..agent import AgentError
    from ..arena.play.referee import MatchAbortedError

    try:
        yield
    except MatchAbortedError as error:
        raise AgentError(f"{error}; {_save_failure(error.record)}") from None


def _save_failure(record: "Record") -> str:
    from gin_env.errors import GinError

    text = record.dumps().encode()
    stem = f"failed-match-{zlib.crc32(text):08x}"
    for folder in (lambda: os.curdir, tempfile.gettempdir):
        with suppress(GinError, OSError):
            paths = (Path(folder(), f"{stem}{-copy or ''}.json") for copy in count())
            # A file of that name may have been edited since an earlier run left it.
            path = next(path for path in paths if not path.exists() or path.read_bytes() == text)
            record.save(path)
            return f"the record is in {path}"
    return "there was nowhere to save its record"
