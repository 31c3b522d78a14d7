"""Measure an agent against others, or rate several in a round robin.

An agent is a built-in name, a checkpoint's path, py:module:attribute or exec:COMMAND. LABEL= before
it names it in the results. Every deal is played from both seats.
"""

import argparse
import json
import os
import re
import tempfile
import zlib
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from ..levels import LEVELS
from ..processes import Signals, count_cores
from ..registry import ENGINE_TIMEOUT, NAMES

if TYPE_CHECKING:
    from gin_env.game.record import Record

    from ..arena.stats.standings import Standings

DEFAULT_OPPONENTS = ("simple", "expert")
PICTURE_SUFFIXES = (".png", ".svg", ".pdf")
MAX_DEFAULT_WORKERS = 8
RISKS = ("alpha", "beta")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = f"The built-in agents are {', '.join(NAMES)}."
    add = parser.add_argument
    add("agent", nargs="?", metavar="[LABEL=]AGENT", help="default: champion")
    add("opponents", nargs="*", metavar="[LABEL=]OPPONENT", help="default: simple and expert")
    add("--matches", type=int, default=2000, metavar="N", help="for each pairing (default: 2000)")
    add(
        "--rules",
        default="standard",
        metavar="R",
        help="standard, classic, eaai, oklahoma or straight",
    )
    add("--house", action="append", metavar="FIELD=VALUE", help="change a rule; may be repeated")
    add("--scores", type=_scores, metavar="MINE,THEIRS", help="begin every match at this score")
    add("--seed", type=int, default=0, metavar="S", help="decides every deal (default: 0)")
    add(
        "--sprt",
        type=float,
        nargs=2,
        metavar=("ELO0", "ELO1"),
        help="stop once it is clear which of these the agent's lead is; --matches is then the most",
    )
    add("--alpha", type=float, metavar="A", help="--sprt's risk of a false ELO1 (default: 0.05)")
    add("--beta", type=float, metavar="B", help="--sprt's risk of a false ELO0 (default: 0.05)")
    add("--no-luck", action="store_true", help="do not measure the cards' luck")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--round-robin", action="store_true", help="play every pair of agents, and rate them")
    add("--picture", type=Path, metavar="FILE", help="draw the round robin: .png, .svg or .pdf")
    add("--records", type=Path, metavar="DIR", help="save every match in this new folder")
    add("--workers", type=int, metavar="N", help="processes (default: one a core, up to 8)")
    add(
        "--engine-timeout",
        type=float,
        default=ENGINE_TIMEOUT,
        metavar="SECONDS",
        help="the longest wait for a py: or exec: agent's move (default: %(default)g)",
    )
    add("--engine-log", type=Path, metavar="FILE", help="add exec: agents' standard error to this")


def run(args: argparse.Namespace) -> None:
    from gin_env.game.rules import with_house_rules

    from ..agent import AgentError
    from ..arena.play.referee import MatchAbortedError
    from ..arena.reports.progress import showing_progress
    from ..arena.stats.sprt import Sprt
    from ..arena.tournament import Tournament

    _check_options(args)
    risks = {name: risk for name in RISKS if (risk := getattr(args, name)) is not None}
    tournament = Tournament(
        _specs(args),
        args.matches,
        with_house_rules(args.rules, args.house),
        args.seed,
        args.round_robin,
        scores=args.scores,
        sprt=Sprt(*args.sprt, **risks) if args.sprt else None,
        luck=not args.no_luck,
    )
    workers = min(count_cores(), MAX_DEFAULT_WORKERS) if args.workers is None else args.workers
    try:
        with Signals().watched(), showing_progress(tournament) as progress:
            tournament.play(workers, args.records, args.engine_timeout, progress, args.engine_log)
    except MatchAbortedError as error:
        raise AgentError(f"{error}; {_save_failure(error.record)}") from None
    finally:
        _report(tournament.standings(), args)


def _report(standings: "Standings", args: argparse.Namespace) -> None:
    """Whatever has been played, however the run ended. Neither form's failure costs the other."""
    from ..arena.reports.tables import print_standings

    if not standings.results and not standings.unfinished:
        return
    try:
        if args.json:
            print(json.dumps(standings.to_json(), indent=2), flush=True)
        else:
            print_standings(standings)
    finally:
        if args.picture and standings.anchor is not None:
            from ..arena.reports.picture import save_picture

            save_picture(standings, args.picture)


def _scores(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*([0-9]{1,9})\s*[-,;: ]\s*([0-9]{1,9})\s*", text)):
        raise argparse.ArgumentTypeError(f"give two scores, as in 90,10, not {text[:40]!r}")
    return int(found[1]), int(found[2])


def _check_options(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError

    if args.picture and not args.round_robin:
        raise GinError("--picture draws a round robin; add --round-robin")
    if args.picture and args.picture.suffix.lower() not in PICTURE_SUFFIXES:
        raise GinError(f"--picture {args.picture} must end in {', '.join(PICTURE_SUFFIXES)}")
    for name in RISKS:
        if getattr(args, name) is not None and not args.sprt:
            raise GinError(f"--{name} is a risk of the sequential test; add --sprt ELO0 ELO1")
    if not args.engine_timeout > 0:
        raise GinError(f"--engine-timeout must be above 0, not {args.engine_timeout:g}")


def _specs(args: argparse.Namespace) -> list[str]:
    if args.agent is None:
        return (
            [*DEFAULT_OPPONENTS, *LEVELS] if args.round_robin else ["champion", *DEFAULT_OPPONENTS]
        )
    return [args.agent, *(args.opponents or DEFAULT_OPPONENTS)]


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
