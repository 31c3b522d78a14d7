"""`random`: every legal move is as likely as the next."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import allocating
from gin_env.core.legal import write_mask
from gin_env.core.state import Views


@allocating
def random_moves(views: Views, stream: Stream, actions: NDArray[np.int64]) -> None:
    mask = np.empty(ACTIONS, np.int8)
    for index in range(len(views)):
        write_mask(views[index].table, views[index].hand, mask)
        options = 0
        for action in range(ACTIONS):
            options += mask[action]
            if mask[action] and random_below(stream, options) == 0:
                actions[index] = action
