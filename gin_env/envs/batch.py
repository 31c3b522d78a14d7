"""Many games stepped in one call, both seats in the caller's hands."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS
from ..core.jit import compiled
from ..core.state import Games, Views
from ..core.stepping import ALL_LEGAL, TERMINATED, TRUNCATED, Schedule, blank_reports, play_moves
from ..core.view import observe, observe_movers
from ..game.rules import RulesLike
from ..observations.encoder import write_observation
from .episodes import Episodes, Options, checked_actions


class Step(NamedTuple):
    """A row for each game. These are the batch's own buffers, which its next call overwrites."""

    observation: NDArray[Any]
    """For the seat to move, like `action_mask`."""
    action_mask: NDArray[np.int8]
    to_move: NDArray[np.int8]
    rewards: NDArray[np.float32]
    """A column for each seat."""
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


@compiled
def _show(games: Games, index: int, views: Views, out: tuple[NDArray[Any], ...]) -> None:
    observations, masks, to_move = out[:3]
    to_move[index] = games[index].table.to_move
    # Memory sets the pace here, so all games share one view, which stays in the cache.
    observe(games[index], int64(to_move[index]), views[0])
    write_observation(views[0], observations[index], masks[index])


@compiled
def _show_all(games: Games, views: Views, out: tuple[NDArray[Any], ...]) -> None:
    for index in range(len(games)):
        _show(games, index, views, out)


class Batch:
    """`size` games. One that ends reports its rewards and begins again in the same step."""

    def __init__(
        self,
        size: int,
        rules: RulesLike = "standard",
        episode: str = "match",
        observation: str = "planes",
    ) -> None:
        self.episodes = Episodes(size, rules, episode, observation)
        space = self.episodes.space
        self._out = Step(
            observation=np.zeros((size, *space.shape), space.dtype),
            action_mask=np.zeros((size, ACTIONS), np.int8),
            to_move=np.zeros(size, np.int8),
            rewards=np.zeros((size, 2), np.float32),
            terminated=np.zeros(size, np.bool_),
            truncated=np.zeros(size, np.bool_),
        )

    def __len__(self) -> int:
        return len(self.episodes.games)

    @property
    def views(self) -> Views:
        """The views of the seats to move, for `Agent.act`. The next call overwrites them."""
        self.episodes.require_reset()
        observe_movers(self.episodes.games, np.arange(len(self)), self.episodes.views)
        return self.episodes.views

    def reset(self, seed: int | None = None, options: Options = None) -> Step:
        self.episodes.reset(seed, options)
        for buffer in (self._out.rewards, self._out.terminated, self._out.truncated):
            buffer.fill(0)
        _show_all(self.episodes.games, self.episodes.views, tuple(self._out))
        return self._out

    def step(self, actions: ArrayLike) -> Step:
        """Play one action in each game. If any is illegal, raise and leave every game as it was."""
        episodes, out = self.episodes, self._out
        episodes.require_reset()
        ids = checked_actions(actions, len(self))
        schedule, reports = (
            Schedule(episodes.by_round, True, episodes.decks),
            blank_reports(len(ids)),
        )
        index = play_moves(episodes.games, np.arange(len(ids)), ids, schedule, reports)
        if index != ALL_LEGAL:
            episodes.refuse(index, ids[index], f"game {index}: ")
        out.terminated[:] = reports["status"] == TERMINATED
        out.truncated[:] = reports["status"] == TRUNCATED
        out.rewards[:, 0], out.rewards[:, 1] = reports["payoff"], -reports["payoff"]
        _show_all(episodes.games, episodes.views, tuple(out))
        return out
