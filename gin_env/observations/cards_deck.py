"""The deck section of `cards`: for each card, the evidence on whether the rival holds or wants it.

A *pickup* is a card that the rival took from the pile, a *shed* card one that it discarded, and a
*declined* card one that it left there. A card buried in the pile gets no features of its own: its
row holds only what moves with nearby cards add to it.
"""

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from ..core.actions import DRAW, KNOCK, PASS
from ..core.cards import (
    BIT,
    CARDS,
    EVERY_SUIT,
    FULL_DECK,
    RANKS,
    SUITS,
    VALUE,
    count,
    lowest_card,
    same_rank,
)
from ..core.deck import cards_in_play
from ..core.jit import compiled
from ..core.melds import completers
from ..core.state import LOG_ACTION, LOG_CARD, LOG_SEAT, ViewRecord
from ..core.view import unseen
from .columns import Columns, column_names

_columns = Columns()
UNSEEN, RIVAL_HOLDS, CARD_VALUE, END_RANK, NEXT_TO_END, REJECTED = _columns.next(6)
OPEN_RUNS, UNREFUTED_RUNS, RUNS_WITH_PICKUP, OPEN_NEIGHBOURS = _columns.next(4)
OPEN_SET, OPEN_FOUR, COMPLETES_PICKUPS, PICKUP_PARTNER, PICKUP_EXTENSION = _columns.next(5)
# A trio of columns is for cards one rank away in the suit, two ranks away, and of the same rank.
NEAR_PICKUP, NEAR_SHED, NEAR_RECENT_SHED, NEAR_DECLINED, NEAR_RECENT_DECLINED = _columns.next(5, 3)
SHED_NEXT_RANKS, ABOVE_RECENT_SHED, SHED_LOWER, RECENT_SHED_VALUE, PICKUPS = _columns.next(5)
HIDDEN_SHARE, TURNS, KNOCK_LIMIT, STOCK, CARD_RANK = _columns.next(5)
DECK_WIDTH = _columns.width
DECK_COLUMNS = column_names(globals(), "UNSEEN", "DECK_WIDTH")

FADE = 0.65
"""The weight of each of the rival's moves, relative to its next one of that kind."""
END_CARDS = (1 | 1 << RANKS - 1) * EVERY_SUIT
NEXT_TO_END_CARDS = (2 | 1 << RANKS - 2) * EVERY_SUIT


def _near_cells(card: int) -> list[int]:
    """For each of a card's seven neighbours, the offset of the cell that counts this card.

    Add a trio's first column to it. A neighbour beyond the ace or the king gives -1.
    """
    rank = card % RANKS
    in_suit = [
        (card + step) * DECK_WIDTH + abs(step) - 1 if 0 <= rank + step < RANKS else -1
        for step in (-2, -1, 1, 2)
    ]
    return in_suit + [each * DECK_WIDTH + 2 for each in range(rank, CARDS, RANKS) if each != card]


# A missing neighbour adds zero to some cell, which is faster than a branch around it.
_NEAR_CELLS = np.array([_near_cells(card) for card in range(CARDS)], np.int16)
_NEAR_EXISTS = (_NEAR_CELLS >= 0).astype(np.float32)
_NEAR_CELLS = _NEAR_CELLS.clip(0).astype(np.uint16)


@compiled
def _mark_near(out: NDArray[np.float32], card: int, trio: int, amount: float) -> None:
    for place in range(_NEAR_CELLS.shape[1]):
        cell = uint64(_NEAR_CELLS[uint64(card), place] + trio)
        out[cell] += amount * _NEAR_EXISTS[uint64(card), place]


@compiled
def _explain_pickup(out: NDArray[np.float32], card: int, possible: int) -> None:
    """Share one unit of evidence between the melds that the rival can have taken this card for."""
    rank, partners = card % RANKS, same_rank(card) & possible
    sets = count(partners) * (count(partners) - 1) // 2
    lows = range(card - min(rank, 2), card + 1 - max(rank - 10, 0))
    runs = 0
    for low in lows:
        runs += 7 * BIT[low] & ~possible == 0
    share = 1 / max(sets + runs, 1)
    for low in lows:
        if 7 * BIT[low] & ~possible == 0:
            for member in range(low, low + 3):
                out[member * DECK_WIDTH + PICKUP_PARTNER] += share
            if low % RANKS > 0:
                out[(low - 1) * DECK_WIDTH + PICKUP_EXTENSION] += share
            if low % RANKS < 10:
                out[(low + 3) * DECK_WIDTH + PICKUP_EXTENSION] += share
    for other in range(rank, CARDS, RANKS):
        with_it = count(partners) - 1 if partners & BIT[other] else 0
        out[other * DECK_WIDTH + PICKUP_PARTNER] += share * with_it
        out[other * DECK_WIDTH + PICKUP_EXTENSION] += share * (sets - with_it)


@compiled
def _mark_history(view: ViewRecord, out: NDArray[np.float32]) -> float:
    """Mark the cards near the rival's moves. Return its recent discards' mean value, over 10."""
    shed_weight = declined_weight = 1.0
    seen_shed = seen_declined = 0
    value_sum, weight_sum = 0.09, 0.1  # Before any discard, assume a high one.
    for move in range(view.table.moves - 1, -1, -1):
        action, card = view.log[move, LOG_ACTION], int64(view.log[move, LOG_CARD])
        if view.log[move, LOG_SEAT] == view.seat:
            continue
        if action < KNOCK and seen_shed & BIT[card] == 0:
            seen_shed |= BIT[card]
            _mark_near(out, card, NEAR_SHED, 1.0)
            _mark_near(out, card, NEAR_RECENT_SHED, shed_weight)
            out[card * DECK_WIDTH + REJECTED] = shed_weight
            value_sum += shed_weight * VALUE[card] / 10
            weight_sum += shed_weight
            shed_weight *= FADE
        elif action in (DRAW, PASS):
            # The card left on the pile is the one that the previous move names.
            left = int64(view.log[move - 1, LOG_CARD] if action == DRAW else card)
            if seen_declined & BIT[left] == 0:
                seen_declined |= BIT[left]
                _mark_near(out, left, NEAR_DECLINED, 1.0)
                _mark_near(out, left, NEAR_RECENT_DECLINED, declined_weight)
                declined_weight *= FADE
    return value_sum / weight_sum


@compiled
def write_deck_rows(view: ViewRecord, candidates: int, out: NDArray[np.float32]) -> None:
    """Fill the first CARDS * DECK_WIDTH cells of `out`, which must be zero, with a row a card."""
    table, rival = view.table, 1 - view.seat
    hidden, known, shed = unseen(view), table.known[rival], table.discarded[rival]
    possible, rejected = hidden | known, shed | table.declined[rival]
    recent_value = _mark_history(view, out)
    pickups = known
    while pickups:
        _mark_near(out, lowest_card(pickups), NEAR_PICKUP, 1.0)
        _explain_pickup(out, lowest_card(pickups), possible)
        pickups &= pickups - 1
    absent = FULL_DECK ^ cards_in_play(table.rules)
    while absent:  # A small game's missing cards were marked as neighbours too.
        out[lowest_card(absent) * DECK_WIDTH :][:DECK_WIDTH] = 0
        absent &= absent - 1

    # Cards for which the rival may hold the two below, the two beside, or the two above.
    below = possible << 1 & possible << 2
    beside = possible << 1 & possible >> 1
    above = possible >> 1 & possible >> 2
    open_runs = _add(below, beside, above)
    # A rival who refused a card that extends a run is unlikely to be building that run.
    unrefuted_runs = _add(
        below & ~(rejected << 3 | rejected >> 1),
        beside & ~(rejected << 2 | rejected >> 2),
        above & ~(rejected >> 3 | rejected << 1),
    )
    runs_with_pickup = _add(
        below & (known << 1 | known << 2),
        beside & (known << 1 | known >> 1),
        above & (known >> 1 | known >> 2),
    )
    wanted = completers(known)
    hidden_share = (count(hidden) - table.stock) / max(count(hidden), 1)
    turns, limit, stock = min(table.turns, 40) / 16, table.knock_limit * 0.1, table.stock / 31

    # Most columns depend on the rank alone, so the cards are taken a rank at a time.
    for rank in range(RANKS):
        column, value = EVERY_SUIT << rank, VALUE[rank]
        of_rank = count(column & possible)
        next_ranks = 0.5 * count(shed & (column << 1 | column >> 1))
        lower = 0.25 * count(shed & ((1 << value - 1) - 1) * EVERY_SUIT)
        for suit in range(SUITS):
            bit = 1 << 16 * suit + rank
            if bit & (possible | candidates) == 0:
                continue
            row = out[uint64((suit * RANKS + rank) * DECK_WIDTH) :]
            partners = of_rank - (possible & bit != 0)
            row[UNSEEN], row[RIVAL_HOLDS] = hidden & bit != 0, known & bit != 0
            row[CARD_VALUE], row[CARD_RANK] = value * 0.2 - 1, rank / 6 - 1
            row[END_RANK] = column & END_CARDS != 0
            row[NEXT_TO_END] = column & NEXT_TO_END_CARDS != 0
            row[OPEN_RUNS] = 0.5 * _sum_at(open_runs, bit)
            row[UNREFUTED_RUNS] = 0.5 * _sum_at(unrefuted_runs, bit)
            row[RUNS_WITH_PICKUP] = _sum_at(runs_with_pickup, bit)
            row[OPEN_NEIGHBOURS] = 0.5 * count(possible & (bit << 1 | bit >> 1))
            row[OPEN_SET], row[OPEN_FOUR] = partners >= 2, partners == 3
            row[COMPLETES_PICKUPS] = wanted & bit != 0
            row[SHED_NEXT_RANKS], row[SHED_LOWER] = next_ranks, lower
            row[ABOVE_RECENT_SHED] = 2 * (value * 0.1 - recent_value)
            row[RECENT_SHED_VALUE], row[PICKUPS] = 2 * recent_value - 1, 0.5 * count(known)
            row[HIDDEN_SHARE], row[TURNS] = 2 * hidden_share, turns
            row[KNOCK_LIMIT], row[STOCK] = limit, stock**4


@compiled
def _add(first: int, second: int, third: int) -> tuple[int, int]:
    """Count for each card how many of three bitboards hold it, as a ones and a twos bitboard."""
    return first ^ second ^ third, first & second | third & (first ^ second)


@compiled
def _sum_at(digits: tuple[int, int], bit: int) -> int:
    return (digits[0] & bit != 0) + 2 * (digits[1] & bit != 0)
