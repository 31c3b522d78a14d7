"""The list of legal moves on the desk: their order, and their prices from the deals played out."""

import numpy as np
from numba import int64

from gin_env.core.actions import ACTIONS, BIG_GIN, DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import CARDS, NO_CARD
from gin_env.core.jit import compiled
from gin_env.core.legal import write_mask
from gin_env.core.state import ViewRecord
from gin_env.core.table import top_discard

from .facts import deadwood_left
from .reasons import first_of_kind
from .records import (
    CLINCHES,
    DEALS,
    DEALS_AT_ONCE,
    MOST_MOVES,
    POINTS,
    POINTS_COSTS,
    UNDERCUTS,
    WIN_COSTS,
    WINS,
    Desk,
    Label,
    MoveRecord,
)

STANDARD_ERRORS = 2.0
"""In a margin."""
WORTH_OF_THE_SEARCH = 400
"""The search's own error is taken to be the noise of this many deals: see benchmarks/coach.py."""
MOST_DOUBT = 2.5
"""The standard errors by which a move that the policy rules out must beat its favourite."""
HOPE = 1.5
"""A move leaves the race when it is this many standard errors behind the leader."""


@compiled
def describe(view: ViewRecord, action: int, move: MoveRecord) -> None:
    """Name a legal move, as yet unpriced."""
    move.action, move.deals, move.offered = action, 0, False
    move.win_cost = move.win_cost_margin = move.points_cost = move.points_cost_margin = 0
    move.undercut = move.clinch = 0
    if action == BIG_GIN:
        move.card, label = NO_CARD, Label.BIG_GIN
    elif action >= DRAW:
        move.card = top_discard(view.table)
        label = Label.TAKE if action == TAKE else Label.PASS if action == PASS else Label.DRAW
    else:
        move.card = action % CARDS
        knock = Label.KNOCK if deadwood_left(view, move) else Label.GIN
        label = knock if action >= KNOCK else Label.DISCARD
    move.label = label.value


@compiled
def list_moves(view: ViewRecord, desk: Desk) -> int:
    """Put the legal moves in the order of `desk.probabilities`, and count them."""
    write_mask(view.table, view.hand, desk.mask)
    legal = 0
    for action in range(ACTIONS):
        if desk.mask[action]:
            move = desk.moves[legal]
            describe(view, action, move)
            move.merit = move.probability = desk.probabilities[action]
            if action < DRAW:  # Among moves that the policy rules out, the cheapest come first.
                move.merit -= 1e-8 * deadwood_left(view, move)
            legal += 1
    sort_moves(desk, 0, legal)
    return legal


@compiled
def bring(desk: Desk, source: int, target: int) -> None:
    """Move one move up the list, if it is lower than `target`."""
    if source > target:
        desk.moves[MOST_MOVES] = desk.moves[source]
        for place in range(source, target, -1):
            desk.moves[place] = desk.moves[place - 1]
        desk.moves[target] = desk.moves[MOST_MOVES]


@compiled
def bring_action(desk: Desk, action: int, target: int) -> None:
    source = 0
    while desk.moves[source].action != action:
        source += 1
    bring(desk, source, target)


@compiled
def bring_both_sides(desk: Desk, legal: int, within: int) -> None:
    """See that the first moves hold both a knock and a plain discard, where there are both."""
    for knock in (True, False):
        bring(desk, first_of_kind(desk, legal, knock, legal), within - 1)


@compiled
def sort_moves(desk: Desk, start: int, end: int) -> None:
    for source in range(start + 1, end):
        target = source
        while target > start and desk.moves[target - 1].merit < desk.moves[source].merit:
            target -= 1
        bring(desk, source, target)


@compiled
def forget_deals(desk: Desk, moves: int) -> None:
    for place in range(moves):
        for column in range(DEALS + 1):
            desk.sums[desk.moves[place].action, column] = 0


@compiled
def add_deals(view: ViewRecord, desk: Desk, moves: int) -> None:
    """Add up what the search wrote for the first moves. Costs are beside the very first."""
    needed = view.table.rules.target_score - view.table.scores[view.seat]
    for place in range(moves):
        sums = desk.sums[desk.moves[place].action]
        for first in range(0, DEALS_AT_ONCE * moves, moves):
            win, points = desk.wins[first + place], desk.points[first + place]
            for column, value in (
                (WINS, win),
                (POINTS, points),
                (WIN_COSTS, desk.wins[first] - win),
                (POINTS_COSTS, desk.points[first] - points),
            ):
                sums[column] += value
                sums[column + 1] += value * value
            sums[UNDERCUTS] += points < 0
            sums[CLINCHES] += points >= needed
        sums[DEALS] += DEALS_AT_ONCE


@compiled
def _mean_and_spread(desk: Desk, action: int, column: int) -> tuple[float, float]:
    sums = desk.sums[action]
    mean = sums[column] / sums[DEALS]
    return mean, np.sqrt(max(sums[column + 1] - mean * sums[column], 0) / (sums[DEALS] - 1))


@compiled
def drop_hopeless(desk: Desk, racing: int) -> int:
    """Sort the challengers of the policy's favourite, which is first, and count who stays in."""
    moves, leader, staying = desk.moves, 0.0, 1
    for dropping in (False, True):
        for place in range(1, racing):
            move = moves[place]
            cost, spread = _mean_and_spread(desk, int64(move.action), WIN_COSTS)
            error = spread / np.sqrt(desk.sums[move.action, DEALS])
            odds = moves[0].probability / max(move.probability, 1e-9)
            move.merit = -cost - error * min(0.5 * np.log(odds), MOST_DOUBT)
            leader = max(leader, move.merit)
            if dropping and move.merit + HOPE * error >= leader and (error or cost):
                staying += 1
            elif dropping:
                move.merit -= 2  # Below any that stays.
    sort_moves(desk, 1, racing)
    return staying


@compiled
def _estimate(desk: Desk, action: int, column: int) -> tuple[float, float]:
    mean, spread = _mean_and_spread(desk, action, column)
    share = 1 / desk.sums[action, DEALS] + 1 / WORTH_OF_THE_SEARCH
    return mean, STANDARD_ERRORS * spread * np.sqrt(share)


@compiled
def write_prices(desk: Desk, moves: int) -> None:
    for place in range(moves):
        move = desk.moves[place]
        action, sums = int64(move.action), desk.sums[move.action]
        win_chance, move.win_margin = _estimate(desk, action, WINS)
        move.win_chance = min(max(win_chance, 0), 1)
        move.points, move.points_margin = _estimate(desk, action, POINTS)
        move.win_cost, move.win_cost_margin = _estimate(desk, action, WIN_COSTS)
        move.points_cost, move.points_cost_margin = _estimate(desk, action, POINTS_COSTS)
        move.deals, move.merit = sums[DEALS], -move.win_cost
        if KNOCK <= action < DRAW or action == BIG_GIN:
            move.undercut, move.clinch = sums[UNDERCUTS] / move.deals, sums[CLINCHES] / move.deals
