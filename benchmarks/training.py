"""How fast training runs, where its time goes, how it scales to two ranks, and its memory.

Each trial runs the real command on one rank, on two, and as two unconnected runs, which shows the
most that this machine's second core can add. A large matrix multiply on one core is the peer.
Memory is read from /proc, so this needs Linux.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.utils.flop_counter import FlopCounterMode

from gin_agents.learn.config import Config
from gin_agents.learn.launch import prepare_process
from gin_agents.learn.learner import Learner
from gin_agents.learn.ranks import Ranks

LEAST_SCALING = 1.7
MOST_MEBIBYTES = 2e9 / 2**20
MOST_GROWTH = 1.05


class Run(NamedTuple):
    decisions_per_second: float
    time_shares: dict[str, float]
    mebibytes: list[float]
    """Resident memory over all processes, once a second."""


def resident_mebibytes(pid: int) -> float:
    try:
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return own + sum(resident_mebibytes(int(child)) for child in children)


def train(config: Config, ranks: int) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        settings, out = Path(scratch, "config.toml"), Path(scratch, "run")
        settings.write_text(config.to_toml())
        options = ["--config", str(settings), "--out", str(out), "--ranks", str(ranks)]
        command = [sys.executable, "-m", "gin_agents", "train", *options]
        memory = []
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                if any(out.glob("tensorboard/*")):
                    memory.append(resident_mebibytes(process.pid))
                time.sleep(1)
        if process.returncode:
            raise SystemExit(process.returncode)
        events = EventAccumulator(str(out / "tensorboard")).Reload()
        series = {tag: [e.value for e in events.Scalars(tag)] for tag in events.Tags()["scalars"]}
    shares = {tag[5:]: statistics.mean(v) for tag, v in series.items() if tag.startswith("time/")}
    return Run(statistics.harmonic_mean(series["speed/decisions_per_second"]), shares, memory)


def unconnected_rate(config: Config) -> float:
    with ThreadPoolExecutor(2) as pool:
        return sum(run.decisions_per_second for run in pool.map(train, [config] * 2, [1, 1]))


def flops_per_decision(config: Config) -> float:
    learner = Learner(config, Ranks())
    with FlopCounterMode(display=False) as counter:
        learner.iterate(0)
    return counter.get_total_flops() / (config.games * config.horizon)


def matrix_multiply_rate(size: int = 1024, repeats: int = 50) -> float:
    matrix = torch.randn(size, size)
    started = time.perf_counter()
    for _ in range(repeats):
        matrix @ matrix
    return 2 * size**3 * repeats / (time.perf_counter() - started)


def spread(values: list[float], style: str) -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, help="default: the settings of a plain train.py")
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=30, help="for each run")
    args = parser.parse_args()
    prepare_process()  # The peer gets the same kernels as training.
    config = Config().updated_from_file(args.config) if args.config else Config()
    config = config.updated({"minutes": args.seconds / 60, "evaluations": 0})

    flops = flops_per_decision(config)
    trials = [
        (matrix_multiply_rate(), train(config, 2), train(config, 1), unconnected_rate(config))
        for _ in range(args.trials)
    ]
    peers, paired, alone, _ = zip(*trials, strict=True)
    scaling = [two.decisions_per_second / one.decisions_per_second for _, two, one, _ in trials]
    ceilings = [rate / one.decisions_per_second for _, _, one, rate in trials]
    shares = [one.decisions_per_second * flops / peer for peer, _, one, _ in trials]
    peaks = [max(run.mebibytes) for run in paired]
    growth = [
        max(run.mebibytes) / max(run.mebibytes[: len(run.mebibytes) // 3 + 1]) for run in paired
    ]

    print(f"Median (range) of {args.trials} trials of {args.seconds:g} s")
    for name, runs in (("one rank", alone), ("two ranks", paired)):
        rates = [run.decisions_per_second for run in runs]
        parts = ", ".join(f"{part} {share:.0%}" for part, share in runs[-1].time_shares.items())
        print(f"decisions a second, {name}: {spread(rates, ',.0f')}; {parts}")
    print(f"two ranks / one: {spread(scaling, '.2f')}; target {LEAST_SCALING}")
    print(f"two unconnected runs / one: {spread(ceilings, '.2f')}")
    print(f"one core's matrix multiply: {spread([peer / 1e9 for peer in peers], '.0f')} GFLOP/s")
    print(f"one rank's share of it: {spread(shares, '.0%')}, at {flops / 1e6:.2f} MFLOP a decision")
    print(f"peak MiB, two ranks: {spread(peaks, ',.0f')}; target under {MOST_MEBIBYTES:,.0f}")
    print(f"peak / peak of the first third: {spread(growth, '.3f')}; target {MOST_GROWTH}")
    scales = statistics.median(scaling) >= LEAST_SCALING
    return int(not scales or max(peaks) > MOST_MEBIBYTES or max(growth) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
