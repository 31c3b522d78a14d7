"""Draw a run's learning curve: each of its snapshots against one opponent, on the same deals."""

import argparse
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.learn.plan import SNAPSHOTS
from gin_agents.model.checkpoint import open_checkpoint


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a training run's folder")
    parser.add_argument("picture", type=Path)
    parser.add_argument("--opponent", default="hard")
    parser.add_argument("--matches", type=int, default=1000)
    args = parser.parse_args()
    snapshots = sorted((args.run / SNAPSHOTS).glob("*.safetensors"))
    if not snapshots:
        parser.error(f"{args.run} has no snapshots")
    torch.set_num_threads(1)

    points = []
    with gin_agents.load(args.opponent) as opponent:
        for path in snapshots:
            spent = open_checkpoint(path).details["training"]["spent"]
            stats = play_matches(gin_agents.load(path), opponent, args.matches)
            points.append((spent["core_seconds"] / 60, stats.win_rate, *stats.win_rate_ci))
            print("{:.0f} core-minutes: {:.1%} ({:.1%} to {:.1%})".format(*points[-1]), flush=True)

    minutes, rates, lows, highs = np.array(points).T
    figure = Figure(figsize=(7, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(
        minutes, lows, highs, alpha=0.2, label=f"95% interval, {args.matches:,} matches"
    )
    axes.plot(minutes, rates, marker="o")
    axes.axhline(0.5, color="grey", linewidth=1)
    axes.set(xlabel="Core-minutes of self-play", ylabel=f"Matches won against {args.opponent}")
    axes.set_xlim(left=0)
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    figure.savefig(args.picture, dpi=120)


if __name__ == "__main__":
    main()
