"""The state for a central critic. It shows both hands, so it is never an observation."""

import numpy as np
from numpy.typing import NDArray

from ..core.cards import CARDS, RANKS, SUITS, write_cards
from ..core.jit import compiled
from ..core.state import Games, Views
from ..core.view import observe_round, unseen
from ..observations import planes

# These follow seat 0's `planes-v2`. The stock is a set: its order is luck, not state.
OTHER_HAND, STOCK, PLANES = range(planes.SHAPE[0], planes.SHAPE[0] + 3)
STATE_SHAPE = (PLANES, SUITS, RANKS)


@compiled
def write_states(games: Games, views: Views, out: NDArray[np.float32]) -> None:
    for index in range(len(games)):
        game, view = games[index], views[0]
        observe_round(game, 0, view)
        planes.encode_v2(view, out[index])
        write_cards(out[index], OTHER_HAND * CARDS, game.hands[1])
        write_cards(out[index], STOCK * CARDS, unseen(view) & ~game.hands[1])
