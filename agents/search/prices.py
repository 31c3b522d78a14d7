"""A move's price: the chance of winning the match after it, the round's points, and the worth.

`model/stakes.py` defines the worth. Here all three are from the mover's side.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, TAKE
from gin_env.core.cards import BIT, lowest_card
from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin, can_big_gin, discardable, is_legal
from gin_env.core.melds import best_discards, deadwood
from gin_env.core.scoring import showdown_points
from gin_env.core.state import (
    DISCARDING,
    MATCH_OVER,
    NOBODY,
    ROUND_OVER,
    GameRecord,
    TableRecord,
    ViewRecord,
)
from gin_env.core.stepping import Integers
from gin_env.core.table import top_discard
from gin_env.core.tally import final_score
from gin_env.core.view import observe

from ..model.policy.forward import best_move
from ..model.stakes import Doubles, StakesRecord, has_tally, solve
from ..model.value.forward import CHANCE_PAYOFF, PAYOFF, POINTS, POINTS_UNIT, run_value
from .playouts import DEAL, Outcome, consider, deal_again, playout
from .searcher import Searcher

NO_ACTION = -1
PRICING_TURNS = 4
LEAST_RISK = 0.01
"""A move that plays on keeps at least this share of the risk of losing the match."""


class Price(NamedTuple):
    chance: float
    points: float
    worth: float


@compiled
def turns_left(table: TableRecord) -> int:
    """The turns after this one, if every card comes from the stock. The mover has drawn."""
    return min(table.stock - table.rules.stock_reserve, table.rules.max_turns - table.turns - 1)


@compiled
def ends_round(table: TableRecord, action: int) -> bool:
    return action == BIG_GIN or (action < DRAW and (action >= KNOCK or turns_left(table) == 0))


@compiled
def wins_for_sure(view: ViewRecord, action: int) -> bool:
    """Whether a legal move is gin, or takes the card for gin, and the bonus wins the match."""
    table, hand = view.table, view.hand
    if action == TAKE:
        eleven = hand | BIT[top_discard(table)]
        is_big = table.rules.big_gin and deadwood(eleven) == 0
        is_gin = best_discards(eleven, hand)[0] == 0
    else:
        is_big = action == BIG_GIN
        is_gin = KNOCK <= action < DRAW and deadwood(hand ^ BIT[action - KNOCK]) == 0
    needed = table.rules.target_score - table.scores[view.seat]
    return (is_big and showdown_points(table, 0, 0, True) >= needed) or (
        is_gin and showdown_points(table, 0, 0, False) >= needed
    )


@compiled
def sure_win(view: ViewRecord) -> int:
    """For the seat to move: a move that wins the match whatever is hidden, or NO_ACTION."""
    table, hand = view.table, view.hand
    if table.phase != DISCARDING:
        action = int64(TAKE)
    elif can_big_gin(table, hand):
        action = best_gin(table, hand)
    else:
        action = KNOCK + lowest_card(best_discards(hand, discardable(table, hand))[1])
    return action if is_legal(table, hand, action) and wins_for_sure(view, action) else NO_ACTION


@compiled
def _as_price(stakes: StakesRecord, seat: int, outcome: Outcome, is_exact: bool) -> Price:
    """Without a tally the worth is the chance, apart from a tie-break too small to show."""
    sign = 1 - 2 * seat
    worth = sign * stakes.worth + seat * (not stakes.has_tally) + stakes.swing * outcome.payoff
    chance = seat + sign * stakes.chance + stakes.chance_swing * outcome.chance_payoff
    return Price(chance if is_exact or stakes.has_tally else worth, outcome.points, worth)


@compiled
def as_points(searcher: Searcher, worth: float) -> float:
    """A difference in the worth as points of this round, which mean the same at any score."""
    return worth / searcher.stakes[0].per_point


@compiled
def best_chance(searcher: Searcher, view: ViewRecord, action: int) -> float:
    """The most that a move's chance can be, whatever the value network says."""
    if ends_round(view.table, action) or wins_for_sure(view, action):
        return 1.0
    chance = searcher.stakes[0].chance
    return 1 - LEAST_RISK * (chance if view.seat else 1 - chance)


@compiled
def price(searcher: Searcher, action: int, turns: int) -> Price:
    """A move's price in the searcher's current deal.

    With the luck of the draws taken out, one deal's chance may lie outside 0 to 1.
    """
    table, outcome = searcher.games[DEAL].table, playout(searcher, action, turns)
    return _as_price(searcher.stakes[0], int64(table.to_move), outcome, ends_round(table, action))


@compiled
def play_out(
    searcher: Searcher,
    view: ViewRecord,
    actions: Integers,
    deals: int,
    stream: Stream,
    wins: Doubles,
    points: Doubles,
    worths: Doubles,
) -> None:
    """Make each legal action in the same fresh deals, for the seat to move.

    Each price goes to place `deal * len(actions) + index` of the three arrays.
    """
    consider(searcher, view)
    for deal in range(deals):
        deal_again(searcher, view, stream)
        for index in range(len(actions)):
            place = deal * len(actions) + index
            chance, points[place], worths[place] = price(searcher, actions[index], PRICING_TURNS)
            wins[place] = 1.0 if wins_for_sure(view, actions[index]) else chance


@compiled
def appraise(searcher: Searcher, game: GameRecord, seat: int) -> tuple[float, float]:
    """A seat's chance and worth between equals. It sees both hands, so no player may use it.

    Under a tally this worth is the whole final margin, with the boxes of earlier rounds.
    """
    table, stakes, view = game.table, searcher.stakes[0], searcher.views[0]
    rules, mover = table.rules, int64(table.to_move)
    if table.phase == MATCH_OVER:
        chance = 0.5 if game.winner == NOBODY else np.float64(game.winner == seat)
        margin = final_score(game, seat) - final_score(game, 1 - seat)
        return chance, np.float64(margin) if has_tally(rules) else chance
    finished = game.rounds - (table.phase == ROUND_OVER)
    solve(stakes, table, int64(finished), 0.0, searcher.policy.curves[0].solver)
    outcome, is_sure = Outcome(0.0, 0.0, 0.0), False
    if table.phase < ROUND_OVER:
        observe(game, mover, view)
        is_sure = sure_win(view) != NO_ACTION
        if table.phase == DISCARDING:
            searcher.games[DEAL] = game
            outcome = playout(searcher, best_move(searcher.policy, view), 1)
        else:
            run_value(searcher.value, game, stakes, NOBODY)
            says, unit = searcher.value.work, POINTS_UNIT * stakes.multiplier
            outcome = Outcome(
                np.float64(says[PAYOFF]), says[POINTS] * unit, np.float64(says[CHANCE_PAYOFF])
            )
    chance, _, worth = _as_price(stakes, mover, outcome, False)
    chance = 1.0 if is_sure else min(max(chance, 0), 1)
    if seat != mover:
        chance, worth = 1 - chance, -worth
    boxes = rules.box_bonus * (game.boxes[seat] - game.boxes[1 - seat])
    return chance, worth + boxes if stakes.has_tally else chance
