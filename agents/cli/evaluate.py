"""Measure an agent against others, or rate several in a round robin.

An agent is a built-in name, a checkpoint's path, py:module:attribute or exec:COMMAND. Every deal is
played from both seats.
"""

import argparse
import json
import os
import sys
import tempfile
import zlib
from contextlib import redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ..levels import LEVELS
from ..registry import NAMES

if TYPE_CHECKING:
    from gin_env.game.record import Record

DEFAULT_OPPONENTS = ("simple", "expert")
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
MAX_DEFAULT_WORKERS = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The built-in agents are {', '.join(NAMES)}."
    add = parser.add_argument
    add("agent", nargs="?", metavar="AGENT", help="default: champion")
    add("opponents", nargs="*", metavar="OPPONENT", help="default: simple and expert")
    add("--matches", type=int, default=2000, metavar="N", help="for each pairing (default: 2000)")
    add("--rules", default="standard", metavar="R", help="standard, eaai, oklahoma or straight")
    add("--seed", type=int, default=0, metavar="S", help="decides every deal (default: 0)")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--round-robin", action="store_true", help="play every pair of agents, and rate them")
    add("--picture", type=Path, metavar="FILE", help="draw the round robin: .png, .svg or .pdf")
    add("--records", type=Path, metavar="DIR", help="save every match in this new folder")
    add("--workers", type=int, metavar="N", help="processes (default: one a core, up to 8)")
    add(
        "--engine-timeout",
        type=float,
        default=30.0,
        metavar="SECONDS",
        help="the longest wait for an exec: agent's reply (default: 30)",
    )


def run(args: argparse.Namespace) -> None:
    from ..agent import AgentError
    from ..arena.referee import MatchAbortedError
    from ..arena.report import print_standings, showing_progress
    from ..arena.signals import termination_as_ctrl_c
    from ..arena.tournament import Tournament

    _check_options(args)
    tournament = Tournament(_specs(args), args.matches, args.rules, args.seed, args.round_robin)
    workers = _default_workers() if args.workers is None else args.workers
    try:
        # A Python agent's print() must not land among the results.
        with (
            termination_as_ctrl_c(),
            redirect_stdout(sys.stderr),
            showing_progress(tournament) as progress,
        ):
            standings = tournament.play(workers, args.records, args.engine_timeout, progress)
    except MatchAbortedError as error:
        raise AgentError(f"{error}; {_save_failure(error.record)}") from None

    if args.json:
        print(json.dumps(standings.to_json(), indent=2))
    else:
        print_standings(standings)
    if args.picture:
        from ..arena.picture import save_picture

        save_picture(standings, args.picture)


def _check_options(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError

    if args.picture and not args.round_robin:
        raise GinError("--picture draws a round robin; add --round-robin")
    if args.picture and args.picture.suffix.lower() not in PICTURE_SUFFIXES:
        raise GinError(f"--picture {args.picture} must end in {', '.join(PICTURE_SUFFIXES)}")
    if not args.engine_timeout > 0:
        raise GinError(f"--engine-timeout must be above 0, not {args.engine_timeout:g}")


def _specs(args: argparse.Namespace) -> list[str]:
    if args.agent is None:
        return (
            [*DEFAULT_OPPONENTS, *LEVELS] if args.round_robin else ["champion", *DEFAULT_OPPONENTS]
        )
    return [args.agent, *(args.opponents or DEFAULT_OPPONENTS)]


def _default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_DEFAULT_WORKERS)


def _save_failure(record: "Record") -> str:
    from gin_env.errors import GinError

    name = f"failed-match-{zlib.crc32(record.dumps().encode()):08x}.json"
    for path in (Path(name), Path(tempfile.gettempdir(), name)):
        with suppress(GinError):
            record.save(path)
            return f"the record is in {path}"
    return "there was nowhere to save its record"
