"""The hand and table sections of `cards`. A candidate's row describes the hand without it."""

import numpy as np
from numpy.typing import NDArray

from ..core.actions import KNOCK, TAKE
from ..core.cards import BIT, EVERY_SUIT, RANKS, VALUE, count, highest_value, same_rank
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

HAND_WIDTH = 28
TABLE_WIDTH = 56
# The columns that code reads back.
IS_FOCUS = 0
LIMIT, HIDDEN_CARDS = 0, 1

_DRAWS_LEFT_STEPS = (0, 1, 2, 3, 5, 9, 15, 21, 25)
_DEADWOOD_STEPS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15)


@compiled
def write_hand_row(
    view: ViewRecord, hand: int, card: int, focus: int, least: int, row: NDArray[np.float32]
) -> None:
    table, bit, rank = view.table, BIT[card], card % RANKS
    loose = unmelded(hand ^ bit)
    melded, left = hand ^ bit ^ loose, points(loose)
    one_away, two_away, column = bit << 1 | bit >> 1, bit << 2 | bit >> 2, EVERY_SUIT << rank
    own_discards = table.discarded[view.seat]

    row[IS_FOCUS] = card == focus
    row[1], row[2] = VALUE[card] * 0.2 - 1, 1 / VALUE[card]
    row[3], row[4] = rank in (0, 12), rank in (1, 11)
    row[5] = table.known[view.seat] & bit != 0
    row[6] = unmelded(hand) & bit == 0
    # What discarding it leaves.
    row[7], row[8] = left / 30, max(min(left - least, 20), -10) / 6
    row[9], row[10], row[11] = left <= table.knock_limit, min(left, 12) / 6 - 1, left == least
    row[12], row[13] = count(melded) * 0.2, highest_value(loose) * 0.1
    row[14], row[15], row[16] = count(loose) <= 1, count(loose) == 2, count(loose) == 3
    # Its neighbours in the hand.
    row[17], row[18] = count(loose & one_away), count(loose & two_away)
    row[19], row[20] = count(melded & one_away), count(melded & two_away)
    row[21], row[22] = count(loose & column), 0.5 * count(melded & column)
    row[23] = count(loose & (column << 1 | column >> 1) & ~one_away)
    row[24] = count(own_discards & same_rank(card))
    row[25], row[26] = table.phase == DISCARDING, table.stock / 16 - 1
    row[27] = table.knock_limit * 0.1


@compiled
def write_table_row(
    view: ViewRecord, hand: int, least: int, best: int, row: NDArray[np.float32]
) -> None:
    table, rules, seat = view.table, view.table.rules, view.seat
    hidden, known = unseen(view), table.known[1 - seat]
    draws_left = table.stock - rules.stock_reserve

    row[LIMIT], row[HIDDEN_CARDS] = table.knock_limit / 10, (count(hidden) - table.stock) / 10
    row[2], row[3], row[4] = rules.gin_bonus / 25, rules.undercut_bonus / 25, rules.big_gin
    row[5], row[6] = table.phase <= SECOND_OFFER, table.phase == DISCARDING
    row[7], row[8], row[9] = table.first == seat, draws_left / 15 - 1, min(table.turns, 40) / 16
    for step, most in enumerate(_DRAWS_LEFT_STEPS):
        row[10 + step] = draws_left <= most
    for step, most in enumerate(_DEADWOOD_STEPS):
        row[19 + step] = least <= most
    row[29], row[30] = least / 30, least <= table.knock_limit
    # The points that each player still needs, this seat's first.
    for side in range(2):
        needed = min(max(rules.target_score - table.scores[seat ^ side], 0), 200)
        row[31 + side], row[33 + side] = needed / 50 - 1, 2 * max(1 - needed / 45, 0)
        row[35 + side], row[37 + side] = needed <= rules.gin_bonus, 2 * max(1 - needed / 15, 0)
    row[39] = max(min((table.scores[seat] - table.scores[1 - seat]) / 50, 2), -2)
    row[40], row[41] = 0.5 * count(known), 0.5 * count(table.known[seat])
    if table.phase <= DRAWING:
        now = deadwood(view.hand)
        row[42], row[43] = now / 30, max(min(now - least, 30), -10) / 8
        row[44] = unmelded(hand) & (hand ^ view.hand) == 0
        row[45] = now <= table.knock_limit
    if least <= table.knock_limit:
        rest = hand ^ best & -best
        sets = best_sets(rest)
        ends = open_ends(sets, run_cards(rest ^ sets))
        row[46], row[47] = count(ends & hidden) / 3, count(ends & known)
    # The rival's last four discards, their lowest, and their pickups.
    discards, lowest = 0, 10
    for move in range(table.moves - 1, -1, -1):
        if view.log[move, LOG_SEAT] == seat:
            continue
        action = view.log[move, LOG_ACTION]
        if action < KNOCK:
            value = VALUE[view.log[move, LOG_CARD]]
            if discards < 4:
                row[48 + discards] = 2 - value * 0.2
            discards, lowest = discards + 1, min(lowest, value)
        elif action == TAKE and discards <= 12:
            row[53] += 1 / max(discards, 1)
    row[52], row[54] = 2 - lowest * 0.2, points(known) / 20
    row[55] = count(known ^ unmelded(known)) / 3
