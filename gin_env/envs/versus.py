"""Games in which seat 0 learns and a fixed opponent plays seat 1. Gymnasium's adapters share it."""

import os
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numba import int64
from numpy.typing import ArrayLike, NDArray

from ..core.actions import ACTIONS, PASS
from ..core.jit import allocating, compiled
from ..core.state import Games, Views
from ..core.stepping import (
    ALL_LEGAL,
    RUNNING,
    TERMINATED,
    TRUNCATED,
    Decks,
    Schedule,
    advance,
    allows,
    begin_episodes,
    payoff,
)
from ..core.view import observe
from ..errors import GinError, quote
from ..game.rules import RulesLike
from ..observations.encoder import write_observation
from .episodes import INFO_KEYS, Episodes, Options, checked_actions, info_values

LEARNER, OPPONENT = 0, 1
NAMES = ("learner", "opponent")
# More than any ten cards can count, so that with a bonus it is worse than every real loss.
_FORFEIT_DEADWOOD = 100
_OPPONENT_ERRED = "the opponent: "


class Player(Protocol):
    """The part of `gin_agents.Agent` that an opponent needs."""

    def act(self, views: Views, rng: np.random.Generator) -> NDArray[np.int64]: ...


Opponent: TypeAlias = Player | str | os.PathLike[str]


class Results(NamedTuple):
    rewards: NDArray[np.float64]
    terminated: NDArray[np.bool_]
    truncated: NDArray[np.bool_]


@compiled
def _learner_moves(
    games: Games,
    actions: NDArray[np.int64],
    by_round: bool,
    decks: Decks,
    status: NDArray[np.int8],
    finished: NDArray[np.bool_],
    illegal: NDArray[np.bool_],
) -> None:
    for index in range(len(games)):
        game, action = games[index], actions[index]
        if finished[index]:
            continue
        if status[index] >= TERMINATED:
            illegal[index] = action != PASS
        elif allows(game, action):
            status[index] = advance(game, action, by_round, decks)
        else:
            illegal[index] = True
        if illegal[index]:
            status[index] = TERMINATED


@compiled
def _opponent_turns(
    games: Games, status: NDArray[np.int8], waiting: NDArray[np.int64], views: Views
) -> int:
    """List the games that wait for the opponent, with its view of each, and return how many."""
    count = 0
    for index in range(len(games)):
        if status[index] < TERMINATED and games[index].table.to_move == OPPONENT:
            waiting[count] = index
            observe(games[index], int64(OPPONENT), views[count])
            count += 1
    return count


@compiled
def _opponent_moves(
    games: Games,
    waiting: NDArray[np.int64],
    actions: NDArray[np.int64],
    by_round: bool,
    decks: Decks,
    status: NDArray[np.int8],
) -> int:
    """Stop at an illegal action, and return its place."""
    for place in range(len(actions)):
        game = games[waiting[place]]
        if not allows(game, actions[place]):
            return place
        status[waiting[place]] = advance(game, actions[place], by_round, decks)
    return ALL_LEGAL


@allocating
def _payoffs(games: Games, terminated: NDArray[np.bool_], by_round: bool) -> NDArray[np.float64]:
    rewards = np.zeros(len(games))
    for index in range(len(games)):
        if terminated[index]:
            rewards[index] = payoff(games[index], int64(LEARNER), by_round)
    return rewards


@compiled
def _observe_learner(
    games: Games,
    status: NDArray[np.int8],
    finished: NDArray[np.bool_],
    views: Views,
    rows: NDArray[Any],
    masks: NDArray[np.int8],
    infos: NDArray[np.int64],
) -> None:
    for index in range(len(games)):
        observe(games[index], int64(LEARNER), views[0])
        write_observation(views[0], rows[index], masks[index])
        if status[index] >= TERMINATED:
            masks[index].fill(0)
            masks[index, PASS] = not finished[index]
        for key, value in enumerate(info_values(games[index], int64(LEARNER))):
            infos[key, index] = value


class Duels:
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
        self.finished = np.zeros(count, np.bool_)
        """The episodes whose end has been reported."""
        self._illegal = np.zeros(count, np.bool_)
        self._status = np.zeros(count, np.int8)
        self._waiting = np.zeros(count, np.int64)
        self._opponent = opponent
        self._loaded: Any = None
        self._player()

    def __getstate__(self) -> dict[str, Any]:
        # An agent may hold a child process, so a copy loads its own from the spec.
        return vars(self) | {"_loaded": None}

    def _player(self) -> Player:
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
            self._loaded.close()
            self._loaded = None

    def reset(self, seed: int | None, options: Options, rng: np.random.Generator) -> None:
        self.episodes.reset(seed, options, seeded_first=rng.integers(2, size=len(self.finished)))
        self._open(np.ones_like(self.finished))
        self._let_opponent_play(rng)

    def restart(self, which: NDArray[np.bool_], rng: np.random.Generator) -> None:
        games, schedule = self.episodes.games, Schedule(decks=self.episodes.decks)
        firsts = 1 - games["table"]["first"][which].astype(np.int64)
        begin_episodes(games, np.flatnonzero(which), firsts, schedule)
        self._open(which)
        self._let_opponent_play(rng)

    def _open(self, which: NDArray[np.bool_]) -> None:
        self._status[which], self._illegal[which] = RUNNING, False
        self.finished = self.finished & ~which

    def step(self, actions: ArrayLike, rng: np.random.Generator) -> Results:
        """Games that are `finished` ignore their action and report nothing."""
        episodes, status = self.episodes, self._status
        episodes.require_reset()
        ids = checked_actions(actions, len(status))
        flags = status, self.finished, self._illegal
        _learner_moves(episodes.games, ids, episodes.by_round, episodes.decks, *flags)
        self._let_opponent_play(rng)
        terminated = (status == TERMINATED) & ~self.finished
        truncated = (status == TRUNCATED) & ~self.finished
        rewards = _payoffs(episodes.games, terminated, episodes.by_round)
        rewards[terminated & self._illegal] = -self._forfeit()
        self.finished = status >= TERMINATED
        return Results(rewards, terminated, truncated)

    def _forfeit(self) -> int:
        rules = self.episodes.rules
        bonus = max(rules.gin_bonus, rules.big_gin_bonus, rules.undercut_bonus)
        return bonus + _FORFEIT_DEADWOOD if self.episodes.by_round else 1

    def _let_opponent_play(self, rng: np.random.Generator) -> None:
        games, views = self.episodes.games, self.episodes.views
        try:
            while count := _opponent_turns(games, self._status, self._waiting, views):
                self._play_for_opponent(self._player().act(views[:count], rng), count)
        except BaseException:
            # Some games still wait for the opponent, and the learner must not move in its place.
            self.episodes.started = False
            raise

    def _play_for_opponent(self, actions: ArrayLike, count: int) -> None:
        episodes = self.episodes
        ids = checked_actions(actions, count, _OPPONENT_ERRED)
        place = _opponent_moves(
            episodes.games, self._waiting, ids, episodes.by_round, episodes.decks, self._status
        )
        if place != ALL_LEGAL:
            episodes.refuse(self._waiting[place], ids[place], _OPPONENT_ERRED)

    def observe(self) -> tuple[dict[str, NDArray[Any]], dict[str, NDArray[Any]]]:
        """The learner's observations and infos, in new arrays with a row for each game."""
        episodes, count, space = self.episodes, len(self.finished), self.episodes.space
        episodes.require_reset()
        rows = np.empty((count, *space.shape), space.dtype)
        masks = np.empty((count, ACTIONS), np.int8)
        values = np.empty((len(INFO_KEYS), count), np.int64)
        _observe_learner(
            episodes.games, self._status, self.finished, episodes.views, rows, masks, values
        )
        infos: dict[str, NDArray[Any]] = dict(zip(INFO_KEYS, values, strict=True))
        infos["illegal_action"] = self._illegal.copy()
        return {"observation": rows, "action_mask": masks}, infos
