"""The only door from a game to a player: copy out what one seat may know."""

import numpy as np
from numba import int8, int64, uint64
from numpy.typing import NDArray

from .actions import DRAW
from .cards import NO_CARD
from .deck import cards_in_play
from .jit import compiled
from .past import copy_memory
from .state import (
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    MOVE_CAPACITY,
    GameRecord,
    Games,
    ViewRecord,
    Views,
)

# The log is copied as flat bytes, this many at a time.
_BLOCK = 64
# Which of those bytes name a card.
_IS_CARD = np.tile(np.arange(3) == LOG_CARD, MOVE_CAPACITY)
# `_KEPT[n : n + _BLOCK]` is a mask that clears the last `n` bytes of a block. Comparing indices
# would do the same, but in 64-bit lanes, so that a vector would hold an eighth as many.
_KEPT = np.repeat(np.array([-1, 0], np.int8), _BLOCK)


@compiled
def observe(game: GameRecord, seat: int, view: ViewRecord) -> None:
    """Write what the seat knows over `view`, which must be blank or hold an earlier view.

    Nothing of an earlier view is left, so one buffer can serve both seats.
    """
    observe_round(game, seat, view)
    copy_memory(game, view)


@compiled
def observe_round(game: GameRecord, seat: int, view: ViewRecord) -> None:
    """`observe` without the earlier rounds, for an encoding that does not read them."""
    table, source, log = game.table, game.log.flat, view.log.flat
    used = 3 * int64(table.moves)
    for place in range(LOG_CARD):
        log[place] = source[place] * (used > 0)
    # Copy the log, hide the rival's draws, and clear what an earlier view left past its end. Whole
    # blocks, with unsigned indices and no branch, compile to a few vector instructions.
    for block in range(LOG_CARD, max(used, 3 * view.table.moves), _BLOCK):
        start = min(block, len(_IS_CARD) - _BLOCK)
        unused = _BLOCK - max(min(used - start, _BLOCK), 0)
        for offset in range(_BLOCK):
            place = uint64(start + offset)
            mover = source[uint64(start + offset - LOG_CARD + LOG_SEAT)]
            action = source[uint64(start + offset - LOG_CARD + LOG_ACTION)]
            hidden = _IS_CARD[place] & (action == DRAW) & (mover != int8(seat))
            # NO_CARD is -1, so `|` with it replaces any card.
            log[place] = (source[place] | NO_CARD * hidden) & _KEPT[uint64(unused + offset)]
    view.table = table
    view.seat, view.hand, view.dealt = seat, game.hands[seat], game.dealt[seat]


@compiled
def look(games: Games, index: int, seat: int, views: Views) -> None:
    """`observe` for calls from Python, where Numba takes an array far faster than a record."""
    observe(games[index], seat, views[0])


@compiled
def observe_movers(games: Games, indices: NDArray[np.int64], views: Views) -> None:
    """Fill `views[i]` for the seat to move in `games[indices[i]]`."""
    for place in range(len(indices)):
        game = games[indices[place]]
        observe(game, int64(game.table.to_move), views[place])


@compiled
def unseen(view: ViewRecord) -> int:
    """The cards that are in the stock or hidden in the other hand."""
    table = view.table
    return cards_in_play(table.rules) & ~(view.hand | table.pile_cards | table.known[1 - view.seat])
