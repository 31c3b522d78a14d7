"""The hand and table sections of `cards`. A candidate's row describes the hand without it."""

import numpy as np
from numba import uint64
from numpy.typing import NDArray

from ..core.actions import KNOCK, TAKE
from ..core.cards import EVERY_SUIT, RANK, VALUE, count, highest_value, lowest_card
from ..core.jit import compiled
from ..core.melds import best_sets, deadwood, points, run_cards, unmelded
from ..core.scoring import open_ends
from ..core.state import (
    DISCARDING,
    DRAWING,
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    SECOND_OFFER,
    ViewRecord,
)
from ..core.view import unseen
from .cards_deck import END_CARDS, NEXT_TO_END_CARDS
from .columns import Columns, column_names

_DRAWS_LEFT_STEPS = np.array([0, 1, 2, 3, 5, 9, 15, 21, 25])
_DEADWOOD_STEPS = np.array([0, 1, 2, 3, 4, 5, 6, 8, 10, 15])

# A candidate's row: the card, the deadwood that discarding it leaves, and its neighbours.
_row = Columns()
IS_FOCUS, CARD_VALUE, INVERSE_VALUE, END_RANK, NEXT_TO_END, RIVAL_KNOWS, IS_MELDED = _row.next(7)
LEFT, LEFT_OVER_LEAST, LEFT_KNOCKS, LEFT_IF_LOW, LEFT_IS_LEAST, MELDED_CARDS = _row.next(6)
COSTLIEST_LOOSE, UP_TO_ONE_LOOSE, TWO_LOOSE, THREE_LOOSE = _row.next(4)
LOOSE_ONE_AWAY, LOOSE_TWO_AWAY, MELDED_ONE_AWAY, MELDED_TWO_AWAY = _row.next(4)
LOOSE_OF_RANK, MELDED_OF_RANK, LOOSE_DIAGONAL, SHED_OF_RANK = _row.next(4)
ROW_DISCARDING, ROW_STOCK, ROW_LIMIT = _row.next(3)
HAND_WIDTH = _row.width
HAND_COLUMNS = column_names(globals(), "IS_FOCUS", "HAND_WIDTH")

# The table's row. `LEAST` is the least deadwood after a discard.
_table = Columns()
LIMIT, HIDDEN_CARDS, GIN_BONUS, UNDERCUT_BONUS, BIG_GIN_ALLOWED = _table.next(5)
IS_OFFER, IS_DISCARDING, IS_FIRST, DRAWS_LEFT, TURNS = _table.next(5)
(DRAWS_LEFT_AT_MOST,) = _table.next(1, each=len(_DRAWS_LEFT_STEPS))
(LEAST_AT_MOST,) = _table.next(1, each=len(_DEADWOOD_STEPS))
LEAST, CAN_KNOCK = _table.next(2)
NEEDED, NEEDED_UNDER_45, GIN_WINS, NEEDED_UNDER_15 = _table.next(4, each=2)  # mine, the rival's
LEAD, RIVAL_PICKUPS, OWN_PICKUPS, DEADWOOD, TAKE_GAIN, TOP_MELDS, WITHIN_LIMIT = _table.next(7)
UNSEEN_LAYOFFS, KNOWN_LAYOFFS = _table.next(2)
(LAST_DISCARDS,) = _table.next(1, each=4)
LOWEST_DISCARD, RECENT_PICKUPS, PICKUP_POINTS, MELDED_PICKUPS = _table.next(4)
TABLE_WIDTH = _table.width
TABLE_COLUMNS = column_names(globals(), "LIMIT", "TABLE_WIDTH")


@compiled
def write_hand_rows(
    view: ViewRecord, hand: int, focus: int, least: int, out: NDArray[np.float32]
) -> None:
    """Write HAND_WIDTH cells for each card of `hand`, lowest id first.

    `least` is the least deadwood that a discard can leave, and a *loose* card is in no meld.
    """
    table, all_loose = view.table, unmelded(hand)
    known, shed, limit = table.known[view.seat], table.discarded[view.seat], table.knock_limit
    discarding, stock = table.phase == DISCARDING, table.stock / 16 - 1
    cards = hand
    for slot in range(count(hand)):
        card, bit, row = lowest_card(cards), cards & -cards, out[uint64(slot * HAND_WIDTH) :]
        cards ^= bit
        rank, value, loose = RANK[uint64(card)], VALUE[uint64(card)], unmelded(hand ^ bit)
        melded, left, spare = hand ^ bit ^ loose, points(loose), count(loose)
        one_away, two_away, column = bit << 1 | bit >> 1, bit << 2 | bit >> 2, EVERY_SUIT << rank

        row[IS_FOCUS] = card == focus
        row[CARD_VALUE], row[INVERSE_VALUE] = value * 0.2 - 1, 1 / value
        row[END_RANK], row[NEXT_TO_END] = bit & END_CARDS != 0, bit & NEXT_TO_END_CARDS != 0
        row[RIVAL_KNOWS], row[IS_MELDED] = known & bit != 0, all_loose & bit == 0
        row[LEFT], row[LEFT_OVER_LEAST] = left / 30, max(min(left - least, 20), -10) / 6
        row[LEFT_KNOCKS], row[LEFT_IF_LOW] = left <= limit, min(left, 12) / 6 - 1
        row[LEFT_IS_LEAST], row[MELDED_CARDS] = left == least, count(melded) * 0.2
        row[COSTLIEST_LOOSE] = highest_value(loose) * 0.1
        row[UP_TO_ONE_LOOSE], row[TWO_LOOSE], row[THREE_LOOSE] = spare <= 1, spare == 2, spare == 3
        row[LOOSE_ONE_AWAY], row[LOOSE_TWO_AWAY] = count(loose & one_away), count(loose & two_away)
        row[MELDED_ONE_AWAY] = count(melded & one_away)
        row[MELDED_TWO_AWAY] = count(melded & two_away)
        row[LOOSE_OF_RANK], row[MELDED_OF_RANK] = count(loose & column), count(melded & column) / 2
        row[LOOSE_DIAGONAL] = count(loose & (column << 1 | column >> 1) & ~one_away)
        row[SHED_OF_RANK] = count(shed & (column ^ bit))
        row[ROW_DISCARDING], row[ROW_STOCK], row[ROW_LIMIT] = discarding, stock, limit * 0.1


@compiled
def write_table_row(
    view: ViewRecord, hand: int, least: int, best: int, row: NDArray[np.float32]
) -> None:
    """Write TABLE_WIDTH cells. Discarding a card of the bitboard `best` leaves `least` deadwood."""
    table, rules, seat = view.table, view.table.rules, view.seat
    hidden, known = unseen(view), table.known[1 - seat]
    draws_left = table.stock - rules.stock_reserve

    row[LIMIT], row[HIDDEN_CARDS] = table.knock_limit / 10, (count(hidden) - table.stock) / 10
    row[GIN_BONUS], row[UNDERCUT_BONUS] = rules.gin_bonus / 25, rules.undercut_bonus / 25
    row[BIG_GIN_ALLOWED], row[IS_FIRST] = rules.big_gin, table.first == seat
    row[IS_OFFER], row[IS_DISCARDING] = table.phase <= SECOND_OFFER, table.phase == DISCARDING
    row[DRAWS_LEFT], row[TURNS] = draws_left / 15 - 1, min(table.turns, 40) / 16
    for step, most in enumerate(_DRAWS_LEFT_STEPS):
        row[DRAWS_LEFT_AT_MOST + step] = draws_left <= most
    for step, most in enumerate(_DEADWOOD_STEPS):
        row[LEAST_AT_MOST + step] = least <= most
    row[LEAST], row[CAN_KNOCK] = least / 30, least <= table.knock_limit
    for side in range(2):
        needed = min(max(rules.target_score - table.scores[seat ^ side], 0), 200)
        row[NEEDED + side], row[GIN_WINS + side] = needed / 50 - 1, needed <= rules.gin_bonus
        row[NEEDED_UNDER_45 + side] = 2 * max(1 - needed / 45, 0)
        row[NEEDED_UNDER_15 + side] = 2 * max(1 - needed / 15, 0)
    row[LEAD] = max(min((table.scores[seat] - table.scores[1 - seat]) / 50, 2), -2)
    row[RIVAL_PICKUPS], row[OWN_PICKUPS] = 0.5 * count(known), 0.5 * count(table.known[seat])
    if table.phase <= DRAWING:
        now = deadwood(view.hand)
        row[DEADWOOD], row[TAKE_GAIN] = now / 30, max(min(now - least, 30), -10) / 8
        row[TOP_MELDS] = unmelded(hand) & (hand ^ view.hand) == 0
        row[WITHIN_LIMIT] = now <= table.knock_limit
    if least <= table.knock_limit:
        rest = hand ^ best & -best
        sets = best_sets(rest)
        ends = open_ends(sets, run_cards(rest ^ sets))
        row[UNSEEN_LAYOFFS], row[KNOWN_LAYOFFS] = count(ends & hidden) / 3, count(ends & known)
    discards, lowest = 0, 10
    for move in range(table.moves - 1, -1, -1):
        if view.log[move, LOG_SEAT] == seat:
            continue
        action = view.log[move, LOG_ACTION]
        if action < KNOCK:
            value = VALUE[view.log[move, LOG_CARD]]
            if LAST_DISCARDS + discards < LOWEST_DISCARD:
                row[LAST_DISCARDS + discards] = 2 - value * 0.2
            discards, lowest = discards + 1, min(lowest, value)
        elif action == TAKE and discards <= 12:
            row[RECENT_PICKUPS] += 1 / max(discards, 1)
    row[LOWEST_DISCARD], row[PICKUP_POINTS] = 2 - lowest * 0.2, points(known) / 20
    row[MELDED_PICKUPS] = count(known ^ unmelded(known)) / 3
