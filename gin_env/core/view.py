"""The only door from a game to a player: copy out what one seat may know."""

import numpy as np
from numba import int8, int64, uint64
from numpy.typing import NDArray

from .actions import DRAW
from .cards import FULL_DECK, NO_CARD
from .jit import compiled
from .past import copy_memory
from .state import (
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    GameRecord,
    Games,
    ViewRecord,
    Views,
)


@compiled
def observe(game: GameRecord, seat: int, view: ViewRecord) -> None:
    """Overwrite `view`, which is zeroed or holds an earlier view, leaving no trace of that one."""
    observe_round(game, seat, view)
    copy_memory(game, view)


@compiled
def observe_round(game: GameRecord, seat: int, view: ViewRecord) -> None:
    """`observe` without the earlier rounds, for an encoding that does not read them."""
    moves = uint64(game.table.moves)
    # With unsigned places and no branch, both loops compile to vector instructions.
    for move in range(moves):
        mover, action = game.log[move, LOG_SEAT], game.log[move, LOG_ACTION]
        card, is_hidden = game.log[move, LOG_CARD], (action == DRAW) & (mover != int8(seat))
        view.log[move, LOG_SEAT], view.log[move, LOG_ACTION] = mover, action
        view.log[move, LOG_CARD] = NO_CARD if is_hidden else card
    for place in range(uint64(3 * game.table.moves), uint64(3 * view.table.moves)):
        view.log.flat[place] = 0
    view.table = game.table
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
    return FULL_DECK & ~(view.hand | view.table.pile_cards | view.table.known[1 - view.seat])
