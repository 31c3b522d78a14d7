"""`planes`: the position as ten 4×13 planes. docs/environment.md has the table."""

import numpy as np
from gymnasium.spaces import Box
from numba import int64, uint64
from numpy.typing import NDArray

from ..core.actions import PASS
from ..core.cards import BIT, CARDS, NO_CARD, RANKS, SUITS, write_cards
from ..core.deck import dealt_stock
from ..core.jit import compiled
from ..core.state import (
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    ROUND_OVER,
    ViewRecord,
)
from ..core.table import top_discard
from .encoding import Encoding
from .house import HOUSE_WIDTH, write_house_rules, write_next_dealer
from .memory import LARGEST, write_memory

VERSION = 1

HAND, UPCARD, PILE, DISCARDED, RIVAL_DISCARDED = range(5)
KNOWN, RIVAL_KNOWN, DECLINED, RIVAL_DECLINED, STATUS = range(5, 10)
MEMORY = STATUS + 1
SHAPE = (STATUS + 1, SUITS, RANKS)

# The cells of the STATUS plane that follow the one-hot phase.
TO_MOVE, FIRST, STOCK, TURNS, KNOCK_LIMIT, SCORE, RIVAL_SCORE, HOUSE = range(7, 15)
_TOP_KNOCK_LIMIT = 100


@compiled
def encode(view: ViewRecord, planes: NDArray[np.float32]) -> None:
    out = planes.flat  # A flat iterator, since Numba is slow to reshape an array.
    table, me, top = view.table, view.seat, top_discard(view.table)
    write_cards(planes, HAND * CARDS, view.hand)
    write_cards(planes, UPCARD * CARDS, BIT[top] * (top != NO_CARD))
    write_cards(planes, PILE * CARDS, table.pile_cards)
    for side in range(2):
        write_cards(planes, (DISCARDED + side) * CARDS, 0)
        write_cards(planes, (KNOWN + side) * CARDS, table.known[me ^ side])
        write_cards(planes, (DECLINED + side) * CARDS, table.declined[me ^ side])
    write_cards(planes, STATUS * CARDS, 0)

    # After the opening passes, every second move is a discard, and the seats take turns.
    log, share, number = view.log, 1 / max(table.turns, 1), 0.0
    passes = (log[0, LOG_ACTION] == PASS) + (log[1, LOG_ACTION] == PASS)
    side = int64(log[passes, LOG_SEAT] != me)
    plane, other = (DISCARDED + side) * CARDS, (RIVAL_DISCARDED - side) * CARDS
    for move in range(uint64(passes + 1), uint64(passes + 2 * table.turns), uint64(2)):
        number += 1
        out[uint64(plane + log[move, LOG_CARD])] = number * share
        plane, other = other, plane

    status, target = STATUS * CARDS, table.rules.target_score
    out[status + table.phase] = 1
    out[status + TO_MOVE] = (table.to_move == me) & (table.phase < ROUND_OVER)
    out[status + FIRST] = table.first == me
    out[status + STOCK] = table.stock / dealt_stock(table.rules)
    out[status + TURNS] = table.turns / table.rules.max_turns
    out[status + KNOCK_LIMIT] = table.knock_limit / _TOP_KNOCK_LIMIT
    out[status + SCORE] = min(table.scores[me] / target, 1)
    out[status + RIVAL_SCORE] = min(table.scores[1 - me] / target, 1)


@compiled
def encode_v2(view: ViewRecord, planes: NDArray[np.float32]) -> None:
    """Version 1, with the house rules in cells that it leaves empty."""
    encode(view, planes)
    write_house_rules(view.table, planes.flat, STATUS * CARDS + HOUSE)


@compiled
def encode_v3(view: ViewRecord, planes: NDArray[np.float32]) -> None:
    """Version 2 with who deals next, and one more plane for the memory of the rival."""
    encode_v2(view, planes)
    write_next_dealer(view.table, planes.flat, STATUS * CARDS + HOUSE + HOUSE_WIDTH)
    write_cards(planes, MEMORY * CARDS, 0)
    write_memory(view, view.seat, planes.flat, MEMORY * CARDS)


ENCODINGS = (
    Encoding("planes", VERSION, lambda _: Box(0, 1, SHAPE), encode, remembers=False),
    Encoding("planes", 2, lambda _: Box(0, 1, SHAPE), encode_v2, remembers=False),
    Encoding("planes", 3, lambda _: Box(-LARGEST, LARGEST, (MEMORY + 1, SUITS, RANKS)), encode_v3),
)
