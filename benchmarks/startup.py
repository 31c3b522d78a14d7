"""Time each first use after an install, with an empty cache.

A time is the processor seconds of a whole new process. The exit status is 1 if a use compiled
something that the install should have built.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console
from rich.progress import track
from rich.table import Table

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = {"gin_env": "gin_env", "agents": "gin_agents", "checkpoints": "checkpoints"}
MOVE = "import gin_agents, gin_env; gin_agents.load('{}').choose(gin_env.Game(seed=0).view(0))"
STEP = "import gin_env; env = gin_env.env(); env.reset(seed=0); env.last(); env.step(105)"
COMMAND = ("-m", "gin_agents")
ANALYZE = (*COMMAND, "analyze", "--hand", "As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc", "--pile", "Qh 5c")


class Use(NamedTuple):
    arguments: tuple[str, ...]
    typed: str = ""
    may_compile: bool = False


class Timing(NamedTuple):
    seconds: float
    compiled: bool


USES = {
    "step": Use(("-c", STEP)),
    "champion": Use(("-c", MOVE.format("champion"))),
    "analyze": Use(ANALYZE),
    "grandmaster": Use(("-c", MOVE.format("grandmaster"))),
    "hint": Use((*COMMAND, "play", "--terminal", "--seed", "0"), typed="hint\n"),
    "train": Use((*COMMAND, "train", "--steps", "1", "--ranks", "1")),
    "edited": Use(ANALYZE, may_compile=True),
    "elsewhere": Use(ANALYZE, may_compile=True),
}


def run(packages: Path, use: Use) -> Timing:
    with tempfile.TemporaryDirectory() as empty:
        cache = Path(empty, "cache")
        settings = {
            "PYTHONPATH": str(packages),
            "GIN_RUMMY_CACHE": str(cache),
            "XDG_DATA_HOME": empty,
        }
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
        return Timing(sum(after[2:4]) - sum(before[2:4]), compiled=cache.exists())


def first_use(name: str) -> Timing:
    """Run it in a copy of this checkout, whose library is built."""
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
        return run(Path(scratch), USES[name])


def measure(name: str, trials: int) -> dict[str, Any]:
    timings = [first_use(name) for _ in range(trials)]
    return {
        "use": name,
        "seconds": [each.seconds for each in timings],
        "compiled": any(each.compiled for each in timings),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=USES, default=list(USES), metavar="USE")
    parser.add_argument("--trials", type=int, choices=range(1, 100), default=3, metavar="N")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    subprocess.run([sys.executable, "-m", "gin_agents.prebuild"], check=True)
    names = track(args.only, "Timing", console=Console(stderr=True))
    results = [measure(name, args.trials) for name in names]
    table = Table("First use", "Median seconds", "Range", "Compiled")
    for row in results:
        median, low, high = (f"{of(row['seconds']):.1f}" for of in (statistics.median, min, max))
        table.add_row(row["use"], median, f"{low} to {high}", "yes" if row["compiled"] else "no")
    if args.json:
        print(json.dumps(results, indent=2))
    else:
        Console().print(table)
    return int(any(row["compiled"] and not USES[row["use"]].may_compile for row in results))


if __name__ == "__main__":
    sys.exit(main())
