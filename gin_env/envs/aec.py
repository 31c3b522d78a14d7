"""The PettingZoo environment.

It makes its own checks of order and legality, because PettingZoo's wrappers would take longer
than the step itself.
"""

from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Discrete, Space
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ..core.actions import ACTIONS
from ..core.jit import compiled
from ..core.state import Games, Views
from ..core.stepping import (
    RUNNING,
    TERMINATED,
    TRUNCATED,
    Decks,
    advance,
    allows,
    payoff,
)
from ..core.view import observe
from ..errors import GinError, IllegalMoveError, quote
from ..game.rules import RulesLike
from ..game.view import View
from ..observations.encoder import write_observation
from ..rendering.modes import RENDER_METADATA, checked_render_mode
from .episodes import INFO_KEYS, Episodes, Options, action_id, info_values

AGENTS = ("player_0", "player_1")
_SEATS = {agent: seat for seat, agent in enumerate(AGENTS)}
_REFUSED = -1


@compiled
def _look(games: Games, seat: int, views: Views, out: NDArray[Any], mask: NDArray[np.int8]) -> None:
    observe(games[0], seat, views[0])
    write_observation(views[0], out, mask)


@compiled
def _play(games: Games, action: int, by_round: bool, decks: Decks) -> tuple[int, int]:
    """What the action led to, and the seat to move."""
    game = games[0]
    status = advance(game, action, by_round, decks) if allows(game, action) else _REFUSED
    return status, game.table.to_move


@compiled
def _standing(games: Games, seat: int, by_round: bool) -> tuple[int, tuple[int, ...]]:
    return payoff(games[0], seat, by_round), info_values(games[0], seat)


class GinRummyAEC(AECEnv):
    """Two agents, `player_0` and `player_1`. An illegal action raises and changes nothing."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "gin_rummy_v0",
        "is_parallelizable": False,
        **RENDER_METADATA,
    }

    def __init__(
        self,
        rules: RulesLike = "standard",
        episode: str = "match",
        observation: str = "planes",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.episodes = Episodes(1, rules, episode, observation)
        self.rules, self.encoding = self.episodes.rules, self.episodes.encoding
        self.render_mode = checked_render_mode(render_mode)
        self.possible_agents = list(AGENTS)
        self.observation_spaces = {each: self.encoding.masked_space(self.rules) for each in AGENTS}
        self.action_spaces = {each: Discrete(ACTIONS) for each in AGENTS}
        space = self.episodes.space
        self._shape, self._dtype = space.shape, space.dtype
        self._running = False

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Options = None) -> None:
        """`options` may hold `decks`, as for `Game`, and `first`, the non-dealer's seat."""
        self.episodes.reset(seed, options)
        self._running = True
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self.episodes.games["table"]["first"][0]]
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, int]] = {}
        self._report(RUNNING)
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        episodes = self.episodes
        if not self._running:
            episodes.require_reset()
            if not self.agents:
                raise GinError("the episode is over; call reset()")
            if action is not None:
                raise IllegalMoveError("the episode is over, so the only action is None")
            self._was_dead_step(action)
            return
        action = action_id(action)
        status, seat = _play(episodes.games, action, episodes.by_round, episodes.decks)
        if status == _REFUSED:
            episodes.refuse(0, action)
        self.agent_selection = AGENTS[seat]
        if status != RUNNING:
            self._report(status)
        if self.render_mode == "human":
            self.render()

    def _report(self, status: int) -> None:
        """Only the last move of an episode pays, so there are never rewards to clear or add up."""
        self._running = status < TERMINATED
        for seat, agent in enumerate(AGENTS):
            reward, info = _standing(self.episodes.games, seat, self.episodes.by_round)
            self.infos[agent] = dict(zip(INFO_KEYS, info, strict=True))
            self.terminations[agent] = status == TERMINATED
            self.truncations[agent] = status == TRUNCATED
            if status == TERMINATED:
                self.rewards[agent] = self._cumulative_rewards[agent] = float(reward)

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        episodes = self.episodes
        out, mask = np.empty(self._shape, self._dtype), np.empty(ACTIONS, np.int8)
        _look(episodes.games, self._seat(agent), episodes.views, out, mask)
        return {"observation": out, "action_mask": mask}

    def view(self, agent: str) -> View:
        """What this agent knows, in the form that `Agent.choose` takes."""
        return self.episodes.view(0, self._seat(agent))

    def _seat(self, agent: str) -> int:
        self.episodes.require_reset()
        if agent not in _SEATS:
            raise GinError(f"unknown agent {quote(agent)}; choose from {', '.join(AGENTS)}")
        return _SEATS[agent]

    def render(self) -> str | NDArray[np.uint8] | None:
        return self.episodes.render(0, AGENTS, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""
