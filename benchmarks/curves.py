"""What the benchmarks that draw learning curves share: running them, and reading their logs."""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from matplotlib.axes import Axes
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gin_agents.processes import count_cores

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
GIN_RUMMY = ("-m", "gin_agents")
Result = TypeVar("Result")


class Curve(NamedTuple):
    decisions: np.ndarray
    minutes: np.ndarray
    values: np.ndarray


def arguments(description: str | None, name: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    add = parser.add_argument
    add("--out", type=Path, default=Path("runs", name), help="a finished run in it is kept")
    add("--picture", type=Path, default=ROOT / "docs" / "images" / f"{name}.png")
    add("--seeds", type=int, default=3)
    add("--workers", type=int, default=count_cores(), help="runs at a time, each on one core")
    return parser


def run_python(folder: Path, step: str, *words: object) -> str:
    """Run Python in `folder` on one thread, unless this step is done, and return its output."""
    kept = folder / f"{step}.txt"
    if not kept.exists():
        folder.mkdir(parents=True, exist_ok=True)
        command, settings = [sys.executable, *map(str, words)], {"OMP_NUM_THREADS": "1"}
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
        )
        if done.returncode:
            raise SystemExit(f"{' '.join(command)} failed in {folder}:\n{done.stderr}")
        kept.write_text(done.stdout, encoding="utf-8")
        print(f"Finished {folder / step}", file=sys.stderr)
    return kept.read_text(encoding="utf-8")


def for_each_seed(
    run: Callable[[str, int, Path], Result], methods: Iterable[str], args: argparse.Namespace
) -> dict[str, list[Result]]:
    """Call `run(method, seed, folder)` for them all."""
    names = list(methods)
    with ThreadPoolExecutor(args.workers) as pool:
        runs = {
            (name, seed): pool.submit(run, name, seed, args.out.resolve() / name / f"seed-{seed}")
            for seed, name in product(range(args.seeds), names)
        }
    return {name: [runs[name, seed].result() for seed in range(args.seeds)] for name in names}


def read_curve(folder: Path, tag: str) -> Curve:
    """From the latest TensorBoard log under `folder`. Its minutes count from its first event."""
    log = EventAccumulator(str(max(folder.rglob("events.out.*"), key=os.path.getmtime))).Reload()
    times, steps, values = np.array([(e.wall_time, e.step, e.value) for e in log.Scalars(tag)]).T
    return Curve(steps, (times - log.FirstEventTimestamp()) / 60, values)


def draw_seeds(axes: Axes, label: str, lines: Sequence[tuple[np.ndarray, np.ndarray]]) -> None:
    """The mean of the seeds' (x, y) lines, in a band from the lowest seed to the highest."""
    points = min(len(x) for x, _ in lines)
    xs, ys = np.array([(x[-points:], y[-points:]) for x, y in lines]).transpose(1, 0, 2)
    (line,) = axes.plot(xs.mean(0), ys.mean(0), "o-", label=label, markersize=3)
    axes.fill_between(xs.mean(0), ys.min(0), ys.max(0), color=line.get_color(), alpha=0.15, lw=0)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
