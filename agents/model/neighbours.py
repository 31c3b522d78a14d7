"""Message passing between cards that could share a meld, since a hand is made of runs and sets.

A card's units lie in blocks of `BLOCK`, which in turn sum the same units of the cards one rank away
in its suit, of those two ranks away, and of those of its own rank. `modules.with_neighbours` is the
same in PyTorch.
"""

from numba import float32

from gin_env.core.cards import BIT, RANKS, count, lowest_card
from gin_env.core.jit import compiled

from .dense import PADDING, Floats, add_block, copy

BLOCK, KINDS = PADDING, 3
POOLING = 1 / 16


@compiled
def with_neighbours(rows: Floats, units: int, cards: int, speaking: int, out: Floats) -> None:
    """For each of `cards`, write its units and then the sum of its neighbours' in `speaking`.

    Both arrays have a row for each of `cards`, lowest first. Rows are whole blocks long, and twice
    as long in `out`. `rows` has room for one more.
    """
    size, left = -(-units // BLOCK) * BLOCK, cards
    for row in range(count(cards)):
        bit, target = left & -left, out[2 * row * size :]
        left ^= bit
        heard, club = target[units:], BIT[lowest_card(bit) % RANKS]
        copy(rows[row * size :], target, units)
        for place in range(size):
            heard[place] = 0
        in_suit = (bit >> 2, 1), (bit >> 1, 0), (bit << 1, 0), (bit << 2, 1)
        in_rank = (club, 2), (club << 16, 2), (club << 32, 2), (club << 48, 2)
        for other, kind in in_suit + in_rank:
            spoken = rows[count(cards & other - 1) * size :]
            for place in range(kind * BLOCK, size, KINDS * BLOCK):
                add_block(spoken, heard, place, speaking & other != 0)


@compiled
def pool(rows: Floats, size: int, cards: int, speaking: int, out: Floats) -> None:
    """The scaled sum of the rows of the cards in `speaking`. `rows` has one for each of `cards`."""
    out[:size] = 0
    while speaking:
        row = rows[count(cards & (speaking & -speaking) - 1) * size :]
        speaking &= speaking - 1
        for place in range(size):
            out[place] += row[place] * float32(POOLING)
