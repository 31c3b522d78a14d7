"""Stable names for a user's own Numba code. The modules behind them may move; these will not.

A `game` is one record of `Game.state` or `blank_games(n)`, a `view` one of `View.data` or
`blank_views(n)`, and a `stream` an array of one `uint64`. Nothing here checks its arguments.
"""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS
from gin_env.core.chance import random_below
from gin_env.core.jit import compiled
from gin_env.core.state import MATCH_OVER, ROUND_OVER, GameRecord, blank_games, blank_views
from gin_env.core.stepping import allows, last_points
from gin_env.core.transition import next_round, step
from gin_env.core.view import observe
from gin_env.game.view import list_legal

from ..bots.expert import expert_move
from ..bots.simple import simple_move
from ..bots.uniform import random_move
from ..search.deals import deal_hidden

__all__ = [
    "ACTIONS",
    "MATCH_OVER",
    "ROUND_OVER",
    "allows",
    "blank_games",
    "blank_views",
    "deal_hidden",
    "expert_move",
    "last_points",
    "legal_actions",
    "next_round",
    "observe",
    "random_below",
    "random_move",
    "simple_move",
    "step",
]


@compiled
def legal_actions(game: GameRecord, out: NDArray[np.int8]) -> int:
    """Put the mover's action ids at the start of `out`, which has `ACTIONS` places. Count them."""
    return list_legal(game.table, game.hands[game.table.to_move], out)
