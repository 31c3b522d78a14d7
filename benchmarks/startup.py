"""Time each first use after an install, with an empty cache, beside the last release's.

Times are the processor seconds of a whole new process. The release compiles for about six minutes
in each trial. The exit status is 1 if a ratio is below its target in any trial.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table
from speed import RELEASE, geometric_mean, unpack

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {"gin_env": "gin_env", "agents": "gin_agents", "checkpoints": "checkpoints"}
MOVE = "import gin_agents, gin_env; gin_agents.load('{}').choose(gin_env.Game(seed=0).view(0))"
STEP = "import gin_env; env = gin_env.env(); env.reset(seed=0); env.last(); env.step(105)"
COMMAND = ("-m", "gin_agents")
ANALYZE = (*COMMAND, "analyze", "--hand", "As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc", "--pile", "Qh 5c")


class Use(NamedTuple):
    arguments: tuple[str, ...]
    target: float | None
    typed: str = ""


USES = {
    "step": Use(("-c", STEP), 5),
    "champion": Use(("-c", MOVE.format("champion")), 8),
    "analyze": Use(ANALYZE, 10),
    "grandmaster": Use(("-c", MOVE.format("grandmaster")), 10),
    "hint": Use((*COMMAND, "play", "--terminal", "--seed", "0"), 10, "hint\n"),
    "train": Use((*COMMAND, "train", "--steps", "1", "--ranks", "1"), 3),
    # The release starts afresh in both of these, so its first `analyze` stands for them.
    "edited": Use(ANALYZE, 2),
    "elsewhere": Use(ANALYZE, None),
}


def seconds(packages: Path, use: Use) -> float:
    with tempfile.TemporaryDirectory() as empty:
        settings = {"PYTHONPATH": str(packages), "GIN_RUMMY_CACHE": empty, "XDG_DATA_HOME": empty}
        before = os.times()
        subprocess.run(
            [sys.executable, *use.arguments],
            input=use.typed.encode(),
            cwd=empty,
            env=os.environ | settings | {"OMP_NUM_THREADS": "1"},
            capture_output=True,
            check=True,
        )
        after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def ours(name: str) -> float:
    """In a copy of this checkout, whose library is built."""
    with tempfile.TemporaryDirectory() as scratch:
        for folder, package in PACKAGES.items():
            shutil.copytree(ROOT / folder, Path(scratch, package))
        core = Path(scratch, "gin_env", "core")
        if name == "edited":  # Nearly every entry counts cards.
            source = (core / "cards.py").read_text(encoding="utf-8")
            edited = source.replace("return _popcount(cards)", "return _popcount(cards) + 0")
            assert edited != source
            (core / "cards.py").write_text(edited, encoding="utf-8")
        if name == "elsewhere":  # As if another processor had built the wheel.
            for file in (core / "jit" / "built").iterdir():
                if file.suffix != ".bitcode":
                    file.unlink()
        return seconds(Path(scratch), USES[name])


def measure(names: list[str], trials: int) -> list[dict[str, Any]]:
    release, times = unpack(RELEASE), np.zeros((len(names), 2, trials))
    for trial in range(trials):
        theirs: dict[tuple[str, ...], float] = {}
        for row, name in enumerate(track(names, "Timing", console=Console(stderr=True))):
            use = USES[name]
            if use.arguments not in theirs:
                theirs[use.arguments] = seconds(release, use)
            times[row, :, trial] = ours(name), theirs[use.arguments]
    return [
        {
            "use": name,
            "seconds": float(geometric_mean(own)),
            "release_seconds": float(geometric_mean(peer)),
            "ratios": sorted((peer / own).tolist()),
            "target": USES[name].target,
        }
        for name, (own, peer) in zip(names, times, strict=True)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=USES, default=list(USES), metavar="USE")
    parser.add_argument("--trials", type=int, choices=range(1, 100), default=3, metavar="N")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    subprocess.run([sys.executable, "-m", "gin_agents.prebuild"], check=True)
    results = measure(args.only, args.trials)
    table = Table("First use", "Seconds", "The release's", "Times sooner, by trial", "Target")
    for row in results:
        times = (f"{row[key]:.1f}" for key in ("seconds", "release_seconds"))
        ratios = ", ".join(f"{ratio:.1f}" for ratio in row["ratios"])
        table.add_row(row["use"], *times, ratios, str(row["target"] or "none"))
    if args.json:
        print(json.dumps(results, indent=2))
    else:
        Console().print(table)
    return int(any(row["ratios"][0] < (row["target"] or 0) for row in results))


if __name__ == "__main__":
    sys.exit(main())
