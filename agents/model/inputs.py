"""The policy's inputs: the `cards` encoding, joined with beliefs about the rival's hand.

Beliefs turn into the quantities that a good player weighs: how likely a discard is to help the
rival, and how likely each of one's own outs is to be in the stock.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.cards import BIT, CARDS, RANKS, VALUE, count, highest_value, lowest_card
from gin_env.core.jit import allocating, compiled
from gin_env.core.melds import (
    best_sets,
    completers,
    deadwood_after_discard,
    points,
    run_cards,
    unmelded,
)
from gin_env.core.scoring import open_ends
from gin_env.observations import cards_deck as deck
from gin_env.observations.cards import CANDIDATES, EMPTY, HAND_START, IDS_START, TABLE_START
from gin_env.observations.cards_deck import DECK_WIDTH, RIVAL_HOLDS, UNSEEN
from gin_env.observations.cards_hand import HAND_WIDTH, HIDDEN_CARDS, LIMIT, TABLE_WIDTH

Floats = NDArray[np.float32]

# For each card: the rival holds it; holds it in a meld; would meld it; has a meld that it extends.
HELD, MELDED, WANTED, EXTENDS = range(4)
BELIEFS = 4

_DECK_COLUMNS = (
    deck.REJECTED,
    deck.OPEN_RUNS,
    deck.UNREFUTED_RUNS,
    deck.OPEN_SET,
    deck.OPEN_FOUR,
    deck.PICKUP_EXTENSION,
    deck.NEAR_PICKUP,
    deck.NEAR_PICKUP + 2,
    deck.NEAR_SHED,
    deck.NEAR_SHED + 2,
    deck.NEAR_RECENT_SHED,
    deck.NEAR_RECENT_SHED + 2,
)
_JOINED = HAND_WIDTH + len(_DECK_COLUMNS)
ROW_INPUTS = _JOINED + 24
TABLE_INPUTS = TABLE_WIDTH + 8
_NEXT_DEADWOOD = _JOINED + 23


@compiled
def _reconcile(observation: Floats, beliefs: Floats, held: Floats) -> None:
    """Make one seat's raw beliefs agree with what is known, including the size of a hand."""
    hidden_cards = round(observation[TABLE_START + HIDDEN_CARDS] * 10)
    one, margin = np.float32(1), np.float32(1e-4)
    for card in range(CARDS):
        raw = min(max(beliefs[card, HELD], margin), one - margin)
        beliefs[card, MELDED] = min(beliefs[card, MELDED] / raw, one)
        held[card] = raw * observation[card * DECK_WIDTH + UNSEEN] * np.float32(hidden_cards > 0)
    # Newton's method on one factor for all the odds.
    for _ in range(20):
        total = slope = np.float32(0)
        for card in range(CARDS):
            total += held[card]
            slope += held[card] * (one - held[card])
        step = max(min((hidden_cards - total) / (slope + 1e-6), 1), -1)
        factor = np.float32((2 + step) / (2 - step))
        for card in range(CARDS):
            held[card] = factor * held[card] / (factor * held[card] + (one - held[card]))
        if abs(step) < 0.03:
            break
    for card in range(CARDS):
        beliefs[card, HELD] = held[card] + observation[card * DECK_WIDTH + RIVAL_HOLDS]
        beliefs[card, MELDED] *= beliefs[card, HELD]


@compiled
def _write_outs(
    rest: int, hidden: int, limit: int, beliefs: Floats, by_value: Floats, row: Floats
) -> float:
    """Describe one draw ahead of the ten cards `rest`. Return the expected deadwood after it."""
    loose = unmelded(rest)
    now, costliest = points(loose), highest_value(loose)
    outs = gain = gin = knock = offered = offered_gain = offered_gin = 0.0
    cards = completers(rest) & hidden
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        after = deadwood_after_discard(rest | BIT[card])
        # Only a gain beyond swapping the card in as deadwood is owed to a meld.
        extra = now - after - max(costliest - VALUE[card], 0)
        if extra > 0:
            in_stock = 1 - beliefs[card, HELD]
            spare = beliefs[card, HELD] - beliefs[card, MELDED]
            outs, gain = outs + in_stock, gain + in_stock * extra
            offered, offered_gain = offered + spare, offered_gain + spare * extra
            gin, offered_gin = gin + in_stock * (after == 0), offered_gin + spare * (after == 0)
            knock += in_stock * (after <= limit < after + extra)
    swap_gain, stock = 0.0, by_value[0]
    for value in range(1, 11):
        saved = max(costliest - value, 0)
        swap_gain += by_value[value] * saved
        knock += by_value[value] * (now - saved <= limit)
    row[0], row[1], row[2] = outs * 0.4, gain * 0.03, gin * 0.7
    row[3], row[4], row[5] = offered * 2, offered_gain * 0.15, offered_gin * 3
    row[6], row[7], row[8] = 0.5 * gain / stock, 0.5 * swap_gain / stock, 10 * gin / stock
    row[9] = 2 * knock / stock
    return now - (gain + swap_gain) / stock


@compiled
def _meld_chances(card: int, loose: int, in_stock: Floats) -> tuple[float, float, float, float]:
    """The stock's ways to meld a card with `loose`: runs and sets, one card short and two."""
    rank = card % RANKS
    run_one = run_two = 0.0
    for low in range(card - min(rank, 2), card + 1 - max(rank - 10, 0)):
        chance, missing = 1.0, 0
        for member in range(low, low + 3):
            if member != card and loose & BIT[member] == 0:
                chance, missing = chance * in_stock[member], missing + 1
        run_one, run_two = run_one + chance * (missing == 1), run_two + chance * (missing == 2)
    singles = pairs = 0.0
    partners = 0
    for other in range(rank, CARDS, RANKS):
        if other != card:
            pairs += singles * in_stock[other]
            singles += in_stock[other]
            partners += loose & BIT[other] != 0
    return run_one, run_two, singles if partners else 0.0, 0.0 if partners else pairs


@compiled
def _join(observation: Floats, beliefs: Floats, rows: Floats, table: Floats, work: Floats) -> None:
    in_stock, by_value, unmet = work[0], work[1], work[2]
    limit = round(observation[TABLE_START + LIMIT] * 10)
    hidden = hand = 0
    melded = rival_deadwood = rival_outs = 0.0
    by_value[:11] = 0
    by_value[0] = 1e-3
    for card in range(CARDS):
        is_unseen = observation[card * DECK_WIDTH + UNSEEN] > 0
        hidden |= BIT[card] * is_unseen
        in_stock[card] = 1 - beliefs[card, HELD] if is_unseen else 0
        by_value[VALUE[card]] += in_stock[card]
        by_value[0] += in_stock[card]
        melded += beliefs[card, MELDED]
        rival_deadwood += (beliefs[card, HELD] - beliefs[card, MELDED]) * VALUE[card]
        rival_outs += beliefs[card, WANTED] * (observation[card * DECK_WIDTH + UNSEEN])
    for slot in range(CANDIDATES):
        if observation[IDS_START + slot] != EMPTY:
            hand |= BIT[int64(observation[IDS_START + slot])]

    best_next, least, best_rest = 100.0, 1000, 0
    for slot in range(count(hand)):
        card, row = int64(observation[IDS_START + slot]), rows[slot]
        rest = hand ^ BIT[card]
        loose = unmelded(rest)
        if points(loose) < least:
            least, best_rest = points(loose), rest
        for column in range(HAND_WIDTH):
            row[column] = observation[HAND_START + slot * HAND_WIDTH + column]
        for place, column in enumerate(_DECK_COLUMNS):
            row[HAND_WIDTH + place] = observation[card * DECK_WIDTH + column]
        joined = row[_JOINED:]
        row[_NEXT_DEADWOOD] = _write_outs(rest, hidden, limit, beliefs, by_value, joined)
        best_next = min(best_next, row[_NEXT_DEADWOOD])
        wanted = beliefs[card, WANTED]
        joined[10], joined[11] = 4 * wanted, 2 * np.sqrt(wanted) - 0.7
        joined[12], joined[13] = 4 * beliefs[card, EXTENDS], 0.4 * wanted * VALUE[card]
        run_one, run_two, set_one, set_two = _meld_chances(card, loose, in_stock)
        joined[14], joined[15], joined[16], joined[17] = run_one, run_two, set_one, set_two
        unmet[card] = 1 / (1 + 0.6 * (run_one + set_one) + 0.12 * (run_two + set_two))

    for slot in range(count(hand)):
        card, joined = int64(observation[IDS_START + slot]), rows[slot, _JOINED:]
        stubborn = relief = risk = lonely = 0.0
        loose = unmelded(hand ^ BIT[card])
        while loose:
            other = lowest_card(loose)
            loose &= loose - 1
            stubborn, lonely = stubborn + unmet[other] * VALUE[other], lonely + unmet[other]
            relief += beliefs[other, EXTENDS] * VALUE[other]
            risk += beliefs[other, WANTED]
        joined[18], joined[19], joined[20] = 2 * unmet[card] - 1, stubborn * 0.05, lonely * 0.3
        joined[21], joined[22] = relief * 0.5, risk
        rows[slot, _NEXT_DEADWOOD] = min(rows[slot, _NEXT_DEADWOOD] - best_next, 15) * 0.25
    rows[count(hand) :] = 0

    sets = best_sets(best_rest)
    ends = open_ends(sets, run_cards(best_rest ^ sets))
    laid_cards = laid_points = 0.0
    while ends:
        card = lowest_card(ends)
        ends &= ends - 1
        spare = beliefs[card, HELD] - beliefs[card, MELDED]
        laid_cards, laid_points = laid_cards + spare, laid_points + spare * VALUE[card]
    for column in range(TABLE_WIDTH):
        table[column] = observation[TABLE_START + column]
    joined = table[TABLE_WIDTH:]
    joined[0], joined[1], joined[2] = melded * 0.4 - 2, rival_deadwood * 0.05 - 1, rival_outs * 0.3
    joined[3], joined[4] = 2 * laid_cards, 0.5 * laid_points
    joined[5] = max(3 - rival_deadwood * 0.15, 0)
    joined[6] = max(min((rival_deadwood - laid_points - least) * 0.1, 3), -2)
    joined[7] = 5 * (by_value[1] + by_value[2] + by_value[3]) / by_value[0] - 1


@allocating
def join_all(observations: Floats, beliefs: Floats, rows: Floats, tables: Floats) -> None:
    """Reconcile each seat's `beliefs` in place, and fill its candidate rows and table row."""
    work = np.zeros((3, CARDS), np.float32)
    for index in range(len(observations)):
        _reconcile(observations[index], beliefs[index], work[0])
        _join(observations[index], beliefs[index], rows[index], tables[index], work)
