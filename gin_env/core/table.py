"""How a move changes the public state. It serves a game, and a view rebuilt from its moves."""

from .actions import DRAW, KNOCK, PASS, TAKE
from .cards import BIT, CARDS, NO_CARD, VALUE
from .deck import dealt_stock
from .jit import compiled
from .state import (
    DISCARDING,
    DRAWING,
    FIRST_OFFER,
    MUST_DRAW,
    ROUND_OVER,
    SECOND_OFFER,
    TableRecord,
)


@compiled
def open_table(table: TableRecord, first: int, upcard: int) -> None:
    """Begin a round in which seat `first` is the non-dealer. The rules and the scores stay."""
    for seat in range(2):
        table.known[seat] = table.discarded[seat] = table.declined[seat] = 0
    for place in range(len(table.pile)):
        table.pile[place] = NO_CARD
    table.pile[0] = table.upcard = upcard
    table.pile_size, table.pile_cards = 1, BIT[upcard]
    table.phase, table.first, table.to_move = FIRST_OFFER, first, first
    table.stock, table.taken = dealt_stock(table.rules), NO_CARD
    table.turns = table.moves = 0
    table.knock_limit = table.rules.knock_limit
    if table.rules.upcard_sets_limit:
        table.knock_limit = table.rules.ace_limit if VALUE[upcard] == 1 else VALUE[upcard]


@compiled
def top_discard(table: TableRecord) -> int:
    """The card on top of the pile, or NO_CARD."""
    return table.pile[table.pile_size - 1] if table.pile_size else NO_CARD


@compiled
def advance_table(table: TableRecord, action: int) -> None:
    """Apply what both seats see of a legal move. A finished round is left in ROUND_OVER."""
    seat, top = table.to_move, top_discard(table)
    table.moves += 1
    if action == PASS:
        table.declined[seat] |= BIT[top]
        table.phase = SECOND_OFFER if table.phase == FIRST_OFFER else MUST_DRAW
        table.to_move = 1 - seat
    elif action == DRAW:
        table.declined[seat] |= BIT[top]
        table.stock -= 1
        table.phase = DISCARDING
    elif action == TAKE:
        table.pile_size -= 1
        table.pile[table.pile_size] = NO_CARD
        table.pile_cards ^= BIT[top]
        table.known[seat] |= BIT[top]
        table.taken, table.phase = top, DISCARDING
    elif action < DRAW:
        card = action % CARDS
        table.pile[table.pile_size] = card
        table.pile_size += 1
        table.pile_cards |= BIT[card]
        table.discarded[seat] |= BIT[card]
        table.known[seat] &= ~BIT[card]
        table.taken = NO_CARD
        table.turns += 1
        rules = table.rules
        if action >= KNOCK or table.stock <= rules.stock_reserve or table.turns >= rules.max_turns:
            table.phase = ROUND_OVER
        else:
            table.phase, table.to_move = DRAWING, 1 - seat
    else:
        table.taken, table.phase = NO_CARD, ROUND_OVER
