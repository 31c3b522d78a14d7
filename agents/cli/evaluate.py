"""Measure an agent against others, or rate several in a round robin.

An agent is a built-in name, a checkpoint's path, py:module:attribute or exec:COMMAND. LABEL= before
it names it in the results. A folder of checkpoints stands for them all. Every deal is played from
both seats.
"""

import argparse
import json
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ..levels import LEVELS
from ..processes import Signals, count_cores, say
from ..registry import NAMES, runs_python
from ._agents import add_engine_timeout, add_rules, checked_timeout, saving_a_failure

if TYPE_CHECKING:
    from ..arena.play.jobs import Judge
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
    add_rules(parser)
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
    add(
        "--episode",
        choices=("match", "round"),
        default="match",
        type=str.lower,
        help="with round, each of --matches is a single round (default: match)",
    )
    add(
        "--on-illegal",
        choices=("stop", "forfeit", "random"),
        default="stop",
        type=str.lower,
        help="end the run, lose the match, or play a random move instead (default: stop)",
    )
    add("--concurrency", type=int, metavar="N", help="calls in flight to each py: function")
    add("--skill", action="store_true", help="also score the agent by the coach's error rate")
    add("--no-luck", action="store_true", help="do not measure the cards' luck")
    add("--json", action="store_true", help="print JSON instead of tables")
    add("--round-robin", action="store_true", help="play every pair of agents, and rate them")
    add("--picture", type=Path, metavar="FILE", help="draw the round robin: .png, .svg or .pdf")
    add("--records", type=Path, metavar="DIR", help="save every match in this new folder")
    add("--workers", type=int, metavar="N", help="processes (default: one a core, up to 8)")
    add_engine_timeout(parser)
    add("--engine-log", type=Path, metavar="FILE", help="add exec: agents' standard error to this")


def run(args: argparse.Namespace) -> None:
    from gin_env.game.rules import with_house_rules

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
        episode=args.episode,
        on_illegal=args.on_illegal,
        judge=_coach(args) if args.skill else None,
    )
    workers = args.workers
    if workers is None:  # Calls that wait on a service need no second core.
        workers = 1 if args.concurrency else min(count_cores(), MAX_DEFAULT_WORKERS)
    if args.concurrency and not any(map(runs_python, tournament.specs)):
        say("--concurrency has no effect here: it is for py: functions.")
    try:
        with saving_a_failure(), Signals().watched(), showing_progress(tournament) as progress:
            timeout, log = checked_timeout(args), args.engine_log
            tournament.play(workers, args.records, timeout, progress, log, args.concurrency)
    finally:
        _report(tournament.standings(), args)


def _coach(args: argparse.Namespace) -> "Judge":
    from gin_env.game.rules import require_full_game, with_house_rules

    from ..coach import rate_play

    require_full_game(with_house_rules(args.rules, args.house), "--skill needs the coach, which")
    # The record of a single round stops at the next deal, and that is no forfeit.
    rounds = [0] if args.episode == "round" else None
    return partial(rate_play, rounds=rounds, forfeits=args.on_illegal == "forfeit")


def _report(standings: "Standings", args: argparse.Namespace) -> None:
    """Print and draw what was played, however the run ended. If one fails, the other is done."""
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
    if args.picture:
        from ..arena.reports.figures import check_replaceable

        check_replaceable(args.picture)
    for name in RISKS:
        if getattr(args, name) is not None and not args.sprt:
            raise GinError(f"--{name} is a risk of the sequential test; add --sprt ELO0 ELO1")


def _specs(args: argparse.Namespace) -> list[str]:
    from gin_env.errors import GinError

    from ..arena.entrants import with_folders_opened

    if args.agent is None:
        return (
            [*DEFAULT_OPPONENTS, *LEVELS] if args.round_robin else ["champion", *DEFAULT_OPPONENTS]
        )
    first, *others = with_folders_opened([args.agent, *args.opponents])
    if len(first) > 1 and not args.round_robin:
        raise GinError(f"{args.agent} holds {len(first)} checkpoints; add --round-robin")
    specs = [spec for each in (first, *others) for spec in each]
    return specs if len(specs) > 1 else [*specs, *DEFAULT_OPPONENTS]
