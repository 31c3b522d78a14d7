"""The arena's compiled inner loop. In game `i` the agent, side 0, has seat `i % 2`."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.jit import allocating, compiled
from gin_env.core.legal import is_legal
from gin_env.core.state import MATCH_OVER, ROUND_OVER, VOID, Games
from gin_env.core.transition import next_round, step

ALL_LEGAL = -1


@allocating
def sort_by_mover(games: Games, waiting: NDArray[np.int64]) -> tuple[int, int]:
    """List in `waiting[side]` the games where that side is to move, and count each list."""
    counts = np.zeros(2, np.int64)
    for index in range(len(games)):
        table = games[index].table
        if table.phase != MATCH_OVER:
            side = (table.to_move ^ index) & 1
            waiting[side, counts[side]] = index
            counts[side] += 1
    return counts[0], counts[1]


@compiled
def play_moves(
    games: Games,
    indices: NDArray[np.int64],
    actions: NDArray[np.int64],
    endings: NDArray[np.int64],
    trace: NDArray[np.int8],
    traced: NDArray[np.int64],
) -> int:
    """Play `actions[i]` in `games[indices[i]]`. Stop at an illegal one and return its `i`."""
    for place in range(len(indices)):
        index, action = indices[place], actions[place]
        game = games[index]
        if not is_legal(game.table, game.hands[game.table.to_move], action):
            return place
        step(game, action)
        trace[index, traced[index]] = action
        traced[index] += 1
        if game.table.phase >= ROUND_OVER:
            kind = game.result.kind
            endings[0 if kind == VOID else (game.result.winner ^ index) & 1, kind] += 1
            if game.table.phase == ROUND_OVER:
                next_round(game)
    return ALL_LEGAL
