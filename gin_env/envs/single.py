"""The Gymnasium environment: one learner against a fixed opponent."""

from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray

from ..core.actions import ACTIONS
from ..errors import GinError, choose
from ..game.rules import RulesLike
from ..game.seeding import checked_seed
from ..game.view import View
from ..rendering.modes import RENDER_METADATA, checked_render_mode
from .episodes import Options, action_id
from .versus import LEARNER, NAMES, Opponent, Versus

Observation = dict[str, NDArray[Any]]


class GinRummyEnv(gymnasium.Env[Observation, Any]):
    """An illegal action ends the episode as a loss, with `info["illegal_action"]` true."""

    metadata = RENDER_METADATA.copy()  # A copy, since vector environments edit it.

    def __init__(
        self,
        opponent: Opponent = "simple",
        rules: RulesLike = "standard",
        episode: str = "match",
        observation: str = "planes",
        render_mode: str | None = None,
        keys: str = "pettingzoo",
    ) -> None:
        """With `keys="tianshou"`, an observation has `obs` and a boolean `mask`."""
        self._for_tianshou = choose(keys, "keys", ("pettingzoo", "tianshou")) == "tianshou"
        self.render_mode = checked_render_mode(render_mode)
        self.versus = Versus(1, opponent, rules, episode, observation)
        self.observation_space = self.versus.space
        if self._for_tianshou:
            mask = Box(0, 1, (ACTIONS,), cast(Any, np.bool_))
            self.observation_space = cast(Any, Dict(obs=self.versus.episodes.space, mask=mask))
        self.action_space = Discrete(ACTIONS)
        self.state_space = self.versus.episodes.state_space
        self._mask = np.zeros(ACTIONS, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: Options = None
    ) -> tuple[Observation, dict[str, Any]]:
        """`options` may hold `decks` and `scores`, as for `Game`, and `first`. You are seat 0."""
        super().reset(seed=checked_seed(seed))
        self.versus.reset(self, seed, options)
        return self._observe()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if self.versus.finished[0]:
            raise GinError("the episode is over; call reset()")
        rewards, terminated, truncated = self.versus.step([action_id(action)], self.np_random)
        observation, info = self._observe()
        return observation, rewards.item(), terminated.item(), truncated.item(), info

    def _observe(self) -> tuple[Observation, dict[str, Any]]:
        observations, infos = self.versus.observe()
        self._mask = observations["action_mask"][0].astype(np.bool_)
        if self.render_mode == "human":
            self.render()
        observation = {key: rows[0] for key, rows in observations.items()}
        if self._for_tianshou:
            observation = {"obs": observation["observation"], "mask": self._mask.copy()}
        return observation, {key: values.item() for key, values in infos.items()}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, in the form that sb3-contrib's MaskablePPO asks for."""
        self.versus.episodes.require_reset()
        return self._mask.copy()

    def state(self) -> NDArray[np.float32]:
        """Both hands and the table, for a central critic."""
        return self.versus.episodes.states()[0]

    def view(self) -> View:
        """What the learner knows, in the form that `Agent.choose` takes."""
        return self.versus.episodes.view(0, LEARNER)

    def render(self) -> Any:
        return self.versus.episodes.render(0, NAMES, self.render_mode)

    def close(self) -> None:
        self.versus.close()
