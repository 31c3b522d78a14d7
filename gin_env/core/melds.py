"""The exact least deadwood of a hand.

Once the sets are chosen, every possible run is worth making. The only real choices are therefore
the contested cards, which fit both a set and a run, and the search tries each subset of those. Most
hands have none. Here and in `scoring`, `subset - 1 & cards` steps down through the subsets of
`cards`.
"""

import numpy as np
from numba import int64

from .cards import BIT, EVERY_SUIT, FULL_DECK, ONE_SUIT, RANKS, VALUE, highest_value, lowest_card
from .jit import compiled

MORE_THAN_ANY_DEADWOOD = 1000

# The summed value of each 13-bit set of ranks.
_SUIT_POINTS = ((np.arange(ONE_SUIT + 1)[:, None] >> np.arange(RANKS) & 1) @ VALUE[:RANKS]).astype(
    np.uint8
)


@compiled
def points(cards: int) -> int:
    """The summed value of these cards."""
    return (
        int64(_SUIT_POINTS[cards & ONE_SUIT])
        + int64(_SUIT_POINTS[cards >> 16 & ONE_SUIT])
        + int64(_SUIT_POINTS[cards >> 32 & ONE_SUIT])
        + int64(_SUIT_POINTS[cards >> 48 & ONE_SUIT])
    )


@compiled
def run_cards(cards: int) -> int:
    """The cards that are part of a run: three or more of one suit in sequence."""
    middles = cards & cards << 1 & cards >> 1
    return middles | middles << 1 | middles >> 1


@compiled
def set_cards(cards: int) -> int:
    """The cards whose rank appears three or four times."""
    a, b, c, d = cards, cards >> 16, cards >> 32, cards >> 48
    return cards & ((a & b & (c | d) | c & d & (a | b)) & ONE_SUIT) * EVERY_SUIT


@compiled
def completers(cards: int) -> int:
    """The cards outside `cards` that would make a meld with two of them."""
    a, b, c, d = cards, cards >> 16, cards >> 32, cards >> 48
    paired = (a & (b | c | d) | b & (c | d) | c & d) & ONE_SUIT
    below, above = cards >> 1, cards << 1
    in_sequence = below & (above | cards >> 2) | above & cards << 2
    return (paired * EVERY_SUIT | in_sequence) & FULL_DECK & ~cards


@compiled
def unmelded_beside(hand: int, sets: int) -> int:
    """What is left of a hand once these sets, and then every possible run, are melded."""
    rest = hand ^ sets
    return rest ^ run_cards(rest)


@compiled
def best_sets(hand: int) -> int:
    """The cards that go into sets in an arrangement with the least deadwood."""
    candidates = set_cards(hand)
    contested = candidates & run_cards(hand)
    if contested == 0:
        return candidates
    best, least = candidates, points(unmelded_beside(hand, candidates))
    for_runs = contested
    while for_runs:
        sets = set_cards(candidates ^ for_runs)
        left = points(unmelded_beside(hand, sets))
        if left < least:
            best, least = sets, left
        for_runs = for_runs - 1 & contested
    return best


@compiled
def unmelded(hand: int) -> int:
    """The cards in no meld, in an arrangement with the least deadwood."""
    return unmelded_beside(hand, best_sets(hand))


@compiled
def deadwood(hand: int) -> int:
    """The points in no meld, in the best arrangement."""
    return points(unmelded(hand))


@compiled
def deadwood_after_discard(hand: int) -> int:
    """The least deadwood that any one discard leaves.

    Six or nine cards that all meld in threes give 0, although a discard must break a meld.
    """
    candidates = set_cards(hand)
    contested = candidates & run_cards(hand)
    least, for_runs = MORE_THAN_ANY_DEADWOOD, contested
    while True:
        loose = unmelded_beside(hand, set_cards(candidates ^ for_runs))
        least = min(least, points(loose) - highest_value(loose))
        if for_runs == 0:
            return least
        for_runs = for_runs - 1 & contested


@compiled
def best_discards(hand: int, allowed: int) -> tuple[int, int]:
    """The least deadwood that a discard from `allowed` leaves, and the discards that reach it."""
    least, best = MORE_THAN_ANY_DEADWOOD, 0
    while allowed:
        card = BIT[lowest_card(allowed)]
        allowed ^= card
        left = deadwood(hand ^ card)
        if left < least:
            least, best = left, card
        elif left == least:
            best |= card
    return least, best
