"""Random numbers from SplitMix64. Its state, a `stream`, is an array of one uint64."""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from .cards import count, lowest_card
from .jit import compiled

Stream = NDArray[np.uint64]


@compiled
def random_below(stream: Stream, bound: int) -> int:
    """A number from 0 to `bound - 1`. Bounds here are tiny, so the bias is under 1e-7."""
    stream[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = stream[0]
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int64(mixed >> np.uint64(32)) * bound >> 32


@compiled
def random_card(stream: Stream, cards: int) -> int:
    """One of these cards, each as likely as the next."""
    for _ in range(random_below(stream, count(cards))):
        cards &= cards - 1
    return lowest_card(cards)


@compiled
def shuffle(stream: Stream, deck: NDArray[np.int8]) -> None:
    """Fill `deck` with a random order of 0 to `len(deck) - 1`."""
    for card in range(len(deck)):
        place = random_below(stream, card + 1)
        deck[card] = deck[place]
        deck[place] = card
