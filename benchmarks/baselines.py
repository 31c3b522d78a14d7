"""Train five ways on one core each, and draw their win rates against `simple`.

It exits with 1 if examples/ppo.py wins under 68% on any seed.
"""

import json
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from curves import (
    EXAMPLES,
    GIN_RUMMY,
    Curve,
    arguments,
    draw_seeds,
    for_each_seed,
    read_curve,
    run_python,
)
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from gin_agents.arena.reports.figures import save_figure
from gin_agents.learn.sweeps.report import interval_over_seeds

TARGET = 0.68
METHODS = ("trainer", "magnetic", "ppo.py", "cloning", "MaskablePPO")
# The two that stop by a count, and not by the clock, get this many for each minute.
SB3_STEPS, CLONED_DECISIONS = 100_000, 50_000


class Run(NamedTuple):
    curve: Curve
    result: dict[str, Any]


def train(method: str, seed: int, folder: Path, minutes: float) -> str:
    """Return the spec of the trained agent."""
    seeded, net = ["--seed", seed], f"net.safetensors@{EXAMPLES / 'ppo.py'}:Net"
    if method == "ppo.py":
        flags = "--minutes", minutes, "--out", "net.safetensors"
        run_python(folder, "train", EXAMPLES / "ppo.py", *seeded, *flags)
        return net
    if method == "MaskablePPO":
        script = EXAMPLES / "maskable_ppo.py"
        run_python(folder, "train", script, *seeded, "--steps", round(SB3_STEPS * minutes))
        return f"py:{script}:Trained"
    if method == "cloning":
        words = [
            "dataset",
            "champion",
            "--observation",
            "cards",
            "--no-text",
            "--workers",
            "1",
            "--overwrite",
        ]
        flags = "--decisions", round(CLONED_DECISIONS * minutes), "--out", "moves.parquet"
        run_python(folder, "dataset", *GIN_RUMMY, *words, *seeded, *flags)
        run_python(folder, "train", EXAMPLES / "clone.py", flags[-1], "net.safetensors", *seeded)
        return net
    config = ["--config", EXAMPLES / "magnetic.toml"] if method == "magnetic" else []
    words = f"train --minutes {minutes} --ranks 1 --out run --overwrite".split()
    run_python(folder, "train", *GIN_RUMMY, *words, *config, *seeded)
    return "run"


def main() -> int:
    parser = arguments(__doc__, "baselines")
    parser.add_argument("--minutes", type=float, default=4)
    parser.add_argument("--matches", type=int, default=2000, help="against simple, for each run")
    args = parser.parse_args()

    def measure(method: str, seed: int, folder: Path) -> Run:
        spec = train(method, seed, folder, args.minutes)
        flags = f"simple --matches {args.matches} --seed {seed} --workers 1 --json".split()
        report = run_python(folder, "evaluate", *GIN_RUMMY, "evaluate", spec, *flags)
        return Run(read_curve(folder, "against_simple/win_rate"), json.loads(report)["results"][0])

    results = for_each_seed(measure, METHODS, args)
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    print(
        "| Method | Decisions | Minutes | Won, % | By seed | Points a round |\n" + "|---" * 6 + "|"
    )
    for method, runs in results.items():
        draw_seeds(left, method, [(run.curve.decisions / 1e6, run.curve.values) for run in runs])
        draw_seeds(right, method, [(run.curve.minutes, run.curve.values) for run in runs])
        print(table_row(method, runs))
    left.set(xlabel="Millions of decisions", ylabel="Matches won against simple")
    left.yaxis.set_major_formatter(PercentFormatter(1))
    right.set(xlabel="Minutes on one core")
    figure.legend(*left.get_legend_handles_labels(), loc="outside upper center", ncols=5)
    save_figure(figure, args.picture)
    return int(any(run.result["win_rate"] < TARGET for run in results["ppo.py"]))


def table_row(method: str, runs: list[Run]) -> str:
    decisions, minutes, _ = np.mean([np.array(run.curve)[:, -1] for run in runs], 0)
    rates = [100 * run.result["win_rate"] for run in runs]
    margins = [50 * np.ptp(run.result["win_rate_ci"]) for run in runs]
    low, high = np.clip(interval_over_seeds(rates, margins) or [0, 100], 0, 100)
    cells = (
        method,
        f"{decisions / 1e6:.1f} million",
        f"{minutes:.1f}",
        f"{np.mean(rates):.1f} ({low:.1f} to {high:.1f})",
        ", ".join(f"{rate:.1f}" for rate in rates),
        f"{np.mean([run.result['points_per_round'] for run in runs]):+.1f}",
    )
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    sys.exit(main())
