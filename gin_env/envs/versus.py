"""Games in which seat 0 learns and a fixed opponent plays seat 1. Gymnasium's adapters share it."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeAlias

import gymnasium
import numpy as np
from gymnasium.utils.seeding import np_random
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS, PASS
from ..core.jit import compiled
from ..core.scoring import multiplier
from ..core.state import Games, TableRecord, Views
from ..core.stepping import (
    ALL_LEGAL,
    RUNNING,
    TERMINATED,
    TRUNCATED,
    Integers,
    Reports,
    Schedule,
    allows,
    begin_episodes,
    payoff,
    play_moves,
)
from ..core.view import observe
from ..errors import GinError, quote
from ..game.rules import RulesLike
from ..game.seeding import checked_seed
from .episodes import EVERY_GAME, Episodes, Options, checked_actions, info_values

LEARNER, OPPONENT = 0, 1
NAMES = ("learner", "opponent")
# No hand has more deadwood, so with a bonus an illegal action costs as much as the worst loss.
_FORFEIT_DEADWOOD = 100
_OPPONENT_ERRED = "the opponent: "


class Acting(Protocol):
    """The part of `gin_agents.Agent` that an opponent needs."""

    def act(self, views: Views, rng: np.random.Generator) -> NDArray[np.int64]: ...


Opponent: TypeAlias = Acting | str | os.PathLike[str]
Env: TypeAlias = gymnasium.Env[Any, Any] | gymnasium.vector.VectorEnv


class Results(NamedTuple):
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


class Progress(NamedTuple):
    """Where each game's episode stands. Each array has shape (games,)."""

    status: NDArray[np.int8]
    """What `play_moves` last reported, such as RUNNING or TERMINATED."""
    finished: NDArray[np.bool_]
    """Whether the learner has been told that the episode is over."""
    illegal: NDArray[np.bool_]
    """Whether the learner ended it with an illegal action."""


@compiled
def _play(
    games: Games,
    indices: Integers,
    actions: Integers,
    schedule: Schedule,
    reports: Reports,
    status: NDArray[np.int8],
) -> int:
    refused = play_moves(games, indices, actions, schedule, reports)
    for place in range(len(indices) if refused == ALL_LEGAL else 0):
        status[indices[place]] = reports[place].status
    return refused


@compiled
def _learner_moves(
    games: Games,
    playing: Integers,
    actions: Integers,
    schedule: Schedule,
    reports: Reports,
    progress: Progress,
) -> None:
    """Play the learner's action in each game. `playing` and `actions` are used up as work space."""
    status, finished, illegal = progress
    count = 0
    for index in range(len(games)):
        over, action = status[index] >= TERMINATED, actions[index]
        if finished[index] or (over and action == PASS):
            continue
        if over or not allows(games[index], action):
            illegal[index], status[index] = True, TERMINATED
        else:
            playing[count], actions[count] = index, action
            count += 1
    _play(games, playing[:count], actions[:count], schedule, reports, status)


@compiled
def _opponent_turns(
    games: Games, status: NDArray[np.int8], waiting: NDArray[np.int64], views: Views
) -> int:
    """List the games that wait for the opponent, with its view of each, and return how many."""
    count = 0
    for index in range(len(games)):
        if status[index] < TERMINATED and games[index].table.to_move == OPPONENT:
            waiting[count] = index
            observe(games[index], OPPONENT, views[count])
            count += 1
    return count


@compiled
def _settle(games: Games, by_round: bool, progress: Progress, out: Results) -> None:
    """Report the episodes that have just ended."""
    for index in range(len(games)):
        game, status = games[index], progress.status[index]
        if progress.finished[index] or status < TERMINATED:
            continue
        progress.finished[index] = True
        out.terminated[index], out.truncated[index] = status == TERMINATED, status == TRUNCATED
        if progress.illegal[index]:
            out.rewards[index] = -_forfeit(game.table) if by_round else -1
        elif status == TERMINATED:
            out.rewards[index] = payoff(game, LEARNER, by_round)


@compiled
def _forfeit(table: TableRecord) -> int:
    bonus = max(table.rules.gin_bonus, table.rules.big_gin_bonus, table.rules.undercut_bonus)
    return (bonus + _FORFEIT_DEADWOOD) * multiplier(table)


@compiled
def _describe(games: Games, progress: Progress, masks: NDArray[np.int8], infos: Integers) -> None:
    """Fill `infos`, which is (keys, games). Where an episode is over, mask all but a last pass."""
    for index in range(len(games)):
        if progress.status[index] >= TERMINATED:
            masks[index].fill(0)
            masks[index, PASS] = not progress.finished[index]
        values = info_values(games[index], LEARNER)
        for key in range(len(infos)):
            infos[key, index] = values[key]


class Versus:
    """After every call, each game waits for the learner or is over.

    The opponent can end an episode before the learner's first move, and Gymnasium has no way to
    say so at a reset. Dealing again would flatter the learner, so such an episode has one step,
    in which the only legal action is `pass`.
    """

    def __init__(
        self, count: int, opponent: Opponent, rules: RulesLike, episode: str, observation: str
    ) -> None:
        self.episodes = Episodes(count, rules, episode, observation)
        self.space: Any = self.episodes.encoding.masked_space(self.episodes.rules)
        count = self.episodes.count
        self._progress = Progress(np.zeros(count, np.int8), *np.zeros((2, count), np.bool_))
        self._waiting = np.zeros(count, np.int64)
        self._dealt_from: np.random.Generator | None = None
        self._opponent = opponent
        self._loaded: Any = None
        self._agent()

    @property
    def finished(self) -> NDArray[np.bool_]:
        return self._progress.finished

    def __getstate__(self) -> dict[str, Any]:
        # An agent may hold a child process, so a copy loads its own from the spec.
        return vars(self) | {"_loaded": None}

    def _agent(self) -> Acting:
        if not isinstance(self._opponent, str | os.PathLike):
            if not hasattr(self._opponent, "act"):
                raise GinError(f"an opponent is an agent or its spec, not {quote(self._opponent)}")
            return self._opponent
        if self._loaded is None:
            # Imported only now, because gin_agents depends on this package and may load torch.
            self._loaded = import_module("gin_agents").load(self._opponent)
        return self._loaded

    def close(self) -> None:
        """Close the opponent, unless it came as an object and so is the caller's."""
        if self._loaded is not None:
            agent, self._loaded = self._loaded, None
            agent.close()

    def reset(
        self,
        env: Env,
        seed: int | Sequence[int] | None,
        options: Options,
        which: NDArray[np.bool_] | slice = EVERY_GAME,
    ) -> None:
        """Call this once Gymnasium has seeded `env`."""
        rng = env.np_random
        if seed is None and rng is not self._dealt_from:
            # The user has replaced `np_random`. Deal from its seed, or from a draw if it has none.
            known = env.np_random_seed
            seed = int(rng.integers(2**63)) if known in (None, -1) else known
        tosses = rng.integers(2, size=self.episodes.count)
        # A game with its own seed picks its first dealer as a single environment with it would.
        for index, own in enumerate(seed[: len(tosses)] if isinstance(seed, Sequence) else ()):
            if own is not None:
                tosses[index] = np_random(checked_seed(own))[0].integers(2, size=1)[0]
        self.episodes.reset(seed, options, tosses, which)
        self._dealt_from = rng
        self._open(self.episodes.indices[which], rng)

    def restart(self, which: NDArray[np.bool_], rng: np.random.Generator) -> None:
        games, indices = self.episodes.games, np.flatnonzero(which)
        firsts = 1 - games["table"]["first"][indices].astype(np.int64)
        begin_episodes(games, indices, firsts, self.episodes.schedule)
        self._open(indices, rng)

    def _open(self, indices: Integers, rng: np.random.Generator) -> None:
        status, finished, illegal = self._progress
        status[indices], finished[indices], illegal[indices] = RUNNING, False, False
        self._let_opponent_play(rng)

    def step(self, actions: ArrayLike, rng: np.random.Generator) -> Results:
        """Games that are `finished` ignore their action and report nothing."""
        episodes, count, progress = self.episodes, self.episodes.count, self._progress
        episodes.require_reset()
        ids, games, schedule = checked_actions(actions, count), episodes.games, episodes.schedule
        _learner_moves(games, self._waiting, ids, schedule, episodes.reports, progress)
        self._let_opponent_play(rng)
        results = Results(np.zeros(count), np.zeros(count, np.bool_), np.zeros(count, np.bool_))
        _settle(games, schedule.by_round, progress, results)
        return results

    def _let_opponent_play(self, rng: np.random.Generator) -> None:
        episodes, status = self.episodes, self._progress.status
        games, views = episodes.games, episodes.views
        try:
            while count := _opponent_turns(games, status, self._waiting, views):
                waiting, actions = self._waiting[:count], self._agent().act(views[:count], rng)
                ids = checked_actions(actions, count, _OPPONENT_ERRED)
                place = _play(games, waiting, ids, episodes.schedule, episodes.reports, status)
                if place != ALL_LEGAL:
                    episodes.refuse(waiting[place], ids[place], _OPPONENT_ERRED)
        except BaseException:
            # Some games still wait for the opponent, and the learner must not move in its place.
            episodes.started = False
            raise

    def observe(self) -> tuple[dict[str, NDArray[Any]], dict[str, NDArray[Any]]]:
        """The learner's observations and infos, in new arrays with a row for each game."""
        episodes, count, space = self.episodes, self.episodes.count, self.episodes.space
        episodes.require_reset()
        rows = np.empty((count, *space.shape), space.dtype)
        masks = np.empty((count, ACTIONS), np.int8)
        values = np.empty((len(episodes.info_keys), count), np.int64)
        episodes.encoding.show(episodes.games, LEARNER, episodes.views, rows, masks)
        _describe(episodes.games, self._progress, masks, values)
        infos: dict[str, NDArray[Any]] = dict(zip(episodes.info_keys, values, strict=True))
        infos["illegal_action"] = self._progress.illegal.copy()
        return {"observation": rows, "action_mask": masks}, infos
