"""The `gin-rummy` command.

Every module here is a subcommand, with a docstring, `add_arguments(parser)` and `run(args)`:
`evaluate.py` is `gin-rummy evaluate`. It imports the engine and torch inside `run`, so that
`--help` answers at once. A module whose name starts with an underscore is a helper.
"""

import _thread
import argparse
import io
import os
import pkgutil
import re
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, NoReturn, TextIO

from ..processes import ECHO_SECONDS, Stopped, say

_FIRST_IN_HELP = (
    "play",
    "analyze",
    "review",
    "replay",
    "watch",
    "site",
    "evaluate",
    "engine",
    "train",
)
_FOUND = [
    module.name.replace("_", "-")
    for module in pkgutil.iter_modules(__path__)
    if not module.name.startswith("_")
]
COMMANDS = tuple(name for name in dict.fromkeys([*_FIRST_IN_HELP, *_FOUND]) if name in _FOUND)
NOT_FOR_PLAY = ("PIL", "filelock", "matplotlib", "scipy", "tensorboard", "tomli_w", "torch")
"""The packages that `make play` does not install, by the names that they are imported under."""
USER_ERROR = 2
INTERRUPTED = 130
_NO_MEMORY = re.compile("can't allocate memory|out of memory|not enough memory|bad_alloc")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USER_ERROR, f"{self.prog}: error: {_one_line(message)}\n")

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)  # argparse's own hides a failure to write.


class _Version(argparse.Action):
    """Looks the version up only when asked. argparse's action would slow down every command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from gin_env import __version__

        print(parser.prog, __version__)
        parser.exit()


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog="gin-rummy", description="Train, evaluate and play Gin Rummy.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f".{name.replace('-', '_')}", __name__)
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if argv and argv[0] in COMMANDS:
        # So that options may stand between two agents or files.
        return commands.choices[argv[0]].parse_intermixed_args(argv[1:])
    if not argv:
        parser.print_help()
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Whatever the user or the machine gets wrong ends as one line, from here."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    earlier_hook = sys.unraisablehook
    sys.unraisablehook = partial(_repeat_lost_ctrl_c, earlier_hook)
    try:
        try:
            return _run(argv)
        finally:
            _flush(sys.stdout)
    except KeyboardInterrupt:
        _say("")
        return INTERRUPTED
    except BrokenPipeError:
        return 1  # The reader has gone, as with `| head`.
    except Exception as error:
        if (cause := _cause(error)) is None:
            raise
        _say(f"gin-rummy: error: {_one_line(cause)}")
        return USER_ERROR
    finally:
        sys.unraisablehook = earlier_hook


def _run(argv: Sequence[str] | None) -> int:
    args = _parse(sys.argv[1:] if argv is None else argv)
    if "run" not in args:
        return 0

    from gin_env.core.jit import announce_compilation

    announce_compilation()
    return args.run(args) or 0


def _cause(error: Exception) -> str | None:
    """What to tell the user, or None for a bug of ours, which keeps its traceback."""
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return place + (error.strerror or str(error))
    if isinstance(error, ModuleNotFoundError) and (error.name or "").split(".")[0] in NOT_FOR_PLAY:
        remedy = "run `make setup` or `pip install .`"
        return f"this needs {error.name}, which `make play` leaves out; {remedy}"
    # Torch's allocators raise a RuntimeError.
    allocating = isinstance(error, RuntimeError) and _NO_MEMORY.search(str(error))
    if allocating or isinstance(error, MemoryError):
        detail = str(error).partition("\n")[0].rpartition("Allocator: ")[2][:200]
        return f"out of memory ({detail})" if detail else "out of memory"

    from gin_env.errors import GinError

    return str(error) if isinstance(error, GinError) else None


def _one_line(message: str) -> str:
    if message.isprintable():  # Spares a mistyped flag the slow import.
        return message

    from gin_env.errors import one_line

    return one_line(message)


def _flush(stream: TextIO | None) -> None:
    if stream is None:
        return
    try:
        stream.flush()
    except OSError as error:
        # Python would try what is left again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        error.filename = "cannot write the output"
        raise


def _say(line: str) -> None:
    say(line)
    with suppress(OSError):
        _flush(sys.stderr)


def _repeat_lost_ctrl_c(otherwise: Callable[[Any], object], lost: Any) -> None:
    """Raise again a Ctrl-C that Python dropped, in a finaliser or in a compiler's callback."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        pause = 0.05 + (ECHO_SECONDS if lost.exc_type is Stopped else 0)
        threading.Timer(pause, _thread.interrupt_main).start()
    else:
        otherwise(lost)
