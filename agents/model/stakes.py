"""What each ending of a round is worth, solved from the rules and the score.

A round's play depends on the scoring through this alone, so the trainer's rewards, the networks'
inputs and the search's values all come from here. The *worth* of a match is seat 0's chance of
winning it or, under rules with a final tally, its expected final score less the rival's. A *payoff*
is a change in the worth, divided by the *swing*: the root mean square of that change over a round.
"""

from typing import Annotated, cast

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.scoring import multiplier
from gin_env.core.state import (
    GIN,
    KNOCKED,
    UNDERCUT,
    WENT_BIG_GIN,
    Fields,
    Flag,
    Number,
    Rows,
    RulesRecord,
    TableRecord,
)

from .functions import exp, log, sigmoid

Doubles = NDArray[np.float64]

_NODES = 24
"""The solver's grid has this many values of the points that each seat still needs."""
TIE_BREAK = 1e-5
"""What a point adds to the chance of winning, so that a decided match is played for points."""
_LEAST_CHANCE_SWING, _LARGEST_PAYOFF, _WIDEST_MARGIN = 0.01, 12, 98


def _quantiles(weights: Doubles, count: int) -> Doubles:
    """Equally likely margins, from a weight for each whole margin."""
    shares = (weights.cumsum() - weights / 2) / weights.sum()
    return np.interp((np.arange(count) + 0.5) / count, shares, np.arange(len(weights)))


# How strong players' later rounds are taken to end. A margin is a round's points less its bonus.
_WHOLE = np.arange(100.0)
_MARGINS_BY_ENDING = {
    KNOCKED: _quantiles(_WHOLE * np.exp(-_WHOLE / 10), 32),
    UNDERCUT: _quantiles(np.exp(-_WHOLE[:10] / 7), 4),
    GIN: _quantiles(_WHOLE * np.exp(-_WHOLE / 8.7), 32),
    WENT_BIG_GIN: np.array([16.0]),
}
_ENDINGS = np.concatenate([[kind] * len(each) for kind, each in _MARGINS_BY_ENDING.items()])
_MARGINS = np.concatenate(list(_MARGINS_BY_ENDING.values()))
_SHARES = 1 / np.bincount(_ENDINGS)[_ENDINGS]
_MOST_OUTCOMES = 2 * len(_MARGINS)  # Each may be doubled.

# The payoff curve, which the networks read: these endings and margins, won and then lost.
_SAMPLED = {
    "knock": (KNOCKED, (2, 8, 16, 32)),
    "undercut": (UNDERCUT, (1, 6)),
    "gin": (GIN, (3, 10, 22, 40)),
    "big_gin": (WENT_BIG_GIN, (8, 24)),
}
_CURVE_ENDINGS, _CURVE_MARGINS = np.array(
    [(kind, margin) for kind, margins in _SAMPLED.values() for margin in margins]
).T.copy()
CURVE_COLUMNS = (
    *(
        f"{name}_{side}_by_{margin}"
        for side in ("won", "lost")
        for name, (_, margins) in _SAMPLED.items()
        for margin in margins
    ),
    "limit_above_ten",
)
CURVE_WIDTH = len(CURVE_COLUMNS)
# Each input is a payoff less this, which is about its value at the start of a standard match.
_USUAL_PAYOFFS = (_CURVE_MARGINS + 25 * (_CURVE_ENDINGS != KNOCKED)) / 33
_LARGEST_INPUT = 5

BySeat = Annotated[Doubles, (np.float64, 2)]
BySeatAndNode = Annotated[Doubles, (np.float64, (2, _NODES + 1))]


class StakesRecord(Fields):
    """One round's stakes. Chances and worths are seat 0's."""

    chance: Number  # of winning the match, if this round is void
    worth: Number  # if this round is void; a tally leaves out the boxes of earlier rounds
    swing: Number  # in the worth's unit: a chance, or points of the tally
    chance_swing: Number  # the swing of the chance alone
    per_point: Number  # what a point adds to the worth, over a typical win and loss
    typical_points: Number  # the root mean square of a round's points
    multiplier: Number  # what this round's points are multiplied by
    scores: BySeat
    target: Number
    box_bonus: Number
    game_bonus: Number
    shutout_doubles: Flag
    has_tally: Flag
    spacing: BySeat  # the points between two nodes of the grid
    tops: Annotated[NDArray[np.int64], (np.int64, 2)]  # the node at which each seat stands
    chances: BySeatAndNode  # seat 0's chance once that seat has scored and stands at that node
    futures: BySeatAndNode  # likewise, what later rounds and the bonuses add to the tally
    # each seat's payoff curve
    curves: Annotated[NDArray[np.float32], (np.float32, (2, CURVE_WIDTH))]


class SolverRecord(Fields):
    """Work space. An outcome is one number of points that a round may be won by."""

    points: Annotated[Doubles, (np.float64, _MOST_OUTCOMES)]  # by outcome
    odds: Annotated[Doubles, (np.float64, (2, _MOST_OUTCOMES))]  # by winner and outcome
    steps: BySeatAndNode  # the chance that a round moves the seat on by this many nodes
    step_points: BySeatAndNode  # those chances times the rounds' points
    tails: BySeatAndNode  # the chance that it moves on by more, which ends the match from there
    shutouts: BySeatAndNode  # the shutout bonus to expect, if the other seat has not scored
    grid: Annotated[Doubles, (np.float64, (_NODES, _NODES))]  # by both seats' nodes


def blank_stakes(count: int) -> Rows[StakesRecord]:
    return cast(Rows[StakesRecord], np.zeros(count, StakesRecord.layout()))


@compiled
def has_tally(rules: RulesRecord) -> bool:
    return rules.box_bonus > 0 or rules.game_bonus > 0 or rules.shutout_doubles


@compiled
def _bonus(table: TableRecord, ending: int) -> int:
    rules = table.rules
    if ending == WENT_BIG_GIN and rules.big_gin:
        return int64(max(rules.big_gin_bonus, rules.gin_bonus))
    return int64(rules.gin_bonus if ending >= GIN else rules.undercut_bonus * (ending == UNDERCUT))


@compiled
def _list_outcomes(table: TableRecord, edge: float, work: SolverRecord) -> tuple[int, float]:
    """Fill `points` and `odds`. Return how many outcomes there are, and their root mean square."""
    rules = table.rules
    limit = 6 if rules.upcard_sets_limit else rules.knock_limit
    # A higher bonus and a lower limit make players wait for gin. Standard rules give 37%.
    gins = sigmoid(0.035 * rules.gin_bonus + 6 / (limit + 2) - 1.9) if limit else 1.0
    by_ending = (0.9 * (1 - gins), 0.1 * (1 - gins), 0.975 * gins, 0.025 * gins)
    count, squares, doubled = 0, 0.0, 0.25 * rules.spades_double
    for times in range(1, 2 + rules.spades_double):
        for row in range(len(_MARGINS)):
            points = work.points[count] = (_MARGINS[row] + _bonus(table, _ENDINGS[row])) * times
            share = (
                by_ending[_ENDINGS[row]] * _SHARES[row] * (doubled if times > 1 else 1 - doubled)
            )
            work.odds[0, count] = work.odds[1, count] = share / 2
            count, squares = count + 1, squares + share * points**2
    typical, total = np.sqrt(squares), 0.0
    if edge:
        for row in range(count):
            tilt = exp(edge * min(work.points[row] / typical, 3))
            work.odds[0, row], work.odds[1, row] = (
                work.odds[0, row] * tilt,
                work.odds[1, row] / tilt,
            )
            total += work.odds[0, row] + work.odds[1, row]
        for row in range(count):
            work.odds[0, row], work.odds[1, row] = (
                work.odds[0, row] / total,
                work.odds[1, row] / total,
            )
    return count, typical


@compiled
def _lay_on_grid(stakes: StakesRecord, seat: int, outcomes: int, work: SolverRecord) -> float:
    """Turn a seat's wins into steps on the grid, each split between the two nearest whole steps.

    Return the variance that this rounding adds, in points squared.
    """
    need = stakes.target - stakes.scores[seat]
    spacing = stakes.spacing[seat] = max((need - 0.5) / (_NODES - 0.5), 1)
    stakes.tops[seat] = min(int64(need), _NODES) - 1
    steps, step_points, added = work.steps[seat], work.step_points[seat], 0.0
    steps[:] = step_points[:] = 0
    for row in range(outcomes):
        points, odds = work.points[row], work.odds[seat, row]
        nodes = min(points / spacing, _NODES)
        below = min(int64(nodes), _NODES - 1)
        for step, share in ((below, below + 1 - nodes), (below + 1, nodes - below)):
            steps[step] += odds * share
            step_points[step] += odds * share * points
        added += odds * (nodes - below) * (below + 1 - nodes) * spacing**2
    further = further_points = 0.0
    for node in range(_NODES - 1, -1, -1):
        further, further_points = further + steps[node + 1], further_points + step_points[node + 1]
        score = stakes.target - _need_at(stakes, seat, node)
        work.tails[seat, node] = further
        work.shutouts[seat, node] = further * score + further_points
    for node in range(_NODES):
        for step in range(1, node + 1):
            work.shutouts[seat, node] += steps[step] * work.shutouts[seat, node - step]
        work.shutouts[seat, node] /= 1 - steps[0]
    return added


@compiled
def _need_at(stakes: StakesRecord, seat: int, node: int) -> float:
    return (node + 0.5) * stakes.spacing[seat] + 0.5


@compiled
def _fill_grid(work: SolverRecord, for_winning: float, for_a_round: float) -> None:
    """Fill `work.grid` with seat 0's expected pay from each pair of nodes.

    It is paid `for_winning` if it wins the match, and `for_a_round` for each round that is played.
    """
    grid, wins, losses = work.grid, work.steps[0], work.steps[1]
    moving = 1 / (1 - wins[0] - losses[0])
    for own in range(_NODES):
        for other in range(_NODES):
            grid[own, other] = for_a_round + for_winning * work.tails[0, own]
    # Each finished cell passes its value on to the cells that lead to it.
    for own in range(_NODES):
        for other in range(_NODES):
            value = grid[own, other] * moving
            grid[own, other] = value
            for step in range(1, _NODES - other):
                grid[own, other + step] += losses[step] * value
        for step in range(1, _NODES - own):
            for other in range(_NODES):
                grid[own + step, other] += wins[step] * grid[own, other]


@compiled
def _on_grid(stakes: StakesRecord, work: SolverRecord, scorer: int, node: int) -> float:
    return work.grid[stakes.tops[0], node] if scorer else work.grid[node, stakes.tops[1]]


@compiled
def _arrives(wins_needed: float, rounds_left: int) -> float:
    """The chance that a seat which wins half the rounds reaches the target before they run out.

    The square root of its points is near enough normal, with half a typical win's root as its
    standard deviation.
    """
    lead = np.sqrt(rounds_left / 2) - np.sqrt(wins_needed)
    return 1.0 if lead > 3 else min(sigmoid(3.3 * lead), 1 - 1 / (1 << min(rounds_left, 62)))


@compiled
def solve(
    stakes: StakesRecord, table: TableRecord, rounds: int, edge: float, work: SolverRecord
) -> None:
    """Fill `stakes` for a match that is not over, after this many finished rounds.

    `edge` is seat 0's expected points a round, as a share of their root mean square. It is 0
    between equals. A favourite has more to lose than to gain: paid as if between equals, it learns
    to win more points by gambling for gin, and no more matches. A match that is cut off by
    `max_rounds` counts as half a win.
    """
    rules, rounds_left = table.rules, max(table.rules.max_rounds - rounds - 1, 0)
    stakes.scores[0], stakes.scores[1] = table.scores[0], table.scores[1]
    stakes.target, stakes.multiplier = rules.target_score, multiplier(table)
    stakes.box_bonus, stakes.game_bonus = rules.box_bonus, rules.game_bonus
    stakes.shutout_doubles = rules.shutout_doubles
    stakes.has_tally = has_tally(rules)
    outcomes, stakes.typical_points = _list_outcomes(table, edge, work)
    mean_win = drift = added = 0.0
    for seat in range(2):
        added += _lay_on_grid(stakes, seat, outcomes, work)
        for row in range(outcomes):
            mean_win += work.odds[seat, row] * work.points[row]
            drift += (1 - 2 * seat) * work.odds[seat, row] * (work.points[row] + rules.box_bonus)

    # In a very long match the grid's own variance would pull every chance towards a half.
    sharpening = np.sqrt(1 + added / stakes.typical_points**2)
    _fill_grid(work, 1.0, 0.0)
    for scorer in range(2):
        sign, other_score = 1 - 2 * scorer, stakes.scores[1 - scorer]
        other_arrives = _arrives((stakes.target - other_score) / mean_win, rounds_left)
        for node in range(stakes.tops[scorer] + 1):
            chance = _on_grid(stakes, work, scorer, node)
            if sharpening > 1.01 and 1e-6 < chance < 1 - 1e-6:
                chance = sigmoid(sharpening * log(chance / (1 - chance)))
            arrives = _arrives(_need_at(stakes, scorer, node) / mean_win, rounds_left)
            lead = sign * (arrives - other_arrives) + arrives * other_arrives * (2 * chance - 1)
            work.shutouts[scorer, node] *= arrives * (rules.shutout_doubles and other_score == 0)
            stakes.chances[scorer, node] = (1 + lead) / 2
            stakes.futures[scorer, node] = lead * rules.game_bonus
            stakes.futures[scorer, node] += sign * work.shutouts[scorer, node]
    if edge and stakes.has_tally:  # The favourite gains a little in each round that is left.
        _fill_grid(work, 0.0, 1.0)
        for scorer in range(2):
            for node in range(stakes.tops[scorer] + 1):
                to_come = min(_on_grid(stakes, work, scorer, node), rounds_left)
                stakes.futures[scorer, node] += drift * to_come
    stakes.worth = stakes.chance = stakes.chances[0, stakes.tops[0]]
    if stakes.has_tally:
        stakes.worth = stakes.scores[0] - stakes.scores[1] + stakes.futures[0, stakes.tops[0]]
        stakes.worth -= work.shutouts[1, stakes.tops[1]]
    most_points = _WIDEST_MARGIN + max(_bonus(table, UNDERCUT), _bonus(table, WENT_BIG_GIN))
    _measure_swings(stakes, outcomes, most_points, work)
    _write_curves(stakes, table)


@compiled
def after_round(stakes: StakesRecord, points: float) -> tuple[float, float]:
    """Seat 0's chance and worth once it has won these points, or conceded them if negative."""
    if points == 0:
        return stakes.chance, stakes.worth
    scorer, won = int64(points < 0), abs(points)
    sign, score = 1 - 2 * scorer, stakes.scores[scorer] + won
    if score > stakes.target - 0.5:
        is_shutout = stakes.shutout_doubles and stakes.scores[1 - scorer] == 0
        chance, future = 1.0 - scorer, sign * (stakes.game_bonus + score * is_shutout)
    else:
        place = max(stakes.tops[scorer] - won / stakes.spacing[scorer], 0)
        node, chances, futures = int64(place), stakes.chances[scorer], stakes.futures[scorer]
        chance = chances[node] + (place - node) * (chances[node + 1] - chances[node])
        future = futures[node] + (place - node) * (futures[node + 1] - futures[node])
    if not stakes.has_tally:
        return chance, chance + TIE_BREAK * points
    return chance, stakes.scores[0] - stakes.scores[1] + points + sign * stakes.box_bonus + future


@compiled
def payoff(stakes: StakesRecord, seat: int, points: float) -> float:
    """`seat`'s payoff for winning these points, or conceding them if negative. 0 points pay 0."""
    sign = 1 - 2 * seat
    return sign * (after_round(stakes, sign * points * 1.0)[1] - stakes.worth) / stakes.swing


@compiled
def chance_payoff(stakes: StakesRecord, seat: int, points: float) -> float:
    """`payoff`, counting only the chance of winning even where there is a tally."""
    sign = 1 - 2 * seat
    change = after_round(stakes, sign * points * 1.0)[0] - stakes.chance
    return sign * change / stakes.chance_swing


@compiled
def _measure_swings(
    stakes: StakesRecord, outcomes: int, most_points: int, work: SolverRecord
) -> None:
    chance_squares = squares = 0.0
    for seat in range(2):
        for row in range(len(_MARGINS)):
            # Whether this round is doubled is known, so the doubled outcomes' odds join the rest.
            odds = work.odds[seat, row]
            odds += work.odds[seat, row + len(_MARGINS)] if outcomes > len(_MARGINS) else 0.0
            points = (1 - 2 * seat) * work.points[row] * stakes.multiplier
            chance, worth = after_round(stakes, points)
            chance_squares += odds * (chance - stakes.chance) ** 2
            squares += odds * (worth - stakes.worth) ** 2
    stakes.swing = np.sqrt(squares)
    stakes.chance_swing = max(np.sqrt(chance_squares), _LEAST_CHANCE_SWING)
    # At a lopsided score one freak round could otherwise outweigh a whole rollout.
    for freak in (-most_points, most_points):
        chance, worth = after_round(stakes, freak * stakes.multiplier)
        stakes.swing = max(stakes.swing, abs(worth - stakes.worth) / _LARGEST_PAYOFF)
        stakes.chance_swing = max(
            stakes.chance_swing, abs(chance - stakes.chance) / _LARGEST_PAYOFF
        )
    typical = stakes.typical_points
    stakes.per_point = after_round(stakes, typical)[1] - after_round(stakes, -typical)[1]
    stakes.per_point /= 2 * typical


@compiled
def _write_curves(stakes: StakesRecord, table: TableRecord) -> None:
    samples = len(_CURVE_MARGINS)
    for row in range(samples):
        points = (_CURVE_MARGINS[row] + _bonus(table, _CURVE_ENDINGS[row])) * stakes.multiplier
        for seat in range(2):
            gain = min(payoff(stakes, seat, points), _LARGEST_INPUT) - _USUAL_PAYOFFS[row]
            stakes.curves[seat, row], stakes.curves[1 - seat, samples + row] = gain, -gain
    for seat in range(2):
        stakes.curves[seat, 2 * samples] = min(max(table.knock_limit - 10, 0), 30) / 15
