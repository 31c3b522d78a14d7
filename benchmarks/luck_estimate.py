"""Whether the estimate with the luck taken out is unbiased, and how many matches it saves.

Each pairing plays many short runs. The plain share is unbiased, so the bias is the mean difference
from it. Brackets hold 95% intervals, from resampling the runs.
"""

import argparse
import time
from typing import NamedTuple

import numpy as np
from scipy.stats import bootstrap

import gin_agents
from gin_agents.arena import MatchStats
from gin_agents.arena.play.matches import plan_blocks
from gin_agents.arena.play.referee import Referee

# Two agents, the rules, and a share of the runs.
PAIRINGS = (
    ("simple", "simple", "standard", 1.0),
    ("expert", "simple", "standard", 1.0),
    ("expert", "simple", "oklahoma", 0.5),
    ("simple", "random", "standard", 0.25),
    ("champion-1", "simple", "standard", 0.25),
    ("champion-1", "expert", "standard", 0.25),
    ("champion-1", "hard", "standard", 0.25),
)


class Study(NamedTuple):
    pooled: MatchStats
    bias: tuple[float, float, float]
    """The adjusted win rate less the plain one: the mean, and the two ends of its interval."""
    saving: tuple[float, float, float]
    """The plain share's variance over the adjusted one's, for all the runs pooled."""
    coverage: float
    """The share of the runs' intervals that hold the pooled estimate."""
    slowdown: float


def study(agent: str, opponent: str, rules: str, runs: int, matches: int, seed: int = 0) -> Study:
    agents, results = [gin_agents.load(agent), gin_agents.load(opponent)], []
    seconds: dict[bool, list[float]] = {True: [], False: []}
    for run in range(runs):
        blocks = plan_blocks(matches, rules, seed, series=run)
        for luck in (True, False) if run < 6 else (True,):
            started = time.process_time()
            played = [Referee(block, agents, (agent, opponent)).play(luck) for block in blocks]
            seconds[luck].append(time.process_time() - started)
            results += [sum(played, MatchStats())] * luck
    pooled = sum(results, MatchStats())
    adjusted = [each for stats in results if (each := stats.luck_adjusted)]
    errors = np.array([a.win_rate - b.win_rate for a, b in zip(adjusted, results, strict=True)])

    def saving(picked: np.ndarray) -> float:
        both = sum((results[index] for index in picked), MatchStats())
        return both.smoothed_win_rate()[1] / both.smoothed_without_luck()[1]

    def resampled(statistic: object, sample: np.ndarray) -> tuple[float, float]:
        options = {"n_resamples": 400, "method": "percentile", "random_state": seed}
        return tuple(bootstrap((sample,), statistic, **options).confidence_interval)

    truth, everyone = pooled.smoothed_without_luck()[0], np.arange(runs)
    return Study(
        pooled,
        (errors.mean(), *resampled(np.mean, errors)),
        (saving(everyone), *resampled(saving, everyone)),
        float(np.mean([each.win_rate_ci[0] <= truth <= each.win_rate_ci[1] for each in adjusted])),
        float(np.median(np.divide(seconds[True][:6], seconds[False]))),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pair", nargs=2, metavar="AGENT", help="in place of the list")
    parser.add_argument("--runs", type=int, default=160)
    parser.add_argument("--matches", type=int, default=200, help="in each run")
    args = parser.parse_args()
    chosen = [(args.pair[0], args.pair[1], "standard", 1.0)] if args.pair else PAIRINGS
    for agent, opponent, rules, share in chosen:
        found = study(agent, opponent, rules, round(share * args.runs), args.matches)
        print(
            f"{agent} vs {opponent}, {rules}, {found.pooled.matches:,} matches: "
            f"won {found.pooled.win_rate:.1%};",
            "bias {:+.2%} [{:+.2%}, {:+.2%}];".format(*found.bias),
            "{:.2f} [{:.2f}, {:.2f}] times fewer matches;".format(*found.saving),
            f"coverage {found.coverage:.1%}; {found.slowdown:.2f} times the time",
            flush=True,
        )


if __name__ == "__main__":
    main()
