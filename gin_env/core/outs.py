"""Outs: the cards that would lower the deadwood of ten cards by joining a meld."""

from .cards import BIT, VALUE, highest_value, lowest_card
from .jit import compiled
from .melds import completers, deadwood_after_discard, points, unmelded


@compiled
def meld_gain(hand: int, loose: int, card: int) -> tuple[int, int]:
    """The deadwood after drawing `card` and discarding, and how much of the drop a meld gives.

    `loose` is `unmelded(hand)`. Any low card gains something by replacing the highest loose one.
    Only a gain beyond that is owed to a meld, and a card with such a gain is an out.
    """
    after = deadwood_after_discard(hand | BIT[card])
    return after, points(loose) - after - max(highest_value(loose) - VALUE[card], 0)


@compiled
def outs_among(hand: int, among: int, most_deadwood: int) -> int:
    """The outs among these cards that leave at most this deadwood. With 0, those that give gin."""
    loose, cards, found = unmelded(hand), completers(hand) & among, 0
    while cards:
        after, gain = meld_gain(hand, loose, lowest_card(cards))
        if gain > 0 and after <= most_deadwood:
            found |= cards & -cards
        cards &= cards - 1
    return found


@compiled
def count_outs(hand: int, among: int, limit: int) -> tuple[int, int, int, int]:
    """Count the outs among these cards.

    Return their number, the deadwood that they save in all, how many of them give gin, and how
    many allow a knock at this knock `limit`.
    """
    loose, cards = unmelded(hand), completers(hand) & among
    outs = total_gain = gins = knocks = 0
    while cards:
        after, gain = meld_gain(hand, loose, lowest_card(cards))
        cards &= cards - 1
        if gain > 0:
            outs, total_gain = outs + 1, total_gain + gain
            gins, knocks = gins + (after == 0), knocks + (after <= limit)
    return outs, total_gain, gins, knocks


@compiled
def run_outs(bit: int, cards: int) -> int:
    """The cards that would make a run of three with the card `bit` and one of `cards`.

    Bits past the ends of a suit may be set too, so the caller must mask the result.
    """
    above, below = cards & bit << 1, cards & bit >> 1
    gaps = (cards & bit << 2) >> 1 | (cards & bit >> 2) << 1
    return above << 1 | above >> 2 | below >> 1 | below << 2 | gaps
