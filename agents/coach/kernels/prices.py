"""The workspace's list of legal moves: their order, and their prices from playouts."""

import numpy as np
from numba import int64

from gin_env.core.actions import ACTIONS, BIG_GIN, DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import CARDS, NO_CARD
from gin_env.core.jit import compiled
from gin_env.core.legal import write_mask
from gin_env.core.state import RulesRecord, ViewRecord
from gin_env.core.table import top_discard

from ...model.stakes import has_tally
from ...search import Searcher
from ...search.prices import as_points, best_chance, ends_round, play_out, wins_for_sure
from .facts import deadwood_left
from .reasons import first_of_kind
from .records import DEALS_AT_ONCE, MOST_MOVES, Label, MoveRecord, SumRecord, Workspace

STANDARD_ERRORS = 2.0
"""A margin is this many standard errors, which makes it half of a 95% interval."""
MOST_USEFUL_DEALS = 400
"""The value network errs more where the deals differ more, by about the noise of this many."""
HIGH_STAKES = 50
"""Where a typical round scores more than this, predicted points are off by a larger share."""


@compiled
def match_worth(rules: RulesRecord) -> float:
    """Roughly what lies between winning and losing a match. A grade is a share of this.

    The winner's lead grows as the root of the target, and about every 33 points of it bring a box.
    """
    if not has_tally(rules):
        return 1.0
    lead = max(5.5 * np.sqrt(np.float64(rules.target_score)), 50.0)
    return 2 * (rules.game_bonus + lead * (1 + rules.box_bonus / 33))


@compiled
def describe(view: ViewRecord, action: int, move: MoveRecord) -> None:
    """Fill in what a legal move is, and clear its costs."""
    move.action, move.deals, move.certain = action, 0, wins_for_sure(view, action)
    move.offered = move.equal = False
    move.win_cost = move.win_cost_margin = move.points_cost = move.points_cost_margin = 0
    move.worth_cost = move.worth_cost_margin = move.undercut = move.clinch = move.error = 0
    move.has_tally, move.match_worth = has_tally(view.table.rules), match_worth(view.table.rules)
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
def list_moves(view: ViewRecord, work: Workspace) -> int:
    """Put the legal moves in the order of `work.probabilities`, and count them."""
    write_mask(view.table, view.hand, work.mask)
    legal = 0
    for action in range(ACTIONS):
        if work.mask[action]:
            move = work.moves[legal]
            describe(view, action, move)
            move.merit = move.probability = work.probabilities[action]
            if action < DRAW:  # Among moves that the policy rules out, the cheapest come first.
                move.merit -= 1e-8 * deadwood_left(view, move)
            legal += 1
    sort_moves(work, 0, legal)
    return legal


@compiled
def bring(work: Workspace, source: int, target: int) -> None:
    """Lift the move at place `source` to place `target`, unless it is that high already."""
    if source > target:
        work.moves[MOST_MOVES] = work.moves[source]
        for place in range(source, target, -1):
            work.moves[place] = work.moves[place - 1]
        work.moves[target] = work.moves[MOST_MOVES]


@compiled
def bring_action(work: Workspace, action: int, target: int) -> None:
    source = 0
    while work.moves[source].action != action:
        source += 1
    bring(work, source, target)


@compiled
def bring_both_sides(work: Workspace, legal: int, within: int) -> None:
    """Lift the best knock and the best plain discard, if any, into the first `within` places."""
    for knock in (True, False):
        bring(work, first_of_kind(work, legal, knock, legal), within - 1)


@compiled
def sort_moves(work: Workspace, start: int, end: int) -> None:
    for source in range(start + 1, end):
        target = source
        while target > start and work.moves[target - 1].merit < work.moves[source].merit:
            target -= 1
        bring(work, source, target)


@compiled
def price_moves(
    searcher: Searcher, view: ViewRecord, moves: int, deals: int, work: Workspace
) -> int:
    """Price the first `moves` moves in the same fresh deals, and return the playouts spent.

    A move's costs are how far it falls behind the move at the top of the list.
    """
    for place in range(moves):
        work.actions[place] = work.moves[place].action
        work.totals[work.actions[place]] = work.totals[ACTIONS]
    actions = work.actions[:moves]
    for _ in range(max(deals // DEALS_AT_ONCE, 1)):
        play_out(
            searcher, view, actions, DEALS_AT_ONCE, work.stream, work.wins, work.points, work.worths
        )
        _add_deals(view, moves, work)
        if searcher.stopped[0]:
            break
    for place in range(moves):
        _write_price(searcher, view, work.moves[place], work)
    return moves * int64(work.moves[0].deals)


@compiled
def _add(sums: SumRecord, value: float) -> None:
    sums.total += value
    sums.squares += value * value


@compiled
def _add_deals(view: ViewRecord, moves: int, work: Workspace) -> None:
    needed = view.table.rules.target_score - view.table.scores[view.seat]
    for place in range(moves):
        totals = work.totals[work.actions[place]]
        for first in range(0, DEALS_AT_ONCE * moves, moves):
            win, points = work.wins[first + place], work.points[first + place]
            _add(totals.wins, win)
            _add(totals.points, points)
            _add(totals.worths, work.worths[first + place])
            _add(totals.win_costs, work.wins[first] - win)
            _add(totals.points_costs, work.points[first] - points)
            _add(totals.worth_costs, work.worths[first] - work.worths[first + place])
            totals.undercuts += points < 0
            totals.clinches += points >= needed
        totals.deals += DEALS_AT_ONCE


@compiled
def _mean_and_margin(sums: SumRecord, deals: int, error: float) -> tuple[float, float]:
    """`error` is a standard error that does not come from the deals."""
    mean = sums.total / deals
    variance = max(sums.squares - mean * sums.total, 0) / (deals - 1)
    squared_error = variance * (1 / deals + 1 / MOST_USEFUL_DEALS) + error * error
    return mean, STANDARD_ERRORS * np.sqrt(squared_error)


@compiled
def _write_price(searcher: Searcher, view: ViewRecord, move: MoveRecord, work: Workspace) -> None:
    action, totals = int64(move.action), work.totals[move.action]
    deals = move.deals = int64(totals.deals)
    stakes = searcher.stakes[0]
    error = 0.0 if ends_round(view.table, action) else work.network_error[0]
    chance_swing = 0.0 if move.certain else stakes.chance_swing if move.has_tally else stakes.swing
    chance, move.win_margin = _mean_and_margin(totals.wins, deals, error * chance_swing)
    # The luck taken out of each deal can leave the mean just beyond what is possible.
    move.win_chance = min(max(chance, 0), best_chance(searcher, view, action))
    move.win_cost = work.moves[0].win_chance - move.win_chance
    move.win_cost_margin = _mean_and_margin(totals.win_costs, deals, 0.0)[1]
    points_swing = stakes.typical_points * stakes.multiplier
    points_swing *= max(stakes.typical_points / HIGH_STAKES, 1)
    move.points, move.points_margin = _mean_and_margin(totals.points, deals, error * points_swing)
    move.points_cost, move.points_cost_margin = _mean_and_margin(totals.points_costs, deals, 0.0)
    if move.has_tally:
        worth, move.worth_margin = _mean_and_margin(totals.worths, deals, error * stakes.swing)
        move.worth = worth + work.box_lead[0] * stakes.box_bonus
        move.worth_cost, move.worth_cost_margin = _mean_and_margin(totals.worth_costs, deals, 0.0)
    else:
        move.worth, move.worth_margin = move.win_chance, move.win_margin
        move.worth_cost, move.worth_cost_margin = move.win_cost, move.win_cost_margin
    move.error = as_points(searcher, totals.worth_costs.total / deals)
    move.merit = -move.worth_cost - 1e-9 * move.points_cost
    if KNOCK <= action < DRAW or action == BIG_GIN:
        move.undercut, move.clinch = totals.undercuts / deals, totals.clinches / deals
