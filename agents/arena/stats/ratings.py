"""Bradley–Terry ratings on the Elo scale, with 95% intervals."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .statistics import Z_95, Interval, MatchStats

ELO_PER_LOGIT = 400 / math.log(10)
_MAX_STEPS = 200


@dataclass(frozen=True)
class Rating:
    elo: float
    interval: Interval
    """An end is infinite where no result bounds it, as for an agent that never lost."""


def fit_ratings(results: Mapping[tuple[int, int], MatchStats], anchor: int) -> list[Rating]:
    """Rate agents 0 to n - 1, with `anchor` at 0. `results[i, j]` is i's record against j.

    The intervals use each pairing's measured variance (the sandwich estimator), so they allow for
    paired deals and for agents that beat one another in a circle.
    """
    agents = max(map(max, results)) + 1
    # Each agent gets one made-up pair won and one lost, in all, which keeps its rating finite.
    extra = 1 / (agents - 1)
    rates, variances = np.array([stats.smoothed_win_rate(extra) for stats in results.values()]).T
    weights = np.array([stats.pairs + 2 * extra for stats in results.values()])
    identity = np.delete(np.eye(agents), anchor, axis=1)
    design = np.array([identity[first] - identity[second] for first, second in results])

    strengths = np.zeros(agents - 1)
    for _ in range(_MAX_STEPS):
        expected = 1 / (1 + np.exp(-design @ strengths))
        curvature = design.T * (weights * expected * (1 - expected)) @ design
        response = np.linalg.solve(curvature, design.T * weights)
        step = response @ (rates - expected)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break

    elos = identity @ strengths * ELO_PER_LOGIT
    margins = identity @ np.sqrt(response**2 @ variances) * Z_95 * ELO_PER_LOGIT
    beats = _chains_of_wins(results, agents)
    lows = np.where(beats[:, anchor], elos - margins, -math.inf)
    highs = np.where(beats[anchor], elos + margins, math.inf)
    rows = np.column_stack([elos, lows, highs]).tolist()
    return [Rating(elo, (low, high)) for elo, low, high in rows]


def _chains_of_wins(
    results: Mapping[tuple[int, int], MatchStats], agents: int
) -> NDArray[np.bool_]:
    """A matrix of whether i won a match against j, or against someone who did, and so on."""
    beats = np.eye(agents, dtype=bool)
    for (first, second), stats in results.items():
        beats[first, second], beats[second, first] = stats.win_rate > 0, stats.win_rate < 1
    for middle in range(agents):
        beats |= np.outer(beats[:, middle], beats[middle])
    return beats
