"""The adapter from a compiled batch function to an `Agent`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS
from gin_env.core.chance import Stream
from gin_env.core.state import Views

from ..agent import Actions, Agent


class Bot(Agent):
    """`moves(views, stream, actions)` writes an action id for each view.

    If it picks evenly among some moves, `options(views, marks)` marks those in (views, 108).
    """

    def __init__(
        self,
        name: str,
        moves: Callable[[Views, Stream, Actions], None],
        options: Callable[[Views, NDArray[np.int8]], None] | None = None,
    ) -> None:
        self.name, self._moves, self._options = name, moves, options

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        actions = np.empty(len(views), np.int64)
        self._moves(views, rng.integers(2**64, size=1, dtype=np.uint64), actions)
        return actions

    def chances(self, views: Views) -> NDArray[np.floating] | None:
        if self._options is None:
            return None
        marks = np.zeros((len(views), ACTIONS), np.int8)
        self._options(views, marks)
        return marks / marks.sum(1, keepdims=True)
