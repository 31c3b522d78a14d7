"""The one interface of every player: views in, actions out."""

from abc import ABC, abstractmethod
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gin_env.core.state import Views
from gin_env.errors import GinError
from gin_env.game.notation import MOVE_NAMES
from gin_env.game.view import View

Actions: TypeAlias = NDArray[np.int64]


class AgentError(GinError):
    """An agent that cannot be loaded, or that failed to give a legal move."""


class Agent(ABC):
    """A player. It keeps nothing between calls, so one agent can play many games at once."""

    name: str = "agent"

    @abstractmethod
    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        """One action id for each view, whose seat must be to move. All randomness is from `rng`."""

    def chances(self, views: Views) -> NDArray[np.floating] | None:
        """(views, 108): how often `act` gives each action. None if it always gives the same one."""
        return None

    def choose(self, view: View, rng: np.random.Generator | None = None) -> str:
        """The move for one view, as text. Without `rng`, the same view gives the same move."""
        if view.to_move != view.seat:
            raise AgentError(f"seat {view.seat} has no move to make")
        return MOVE_NAMES[self.act(view.data, rng or np.random.default_rng(0))[0]]

    def close(self) -> None:  # noqa: B027
        """Release whatever the agent holds, such as a child process."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            self.close()
        except AgentError:
            if failure is None:  # Otherwise the first fault is the one to report.
                raise
