"""Time the engine and its environments beside OpenSpiel and RLCard, on one core.

Each trial times every workload once, in a shuffled order, so a slow spell hits all of them alike.
A ratio is the geometric mean over trials, with a 95% bootstrap interval. The exit status is 1 if
any part of an interval is below its target.
"""

import argparse
import json
import os
import platform
import sys
import time
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from rich.table import Table


class Comparison(NamedTuple):
    title: str
    ours: str
    peer: str
    target: float | None


# The workloads are the functions of speed_workloads.py. OpenSpiel has two ways to give an
# observation, and "in place" is its faster one. The rows without a target suit us least.
COMPARISONS = (
    Comparison("Bot rounds / OpenSpiel's simple bot", "compiled_bots", "openspiel_bots", 100),
    Comparison("Batch(1024) steps / OpenSpiel in place", "batch", "openspiel_buffer", 18),
    Comparison("env() steps / OpenSpiel in place", "aec", "openspiel_buffer", 1.3),
    Comparison("Batch(1024) steps / observation_tensor()", "batch", "openspiel_tensor", 30),
    Comparison("env() steps / observation_tensor()", "aec", "openspiel_tensor", 2),
    Comparison("env() steps / RLCard", "aec", "rlcard_steps", 4),
    Comparison("VectorEnv(256) steps / SyncVectorEnv", "native_vector", "sync_vector", 10),
    Comparison("Game moves, by id / OpenSpiel", "game_ids", "openspiel_moves", 2),
    Comparison("Game moves, as text / OpenSpiel", "game_text", "openspiel_moves", 2),
    Comparison("Game.clone() / OpenSpiel", "game_clones", "openspiel_clones", 4),
    Comparison("Uniform deals, 100 a call / OpenSpiel", "redeals", "openspiel_redeals", 2),
    Comparison("Uniform deals, 1 a call / OpenSpiel", "single_redeals", "openspiel_redeals", None),
    Comparison("Batch(4096) steps / OpenSpiel in place", "large_batch", "openspiel_buffer", None),
)
PACKAGES = ("gin-rummy-rl", "numba", "open-spiel", "rlcard", "pettingzoo", "gymnasium")


@cache
def workload(name: str) -> Callable[[], int]:
    return getattr(import_module("speed_workloads"), name)()


def rate(name: str, seconds: float) -> float:
    """Units of work for each second of CPU time."""
    work = workload(name)
    start, done = time.process_time(), work()
    while (elapsed := time.process_time() - start) < seconds:
        done += work()
    return done / elapsed


def measure(
    comparisons: tuple[Comparison, ...], trials: int, seconds: float
) -> dict[str, NDArray[np.float64]]:
    names = sorted({name for each in comparisons for name in (each.ours, each.peer)})
    progress, rng = Console(stderr=True), np.random.default_rng(0)
    rates = {name: np.zeros(trials) for name in names}
    # Without auto_refresh there is no drawing thread to share the core.
    bar: dict[str, Any] = {"auto_refresh": False, "console": progress, "transient": True}
    for name in track(names, "Warming up", **bar):
        rate(name, 0)
    for trial in track(range(trials), "Timing", **bar):
        for name in rng.permutation(names).tolist():
            rates[name][trial] = rate(name, seconds)
    return rates


def geometric_mean(values: NDArray[np.float64]) -> Any:
    return np.exp(np.log(values).mean(axis=-1))


def compare(comparison: Comparison, rates: dict[str, NDArray[np.float64]]) -> dict[str, Any]:
    ours, peer = rates[comparison.ours], rates[comparison.peer]
    resampled = np.random.default_rng(0).choice(ours / peer, (10_000, len(ours)))
    low, high = np.quantile(geometric_mean(resampled), (0.025, 0.975)).tolist()
    return comparison._asdict() | {
        "ours_per_second": float(geometric_mean(ours)),
        "peer_per_second": float(geometric_mean(peer)),
        "ratio": float(geometric_mean(ours / peer)),
        "ratio_ci": [low, high],
        "met": None if comparison.target is None else low >= comparison.target,
    }


def show(report: dict[str, Any]) -> None:
    versions = ", ".join(f"{name} {number}" for name, number in report["versions"].items())
    table = Table(caption=f"{report['trials']} trials of {report['seconds']} s; {versions}")
    table.add_column("Ours / peer")
    for heading in ("Ours a second", "Peer a second", "Ratio", "95% interval", "Target"):
        table.add_column(heading, justify="right", min_width=7)
    for row in report["results"]:
        verdict = "[green]met" if row["met"] else "[red]MISSED"
        table.add_row(
            row["title"],
            f"{row['ours_per_second']:,.0f}",
            f"{row['peer_per_second']:,.0f}",
            f"{row['ratio']:.2f}",
            "{:.2f}–{:.2f}".format(*row["ratio_ci"]),
            "none" if row["target"] is None else f"{row['target']} {verdict}",
        )
    Console().print(table)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=15)
    parser.add_argument("--seconds", type=float, default=0.3, help="for each workload in a trial")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if args.trials < 2 or not 0 < args.seconds <= 60:
        parser.error("--trials must be 2 or more, and --seconds above 0 and at most 60")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    try:
        rates = measure(COMPARISONS, args.trials, args.seconds)
    except ModuleNotFoundError as error:
        parser.error(f"{error.name} is missing; run pip install -e '.[benchmarks]'")
    results = [compare(comparison, rates) for comparison in COMPARISONS]
    report = {
        "trials": args.trials,
        "seconds": args.seconds,
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
        "results": results,
    }
    if args.json:
        print(json.dumps(report, indent=2))
    else:
        show(report)
    return int(any(row["met"] is False for row in results))


if __name__ == "__main__":
    sys.exit(main())
