"""Train a policy by self-play.

It runs for three minutes unless told otherwise, and leaves DIR/policy.safetensors. Ctrl-C saves
first. docs/training.md lists the settings of a config file.
"""

import argparse
import math
import shlex
import sys
from collections.abc import Callable
from pathlib import Path

_SETTINGS = ("minutes", "steps", "seed", "rules", "init", "opponent")
_KILLED_BY_SIGNAL = 128


def _positive(kind: type[int] | type[float]) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            number = float(text.replace(",", "") if kind is int else text)
        except ValueError:
            number = math.nan
        if not 0 < number < math.inf or number != kind(number):
            wanted = "a whole number" if kind is int else "a number"
            raise argparse.ArgumentTypeError(f"must be {wanted} above 0, not {text!r}")
        return kind(number)

    return parse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--minutes", type=_positive(float), metavar="M", help="time to train")
    length.add_argument(
        "--steps", type=_positive(int), metavar="N", help="decisions, over both seats and all ranks"
    )
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add("--seed", type=int, metavar="S", help="default: 0")
    add("--config", type=Path, metavar="FILE.toml", help="settings; the other flags win over it")
    add("--rules", metavar="R", help="a preset, or several with commas (default: standard)")
    add("--init", metavar="CHECKPOINT", help="start from a checkpoint, or a level such as champion")
    add("--opponent", metavar="AGENT", help="train a best response to this frozen agent")
    add("--ranks", type=_positive(int), metavar="N", help="processes, one a core (default: 2)")
    add("--device", default="cpu", help="where the networks run, such as cuda (default: cpu)")
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument(
        "--resume", action="store_true", help="go on with the run in DIR, or the latest in runs/"
    )
    existing.add_argument("--overwrite", action="store_true", help="replace the run in DIR")


def run(args: argparse.Namespace) -> int:
    from ..learn.launch import train
    from ..learn.monitor import clock_time
    from ..learn.plan import Request

    settings = {name: vars(args)[name] for name in _SETTINGS if vars(args)[name] is not None}
    finish = train(
        Request(
            args.out, args.config, settings, args.resume, args.overwrite, args.ranks, args.device
        )
    )
    if finish is None:
        return 0
    policy, folder = shlex.quote(str(finish.policy)), shlex.quote(str(finish.policy.parent))
    done = f"{finish.spent.decisions:,} decisions in {clock_time(finish.spent.seconds)}"
    if finish.stopped_by:
        print(
            f"Saved after {done}. To go on: gin-rummy train --resume --out {folder}",
            file=sys.stderr,
        )
        return _KILLED_BY_SIGNAL + finish.stopped_by
    print(f"Trained on {done}. Next:")
    print(f"  gin-rummy evaluate {policy} simple")
    print(f"  gin-rummy play --terminal --rival {policy}")
    print(f"  tensorboard --logdir {folder}")
    return 0
