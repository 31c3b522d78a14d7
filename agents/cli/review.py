"""Go through a recorded match with the coach.

Shows every move with all cards up, what each choice cost in the chance of winning the match (or
in the final tally, under rules that have one), and how much of the result was luck.
"""

import argparse
import json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", metavar="RECORD", help="a saved match")
    parser.add_argument(
        "--seat",
        type=int,
        choices=(0, 1),
        metavar="N",
        help='whose play to review, 0 or 1 (default: the player named "you", or else 0)',
    )
    parser.add_argument(
        "--round", type=int, metavar="N", help="one round, from 1 (default: every finished one)"
    )
    parser.add_argument(
        "--coach",
        default="champion",
        metavar="SPEC",
        help="a level, a checkpoint or a run (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="for the sampled deals")
    parser.add_argument(
        "--figures", action="store_true", help="show margins, decimals and the error rate"
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError, whole_number
    from gin_env.game.record import Record

    from ..coach import load_coach
    from ..narration import Person, counted
    from ..play.terminal.reviewing import print_review, review_with_progress
    from ..play.terminal.screen import Screen
    from ..processes import say

    whole_number(args.seed, "a seed", 0)
    record = Record.load(args.record)
    finished = len(record.replay().results)
    if not finished:
        raise GinError(f"{args.record} has no finished round to review")
    if args.round is not None and not 1 <= args.round <= finished:
        held = counted(finished, "finished round")
        raise GinError(f"cannot review round {args.round}: {args.record} has {held}")
    rounds = range(finished) if args.round is None else [args.round - 1]
    you = [Person(name).is_you for name in record.players]
    seat = args.seat if args.seat is not None else you.index(True) if any(you) else 0

    coach, screen = load_coach(args.coach), Screen()
    if caution := coach.caution(record.rules):
        (say if args.json else screen.say)(caution)
    if args.json:
        print(json.dumps(review_with_progress(coach, record, rounds, seat, args.seed).to_json()))
    else:
        print_review(screen, coach, record, rounds, seat, args.seed, figures=args.figures)
