"""Draw learning curves: each snapshot of each run against one opponent, on the same deals.

Compute includes that of the runs that a run was started from.
"""

import argparse
from pathlib import Path
from typing import NamedTuple

import torch
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, ScalarFormatter

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.learn.runs.folder import read_config, snapshots_in
from gin_agents.learn.runs.saving import total_spent
from gin_agents.model.checkpoint import open_checkpoint
from gin_env.errors import GinError


class Point(NamedTuple):
    core_minutes: float
    win_rate: float
    low: float
    high: float


def checkpoints_of(run: Path) -> list[Path]:
    if not (snapshots := snapshots_in(run)):
        raise GinError(f"{run} has no snapshots")
    return snapshots


def measure(checkpoint: Path, opponent: gin_agents.Agent, matches: int, seed: int) -> Point:
    spec = read_config(checkpoint.parents[1]).agent_spec(checkpoint)
    stats = play_matches(gin_agents.load(spec), opponent, matches, seed=seed)
    core_minutes = total_spent(open_checkpoint(checkpoint)).core_seconds / 60
    point = Point(core_minutes, stats.win_rate, *stats.win_rate_ci)
    print("{:.1f} core-minutes: {:.1%} ({:.1%} to {:.1%})".format(*point), flush=True)
    return point


def draw(curves: dict[Path, list[Point]], opponent: str, matches: int) -> Figure:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for run, points in curves.items():
        minutes, rates, lows, highs = zip(*points, strict=True)
        axes.fill_between(minutes, lows, highs, alpha=0.2)
        axes.plot(minutes, rates, marker="o", markersize=4, label=run.name)
    axes.set(xscale="log", xlabel="Core-minutes of self-play")
    axes.set(ylabel=f"Matches won against {opponent}")
    axes.xaxis.set_major_formatter(ScalarFormatter())
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(title=f"95% intervals, {matches:,} matches a point", frameon=False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, nargs="+", help="folders of training runs")
    parser.add_argument("--picture", type=Path, default=Path("learning-curve.png"))
    parser.add_argument("--opponent", default="hard")
    parser.add_argument("--matches", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_num_threads(1)
    try:
        runs = {run: checkpoints_of(run) for run in args.runs}
        with gin_agents.load(args.opponent) as opponent:
            curves = {
                run: [measure(each, opponent, args.matches, args.seed) for each in checkpoints]
                for run, checkpoints in runs.items()
            }
    except GinError as error:
        parser.error(str(error))
    draw(curves, args.opponent, args.matches).savefig(args.picture, dpi=120)


if __name__ == "__main__":
    main()
