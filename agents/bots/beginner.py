"""`beginner`: a player with a newcomer's habits, and none of a random player's.

It never breaks a meld, and knocks as soon as it can. But it overlooks pickups, most of all those
that fill a gap in a run, takes cards that only make a pair, clings to high pairs whose third card
may be long gone, and gives no thought to what the rival is collecting.
"""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import DISCARD, KNOCK, TAKE
from gin_env.core.cards import BIT, VALUE, lowest_card, same_rank
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin, can_big_gin, discardable, refusal
from gin_env.core.melds import best_discards, deadwood, unmelded
from gin_env.core.state import DISCARDING, MUST_DRAW, ViewRecord, Views
from gin_env.core.table import top_discard

# How often each slip is made, in percent.
MISSES_A_SET = 20
MISSES_A_RUN = 40
MISSES_A_GAP = 75
TAKES_FOR_A_PAIR = 50
WORTH_OF_A_PAIR = 7
"""A partner takes this much deadwood off a card, so it keeps two kings and throws a lone four."""


@compiled
def _slips(stream: Stream, percent: int) -> bool:
    return random_below(stream, 100) < percent


@compiled
def _takes(hand: int, top: int, stream: Stream) -> bool:
    eleven, bit = hand | BIT[top], BIT[top]
    pairs = same_rank(top) & unmelded(hand) != 0
    if unmelded(eleven) & bit or best_discards(eleven, hand)[0] >= deadwood(hand):
        return pairs and _slips(stream, TAKES_FOR_A_PAIR)
    fills_a_gap = hand & bit << 1 != 0 and hand & bit >> 1 != 0
    return not _slips(
        stream, MISSES_A_SET if pairs else MISSES_A_GAP if fills_a_gap else MISSES_A_RUN
    )


@compiled
def _least_liked(loose: int, allowed: int) -> int:
    """The highest of the loose cards, with those that have a partner counted as lower."""
    cards, highest, found = loose & allowed, -WORTH_OF_A_PAIR, 0
    while cards:
        card = lowest_card(cards)
        partners = loose & (same_rank(card) | BIT[card] << 1 | BIT[card] >> 1)
        value = VALUE[card] - WORTH_OF_A_PAIR * (partners != 0)
        if value > highest:
            highest, found = value, 0
        found |= BIT[card] * (value == highest)
        cards &= cards - 1
    return found


@compiled
def beginner_move(view: ViewRecord, stream: Stream) -> int:
    table, hand = view.table, view.hand
    if table.phase != DISCARDING:
        takes = table.phase != MUST_DRAW and _takes(hand, top_discard(table), stream)
        return TAKE if takes else refusal(table)
    if can_big_gin(table, hand):
        return best_gin(table, hand)
    allowed = discardable(table, hand)
    left, cheapest = best_discards(hand, allowed)
    if left <= table.knock_limit:
        return KNOCK + random_card(stream, cheapest)
    throws = _least_liked(unmelded(hand), allowed)
    return DISCARD + random_card(stream, throws if throws else cheapest)


@compiled
def beginner_moves(views: Views, stream: Stream, actions: NDArray[np.int64]) -> None:
    for index in range(len(views)):
        actions[index] = beginner_move(views[index], stream)
