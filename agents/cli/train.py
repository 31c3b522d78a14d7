"""Train a policy by self-play.

It runs for three minutes unless told otherwise, and leaves DIR/policy.safetensors. Ctrl-C and a
scheduler's signals save first. docs/runs.md covers runs, and docs/training.md a config's settings.
"""

import argparse
from pathlib import Path

from ..processes import Stopped, say, shell_command
from ._training import KILLED_BY_SIGNAL, add_training_arguments, request_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add("--seed", type=int, metavar="S", help="default: 0")
    add("--config", type=Path, metavar="FILE.toml", help="settings; the other flags win over it")
    add_training_arguments(parser)
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument(
        "--resume",
        action="store_true",
        help="go on with the run in DIR, or the latest in runs/; with a length, start it if new",
    )
    existing.add_argument("--overwrite", action="store_true", help="replace the run in DIR")


def run(args: argparse.Namespace) -> int:
    from ..learn.parallel.launch import train
    from ..learn.runs.monitor import clock_time

    request = request_from(
        args, out=args.out, config_file=args.config, resume=args.resume, overwrite=args.overwrite
    )
    try:
        finish = train(request)
    except Stopped as stop:
        say("Stopped without a new save; any earlier one is whole.")
        return KILLED_BY_SIGNAL + stop.number
    if finish is None:
        return 0
    folder, agent = finish.policy.parent, shell_command([finish.agent_spec])
    done = f"{finish.spent.decisions:,} decisions in {clock_time(finish.spent.seconds)}"
    if finish.stopped_by:
        say(f"Saved after {done}. To go on: {_resume_command(args, folder)}")
        return KILLED_BY_SIGNAL + finish.stopped_by
    print(f"Trained on {done}. Next:")
    print(f"  gin-rummy evaluate {agent} simple")
    print(f"  gin-rummy play --terminal --rival {agent}")
    if finish.has_search:
        searching = shell_command([f"search:{finish.agent_spec}"])
        print(f"  gin-rummy play --rival {searching} --coach {agent}")
    print(f"  tensorboard --logdir {shell_command([folder])}")
    return 0


def _resume_command(args: argparse.Namespace, folder: Path) -> str:
    """The command that resumes this run, with the flags that a run does not store."""
    words = ["gin-rummy", "train", "--resume", "--out", str(folder)]
    if args.device != "cpu":
        words += ["--device", args.device]
    if args.ranks and args.device != "cpu":
        words += ["--ranks", str(args.ranks)]
    if args.rank_timeout:
        words += ["--rank-timeout", f"{args.rank_timeout:g}"]
    return shell_command(words)
