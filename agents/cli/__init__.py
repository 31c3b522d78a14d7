"""The `gin-rummy` command.

Every module here is a subcommand, with a docstring, `add_arguments(parser)` and `run(args)`:
`train_hands.py` is `gin-rummy train-hands`. It imports the engine and torch inside `run`, so that
`--help` answers at once. A module whose name starts with an underscore is a helper.
"""

import argparse
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

_FIRST_IN_HELP = ("play", "analyze", "review", "replay", "site", "evaluate", "engine", "train")
_FOUND = [
    module.name.replace("_", "-")
    for module in pkgutil.iter_modules(__path__)
    if not module.name.startswith("_")
]
COMMANDS = tuple(name for name in dict.fromkeys([*_FIRST_IN_HELP, *_FOUND]) if name in _FOUND)
USER_ERROR = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(USER_ERROR, f"{self.prog}: error: {message}\n")


def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="gin-rummy", description="Train, evaluate and play Gin Rummy.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f".{name.replace('-', '_')}", __name__)
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _build_parser()
    args = parser.parse_args(argv)
    if "run" not in args:
        parser.print_help()
        return 0

    from gin_env.core.jit import announce_compilation
    from gin_env.errors import GinError

    announce_compilation()
    try:
        return args.run(args) or 0
    except GinError as error:
        print(f"gin-rummy: error: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return USER_ERROR
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as with `| head`. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
