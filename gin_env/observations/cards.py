"""`cards`: what the shipped policy reads. No feature names a suit, so suits are interchangeable.

One flat vector in five sections: a row for each card of the deck, a row for each of the 11
candidate cards, a row for the table, the candidates' card ids, and the actions worth considering.
At a draw the top discard is the eleventh candidate, so every decision has the same shape.
"""

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

from ..core.actions import BIG_GIN, DISCARD, KNOCK, TAKE
from ..core.cards import BIT, CARDS, HAND_SIZE, NO_CARD, count, lowest_card
from ..core.jit import compiled
from ..core.legal import can_big_gin, refusal
from ..core.melds import best_discards
from ..core.state import DISCARDING, DRAWING, MUST_DRAW, ViewRecord
from ..core.table import top_discard
from .cards_deck import DECK_WIDTH, write_deck_rows
from .cards_hand import HAND_WIDTH, TABLE_WIDTH, write_hand_rows, write_table_row
from .encoding import Encoding
from .house import DEALER_WIDTH, HOUSE_WIDTH, write_house_rules, write_next_dealer
from .memory import MEMORY_WIDTH, write_memory

VERSION = 1
"""The version that `encode` writes, and that the offsets below describe."""

CANDIDATES = HAND_SIZE + 1
# A policy picks a slot: discard a candidate, knock with one, leave the top discard, or take it.
KNOCK_SLOTS = CANDIDATES
LEAVE_SLOT = 2 * CANDIDATES
TAKE_SLOT = LEAVE_SLOT + 1
SLOTS = TAKE_SLOT + 1
EMPTY = -1

HAND_START = CARDS * DECK_WIDTH
TABLE_START = HAND_START + CANDIDATES * HAND_WIDTH
IDS_START = TABLE_START + TABLE_WIDTH
SLOTS_START = IDS_START + CANDIDATES
SIZE = SLOTS_START + SLOTS
MEMORY_START = SIZE + HOUSE_WIDTH + DEALER_WIDTH
SIZE_V3 = MEMORY_START + MEMORY_WIDTH
LOW, HIGH = -2.0, 110.0


@compiled
def encode(view: ViewRecord, out: NDArray[np.float32]) -> None:
    """Fill `out`, of shape (SIZE,). The focus is the card on offer, or the one just taken."""
    table = view.table
    for place in range(IDS_START):
        out[place] = 0
    for place in range(IDS_START, SIZE):
        out[place] = EMPTY
    moving = table.to_move == view.seat
    focus = NO_CARD
    if moving and table.phase <= DISCARDING:
        focus = table.taken if table.phase == DISCARDING else top_discard(table)
    kept = 0 if focus == NO_CARD else BIT[focus]
    hand = view.hand | kept
    least, best = best_discards(hand, hand ^ kept)

    write_deck_rows(view, hand, out)
    write_table_row(view, hand, least, best, out[TABLE_START:])
    write_hand_rows(view, hand, focus, least, out[HAND_START:])
    # Passing up gin, or knocking with more deadwood than needed, is legal but never right.
    choosing = moving and table.phase == DISCARDING and not can_big_gin(table, hand)
    discards = hand ^ kept if choosing and least > 0 else 0
    knocks = best if choosing and least <= table.knock_limit else 0
    cards = hand
    for slot in range(count(hand)):
        card, bit = lowest_card(cards), cards & -cards
        cards ^= bit
        out[IDS_START + slot] = card
        out[SLOTS_START + slot] = DISCARD + card if discards & bit else EMPTY
        out[SLOTS_START + KNOCK_SLOTS + slot] = KNOCK + card if knocks & bit else EMPTY
    if moving and table.phase <= DRAWING:
        out[SLOTS_START + LEAVE_SLOT] = refusal(table)
        out[SLOTS_START + TAKE_SLOT] = EMPTY if table.phase == MUST_DRAW else TAKE
    elif moving and table.phase == DISCARDING and not choosing:
        out[SLOTS_START + LEAVE_SLOT] = BIG_GIN


@compiled
def encode_v2(view: ViewRecord, out: NDArray[np.float32]) -> None:
    """Version 1, and then the house rules."""
    encode(view, out)
    write_house_rules(view.table, out, SIZE)


@compiled
def encode_v3(view: ViewRecord, out: NDArray[np.float32]) -> None:
    """Version 2, and then who deals next and the memory of the rival."""
    encode_v2(view, out)
    write_next_dealer(view.table, out, SIZE + HOUSE_WIDTH)
    write_memory(view, view.seat, out, MEMORY_START)


ENCODINGS = (
    Encoding("cards", 1, lambda _: Box(LOW, HIGH, (SIZE,)), encode, remembers=False),
    Encoding(
        "cards", 2, lambda _: Box(LOW, HIGH, (SIZE + HOUSE_WIDTH,)), encode_v2, remembers=False
    ),
    Encoding("cards", 3, lambda _: Box(LOW, HIGH, (SIZE_V3,)), encode_v3),
)
