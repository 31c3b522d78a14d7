"""`simple`: the strategy of the EAAI-21 competition's baseline player."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import DISCARD, KNOCK, TAKE
from gin_env.core.cards import BIT, write_cards
from gin_env.core.chance import Stream, random_card
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin, can_big_gin, discardable, refusal
from gin_env.core.melds import best_discards, completers
from gin_env.core.state import (
    DISCARDING,
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    MUST_DRAW,
    ViewRecord,
    Views,
)
from gin_env.core.table import top_discard


@compiled
def repeated_discards(view: ViewRecord) -> int:
    """The cards already swapped for the one just drawn, either way. Avoiding them ends loops."""
    drawn = view.log[view.table.moves - 1, LOG_CARD]
    if view.table.discarded[view.seat] & BIT[drawn] == 0:
        return 0
    repeats = 0
    for move in range(1, view.table.moves):
        if view.log[move, LOG_SEAT] == view.seat and view.log[move, LOG_ACTION] < KNOCK:
            got, threw = view.log[move - 1, LOG_CARD], view.log[move, LOG_CARD]
            if got == drawn:
                repeats |= BIT[threw]
            elif threw == drawn:
                repeats |= BIT[got]
    return repeats


@compiled
def _choice(view: ViewRecord) -> tuple[int, int]:
    """An action, or else DISCARD or KNOCK and the cards that are equally good for it."""
    table, hand = view.table, view.hand
    if table.phase != DISCARDING:
        melds_with_hand = completers(hand) & BIT[top_discard(table)] != 0
        return TAKE if melds_with_hand and table.phase != MUST_DRAW else refusal(table), 0
    if can_big_gin(table, hand):
        return best_gin(table, hand), 0
    allowed = discardable(table, hand)
    fresh = allowed & ~repeated_discards(view)
    left, best = best_discards(hand, fresh if fresh else allowed)
    return KNOCK if left <= table.knock_limit else DISCARD, best


@compiled
def simple_move(view: ViewRecord, stream: Stream) -> int:
    action, cards = _choice(view)
    return action + random_card(stream, cards) if cards else action


@compiled
def simple_moves(views: Views, stream: Stream, actions: NDArray[np.int64]) -> None:
    for index in range(len(views)):
        actions[index] = simple_move(views[index], stream)


@compiled
def simple_options(views: Views, marks: NDArray[np.int8]) -> None:
    for index in range(len(views)):
        action, cards = _choice(views[index])
        if cards:
            write_cards(marks[index], action, cards)
        else:
            marks[index, action] = 1
