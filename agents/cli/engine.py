"""Serve an agent over gin-engine/1: JSON lines on standard input and output."""

import argparse
import os
import sys
from contextlib import redirect_stdout

from ..registry import ENGINE_TIMEOUT, load_on_one_thread


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("agent", metavar="AGENT", help="a built-in name, a checkpoint, or py:...")
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="for agents that use chance (default: 0)"
    )
    parser.add_argument(
        "--engine-timeout",
        type=float,
        default=ENGINE_TIMEOUT,
        metavar="SECONDS",
        help="the longest wait for a py: or exec: agent's move (default: %(default)g)",
    )


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError

    from ..external.server import serve

    if args.seed < 0:
        raise GinError(f"--seed must be 0 or more, not {args.seed}")
    if not args.engine_timeout > 0:
        raise GinError(f"--engine-timeout must be above 0, not {args.engine_timeout:g}")
    # Nothing that an agent writes, from Python or from C, may land among the replies.
    with os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii") as replies:
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        with (
            redirect_stdout(sys.stderr),
            load_on_one_thread(args.agent, args.engine_timeout) as agent,
        ):
            serve(agent, sys.stdin.buffer, replies, args.seed)
