"""A playout: make a move in a sampled deal, play on a little, and ask the value network.

The luck of each draw is taken out, which lowers the noise and adds no bias.
"""

from typing import NamedTuple

from numba import int64, uint64

from gin_env.core.actions import BIG_GIN, DISCARD, DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import BIT, CARDS, lowest_card
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable, refusal
from gin_env.core.melds import MORE_THAN_ANY_DEADWOOD, best_discards
from gin_env.core.outs import outs_among
from gin_env.core.past import forget
from gin_env.core.state import DISCARDING, MUST_DRAW, ROUND_OVER, GameRecord, ViewRecord
from gin_env.core.stepping import last_points
from gin_env.core.transition import step
from gin_env.core.view import observe
from gin_env.observations.cards import KNOCK_SLOTS, SLOTS

from ..model.functions import sigmoid
from ..model.hand_model.forward import read_round, sample_hand
from ..model.policy.forward import PROBABILITIES_AT, best_move, likeliest_action
from ..model.stakes import chance_payoff, payoff, solve
from ..model.value.forward import (
    CHANCE_PAYOFF,
    KNOCKS,
    PAYOFF,
    POINTS,
    POINTS_UNIT,
    SURE,
    TAKES,
    draw_luck,
    knock_case,
    own_edge,
    run_value,
)
from .deals import build_deal
from .searcher import Searcher, rival_style

DEAL, BRANCH = range(2)
"""Indices into `Searcher.games`: the sampled deal, and the copy of it that is played."""
# Beyond this logit, the value network's guess at whether a seat takes saves asking the policy.
_SURE_OF_A_TAKE = 4.0
# The payoff that a discard costs, on average, if the rival melds it.
_FEEDING_COST = 0.23


class Outcome(NamedTuple):
    """What a playout comes to, for the seat that made its first move."""

    payoff: float
    points: float
    chance_payoff: float


@compiled
def playout(searcher: Searcher, action: int, turns: int) -> Outcome:
    """Make a move in a copy of the searcher's deal, and let the policy play `turns` turns in all.

    If the mover remembers earlier rounds, the rival takes and knocks as that memory predicts.
    """
    games, view, says = searcher.games, searcher.views[0], searcher.value.work
    games[BRANCH] = games[DEAL]
    game, stakes = games[BRANCH], searcher.stakes[0]
    table, seat, unit = game.table, int64(game.table.to_move), POINTS_UNIT * stakes.multiplier
    move, has_begun, lucky_payoff, lucky_points, lucky_chance = action, False, 0.0, 0.0, 0.0
    while table.phase < ROUND_OVER:
        sign = 1 if table.to_move == seat else -1
        if table.phase != DISCARDING and move not in (TAKE, PASS):
            run_value(searcher.value, game, stakes, seat)
            turns -= has_begun
            if turns == 0:
                return Outcome(
                    sign * says[PAYOFF] - lucky_payoff,
                    (sign * says[POINTS] - lucky_points) * unit,
                    sign * says[CHANCE_PAYOFF] - lucky_chance,
                )
            if has_begun and (table.phase == MUST_DRAW or abs(says[TAKES]) > _SURE_OF_A_TAKE):
                move = TAKE if table.phase != MUST_DRAW and says[TAKES] > 0 else refusal(table)
        if move < 0:
            observe(game, int64(table.to_move), view)
            is_read = table.to_move != seat and game.remembered > 0
            move = (
                _rivals_move(searcher, game, view) if is_read else best_move(searcher.policy, view)
            )
        if move == DRAW:
            on_payoff, on_points, on_chance = draw_luck(searcher.value, game, stakes)
            lucky_payoff += sign * on_payoff
            lucky_points += sign * on_points
            lucky_chance += sign * on_chance
        elif move in (TAKE, PASS):
            _bury_top_of_stock(game)
        step(game, move)
        move, has_begun = -1, True
    won = last_points(game, seat)
    return Outcome(
        payoff(stakes, seat, won) - lucky_payoff,
        won - lucky_points * unit,
        chance_payoff(stakes, seat, won) - lucky_chance,
    )


@compiled
def feeding_luck(game: GameRecord, action: int, danger: float) -> float:
    """The luck, as a payoff, in whether the rival melds a discard. `danger` is the chance of that.

    That is a third of the noise in a discard's value.
    """
    rival = game.hands[1 - game.table.to_move]
    fed = outs_among(rival, BIT[action - DISCARD], MORE_THAN_ANY_DEADWOOD) != 0
    return _FEEDING_COST * (danger - fed)


@compiled
def _rivals_move(searcher: Searcher, game: GameRecord, view: ViewRecord) -> int:
    """The policy's move, but it knocks as the value network predicted at the draw."""
    forget(view)
    policy, move = searcher.policy, best_move(searcher.policy, view)
    if view.table.phase != DISCARDING or move == BIG_GIN:
        return move
    left, best = best_discards(view.hand, discardable(view.table, view.hand))
    if left == 0 or left > view.table.knock_limit:
        return move
    departure = searcher.value.work[KNOCKS + knock_case(left, move >= KNOCK)]
    chance = sigmoid(departure + (SURE if move >= KNOCK else -SURE))
    # Every branch of a deal has the same stream, so they meet the same rival.
    if random_below(game.stream, 100) + 0.5 < 100 * chance:
        return move if move >= KNOCK else KNOCK + lowest_card(best)
    policy.work[PROBABILITIES_AT + KNOCK_SLOTS : PROBABILITIES_AT + SLOTS] = -1
    return likeliest_action(policy)


@compiled
def _bury_top_of_stock(game: GameRecord) -> None:
    """Move the stock's top card to the bottom, on a turn in which nobody draws it.

    The order is random, so no odds change. Every move tried in this deal then meets the same cards
    on the same later turns, which lowers the noise between them.
    """
    top = CARDS - game.table.stock
    skipped = game.deck[top]
    for card in range(top, CARDS - 1):
        game.deck[card] = game.deck[card + 1]
    game.deck[CARDS - 1] = skipped


@compiled
def consider(searcher: Searcher, view: ViewRecord) -> None:
    """Solve this view's stakes and run the hand model's trunk, before any deal is sampled."""
    edge = own_edge(searcher.value, view) * (1 - 2 * view.seat)
    solve(
        searcher.stakes[0], view.table, int64(view.rounds), edge, searcher.policy.curves[0].solver
    )
    read_round(searcher.hands, view, rival_style(searcher, view))


@compiled
def deal_again(searcher: Searcher, view: ViewRecord, stream: Stream) -> None:
    build_deal(view, sample_hand(searcher.hands, view, stream), stream, searcher.games[DEAL])
    searcher.games[DEAL].stream[0] = stream[0] ^ stream[0] >> uint64(29)
