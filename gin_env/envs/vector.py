"""The native Gymnasium vector environment: every game moves in the same compiled calls."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS
from ..errors import GinError
from ..game.rules import RulesLike
from ..rendering.modes import RENDER_METADATA, checked_render_mode
from .episodes import Options, checked_seed, choose
from .versus import NAMES, Duels, Opponent

Arrays = dict[str, NDArray[Any]]

_AUTORESET_MODES = {
    mode.value.lower(): mode for mode in (AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP)
}


def _present_in(infos: dict[str, Any], rows: NDArray[np.bool_]) -> dict[str, Any]:
    """Gymnasium pairs each key with `_key`, which says in which games it has a value."""
    return infos | {f"_{key}": rows.copy() for key in infos}


class GinRummyVectorEnv(VectorEnv):
    """`num_envs` games of `GinRummyEnv`, with one opponent that answers them all at once."""

    metadata = RENDER_METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponent: Opponent = "simple",
        rules: RulesLike = "standard",
        episode: str = "match",
        observation: str = "planes",
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self.autoreset_mode = _AUTORESET_MODES[choose(mode, "autoreset mode", _AUTORESET_MODES)]
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = checked_render_mode(render_mode)
        self.duels = Duels(num_envs, opponent, rules, episode, observation)
        self.num_envs = num_envs
        self.single_observation_space = self.duels.space
        self.single_action_space = Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._masks = np.zeros((num_envs, ACTIONS), np.bool_)

    def reset(
        self, *, seed: int | None = None, options: Options = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """One seed serves every game. `options` is as for `GinRummyEnv`, and applies to each."""
        if options and "reset_mask" in options:
            raise GinError("reset_mask is not supported; each game restarts itself when it ends")
        super().reset(seed=checked_seed(seed))
        self.duels.reset(seed, options, self.np_random)
        return self._observe()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Arrays, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        ended = self.duels.finished
        results = self.duels.step(actions, self.np_random)
        final = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            ended = self.duels.finished
            final = self._final_infos(ended) if ended.any() else {}
        if ended.any():
            self.duels.restart(ended, self.np_random)
        observations, infos = self._observe()
        return observations, *results, infos | final

    def _final_infos(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        observations, infos = self.duels.observe()
        final = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            final[index] = {key: rows[index].copy() for key, rows in observations.items()}
        return _present_in({"final_obs": final, "final_info": _present_in(infos, ended)}, ended)

    def _observe(self) -> tuple[Arrays, dict[str, Any]]:
        observations, infos = self.duels.observe()
        self._masks = observations["action_mask"].astype(np.bool_)
        if self.render_mode == "human":
            self.render()
        return observations, _present_in(infos, np.ones(self.num_envs, np.bool_))

    def action_masks(self) -> NDArray[np.bool_]:
        self.duels.episodes.require_reset()
        return self._masks.copy()

    def render(self) -> Any:
        episodes, games = self.duels.episodes, range(self.num_envs)
        frames = tuple(episodes.render(index, NAMES, self.render_mode) for index in games)
        return None if frames[0] is None else frames

    def close_extras(self, **_: Any) -> None:
        self.duels.close()
