"""Many games stepped in one call, with the caller moving for both seats."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS
from ..core.jit import compiled
from ..core.state import Games, Views
from ..core.stepping import ALL_LEGAL, TERMINATED, TRUNCATED, Reports, play_moves
from ..core.view import observe_movers
from ..game.rules import RulesLike
from .episodes import Episodes, Options, checked_actions, memory_for
from .streaming import aligned_rows, show_movers


class Step(NamedTuple):
    """A row for each game. These are the batch's own buffers, which its next call overwrites."""

    observation: NDArray[Any]
    """Shape (games, *observation shape), for the seat to move, as `action_mask` is."""
    action_mask: NDArray[np.int8]
    to_move: NDArray[np.int8]
    rewards: NDArray[np.float32]
    """Shape (games, 2), by seat."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


@compiled
def _unpack(games: Games, reports: Reports, out: Step) -> None:
    for index in range(len(games)):
        report = reports[index]
        out.to_move[index] = games[index].table.to_move
        out.rewards[index, 0], out.rewards[index, 1] = report.payoff, -report.payoff
        out.terminated[index] = report.status == TERMINATED
        out.truncated[index] = report.status == TRUNCATED


class Batch:
    """`size` games. One that ends reports its rewards and begins again in the same step."""

    def __init__(
        self,
        size: int,
        rules: RulesLike = "standard",
        episode: str = "match",
        observation: str = "planes",
    ) -> None:
        self.episodes = Episodes(size, rules, episode, observation, restart=True)
        self.state_space = self.episodes.state_space
        """The space of one game's row of `state()`."""
        size, space = self.episodes.count, self.episodes.space
        with memory_for(size):
            self._out = Step(
                observation=aligned_rows(size, space),
                action_mask=np.zeros((size, ACTIONS), np.int8),
                to_move=np.zeros(size, np.int8),
                rewards=np.zeros((size, 2), np.float32),
                terminated=np.zeros(size, np.bool_),
                truncated=np.zeros(size, np.bool_),
            )

    def __len__(self) -> int:
        return self.episodes.count

    @property
    def views(self) -> Views:
        """The views of the seats to move, for `Agent.act`. The next call overwrites them."""
        self.episodes.require_reset()
        observe_movers(self.episodes.games, self.episodes.indices, self.episodes.views)
        return self.episodes.views

    def state(self) -> NDArray[np.float32]:
        """Both hands and the table of each game, for a central critic."""
        return self.episodes.states()

    def reset(self, seed: int | None = None, options: Options = None) -> Step:
        self.episodes.reset(seed, options)
        self.episodes.reports[:] = 0
        return self._show()

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. If any is illegal, raise and leave every game as it was."""
        episodes = self.episodes
        episodes.require_reset()
        ids = checked_actions(actions, episodes.count)
        index = play_moves(
            episodes.games, episodes.indices, ids, episodes.schedule, episodes.reports
        )
        if index != ALL_LEGAL:
            episodes.refuse(index, ids[index], f"game {index}: ")
        return self._show()

    def _show(self) -> Step:
        episodes, out = self.episodes, self._out
        _unpack(episodes.games, episodes.reports, out)
        show_movers(
            episodes.encoding, episodes.games, episodes.views, out.observation, out.action_mask
        )
        return out
