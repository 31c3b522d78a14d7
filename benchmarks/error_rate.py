"""How many calls to two agents it takes to tell them apart: by error rate, and by wins.

Each level plays `expert`. For neighbouring levels, the calls are those that each would need for the
gap between them to be 1.96 standard errors.
"""

import argparse
from itertools import pairwise

import numpy as np

from gin_agents.arena.stats.statistics import Z_95
from gin_agents.arena.tournament import Tournament
from gin_agents.coach import rate_play

LEVELS = ("easy", "medium", "hard", "champion-1")


def measure(level: str, rounds: int, matches: int) -> np.ndarray:
    """Shape (2, 3): the mean, standard error and calls of the error rate, and of the win rate."""
    judged = Tournament([level, "expert"], rounds, episode="round", luck=False, judge=rate_play)
    (by_coach,), (by_wins,) = (
        each.play().to_json()["results"]
        for each in (judged, Tournament([level, "expert"], matches))
    )
    skill, wins = by_coach["skill"], by_wins["luck_adjusted"]
    error = (skill["error_rate_ci"][1] - skill["error_rate"]) / Z_95
    return np.array(
        [
            [skill["error_rate"], error, by_coach["moves_by"]["agent"]],
            [wins["win_rate"], wins["standard_error"], by_wins["moves_by"]["agent"]],
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=150, help="how many the coach judges")
    parser.add_argument("--matches", type=int, default=1000)
    args, rng = parser.parse_args(), np.random.default_rng(0)
    measured = {level: measure(level, args.rounds, args.matches).T for level in LEVELS}
    for weaker, stronger in pairwise(LEVELS):
        (one, one_error, one_calls), (other, error, calls) = measured[weaker], measured[stronger]
        spread = Z_95**2 * (one_error**2 * one_calls + error**2 * calls)
        by_coach, by_wins = spread / (one - other) ** 2
        needed = spread / rng.normal(one - other, np.hypot(one_error, error), (10_000, 2)) ** 2
        low, high = np.quantile(needed[:, 1] / needed[:, 0], (0.025, 0.975))
        print(
            f"{weaker}, {stronger}: {by_coach:,.0f} calls by error rate, {by_wins:,.0f} by wins; "
            f"{by_wins / by_coach:.1f} [{low:.1f}, {high:.1f}] times fewer"
        )


if __name__ == "__main__":
    main()
