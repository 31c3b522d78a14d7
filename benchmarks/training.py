"""How fast training runs, how it scales to two ranks, and its memory.

Each trial runs the real command on two ranks, and then as two separate runs at once, which is all
that the machine can give. Memory is read from /proc, so this needs Linux.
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

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from gin_agents.learn.config import Config
from gin_agents.model.checkpoint import open_checkpoint

LEAST_SCALING = 0.9
"""The target for two ranks' speed, as a share of what two separate runs reach together."""
MOST_MEBIBYTES = 2e9 / 2**20
MOST_GROWTH = 1.05


class Run(NamedTuple):
    rate: float
    """Decisions a second."""
    time_shares: dict[str, float]
    mebibytes: list[float]
    """Resident memory over all processes, four times a second, from the first update on."""

    @property
    def growth(self) -> float:
        return max(self.mebibytes) / max(self.mebibytes[: len(self.mebibytes) // 3 + 1])


class Trial(NamedTuple):
    one_of_two_runs: Run
    other_of_two_runs: Run
    two_ranks: Run


def resident_mebibytes(pid: int) -> float:
    try:
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except (OSError, IndexError):
        return 0
    return own + sum(resident_mebibytes(int(child)) for child in children)


def train(settings: str, seconds: float, ranks: int) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        config, out = Path(scratch, "config.toml"), Path(scratch, "run")
        config.write_text(settings)
        flags = {"--config": config, "--out": out, "--ranks": ranks, "--minutes": seconds / 60}
        command = [sys.executable, "-m", "gin_agents", "train"]
        command += [f"{flag}={value}" for flag, value in flags.items()]
        memory = []
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None:
                if any(out.glob("tensorboard/*")):
                    memory.append(resident_mebibytes(process.pid))
                time.sleep(0.25)
        if process.returncode:
            raise SystemExit(process.returncode)
        spent = open_checkpoint(out).details["training"]["spent"]
        events = EventAccumulator(str(out / "tensorboard")).Reload()
        shares = {
            tag.removeprefix("time/"): statistics.mean(each.value for each in events.Scalars(tag))
            for tag in events.Tags()["scalars"]
            if tag.startswith("time/")
        }
    return Run(spent["decisions"] / spent["seconds"], shares, memory)


def run_trial(settings: str, seconds: float) -> Trial:
    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(train, [settings] * 2, [seconds] * 2, [1, 1])
    return Trial(one, other, train(settings, seconds, 2))


def spread(values: list[float], style: str) -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path)
    parser.add_argument("--trials", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=7, help="for each run")
    args = parser.parse_args()
    config = Config().updated_from_file(args.config) if args.config else Config()
    settings = config.updated({"evaluations": 0}).to_toml()

    trials = [run_trial(settings, args.seconds) for _ in range(args.trials)]
    scaling = [ranks.rate / (one.rate + other.rate) for one, other, ranks in trials]
    peaks = [max(trial.two_ranks.mebibytes) for trial in trials]
    growth = [trial.two_ranks.growth for trial in trials]

    print(f"Median (range) of {args.trials} trials of {args.seconds:g} s")
    for name, runs in zip(Trial._fields, zip(*trials, strict=True), strict=True):
        parts = ", ".join(f"{part} {share:.0%}" for part, share in runs[-1].time_shares.items())
        rates = spread([run.rate for run in runs], ",.0f")
        print(f"decisions a second, {name.replace('_', ' ')}: {rates}; {parts}")
    print(f"two ranks / two runs: {spread(scaling, '.2f')}; target {LEAST_SCALING}")
    print(f"peak MiB, two ranks: {spread(peaks, ',.0f')}; target under {MOST_MEBIBYTES:,.0f}")
    print(f"peak / peak of the first third: {spread(growth, '.3f')}; target {MOST_GROWTH}")
    fast = statistics.median(scaling) >= LEAST_SCALING
    return int(not fast or max(peaks) > MOST_MEBIBYTES or max(growth) > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
