"""Inputs of PPO's critic and of the value network, which no player may see: facts of both hands.

Nothing here reads the order of the stock. The search uses these on deals that it has made up. A
change to a column's meaning needs a new `VERSION`.
"""

from enum import IntEnum, auto

from numba import int64

from gin_env.core.cards import (
    BIT,
    count,
    highest_value,
    lowest_card,
)
from gin_env.core.deck import stock_cards
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import (
    best_discards,
    best_sets,
    deadwood,
    points,
    run_cards,
    unmelded,
)
from gin_env.core.outs import count_outs, meld_gain
from gin_env.core.scoring import layable, showdown_points
from gin_env.core.state import DISCARDING, SECOND_OFFER, GameRecord
from gin_env.core.table import top_discard
from gin_env.observations.columns import names_of

from ..dense import Floats
from ..stakes import CURVE_COLUMNS, CURVE_WIDTH, StakesRecord, payoff

VERSION = 1


class Side(IntEnum):
    """One hand's columns. An out would meld in it, and a spare out is loose in the other hand."""

    DEADWOOD = 0
    LOW_DEADWOOD = auto()
    CAN_KNOCK = auto()
    LOOSE = auto()
    ONE_LOOSE = auto()
    TWO_LOOSE = auto()
    OUTS = auto()
    GAIN = auto()
    GIN_OUTS = auto()
    KNOCK_OUTS = auto()
    OUTS_A_DRAW = auto()
    GINS_A_DRAW = auto()
    GIN_IS_LIVE = auto()
    SPARE_OUTS = auto()
    SPARE_GAIN = auto()
    SPARE_GIN_OUTS = auto()
    GIN_REWARD = auto()
    KNOCK_REWARD = auto()
    OTHER_AFTER_LAYOFFS = auto()
    HIGHEST_LOOSE = auto()
    IS_GIN = auto()
    GIN_REWARD_A_DRAW = auto()


class Shared(IntEnum):
    """The columns after the two hands'. `TOP` is the top discard, and a `REWARD` is a payoff."""

    BIG_GIN = 2 * len(Side)
    DISCARD_FEEDS = auto()
    DISCARD_GIVES_GIN = auto()
    DISCARD_GIVES_KNOCK = auto()
    TOP_IS_OUT = auto()
    TOP_GAIN = auto()
    TOP_DROP = auto()
    TOP_GIVES_KNOCK = auto()
    TOP_GIVES_GIN = auto()
    TOP_REWARD = auto()
    DISCARDING = auto()
    OPENING = auto()
    DRAWS_LEFT = auto()
    FEW_DRAWS_LEFT = auto()
    NO_DRAW_LEFT = auto()
    LIMIT = auto()
    HAS_LAST_DRAW = auto()
    SMALL_WIN_REWARD = auto()
    SMALL_LOSS_REWARD = auto()
    IS_FROZEN = auto()  # An opponent that does not learn is to move.


_SIDE_FACTS = len(Side)
_SIDES = (*names_of(Side, "own_"), *names_of(Side, "other_"))
FACT_COLUMNS = (*_SIDES, *names_of(Shared), *CURVE_COLUMNS)
FACTS = len(FACT_COLUMNS)
IS_FROZEN = int(Shared.IS_FROZEN)


@compiled
def after_layoffs(knocker: int, defender: int) -> int:
    """The defender's deadwood, nearly always exact: every loose card that fits is laid off."""
    sets, loose = best_sets(knocker), unmelded(defender)
    return points(loose ^ layable(sets, run_cards(knocker ^ sets), loose))


@compiled
def knock_payoff(game: GameRecord, stakes: StakesRecord, seat: int, own: int, other: int) -> float:
    """`seat`'s payoff if it knocks with `own` deadwood against `other`."""
    return payoff(stakes, seat, showdown_points(game.table, own, other, False))


@compiled
def _write_side(
    game: GameRecord, stakes: StakesRecord, seat: int, hand: int, other: int, out: Floats
) -> None:
    limit, draws = int64(game.table.knock_limit), max(game.table.stock, 1)
    loose = unmelded(hand)
    own, theirs, defended = points(loose), deadwood(other), after_layoffs(hand, other)
    outs, gain, gins, knocks = count_outs(hand, stock_cards(game), limit)
    spare_outs, spare_gain, spare_gins, _ = count_outs(hand, unmelded(other), limit)
    gin_reward = knock_payoff(game, stakes, seat, 0, theirs)
    knock_reward = knock_payoff(game, stakes, seat, own, defended) if own else gin_reward
    out[Side.DEADWOOD], out[Side.LOW_DEADWOOD] = own / 30, min(own, 15) / 7 - 1
    out[Side.CAN_KNOCK], out[Side.IS_GIN] = own <= limit, own == 0
    out[Side.LOOSE], out[Side.HIGHEST_LOOSE] = count(loose) * 0.3 - 1, highest_value(loose) * 0.1
    out[Side.ONE_LOOSE], out[Side.TWO_LOOSE] = count(loose) <= 1, count(loose) == 2
    out[Side.OUTS], out[Side.GAIN] = outs * 0.3, gain * 0.03
    out[Side.GIN_OUTS], out[Side.KNOCK_OUTS] = gins * 0.6, knocks * 0.4
    out[Side.OUTS_A_DRAW], out[Side.GINS_A_DRAW] = 5 * outs / draws, 10 * gins / draws
    out[Side.SPARE_OUTS], out[Side.SPARE_GAIN] = spare_outs, spare_gain * 0.1
    out[Side.SPARE_GIN_OUTS], out[Side.GIN_IS_LIVE] = spare_gins, gins > 0
    out[Side.GIN_REWARD], out[Side.KNOCK_REWARD] = gin_reward, knock_reward * (own <= limit)
    out[Side.OTHER_AFTER_LAYOFFS] = min(defended, 15) / 7 - 1
    out[Side.GIN_REWARD_A_DRAW] = 8 * gin_reward * gins / draws


@compiled
def write_facts(game: GameRecord, stakes: StakesRecord, out: Floats) -> None:
    """Fill (`FACTS`,) with both hands, the mover's first. IS_FROZEN is left to the caller."""
    table, seat = game.table, int64(game.table.to_move)
    hand, other, limit = game.hands[seat], game.hands[1 - seat], table.knock_limit
    out[2 * _SIDE_FACTS : FACTS] = 0
    if table.phase == DISCARDING:
        # Stand in for the coming choice with the discard that leaves the least deadwood.
        card = lowest_card(best_discards(hand, discardable(table, hand))[1])
        out[Shared.BIG_GIN] = deadwood(hand) == 0
        hand ^= BIT[card]
        after, gain = meld_gain(other, unmelded(other), card)
        out[Shared.DISCARD_FEEDS], out[Shared.DISCARD_GIVES_GIN] = gain > 0, after == 0
        out[Shared.DISCARD_GIVES_KNOCK] = after <= limit and gain > 0
    else:
        after, gain = meld_gain(hand, unmelded(hand), top_discard(table))
        out[Shared.TOP_IS_OUT], out[Shared.TOP_GAIN] = gain > 0, gain * 0.1
        out[Shared.TOP_DROP] = (deadwood(hand) - after) * 0.1
        if after <= limit:
            left = after_layoffs(hand, other) if after else deadwood(other)
            out[Shared.TOP_GIVES_KNOCK], out[Shared.TOP_GIVES_GIN] = 1, after == 0
            out[Shared.TOP_REWARD] = knock_payoff(game, stakes, seat, after, left)
    _write_side(game, stakes, seat, hand, other, out)
    _write_side(game, stakes, 1 - seat, other, hand, out[_SIDE_FACTS:])
    draws_left = table.stock - table.rules.stock_reserve
    out[Shared.DISCARDING] = table.phase == DISCARDING
    out[Shared.OPENING], out[Shared.LIMIT] = table.phase <= SECOND_OFFER, min(limit, 10) * 0.1
    out[Shared.DRAWS_LEFT], out[Shared.FEW_DRAWS_LEFT] = draws_left / 15 - 1, 2 / (1 + draws_left)
    out[Shared.NO_DRAW_LEFT] = draws_left == 0
    out[Shared.HAS_LAST_DRAW] = draws_left % 2 / (1 + 0.2 * draws_left)
    out[Shared.SMALL_WIN_REWARD] = payoff(stakes, seat, 8)
    out[Shared.SMALL_LOSS_REWARD] = payoff(stakes, seat, -8)
    for column in range(CURVE_WIDTH):
        out[FACTS - CURVE_WIDTH + column] = stakes.curves[seat, column]
