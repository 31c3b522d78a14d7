"""Which moves the seat to move may make, from the table and its own hand."""

import numpy as np
from numpy.typing import NDArray

from .actions import BIG_GIN, DISCARD, DRAW, KNOCK, PASS, TAKE
from .cards import BIT, HAND_SIZE, NO_CARD, lowest_card, write_cards
from .jit import compiled
from .melds import best_discards, deadwood, deadwood_after_discard
from .state import DISCARDING, DRAWING, MUST_DRAW, SECOND_OFFER, TableRecord


@compiled
def discardable(table: TableRecord, hand: int) -> int:
    return hand if table.taken == NO_CARD else hand & ~BIT[table.taken]


@compiled
def knockable(table: TableRecord, hand: int) -> int:
    """The cards whose discard allows a knock."""
    if deadwood_after_discard(hand) > table.knock_limit:
        return 0
    cards, found = discardable(table, hand), 0
    while cards:
        card = cards & -cards
        cards ^= card
        if deadwood(hand ^ card) <= table.knock_limit:
            found |= card
    return found


@compiled
def can_big_gin(table: TableRecord, hand: int) -> bool:
    return table.rules.big_gin and deadwood(hand) == 0


@compiled
def best_gin(table: TableRecord, hand: int) -> int:
    """For a hand that can claim big gin: that action, or a plain gin where that pays more."""
    if table.rules.big_gin_bonus >= table.rules.gin_bonus:
        return BIG_GIN
    left, discards = best_discards(hand, discardable(table, hand))
    return BIG_GIN if left else KNOCK + lowest_card(discards)


@compiled
def refusal(table: TableRecord) -> int:
    """The action that leaves the top discard: a pass at the opening offer, otherwise a draw."""
    return PASS if table.phase <= SECOND_OFFER else DRAW


@compiled
def is_legal(table: TableRecord, hand: int, action: int) -> bool:
    """Safe for any integer `action`."""
    if table.phase <= DRAWING:
        return action == refusal(table) or (action == TAKE and table.phase != MUST_DRAW)
    if table.phase != DISCARDING:
        return False
    if DISCARD <= action < KNOCK:
        return discardable(table, hand) & BIT[action - DISCARD] != 0
    if KNOCK <= action < DRAW:
        card = discardable(table, hand) & BIT[action - KNOCK]
        return card != 0 and deadwood(hand ^ card) <= table.knock_limit
    return action == BIG_GIN and can_big_gin(table, hand)


@compiled
def write_mask(table: TableRecord, hand: int, mask: NDArray[np.int8]) -> None:
    """Set `mask` to 1 at each legal action and 0 elsewhere."""
    drawing, discarding = table.phase <= DRAWING, table.phase == DISCARDING
    write_cards(mask, DISCARD, discardable(table, hand) if discarding else 0)
    knocks = knockable(table, hand) if discarding else 0
    write_cards(mask, KNOCK, knocks)
    mask[DRAW], mask[PASS] = drawing & (refusal(table) == DRAW), refusal(table) == PASS
    mask[TAKE] = drawing & (table.phase != MUST_DRAW)
    # Eleven melded cards always hold a gin, which spares most hands the check. Six need not.
    may_meld = knocks != 0 or (discarding and table.rules.hand_size < HAND_SIZE)
    mask[BIG_GIN] = may_meld and can_big_gin(table, hand)
