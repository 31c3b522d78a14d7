"""The only door from a game to a player: copy out what one seat may know."""

import numpy as np
from numba import int64, uint64
from numpy.typing import NDArray

from .actions import DRAW, PASS
from .cards import FULL_DECK, NO_CARD
from .jit import compiled
from .state import LOG_ACTION, LOG_CARD, GameRecord, Games, ViewRecord, Views


@compiled
def observe(game: GameRecord, seat: int, view: ViewRecord) -> None:
    """Overwrite `view`, which is zeroed or holds an earlier view, leaving no trace of that one."""
    table, source, log = game.table, game.log.flat, view.log.flat
    used = 3 * int64(table.moves)
    # Unsigned places need no check for a negative index, so these loops move whole blocks.
    for place in range(uint64(used), uint64(3 * view.table.moves)):
        log[place] = 0
    for place in range(uint64(used)):
        log[place] = source[place]
    # After the opening passes a turn is two moves, so the other seat draws at every fourth.
    passes = (game.log[0, LOG_ACTION] == PASS) * (1 + (game.log[1, LOG_ACTION] == PASS))
    for move in range(passes + 2 * (table.first ^ passes & 1 == seat), table.moves, 4):
        drew = game.log[move, LOG_ACTION] == DRAW
        # NO_CARD is all ones. A branch here would be mispredicted.
        view.log[move, LOG_CARD] = game.log[move, LOG_CARD] | NO_CARD * drew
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
    return FULL_DECK & ~(view.hand | view.table.pile_cards | view.table.known[1 - view.seat])
