"""The inputs of the judge, which tells the rival's real hands from those that the model builds.

A hand that is built card by card has too few outs, since its holder kept its cards for them. The
judge sees a finished hand, so it can tell.
"""

import math
from enum import IntEnum, auto

from numba import int64

from gin_env.core.actions import KNOCK
from gin_env.core.cards import BIT, VALUE, count, highest_value, lowest_card
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import best_discards, points, unmelded
from gin_env.core.outs import count_outs
from gin_env.core.scoring import is_undercut, lay_down
from gin_env.core.state import DISCARDING, LOG_ACTION, LOG_SEAT, ViewRecord
from gin_env.core.view import unseen
from gin_env.observations.columns import names_of

from ..dense import Floats
from .inputs import new_outs

LOG_MOST_ODDS = math.log(3)
"""A hand is kept with a chance of a third of its odds of being real, so about three are built."""


class Whole(IntEnum):
    """The input columns that describe a whole hand. A lone card is loose, with no out left."""

    DEADWOOD = 0
    COULD_KNOCK = auto()
    ROOM_TO_KNOCK = auto()
    UNDERCUTS_ME = auto()
    LOOSE = auto()
    ONE_LOOSE = auto()
    TWO_LOOSE = auto()
    THREE_LOOSE = auto()
    HIGHEST_LOOSE = auto()
    LONE = auto()
    LONE_POINTS = auto()
    LONE_ABOVE_LAST_SHED = auto()
    OUTS_GIVEN_UP = auto()
    HELD_LOGITS = auto()


# The hand's outs are counted among each of these kinds of card.
_PLACES = ("in_stock", "in_my_hand", "shed", "declined", "shed_last")
_COUNTS = ("outs", "gain", "gins", "knocks")
COLUMNS = (*names_of(Whole), *(f"{each}_{place}" for place in _PLACES for each in _COUNTS))
JUDGE_INPUTS, _OUTS_AT, _OUTS_WIDTH = len(COLUMNS), len(Whole), len(_COUNTS)


@compiled
def _last_shed(view: ViewRecord) -> int:
    """The rival's latest discard as a bitboard, which is empty before its first."""
    for move in range(view.table.moves - 1, -1, -1):
        if view.log[move, LOG_SEAT] != view.seat and view.log[move, LOG_ACTION] < KNOCK:
            return BIT[view.log[move, LOG_ACTION]]
    return 0


@compiled
def _undercuts_me(view: ViewRecord, hand: int) -> bool:
    """Whether the seat may knock now, and this hand would undercut its best knock."""
    table = view.table
    if table.phase != DISCARDING or table.to_move != view.seat:
        return False
    left, best = best_discards(view.hand, discardable(table, view.hand))
    if left > table.knock_limit:
        return False
    _, _, own, other = lay_down(table, view.hand ^ BIT[lowest_card(best)], hand)
    return is_undercut(table, own, other)


@compiled
def write_whole(view: ViewRecord, hand: int, held_logits: float, out: Floats) -> None:
    """Describe a hand that the rival may hold. `held_logits` is a sum over its hidden cards."""
    table, rival, limit = view.table, 1 - view.seat, int64(view.table.knock_limit)
    loose, stock, last = unmelded(hand), unseen(view) & ~hand, _last_shed(view)
    live, lone, above, left = stock | view.hand, 0, 0, loose
    while left:
        card = lowest_card(left)
        left ^= BIT[card]
        if new_outs(loose ^ BIT[card], card) & live == 0:
            lone, above = lone | BIT[card], above + (VALUE[card] > highest_value(last) > 0)
    room = limit - points(loose)
    out[Whole.DEADWOOD], out[Whole.LOOSE] = points(loose) / 25 - 1, count(loose) / 4 - 1
    out[Whole.COULD_KNOCK], out[Whole.ROOM_TO_KNOCK] = room >= 0, max(room, 0) / 8
    out[Whole.UNDERCUTS_ME] = 2 * _undercuts_me(view, hand)
    out[Whole.ONE_LOOSE], out[Whole.TWO_LOOSE] = count(loose) == 1, count(loose) == 2
    out[Whole.THREE_LOOSE], out[Whole.HIGHEST_LOOSE] = count(loose) == 3, highest_value(loose) / 10
    out[Whole.LONE], out[Whole.LONE_POINTS] = count(lone) / 2, points(lone) / 15
    out[Whole.LONE_ABOVE_LAST_SHED], out[Whole.HELD_LOGITS] = above, held_logits / 4
    out[Whole.OUTS_GIVEN_UP] = count(new_outs(loose, lowest_card(last)) & live) if last else 0
    at = _OUTS_AT
    for cards in (stock, view.hand, table.discarded[rival], table.declined[rival], last):
        outs, gain, gins, knocks = count_outs(hand, cards, limit)
        out[at], out[at + 1], out[at + 2], out[at + 3] = outs / 2, gain / 30, gins, knocks / 2
        at += _OUTS_WIDTH
