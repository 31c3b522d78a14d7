"""Rewards in the currency that matters: what a round does to the chance of winning the match."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.jit import allocating, compiled

Doubles = NDArray[np.float64]

# Rounds worth more than this count as this.
MOST_POINTS = 150
CHANCE, SCALE = range(2)
# At lopsided scores little is at stake; this limits how far such rounds are magnified.
_LEAST_SCALE = 0.4


def first_guess() -> Doubles:
    """Weights of a round's points before any has been played."""
    weights = np.exp(-np.arange(MOST_POINTS + 1) / 25)
    weights[0] = 0
    return weights


@allocating
def fill_equity(frequencies: Doubles, target: int, equity: Doubles) -> None:
    """Solve a match between equals whose rounds pay points with these frequencies.

    `equity[own, other]` gets the chance of winning from that score, and the typical swing of that
    chance over one round. Dividing by the swing makes every score teach about as much.
    """
    weights = frequencies[1:] / (2 * frequencies[1:].sum())
    for own in range(target - 1, -1, -1):
        for other in range(target - 1, -1, -1):
            mean = square = 0.0
            for points in range(1, MOST_POINTS + 1):
                won = equity[own + points, other, CHANCE] if own + points < target else 1.0
                lost = equity[own, other + points, CHANCE] if other + points < target else 0.0
                mean += weights[points - 1] * (won + lost)
                square += weights[points - 1] * (won * won + lost * lost)
            equity[own, other, CHANCE] = mean
            equity[own, other, SCALE] = np.sqrt(max(square - mean * mean, 0))
    floor = _LEAST_SCALE * equity[0, 0, SCALE]
    for own in range(target):
        for other in range(target):
            equity[own, other, SCALE] = max(equity[own, other, SCALE], floor)


@compiled
def reward(equity: Doubles, target: int, own: int, other: int, points: int) -> float:
    """The reward at this score for winning `points`, or for conceding them if negative."""
    if points >= 0:
        after = equity[own + points, other, CHANCE] if own + points < target else 1.0
    else:
        after = equity[own, other - points, CHANCE] if other - points < target else 0.0
    return (after - equity[own, other, CHANCE]) / equity[own, other, SCALE]
