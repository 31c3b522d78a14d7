"""The adapter from a compiled batch function to an `Agent`."""

from collections.abc import Callable

import numpy as np

from gin_env.core.chance import Stream
from gin_env.core.state import Views

from ..agent import Actions, Agent


class Bot(Agent):
    """`moves(views, stream, actions)` writes an action id for each view."""

    def __init__(self, name: str, moves: Callable[[Views, Stream, Actions], None]) -> None:
        self.name = name
        self._moves = moves

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        actions = np.empty(len(views), np.int64)
        self._moves(views, rng.integers(2**64, size=1, dtype=np.uint64), actions)
        return actions
