"""What an encoding declares, and the compiled loops that every encoding gets for that."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict
from numba import int64
from numpy.typing import NDArray

from ..core.actions import ACTIONS
from ..core.jit import compiled
from ..core.legal import write_mask
from ..core.rules import Rules
from ..core.state import Games, ViewRecord, Views
from ..core.view import observe, observe_round

Masks = NDArray[np.int8]

MOVER = -1
"""In place of a seat: whichever is to move."""


class Encoding:
    """`encode` is a `compiled` function that overwrites an array of the shape of `space`.

    Each loop here also writes the masks. A seat that waits has an empty one, as both seats do once
    the round is over. In the loops over games, `views[0]` is work space. An encoding that never
    reads the past rounds passes `remembers=False`, which saves copying them into the view.
    """

    def __init__(
        self,
        name: str,
        version: int,
        space: Callable[[Rules], Box],
        encode: Callable[[ViewRecord, Any], None],
        remembers: bool = True,
    ) -> None:
        self.name, self.version, self.space = name, version, space
        look = observe if remembers else observe_round

        @compiled
        def write_views(views: Views, out: NDArray[Any], masks: Masks) -> None:
            for index in range(len(views)):
                encode(views[index], out[index])
                _write_own_mask(views[index], masks[index])

        @compiled
        def show_one(games: Games, seat: int, views: Views, out: NDArray[Any], mask: Masks) -> None:
            look(games[0], seat, views[0])
            encode(views[0], out)
            _write_own_mask(views[0], mask)

        @compiled
        def show(games: Games, seat: int, views: Views, out: NDArray[Any], masks: Masks) -> None:
            # Memory bandwidth limits this loop, so all games share one view that stays cached.
            for index in range(len(games)):
                game = games[index]
                look(game, int64(game.table.to_move) if seat == MOVER else seat, views[0])
                encode(views[0], out[index])
                _write_own_mask(views[0], masks[index])

        self.write_views, self.show_one, self.show = write_views, show_one, show

    def masked_space(self, rules: Rules) -> Dict:
        """The space of the dictionaries that the environments give."""
        mask = Box(0, 1, (ACTIONS,), np.int8)
        return Dict({"observation": self.space(rules), "action_mask": mask})

    def __str__(self) -> str:
        return f"{self.name}-v{self.version}"


@compiled
def _write_own_mask(view: ViewRecord, mask: Masks) -> None:
    if view.table.to_move == view.seat:
        write_mask(view.table, view.hand, mask)
    else:
        mask.fill(0)
