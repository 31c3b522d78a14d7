"""Serve an agent over gin-engine/1: JSON lines on standard input and output."""

import argparse
import os
import sys
from contextlib import redirect_stdout

from ..registry import load_on_one_thread
from ._agents import add_engine_timeout, checked_timeout


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help="a built-in name, a checkpoint, or py:...")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="for agents that use chance (default: 0)"
    )
    add_engine_timeout(parser)


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError

    from ..external.server import serve

    if args.seed < 0:
        raise GinError(f"--seed must be 0 or more, not {args.seed}")
    timeout = checked_timeout(args)
    # Nothing that an agent writes, from Python or from C, may land among the replies.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii") as replies:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        with (
            redirect_stdout(sys.stderr),
            load_on_one_thread(args.agent, timeout) as agent,
        ):
            serve(agent, sys.stdin.buffer, replies, args.seed)
