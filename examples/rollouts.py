"""Rollouts in your own Numba code."""

import numpy as np
from numba import int64, njit

from gin_agents.research.rollouts import ROUND_OVER, last_points, observe, simple_move, step


@njit
def play_out(games: np.ndarray, views: np.ndarray, stream: np.ndarray) -> int:
    """Finish the round in `games[0]` with the simple bot, and return seat 0's points."""
    game, view = games[0], views[0]
    while game.table.phase < ROUND_OVER:
        observe(game, int64(game.table.to_move), view)
        step(game, simple_move(view, stream))
    return last_points(game, 0)
