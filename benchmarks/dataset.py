"""`gin-rummy dataset`: its speed beside the arena's, and its memory as the file grows tenfold."""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.arena.stats.statistics import t_95
from gin_agents.research.dataset import write_dataset

SMALL, LARGE = 100_000, 1_000_000
MATCHES = 512


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=5)
    trials, champion = max(parser.parse_args().trials, 2), gin_agents.load("champion")

    def arena_rate(seed: int) -> float:
        start = time.process_time()
        moves = play_matches(champion, champion, MATCHES, seed=seed).moves.sum()
        return moves / (time.process_time() - start)

    def dataset_rate(decisions: int, seed: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            start, path = time.process_time(), Path(folder, "moves.parquet")
            written = write_dataset(path, ["champion"], decisions, seed=seed, text=False)
            return written.decisions / (time.process_time() - start)

    play_matches(champion, champion, 2), dataset_rate(SMALL, 0)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    logs = np.log([dataset_rate(SMALL, seed) / arena_rate(seed) for seed in range(trials)])
    margin = t_95(trials - 1) * logs.std(ddof=1) / trials**0.5
    ratio, low, high = np.exp(logs.mean() + np.array([0, -margin, margin]))
    print(f"Decisions a CPU second, over the arena's: {ratio:.2f} [{low:.2f}, {high:.2f}]")
    ratio = dataset_rate(LARGE, 0) / arena_rate(0)
    growth = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / peak
    print(f"At {LARGE:,}: {ratio:.2f} of its speed, and {growth:.2f} times the memory of {SMALL:,}")


if __name__ == "__main__":
    main()
