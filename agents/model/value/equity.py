"""Rewards in the currency that matters: what a round does to the chance of winning the match."""

import numpy as np
from numba import int16, int64
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.state import GIN, VOID, RulesRecord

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


@compiled
def fill_equity(frequencies: Doubles, target: int, equity: Doubles) -> None:
    """`fill_uneven_equity`, between equals."""
    fill_uneven_equity(frequencies, frequencies, target, equity)


@compiled
def fill_uneven_equity(wins: Doubles, losses: Doubles, target: int, equity: Doubles) -> None:
    """Solve a match whose rounds win and lose each number of points with these frequencies.

    `equity[own, other]` gets the chance of winning from that score, and the typical swing of that
    chance over one round. Dividing by the swing makes every score teach about as much.
    """
    total = 0.0
    for points in range(1, MOST_POINTS + 1):
        total += wins[points] + losses[points]
    for own in range(target - 1, -1, -1):
        for other in range(target - 1, -1, -1):
            mean = square = 0.0
            for points in range(1, MOST_POINTS + 1):
                won = equity[own + points, other, CHANCE] if own + points < target else 1.0
                lost = equity[own, other + points, CHANCE] if other + points < target else 0.0
                mean += wins[points] * won + losses[points] * lost
                square += wins[points] * won * won + losses[points] * lost * lost
            mean, square = mean / total, square / total
            equity[own, other, CHANCE] = mean
            equity[own, other, SCALE] = np.sqrt(max(square - mean * mean, 0))
    floor = _LEAST_SCALE * equity[0, 0, SCALE]
    for own in range(target):
        for other in range(target):
            equity[own, other, SCALE] = max(equity[own, other, SCALE], floor)


@compiled
def look_up(equity: Doubles, target: int, own: int, other: int, column: int) -> float:
    """At scores below the target. A table that is smaller than the match is stretched over it."""
    if target <= len(equity):
        return equity[own, other, column]
    last = len(equity) - 1
    down, across = own * last / (target - 1), other * last / (target - 1)
    row, place = min(int64(down), last - 1), min(int64(across), last - 1)
    down, across = down - row, across - place
    above, below = equity[row], equity[row + 1]
    near = (1 - across) * above[place, column] + across * above[place + 1, column]
    far = (1 - across) * below[place, column] + across * below[place + 1, column]
    return (1 - down) * near + down * far


@compiled
def win_chance(equity: Doubles, target: int, own: int, other: int) -> float:
    """Between rounds, at any scores."""
    if max(own, other) >= target:
        return 1.0 if own >= target else 0.0
    return look_up(equity, target, own, other, CHANCE)


@compiled
def reward(equity: Doubles, target: int, own: int, other: int, points: int) -> float:
    """The reward at this score for winning `points`, or for conceding them if negative."""
    after = win_chance(equity, target, own + max(points, 0), other + max(-points, 0))
    before = win_chance(equity, target, own, other)
    return (after - before) / look_up(equity, target, own, other, SCALE)


@compiled
def solve_match(margins: Doubles, rules: RulesRecord, work: Doubles, equity: Doubles) -> None:
    """Fill `equity`, which has `MOST_POINTS` rows, for any rules.

    `margins` has `MOST_POINTS` counts for each way that a round is won: by its points less its
    bonus. `work` has room for one more than that.
    """
    size = min(rules.target_score, MOST_POINTS)
    shrink = (size - 1) / (rules.target_score - 1) if size < rules.target_score else 1.0
    can_knock = rules.knock_limit > 0 or rules.upcard_sets_limit
    big_gin_bonus = rules.big_gin_bonus if rules.big_gin else rules.gin_bonus
    bonuses = (int16(0), rules.undercut_bonus, rules.gin_bonus, big_gin_bonus)
    doubled = 0.25 * rules.spades_double
    work[: MOST_POINTS + 1] = 1e-9
    for ending in range(0 if can_knock else GIN, VOID):
        for margin in range(MOST_POINTS):
            for times, share in ((1, 1 - doubled), (2, doubled)):
                worth = min((margin + bonuses[ending]) * times * shrink, MOST_POINTS)
                below, rounds = min(int64(worth), MOST_POINTS - 1), margins[ending, margin] * share
                work[below] += rounds * (below + 1 - worth)
                work[below + 1] += rounds * (worth - below)
    fill_equity(work, int64(size), equity)
