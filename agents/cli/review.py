"""Go through a recorded match with the coach.

Shows every move with all cards up and, where the player left the champion's choice, what that
cost in expected points.
"""

import argparse
import json


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", metavar="RECORD", help="a gin-record/1 file")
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
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="for the rollouts")
    parser.add_argument("--json", action="store_true", help="print JSON instead of text")


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError
    from gin_env.game.record import Record

    from ..coach import load_coach
    from ..narration import Person, counted
    from ..play.terminal.reviewing import print_review, review_with_progress
    from ..play.terminal.screen import Screen

    if args.seed < 0:
        raise GinError(f"a seed must be 0 or more, not {args.seed}")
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

    coach = load_coach()
    if args.json:
        reviews = [review_with_progress(coach, record, index, seat, args.seed) for index in rounds]
        print(json.dumps({"rounds": [review.to_json() for review in reviews]}))
        return
    screen = Screen()
    for index in rounds:
        print_review(screen, coach, record, index, seat, args.seed)
