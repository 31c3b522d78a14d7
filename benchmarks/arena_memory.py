"""Peak memory of `gin-rummy evaluate` at 10,000 matches and at 100,000. It should not grow."""

import argparse
import os
import subprocess
import sys
import time

SIZES = (10_000, 100_000)
MOST_GROWTH = 1.05


def measure(agents: list[str], matches: int, workers: int) -> tuple[float, float]:
    """The peak resident MiB of the run's largest process, and the run's seconds."""
    options = ["--matches", str(matches), "--workers", str(workers), "--json"]
    command = [sys.executable, "-m", "gin_agents", "evaluate", *agents, *options]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(process.returncode)
    bytes_a_unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * bytes_a_unit / 2**20, time.perf_counter() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=["simple", "simple"], metavar="AGENT")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()

    measure(args.agents, 2, 1)  # Compiling takes more memory than playing does.
    peaks = []
    for matches in SIZES:
        peak, seconds = measure(args.agents, matches, args.workers)
        peaks.append(peak)
        print(f"{matches:>7,} matches: {peak:.1f} MiB in the largest process, {seconds:.1f} s")
    growth = peaks[-1] / peaks[0]
    print(f"ratio {growth:.3f} (target: at most {MOST_GROWTH})")
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    raise SystemExit(main())
