"""Watch two agents play a round, with each policy's likeliest moves and their chances."""

import argparse
import secrets
import sys

from ._agents import add_engine_timeout, add_rules, checked_timeout

_LONGEST_DELAY = 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", metavar="AGENT", help="the non-dealer; any agent, as for evaluate")
    add("opponent", nargs="?", metavar="OPPONENT", help="default: AGENT")
    add_rules(parser)
    add("--seed", type=int, metavar="S", help="decides the deal (default: a new one)")
    add("--delay", type=float, metavar="SECONDS", help="a move (default: 1 in a terminal, else 0)")
    add_engine_timeout(parser)


def run(args: argparse.Namespace) -> None:
    from gin_env import GinError, with_house_rules

    from ..play.terminal.watching import watch_round
    from ..registry import load

    rules, timeout = with_house_rules(args.rules, args.house), checked_timeout(args)
    delay = float(sys.stdout.isatty()) if args.delay is None else args.delay
    if not 0 <= delay <= _LONGEST_DELAY:
        raise GinError(f"--delay must be from 0 to {_LONGEST_DELAY:,} seconds, not {delay:g}")
    specs = args.agent, args.opponent or args.agent
    with (
        load(specs[0], engine_timeout=timeout) as first,
        load(specs[1], engine_timeout=timeout) as second,
    ):
        seed = secrets.randbelow(10**6) if args.seed is None else args.seed
        watch_round((first, second), specs, rules, seed, delay)
