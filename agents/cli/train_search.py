"""Train one of the two networks that the search uses.

`hands` is the model of the rival's whole hand, and `critic` values positions. The settings are
saved beside the weights.
"""

import argparse
from pathlib import Path

_DEFAULTS = {"hands": (36_000, 0.003), "critic": (22_000, 0.0015)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("network", choices=_DEFAULTS, type=str.lower)
    add("--out", type=Path, required=True, metavar="FILE.safetensors")
    add("--steps", type=int, metavar="N", help="of the optimiser (default: 36000 or 22000)")
    add("--seed", type=int, default=0, metavar="S", help="default: 0")
    add("--policy", default="champion", help="the level or checkpoint to learn about")
    add("--init", default="", metavar="FILE.safetensors", help="go on from these weights")
    add("--overwrite", action="store_true", help="replace the file and its settings")


def run(args: argparse.Namespace) -> int:
    from gin_env.errors import GinError, whole_number

    steps, rate = _DEFAULTS[args.network]
    steps = whole_number(steps if args.steps is None else args.steps, "--steps", 1)
    seed = whole_number(args.seed, "--seed", 0, 2**63 - 1)
    if args.out.suffix != ".safetensors":
        raise GinError(f"--out must end in .safetensors, not {args.out.name!r}")
    for path in (args.out, args.out.with_suffix(".toml")):
        if path.exists() and not args.overwrite:
            raise GinError(f"{path} exists; use --overwrite or another --out")

    from ..learn.parallel.launch import prepare_process
    from ..learn.search.fitting import Fit
    from ..learn.search.hand_model import train_hands
    from ..learn.search.value import train_critic

    prepare_process()
    train = train_hands if args.network == "hands" else train_critic
    train(Fit(steps, seed, rate / (2 if args.init else 1), args.policy, args.init), args.out)
    print(f"Saved {args.out}")
    return 0
