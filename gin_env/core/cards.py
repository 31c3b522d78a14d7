"""Cards, and sets of cards as bitboards.

A card is its id, `13 * suit + rank`, with the suits in the order c, d, h, s and the ace as rank 0.
A bitboard is an int64 with one bit for each card. It gives each suit 16 bits, so that a shift by up
to three ranks never carries a card into the next suit. In `core`, an `int` that is named for
several cards, such as `hand` or `sets`, is a bitboard.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from .jit import compiled

CARDS = 52
RANKS = 13
SUITS = 4
HAND_SIZE = 10
NO_CARD = -1
SPADES = 3

ONE_SUIT = (1 << RANKS) - 1
# Multiplying a 13-bit set of ranks by this gives every card of those ranks.
EVERY_SUIT = 1 | 1 << 16 | 1 << 32 | 1 << 48
FULL_DECK = ONE_SUIT * EVERY_SUIT

# By card id: its bitboard, its rank, and the points that it counts as deadwood.
BIT = np.array([1 << 16 * (card // RANKS) + card % RANKS for card in range(CARDS)], np.int64)
RANK = np.arange(CARDS, dtype=np.int64) % RANKS
VALUE = np.minimum(RANK + 1, 10)


@intrinsic
def _popcount(_context: Any, _bits: Any) -> Any:
    return types.int64(types.int64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic
def _leading_zeros(_context: Any, _bits: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.ctlz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@intrinsic
def _store_bits(_context: Any, out: Any, _start: Any, _bits: Any) -> Any:
    """Set `out.flat[start + i] = bits >> i & 1` for 52 places, in a few vector instructions."""

    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        array, start, bits = args
        row = ir.VectorType(context.get_data_type(out.dtype), CARDS)
        # Each lane masks out its own bit. Casting to a vector of bits is fast only with AVX-512.
        size = out.dtype.bitwidth
        words = builder.bitcast(bits, ir.VectorType(ir.IntType(size), 64 // size))
        places = ir.VectorType(ir.IntType(32), CARDS)([i // size for i in range(CARDS)])
        lanes = builder.shuffle_vector(words, words, places)
        own = lanes.type([1 << i % size for i in range(CARDS)])
        flags = builder.icmp_unsigned("==", builder.and_(lanes, own), own)
        values = builder.select(flags, ir.Constant(row, [1] * CARDS), ir.Constant(row, None))
        first = builder.gep(context.make_array(out)(context, builder, array).data, [start])
        builder.store(values, builder.bitcast(first, row.as_pointer()), align=1)

    return (types.void(out, types.int64, types.int64), generate) if out.layout == "C" else None


@compiled
def write_cards(out: NDArray[Any], start: int, cards: int) -> None:
    """Fill 52 cells of a contiguous array from `start` on: 1 for each of these cards, else 0."""
    by_id = 0
    for suit in range(SUITS):
        by_id |= (cards >> 16 * suit & ONE_SUIT) << RANKS * suit
    _store_bits(out, start, by_id)


@compiled
def count(cards: int) -> int:
    return _popcount(cards)


@compiled
def lowest_card(cards: int) -> int:
    """The card with the lowest id. Walk a set with this and `cards &= cards - 1`."""
    position = _popcount((cards & -cards) - 1)
    return position - 3 * (position >> 4)


@compiled
def ranks_of(cards: int) -> int:
    """The 13-bit set of ranks that appear in any suit."""
    return (cards | cards >> 16 | cards >> 32 | cards >> 48) & ONE_SUIT


@compiled
def highest_value(cards: int) -> int:
    """The value of the costliest card, or 0 for no cards."""
    return min(64 - _leading_zeros(ranks_of(cards)), 10)


@compiled
def same_rank(card: int) -> int:
    """The other three cards of this card's rank."""
    return (EVERY_SUIT << card % RANKS) ^ BIT[card]
