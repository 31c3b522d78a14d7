"""Check a saved match against the rules, and tell it move by move."""

import argparse
import json
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("record", type=Path, metavar="RECORD", help="a saved match")
    parser.add_argument("--json", action="store_true", help="print only the results, as JSON")


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import RecordError
    from gin_env.game.record import Record

    from ..play.account import summarise, tell

    record = Record.load(args.record)
    try:
        game = record.replay()
    except RecordError as error:
        raise RecordError(f"{args.record}: {error}") from None
    if args.json:
        print(json.dumps(summarise(game), indent=2))
        return
    for line in tell(record):
        print(line)
