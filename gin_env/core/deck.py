"""The cards that a set of rules plays with, and their places in a dealt deck.

A deck lists the non-dealer's hand, the dealer's, the upcard, and then the stock from its top.
"""

from numba import int64

from .cards import EVERY_SUIT, RANKS, SUITS
from .chance import shuffle
from .jit import compiled
from .state import GameRecord, RulesRecord


@compiled
def cards_in_play(rules: RulesRecord) -> int:
    """The whole deck, as a bitboard."""
    return ((1 << rules.num_ranks) - 1) * (EVERY_SUIT >> 16 * (SUITS - rules.num_suits))


@compiled
def deck_size(rules: RulesRecord) -> int:
    return int64(rules.num_ranks) * rules.num_suits


@compiled
def upcard_place(rules: RulesRecord) -> int:
    return 2 * int64(rules.hand_size)


@compiled
def dealt_stock(rules: RulesRecord) -> int:
    """How many cards are in the stock after the deal."""
    return deck_size(rules) - upcard_place(rules) - 1


@compiled
def next_draw(game: GameRecord) -> int:
    """The place in `game.deck` of the stock's top card."""
    return deck_size(game.table.rules) - game.table.stock


@compiled
def stock_cards(game: GameRecord) -> int:
    """The stock as a bitboard, which tells nothing of its order."""
    table = game.table
    return cards_in_play(table.rules) & ~(game.hands[0] | game.hands[1] | table.pile_cards)


@compiled
def shuffle_deck(game: GameRecord) -> None:
    size, ranks = deck_size(game.table.rules), game.table.rules.num_ranks
    shuffle(game.stream, game.deck[:size])
    if ranks < RANKS:  # The ids of a short suit leave a gap before the next suit's.
        for place in range(size):
            game.deck[place] += game.deck[place] // ranks * (RANKS - ranks)
