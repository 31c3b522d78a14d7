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
from ..core.state import Games
from ..core.stepping import RUNNING, TERMINATED, TRUNCATED, Decks, advance, allows, payoff
from ..errors import GinError, IllegalMoveError, quote
from ..game.rules import RulesLike
from ..game.view import View
from ..rendering.modes import RENDER_METADATA, checked_render_mode
from .episodes import Episodes, Options, action_id, checked_limit, info_values

AGENTS = ("player_0", "player_1")
_SEATS = {agent: seat for seat, agent in enumerate(AGENTS)}
_NO_MOVES = np.zeros(ACTIONS, np.int8)
_REFUSED = -1


@compiled
def _play(games: Games, action: int, by_round: bool, decks: Decks) -> tuple[int, int]:
    """Play a legal action. Return the episode's status, or `_REFUSED`, and the seat to move."""
    game = games[0]
    status = advance(game, action, by_round, decks) if allows(game, action) else _REFUSED
    return status, game.table.to_move


@compiled
def _standing(games: Games, seat: int, by_round: bool) -> tuple[int, tuple[int, ...]]:
    return payoff(games[0], seat, by_round), info_values(games[0], seat)


class GinRummyAEC(AECEnv):
    """Two agents, `player_0` and `player_1`. An illegal action raises and changes nothing.

    `max_cycles` truncates an episode after that many actions for each agent, whoever made them.
    """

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
        max_cycles: int | None = None,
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
        self.state_space = self.episodes.state_space
        self.max_cycles = max_cycles
        self._most_actions = len(AGENTS) * checked_limit(max_cycles, "max_cycles")
        self._games, self._by_round = self.episodes.games, self.episodes.schedule.by_round
        self.agent_selection = AGENTS[0]
        self.terminations: dict[str, bool] = {}

    def observation_space(self, agent: str) -> Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Options = None) -> None:
        """`options` may hold `decks` and `scores`, as for `Game`, and `first`, the non-dealer."""
        self.episodes.reset(seed, options)
        self._actions_left, self._decks = self._most_actions, self.episodes.schedule.decks
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[self.episodes.games["table"]["first"][0]]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, int]] = {}
        self._report(RUNNING)
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        # A wrapper may end an episode by setting these flags, so they outrank the game's own phase.
        if agent not in self.terminations or self.terminations[agent] or self.truncations[agent]:
            self._retire(action)
            return
        if type(action) is not np.int64:  # `_play` checks the range of the usual type.
            action = action_id(action)
        status, seat = _play(self._games, int(action), self._by_round, self._decks)
        if status == _REFUSED:
            self.episodes.refuse(0, action_id(action))
        self.agent_selection = AGENTS[seat]
        self.rewards["player_0"] = self.rewards["player_1"] = self._cumulative_rewards[agent] = 0.0
        self._actions_left -= 1
        if self._actions_left == 0 and status < TERMINATED:
            status = TRUNCATED
        if status != RUNNING:
            self._report(status)
        if self.render_mode == "human":
            self.render()

    def _retire(self, action: Any) -> None:
        self.episodes.require_reset()
        if not self.agents:
            raise GinError("the episode is over; call reset()")
        if action is not None:
            raise IllegalMoveError("the episode is over, so the only action is None")
        for agent in self.agents:
            if not self.terminations[agent]:  # One player cannot go on alone.
                self.truncations[agent] = True
        self._was_dead_step(action)

    def _report(self, status: int) -> None:
        for seat, agent in enumerate(AGENTS):
            reward, info = _standing(self._games, seat, self._by_round)
            self.infos[agent] = dict(zip(self.episodes.info_keys, info, strict=False))
            if status == TRUNCATED:
                self.truncations[agent] = True
            elif status == TERMINATED:
                self.terminations[agent], self.rewards[agent] = True, float(reward)
                self._cumulative_rewards[agent] += reward

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        episodes = self.episodes
        seat = _SEATS[agent] if episodes.started and agent in _SEATS else self._seat(agent)
        out, mask = np.empty(self._shape, self._dtype), _NO_MOVES.copy()
        self.encoding.show_one(episodes.games, seat, episodes.views, out, mask)
        if self.truncations.get(agent, True) or self.terminations[agent]:
            mask.fill(0)
        return {"observation": out, "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """Both hands and the table, for a central critic."""
        return self.episodes.states()[0]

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
