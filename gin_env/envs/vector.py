"""The native Gymnasium vector environment: every game moves in the same compiled calls."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS
from ..errors import GinError, choose, quote
from ..game.rules import RulesLike
from ..game.seeding import checked_seed
from ..rendering.modes import RENDER_METADATA, checked_render_mode
from .episodes import Options, checked_limit
from .versus import LEARNER, NAMES, Opponent, Versus

Arrays = dict[str, NDArray[Any]]

_AUTORESET_MODES = {mode.value.lower(): mode for mode in AutoresetMode}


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
        max_episode_steps: int | None = None,
    ) -> None:
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self.autoreset_mode = _AUTORESET_MODES[choose(mode, "autoreset mode", _AUTORESET_MODES)]
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = checked_render_mode(render_mode)
        self.versus = Versus(num_envs, opponent, rules, episode, observation)
        self.num_envs = num_envs = self.versus.episodes.count
        self._most_steps = checked_limit(max_episode_steps, "max_episode_steps")
        self._steps = np.zeros(num_envs, np.int64)
        self._attributes: dict[str, tuple[Any, ...]] = {}
        self.single_state_space = self.versus.episodes.state_space
        self.single_observation_space = self.versus.space
        self.single_action_space = Discrete(ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.state_space = batch_space(self.single_state_space, num_envs)
        self._masks = np.zeros((num_envs, ACTIONS), np.bool_)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: Options = None
    ) -> tuple[Arrays, dict[str, Any]]:
        """One seed serves every game, or a list has one for each. `options` applies to each.

        With a `reset_mask` among the options, only those games begin again.
        """
        which = self._checked_mask(options)
        super().reset(
            seed=checked_seed(next(iter(seed), None) if isinstance(seed, Sequence) else seed)
        )
        self.versus.reset(self, seed, options, which)
        self._steps[which] = 0
        observations, infos = self._observe()
        return observations, _present_in(infos, which)

    def _checked_mask(self, options: Options) -> NDArray[np.bool_]:
        if not isinstance(options, Mapping) or "reset_mask" not in options:
            return np.ones(self.num_envs, np.bool_)
        mask = options["reset_mask"]
        fits = isinstance(mask, np.ndarray) and (mask.shape, mask.dtype) == ((self.num_envs,), bool)
        if not fits or not mask.any():
            wanted = f"an array of {self.num_envs} booleans, at least one of them true"
            raise GinError(f"reset_mask must be {wanted}, not {quote(mask)}")
        return mask

    def step(
        self, actions: ArrayLike
    ) -> tuple[Arrays, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        ended = self.versus.finished.copy()
        if self.autoreset_mode == AutoresetMode.DISABLED and ended.any():
            raise GinError(f"game {ended.argmax()} is over; call reset() with a reset_mask")
        results = self.versus.step(actions, self.np_random)
        self._steps += 1
        out_of_time = (self._steps >= self._most_steps) & ~ended
        results.truncated[out_of_time] = self.versus.finished[out_of_time] = True
        final = {}
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            ended = self.versus.finished.copy()
            final = self._final_infos(ended) if ended.any() else {}
        if ended.any():
            self.versus.restart(ended, self.np_random)
            self._steps[ended] = 0
        observations, infos = self._observe()
        return observations, *results, _present_in(infos, np.ones_like(ended)) | final

    def _final_infos(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        observations, infos = self.versus.observe()
        final = np.full(self.num_envs, None, object)
        for index in np.flatnonzero(ended):
            final[index] = {key: rows[index].copy() for key, rows in observations.items()}
        return _present_in({"final_obs": final, "final_info": _present_in(infos, ended)}, ended)

    def _observe(self) -> tuple[Arrays, dict[str, Any]]:
        observations, infos = self.versus.observe()
        self._masks = observations["action_mask"].astype(np.bool_)
        if self.render_mode == "human":
            self.render()
        return observations, infos

    def action_masks(self) -> NDArray[np.bool_]:
        self.versus.episodes.require_reset()
        return self._masks.copy()

    def state(self) -> NDArray[np.float32]:
        """Both hands and the table of each game, for a central critic."""
        return self.versus.episodes.states()

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """For each game, what this attribute or method of a `GinRummyEnv` would give."""
        if name in self._attributes:
            return self._attributes[name]
        if name == "view":
            return tuple(self.versus.episodes.view(each, LEARNER) for each in range(self.num_envs))
        value = getattr(self, f"single_{name}" if name.endswith("_space") else name)
        if name in ("action_masks", "render", "state"):
            value = value(*args, **kwargs)
            return (None,) * self.num_envs if value is None else tuple(value)
        if callable(value):
            raise GinError(f"{name}() acts on all the games at once, so call it directly")
        return (value,) * self.num_envs

    get_attr = call

    def set_attr(self, name: str, values: Any) -> None:
        """Keep a value for each game. The environment's own settings are shared by all."""
        each = tuple(values) if isinstance(values, list | tuple) else (values,) * self.num_envs
        if len(each) != self.num_envs:
            raise GinError(f"give one value of {name}, or one for each of {self.num_envs} games")
        if not hasattr(self, name):
            self._attributes[name] = each
        elif any(value != each[0] for value in each):
            raise GinError(f"all the games share one {name}")
        else:
            setattr(self, name, each[0])

    def render(self) -> Any:
        episodes, games = self.versus.episodes, range(self.num_envs)
        frames = tuple(episodes.render(index, NAMES, self.render_mode) for index in games)
        return None if frames[0] is None else frames

    def close_extras(self, **_: Any) -> None:
        self.versus.close()
