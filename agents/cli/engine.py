"""Serve an agent over gin-engine/1: JSON lines on standard input and output."""

import argparse
import sys
from contextlib import redirect_stdout


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help="a built-in name, a checkpoint, or py:...")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="for agents that use chance (default: 0)"
    )


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError

    from ..external.server import serve
    from ..registry import load_on_one_thread

    if args.seed < 0:
        raise GinError(f"--seed must be 0 or more, not {args.seed}")
    replies = sys.stdout
    # A Python agent's print() must not land among the replies.
    with redirect_stdout(sys.stderr), load_on_one_thread(args.agent) as agent:
        serve(agent, sys.stdin.buffer, replies, args.seed)
