"""Write an agent's decisions to a Parquet file, for pandas, Polars or Hugging Face datasets.

Each row has the position as text and as an observation, the move, and how the round and the match
ended. The rows come from whole matches.
"""

import argparse
from importlib.util import find_spec
from pathlib import Path

from ..processes import Signals, count_cores
from ._agents import add_engine_timeout, add_rules, checked_timeout, saving_a_failure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("agent", metavar="AGENT", help="whose decisions to write")
    add("opponent", nargs="?", metavar="OPPONENT", help="default: AGENT, with rows for both seats")
    add("--decisions", type=int, required=True, metavar="N", help="the least number of rows")
    add("--out", type=Path, required=True, metavar="FILE.parquet")
    add("--overwrite", action="store_true", help="replace the file if it exists")
    add("--observation", default="planes", metavar="E", help="an encoding (default: planes)")
    add_rules(parser)
    add("--seed", type=int, default=0, metavar="S", help="decides every deal (default: 0)")
    add("--no-text", action="store_true", help="leave the text column null, which is faster")
    add("--workers", type=int, metavar="N", help="processes (default: one a core)")
    add_engine_timeout(parser)


def run(args: argparse.Namespace) -> None:
    from gin_env.errors import GinError
    from gin_env.game.rules import with_house_rules

    if find_spec("pyarrow") is None:
        raise GinError("gin-rummy dataset needs pyarrow: pip install pyarrow")
    if args.out.suffix.lower() in (".csv", ".json", ".jsonl", ".npz", ".safetensors"):
        raise GinError(f"--out {args.out} would hold Parquet; name it {args.out.stem}.parquet")

    from ..arena.reports.progress import showing_count
    from ..research.dataset import write_dataset

    with (
        saving_a_failure(),
        Signals().watched(),
        showing_count(args.decisions, "decisions") as show,
    ):
        written = write_dataset(
            args.out,
            [args.agent] if args.opponent is None else [args.agent, args.opponent],
            args.decisions,
            observation=args.observation,
            rules=with_house_rules(args.rules, args.house),
            seed=args.seed,
            text=not args.no_text,
            workers=count_cores() if args.workers is None else args.workers,
            engine_timeout=checked_timeout(args),
            overwrite=args.overwrite,
            progress=show,
        )
    print(f"Wrote {args.out}. Decisions: {written.decisions:,}. Matches: {written.matches:,}.")
