"""The luck of a draw, as features whose weights the critic and the value network learn.

Taking it out of a return lowers the noise, as a control variate does, and adds no bias.
"""

from enum import IntEnum, auto

from numba import int64

from gin_env.core.cards import BIT, EVERY_SUIT, ONE_SUIT, count, highest_value, lowest_card
from gin_env.core.deck import next_draw, stock_cards
from gin_env.core.jit import compiled
from gin_env.core.melds import completers, points, unmelded
from gin_env.core.outs import count_outs, meld_gain
from gin_env.core.state import GameRecord

from ..dense import Floats
from ..stakes import StakesRecord
from .facts import after_layoffs, knock_payoff


class Luck(IntEnum):
    """What a card does for the one who draws it, and for the other player."""

    DROP = 0
    IS_OUT = auto()
    GAIN = auto()
    LOOSE = auto()
    GIN = auto()
    BIG_GIN = auto()
    NEXT_OUTS = auto()
    NEXT_GAIN = auto()
    NEXT_GIN_OUTS = auto()
    NEXT_COMPLETERS = auto()
    KNOCK = auto()
    KNOCK_REWARD = auto()
    FEEDS = auto()
    FEEDS_GIN = auto()
    DENIES = auto()
    DENIES_GIN = auto()


LUCK_FEATURES = len(Luck)


@compiled
def write_luck(game: GameRecord, stakes: StakesRecord, out: Floats) -> None:
    """Describe the card that the mover is about to draw, less the mean over the whole stock.

    Any weighted sum of these has mean zero, so taking it from a return adds no bias.
    """
    seat, limit = int64(game.table.to_move), int64(game.table.knock_limit)
    hand, other, stock = game.hands[seat], game.hands[1 - seat], stock_cards(game)
    loose, other_loose, other_wants = unmelded(hand), unmelded(other), completers(other)
    defended, unchanged = after_layoffs(hand, other), count_outs(hand, stock, limit)
    drawn, share = game.deck[next_draw(game)], 1 / game.table.stock
    out[:LUCK_FEATURES] = 0
    cards = stock
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        weight = (card == drawn) - share
        after, gain = meld_gain(hand, loose, card)
        spare = unmelded(hand | BIT[card])
        out[Luck.DROP] += weight * (points(loose) - after) * 0.1
        out[Luck.IS_OUT] += weight * (gain > 0)
        out[Luck.GAIN] += weight * gain * 0.1
        out[Luck.LOOSE] += weight * count(spare) * 0.3
        if after == 0:
            out[Luck.GIN] += weight
            out[Luck.BIG_GIN] += weight * (spare == 0)
        else:
            kept = hand ^ BIT[card] ^ _costliest(spare)
            same = kept == hand and gain <= 0
            outs, gains, gins, _ = unchanged if same else count_outs(kept, stock ^ BIT[card], limit)
            out[Luck.NEXT_OUTS] += weight * outs * 0.3
            out[Luck.NEXT_GAIN] += weight * gains * 0.03
            out[Luck.NEXT_GIN_OUTS] += weight * gins * 0.5
            out[Luck.NEXT_COMPLETERS] += weight * count(completers(spare) & stock) * 0.3
        if 0 < after <= limit:
            out[Luck.KNOCK] += weight
            out[Luck.KNOCK_REWARD] += weight * knock_payoff(game, stakes, seat, after, defended)
        if other_wants & BIT[card]:
            other_after, other_gain = meld_gain(other, other_loose, card)
            if other_gain > 0:
                # A card that is kept is denied to the other player; one thrown back feeds them.
                fed = after == points(loose)
                out[Luck.FEEDS if fed else Luck.DENIES] += weight * (0.5 + other_gain * 0.05)
                out[Luck.FEEDS_GIN if fed else Luck.DENIES_GIN] += weight * (other_after == 0)


@compiled
def _costliest(cards: int) -> int:
    """The bitboard of the first card of the highest value, or 0 for no cards."""
    dearest = cards & (ONE_SUIT & -1 << max(highest_value(cards) - 1, 0)) * EVERY_SUIT
    return dearest & -dearest
