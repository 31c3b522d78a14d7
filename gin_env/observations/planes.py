"""`planes`: the position as ten 4×13 planes. docs/environment.md has the table."""

import numpy as np
from numpy.typing import NDArray

from ..core.actions import PASS
from ..core.cards import BIT, CARDS, NO_CARD, RANKS, SUITS
from ..core.jit import compiled
from ..core.state import (
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    MATCH_OVER,
    ROUND_OVER,
    STOCK_SIZE,
    ViewRecord,
)
from ..core.table import top_discard

VERSION = 1

HAND, UPCARD, PILE, DISCARDED, RIVAL_DISCARDED = range(5)
KNOWN, RIVAL_KNOWN, DECLINED, RIVAL_DECLINED, STATUS = range(5, 10)
SHAPE = (STATUS + 1, SUITS, RANKS)

# The cells of the STATUS plane that follow the one-hot phase.
TO_MOVE, FIRST, STOCK, TURNS, KNOCK_LIMIT, SCORE, RIVAL_SCORE = range(
    MATCH_OVER + 1, MATCH_OVER + 8
)
_TOP_KNOCK_LIMIT = 100


@compiled
def _fill(out: np.flatiter, plane: int, cards: int) -> None:
    # One plane at a time and with no branch, this compiles to vector instructions.
    for card in range(CARDS):
        out[plane * CARDS + card] = cards & BIT[card] != 0


@compiled
def encode(view: ViewRecord, planes: NDArray[np.float32]) -> None:
    out = planes.flat  # Numba is slow to reshape.
    table, me, top = view.table, view.seat, top_discard(view.table)
    _fill(out, HAND, view.hand)
    _fill(out, UPCARD, 0 if top == NO_CARD else BIT[top])
    _fill(out, PILE, table.pile_cards)
    _fill(out, DISCARDED, 0)
    _fill(out, RIVAL_DISCARDED, 0)
    _fill(out, KNOWN, table.known[me])
    _fill(out, RIVAL_KNOWN, table.known[1 - me])
    _fill(out, DECLINED, table.declined[me])
    _fill(out, RIVAL_DECLINED, table.declined[1 - me])
    _fill(out, STATUS, 0)

    # After the opening passes, every second move is a discard.
    log, share = view.log, 1 / max(table.turns, 1)
    passes = (log[0, LOG_ACTION] == PASS) + (log[1, LOG_ACTION] == PASS)
    for turn in range(table.turns):
        move = passes + 2 * turn + 1
        plane = DISCARDED + (log[move, LOG_SEAT] != me)
        out[plane * CARDS + np.uint8(log[move, LOG_CARD])] = (turn + 1) * share

    status, target = STATUS * CARDS, table.rules.target_score
    out[status + table.phase] = 1
    out[status + TO_MOVE] = (table.to_move == me) & (table.phase < ROUND_OVER)
    out[status + FIRST] = table.first == me
    out[status + STOCK] = table.stock / STOCK_SIZE
    out[status + TURNS] = table.turns / table.rules.max_turns
    out[status + KNOCK_LIMIT] = table.knock_limit / _TOP_KNOCK_LIMIT
    out[status + SCORE] = min(table.scores[me] / target, 1)
    out[status + RIVAL_SCORE] = min(table.scores[1 - me] / target, 1)
