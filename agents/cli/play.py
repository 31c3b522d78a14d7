"""Play a match, in the browser or in the terminal."""

import argparse
import sys
from pathlib import Path

TERMINAL_ONLY = ("save", "new")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--rival",
        metavar="[LABEL=]AGENT",
        help="beginner, easy, medium, hard, champion, grandmaster or any other agent "
        "(default: beginner in the browser, and champion in the terminal)",
    )
    parser.add_argument(
        "--coach",
        metavar="SPEC",
        help="who advises: a level, a checkpoint or a run (default: champion)",
    )
    parser.add_argument("--seed", type=int, metavar="S", help="deal the same cards every time")
    parser.add_argument(
        "--rules",
        metavar="R",
        help="standard (the default), classic, eaai, oklahoma, straight or, in the terminal, tiny",
    )
    parser.add_argument(
        "--house", action="append", metavar="FIELD=VALUE", help="change a rule; may be repeated"
    )
    browser = parser.add_argument_group("in the browser")
    browser.add_argument(
        "--host", default="127.0.0.1", metavar="H", help="where to listen (default: %(default)s)"
    )
    browser.add_argument("--port", type=int, metavar="P", help="0 picks a free one")
    browser.add_argument("--no-browser", action="store_true", help="serve, but open no window")
    terminal = parser.add_argument_group("in the terminal")
    terminal.add_argument(
        "--terminal", action="store_true", help="play here, resuming your last unfinished match"
    )
    terminal.add_argument(
        "--save", type=Path, metavar="FILE", help="keep the match here, not in your data folder"
    )
    terminal.add_argument(
        "--new", action="store_true", help="start afresh; the saved match is kept"
    )


def run(args: argparse.Namespace) -> None:
    from gin_env import GinError, with_house_rules

    from ..play.account import idle_rules

    is_chosen = args.rules is not None or args.house
    rules = with_house_rules(args.rules or "standard", args.house) if is_chosen else None
    for note in idle_rules(rules) if rules else ():
        print(note, file=sys.stderr)
    if args.terminal:
        from ..play.terminal import play

        play(args.rival, rules, args.seed, args.save, args.new, args.coach)
        return

    for option in TERMINAL_ONLY:
        if getattr(args, option):
            raise GinError(f"--{option} needs --terminal; the browser keeps its own matches")

    from ..play.web import serve

    coach = args.coach or "champion"
    serve(args.host, args.port, args.rival, args.seed, not args.no_browser, rules, coach)
