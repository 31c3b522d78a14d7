"""The policy's inputs: the `cards` encoding, joined with beliefs about the rival's hand.

Beliefs turn into the quantities that a good player weighs: how likely a discard is to help the
rival, and how likely each of one's own outs is to be in the stock. Weights find a column by
its name, so a new column is free, and only a change of meaning needs a new `VERSION`.
"""

from enum import IntEnum, auto

import numpy as np
from numba import float32, int64

from gin_env.core.cards import BIT, CARDS, RANKS, VALUE, count, highest_value, lowest_card
from gin_env.core.jit import compiled
from gin_env.core.melds import (
    best_sets,
    completers,
    points,
    run_cards,
    unmelded,
)
from gin_env.core.outs import meld_gain
from gin_env.core.scoring import open_ends
from gin_env.observations import cards_deck as deck
from gin_env.observations.cards import CANDIDATES, EMPTY, HAND_START, IDS_START, TABLE_START
from gin_env.observations.cards_deck import DECK_COLUMNS, DECK_WIDTH, RIVAL_HOLDS, UNSEEN
from gin_env.observations.cards_hand import (
    HAND_COLUMNS,
    HAND_WIDTH,
    HIDDEN_CARDS,
    LIMIT,
    TABLE_COLUMNS,
    TABLE_WIDTH,
)
from gin_env.observations.columns import names_of

from ..dense import Floats as Floats
from ..dense import copy

VERSION = 1

# For each card: the rival holds it; holds it in a meld; would meld it; has a meld that it extends.
HELD, MELDED, WANTED, EXTENDS = range(4)
BELIEFS = 4

_SAME_RANK = 2  # Each `NEAR_` feature has three columns, and this one is for the card's own rank.
_DECK_COLUMNS = np.array(
    [
        deck.REJECTED,
        deck.OPEN_RUNS,
        deck.UNREFUTED_RUNS,
        deck.OPEN_SET,
        deck.OPEN_FOUR,
        deck.PICKUP_EXTENSION,
        deck.NEAR_PICKUP,
        deck.NEAR_PICKUP + _SAME_RANK,
        deck.NEAR_SHED,
        deck.NEAR_SHED + _SAME_RANK,
        deck.NEAR_RECENT_SHED,
        deck.NEAR_RECENT_SHED + _SAME_RANK,
    ]
)


class Row(IntEnum):
    """A candidate discard's input columns, after the encoding's.

    Outs are those of the hand without that card.
    """

    OUTS_IN_STOCK = HAND_WIDTH + len(_DECK_COLUMNS)
    GAIN_IN_STOCK = auto()
    GINS_IN_STOCK = auto()
    OUTS_ON_OFFER = auto()  # loose in the rival's hand
    GAIN_ON_OFFER = auto()
    GINS_ON_OFFER = auto()
    MELD_GAIN_A_DRAW = auto()
    SWAP_GAIN_A_DRAW = auto()
    GIN_A_DRAW = auto()
    KNOCK_A_DRAW = auto()
    DANGER = auto()
    ROOT_DANGER = auto()
    EXTENDS_RIVAL = auto()
    DANGER_POINTS = auto()
    RUNS_ONE_SHORT = auto()
    RUNS_TWO_SHORT = auto()
    SETS_ONE_SHORT = auto()
    SETS_TWO_SHORT = auto()
    STAYS_LOOSE = auto()
    POINTS_STAYING_LOOSE = auto()
    CARDS_STAYING_LOOSE = auto()
    POINTS_TO_LAY_OFF = auto()
    DANGER_KEPT = auto()
    NEXT_DEADWOOD = auto()  # expected after one more draw, less the best candidate's


class Table(IntEnum):
    """The table's input columns, after the encoding's. They are expectations under the beliefs."""

    RIVAL_MELDED = TABLE_WIDTH
    RIVAL_DEADWOOD = auto()
    RIVAL_OUTS = auto()
    CARDS_LAID_OFF = auto()
    POINTS_LAID_OFF = auto()
    RIVAL_NEAR_KNOCK = auto()
    KNOCK_MARGIN = auto()
    LOW_CARDS_IN_STOCK = auto()


ROW_COLUMNS = (*HAND_COLUMNS, *(DECK_COLUMNS[each] for each in _DECK_COLUMNS), *names_of(Row))
TABLE_INPUT_COLUMNS = (*TABLE_COLUMNS, *names_of(Table))
ROW_INPUTS, TABLE_INPUTS = len(ROW_COLUMNS), len(TABLE_INPUT_COLUMNS)
JOIN_WORK = 3 * CARDS
DANGER_SCALE = 4
_TOP_VALUE = 10


@compiled
def scale_odds(probabilities: Floats, total: int) -> None:
    """Multiply all the cards' odds by one factor, so that their probabilities sum to `total`."""
    one = float32(1)
    for _ in range(20):  # Newton's method
        found = slope = float32(0)
        for card in range(CARDS):
            found += probabilities[card]
            slope += probabilities[card] * (one - probabilities[card])
        step = max(min((total - found) / (slope + 1e-6), 1), -1)
        factor = float32((2 + step) / (2 - step))
        for card in range(CARDS):
            each = probabilities[card]
            probabilities[card] = factor * each / (factor * each + (one - each))
        if abs(step) < 0.03:
            break


@compiled
def reconcile(observation: Floats, beliefs: Floats) -> None:
    """Make raw beliefs agree with what is known. `beliefs` is (kinds, 52 cards), flat."""
    held, melded = beliefs[HELD * CARDS :], beliefs[MELDED * CARDS :]
    hidden_cards = int64(observation[TABLE_START + HIDDEN_CARDS] * 10 + 0.5)
    one, margin = float32(1), float32(1e-4)
    for card in range(CARDS):
        raw = min(max(held[card], margin), one - margin)
        melded[card] = min(melded[card] / raw, one)
        held[card] = raw * observation[card * DECK_WIDTH + UNSEEN] * float32(hidden_cards > 0)
    scale_odds(held, hidden_cards)
    for card in range(CARDS):
        held[card] += observation[card * DECK_WIDTH + RIVAL_HOLDS]
        melded[card] *= held[card]


@compiled
def _write_outs(
    rest: int, loose: int, hidden: int, limit: int, beliefs: Floats, by_value: Floats, row: Floats
) -> None:
    """Write to `row` what the next draw is expected to do for the ten cards `rest`."""
    held, melded = beliefs[HELD * CARDS :], beliefs[MELDED * CARDS :]
    now, costliest = points(loose), highest_value(loose)
    outs = gain = gin = knock = offered = offered_gain = offered_gin = 0.0
    cards = completers(rest) & hidden
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        after, extra = meld_gain(rest, loose, card)
        if extra > 0:
            in_stock, spare = 1 - held[card], held[card] - melded[card]
            outs, gain = outs + in_stock, gain + in_stock * extra
            offered, offered_gain = offered + spare, offered_gain + spare * extra
            gin, offered_gin = gin + in_stock * (after == 0), offered_gin + spare * (after == 0)
            knock += in_stock * (after <= limit < after + extra)
    swap_gain, each_draw = 0.0, 1 / by_value[0]
    for value in range(1, _TOP_VALUE + 1):
        saved = max(costliest - value, 0)
        swap_gain += by_value[value] * saved
        knock += by_value[value] * (now - saved <= limit)
    row[Row.OUTS_IN_STOCK], row[Row.OUTS_ON_OFFER] = outs * 0.4, offered * 2
    row[Row.GAIN_IN_STOCK], row[Row.GAIN_ON_OFFER] = gain * 0.03, offered_gain * 0.15
    row[Row.GINS_IN_STOCK], row[Row.GINS_ON_OFFER] = gin * 0.7, offered_gin * 3
    row[Row.MELD_GAIN_A_DRAW] = 0.5 * gain * each_draw
    row[Row.SWAP_GAIN_A_DRAW] = 0.5 * swap_gain * each_draw
    row[Row.GIN_A_DRAW], row[Row.KNOCK_A_DRAW] = 10 * gin * each_draw, 2 * knock * each_draw
    row[Row.NEXT_DEADWOOD] = now - (gain + swap_gain) * each_draw


@compiled
def _write_ways_to_meld(card: int, loose: int, in_stock: Floats, row: Floats) -> float:
    """Write the ways in which the stock could meld `card`.

    Return how likely it is to stay loose.
    """
    rank = card % RANKS
    run_one = run_two = 0.0
    for low in range(card - min(rank, 2), card + 1 - max(rank - 10, 0)):
        chance, missing = 1.0, 0
        for member in range(low, low + 3):
            absent = (member != card) & (loose & BIT[member] == 0)
            chance, missing = chance * (in_stock[member] if absent else 1), missing + absent
        run_one, run_two = run_one + chance * (missing == 1), run_two + chance * (missing == 2)
    singles = pairs = 0.0
    partnered = False
    for other in range(rank, CARDS, RANKS):
        share = in_stock[other] * (other != card)
        pairs, singles = pairs + singles * share, singles + share
        partnered |= loose & BIT[other] != 0
    set_one, set_two = singles * partnered, pairs * (not partnered)
    row[Row.RUNS_ONE_SHORT], row[Row.RUNS_TWO_SHORT] = run_one, run_two
    row[Row.SETS_ONE_SHORT], row[Row.SETS_TWO_SHORT] = set_one, set_two
    return 1 / (1 + 0.6 * (run_one + set_one) + 0.12 * (run_two + set_two))


@compiled
def _write_kept(loose: int, beliefs: Floats, stays_loose: Floats, row: Floats) -> None:
    wanted, extends = beliefs[WANTED * CARDS :], beliefs[EXTENDS * CARDS :]
    stubborn = relief = risk = lonely = 0.0
    while loose:
        card = lowest_card(loose)
        loose &= loose - 1
        stubborn, lonely = stubborn + stays_loose[card] * VALUE[card], lonely + stays_loose[card]
        relief, risk = relief + extends[card] * VALUE[card], risk + wanted[card]
    row[Row.POINTS_STAYING_LOOSE], row[Row.CARDS_STAYING_LOOSE] = stubborn * 0.05, lonely * 0.3
    row[Row.POINTS_TO_LAY_OFF], row[Row.DANGER_KEPT] = relief * 0.5, risk


@compiled
def _write_table(
    observation: Floats, beliefs: Floats, by_value: Floats, best_rest: int, table: Floats
) -> None:
    held, melded = beliefs[HELD * CARDS :], beliefs[MELDED * CARDS :]
    in_melds = deadwood = outs = laid_cards = laid_points = 0.0
    for card in range(CARDS):
        in_melds += melded[card]
        deadwood += (held[card] - melded[card]) * VALUE[card]
        outs += beliefs[WANTED * CARDS + card] * observation[card * DECK_WIDTH + UNSEEN]
    sets = best_sets(best_rest)
    ends = open_ends(sets, run_cards(best_rest ^ sets))
    while ends:
        card = lowest_card(ends)
        ends &= ends - 1
        spare = held[card] - melded[card]
        laid_cards, laid_points = laid_cards + spare, laid_points + spare * VALUE[card]
    margin = deadwood - laid_points - points(unmelded(best_rest))
    copy(observation[TABLE_START:], table, TABLE_WIDTH)
    table[Table.RIVAL_MELDED], table[Table.RIVAL_OUTS] = in_melds * 0.4 - 2, outs * 0.3
    table[Table.RIVAL_DEADWOOD] = deadwood * 0.05 - 1
    table[Table.CARDS_LAID_OFF], table[Table.POINTS_LAID_OFF] = 2 * laid_cards, 0.5 * laid_points
    table[Table.RIVAL_NEAR_KNOCK] = max(3 - deadwood * 0.15, 0)
    table[Table.KNOCK_MARGIN] = max(min(margin * 0.1, 3), -2)
    low = by_value[1] + by_value[2] + by_value[3]
    table[Table.LOW_CARDS_IN_STOCK] = 5 * low / by_value[0] - 1


@compiled
def join(observation: Floats, beliefs: Floats, rows: Floats, table: Floats, work: Floats) -> None:
    """Fill the candidates' rows and the table's row, from reconciled beliefs."""
    in_stock, stays_loose, by_value = work, work[CARDS:], work[2 * CARDS :]
    limit = int64(observation[TABLE_START + LIMIT] * 10 + 0.5)
    hidden = hand = 0
    by_value[: _TOP_VALUE + 1] = 0
    stock = float32(1e-3)
    for card in range(CARDS):
        is_unseen = observation[card * DECK_WIDTH + UNSEEN] > 0
        hidden |= BIT[card] * is_unseen
        in_stock[card] = (float32(1) - beliefs[HELD * CARDS + card]) * is_unseen
        by_value[VALUE[card]] += in_stock[card]
        stock += in_stock[card]
    by_value[0] = stock
    for slot in range(CANDIDATES):
        if observation[IDS_START + slot] != EMPTY:
            hand |= BIT[int64(observation[IDS_START + slot])]

    best_next, least, best_rest = 100.0, 1000, 0
    for slot in range(count(hand)):
        card, row = int64(observation[IDS_START + slot]), rows[slot * ROW_INPUTS :]
        rest = hand ^ BIT[card]
        loose = unmelded(rest)
        if points(loose) < least:
            least, best_rest = points(loose), rest
        copy(observation[HAND_START + slot * HAND_WIDTH :], row, HAND_WIDTH)
        for place in range(len(_DECK_COLUMNS)):
            row[HAND_WIDTH + place] = observation[card * DECK_WIDTH + _DECK_COLUMNS[place]]
        _write_outs(rest, loose, hidden, limit, beliefs, by_value, row)
        best_next = min(best_next, row[Row.NEXT_DEADWOOD])
        wanted = beliefs[WANTED * CARDS + card]
        row[Row.DANGER], row[Row.ROOT_DANGER] = DANGER_SCALE * wanted, 2 * np.sqrt(wanted) - 0.7
        row[Row.EXTENDS_RIVAL] = 4 * beliefs[EXTENDS * CARDS + card]
        row[Row.DANGER_POINTS] = 0.4 * wanted * VALUE[card]
        stays_loose[card] = _write_ways_to_meld(card, loose, in_stock, row)
        row[Row.STAYS_LOOSE] = 2 * stays_loose[card] - 1
    for slot in range(count(hand)):
        card, row = int64(observation[IDS_START + slot]), rows[slot * ROW_INPUTS :]
        _write_kept(unmelded(hand ^ BIT[card]), beliefs, stays_loose, row)
        row[Row.NEXT_DEADWOOD] = min(row[Row.NEXT_DEADWOOD] - best_next, 15) * 0.25
    rows[count(hand) * ROW_INPUTS : CANDIDATES * ROW_INPUTS] = 0
    _write_table(observation, beliefs, by_value, best_rest, table)
