"""Who sits in the second seat of each game. One member of the pool is drawn for each match."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.past import forget
from gin_env.core.state import NOBODY, Views
from gin_env.core.stepping import Integers, Reports
from gin_env.game.view import View
from gin_env.observations.columns import names_of

from ...agent import Agent
from ...faults import MoveError, ask
from ...model.dense import Floats
from ...model.stakes import Doubles
from ...search.searcher import CHAMPION, style_of
from .styles import DIALS, Dial, random_styles, sound_styles, styled_moves

SELF, SNAPSHOTS, STYLES = BUILT_IN_MEMBERS = ("self", "snapshots", "styles")
OPPONENT_SEAT = 1
# The critic is told which member it faces by a one-hot code of this length.
_NAMED_TO_CRITIC = 10
OPPONENT_COLUMNS = (*names_of(Dial), *(f"member+{place}" for place in range(_NAMED_TO_CRITIC)))

# Some styled rivals change after a few rounds, often to the policy's own play, so that no reading
# is final.
_CHANGING_SHARE, _SOUND_AFTER_CHANGE, _LATEST_CHANGE = 0.2, 0.5, 4
_NEVER = 2**15
# The first seat's edge over a member (see `stakes.solve`) is a running mean over about this many
# rounds. It starts from a prior of some even rounds, and is capped.
_REMEMBERED_ROUNDS, _EVEN_ROUNDS, _MOST_EDGE = 8000, 100, 0.5


class Pool:
    """`shares` maps each member's name to its share. `agents` holds those that had to be loaded."""

    def __init__(
        self,
        shares: Mapping[str, float],
        agents: Mapping[str, Agent],
        games: int,
        rng: np.random.Generator,
    ) -> None:
        self.names, self.agents = list(shares), agents
        self._shares = np.array(list(shares.values())) / sum(shares.values())
        self.snapshots: list[Agent] = []
        self.members = np.zeros(games, np.int64)
        """(games,): each opponent's place in `names`."""
        self._tickets = np.zeros(games, np.int64)
        """(games,): which snapshot plays. It is -1, for the policy itself, until there is one."""
        self._dials = np.zeros((games, 2, DIALS), np.float32)
        """(games, 2, dials): a styled rival's habits, before and after it changes them."""
        self._changes = np.zeros(games, np.int64)
        """(games,): after how many rounds it changes them."""
        self._form = np.zeros((len(shares) + 1, 2))
        """(kinds, 2): the first seat's net points over their typical size, and rounds played."""
        self._results = np.zeros((len(shares), 2), np.int64)
        self._is_self_play = self.names == [SELF]
        own = (CHAMPION if name in (SELF, SNAPSHOTS) else style_of(name) for name in self.names)
        self._styles = np.fromiter(own, np.int64)
        self.draw(np.arange(games), rng)

    def state_dict(self) -> dict[str, np.ndarray]:
        names = ("members", "_tickets", "_changes", "_dials", "_form")
        return {f"pool_{name.strip('_')}": vars(self)[name] for name in names}

    def restore_snapshots(self, snapshots: list[Agent]) -> None:
        """In `gin-run/3` a ticket was any number, which named a snapshot by its remainder."""
        self.snapshots = snapshots
        drawn = self._tickets >= 0
        self._tickets[drawn] = self._tickets[drawn] % len(snapshots) if snapshots else -1

    def games_against_snapshot(self, place: int) -> Integers:
        return np.flatnonzero(self.plays(SNAPSHOTS) & (self._tickets == place))

    def plays(self, name: str) -> NDArray[np.bool_]:
        """(games,): whether this member is the opponent."""
        return self.members == (self.names.index(name) if name in self.names else -1)

    def styles(self) -> Integers:
        """(games,): each opponent as the hand model names it. The policy counts as the champion."""
        return self._styles[self.members]

    def plays_like_policy(self) -> NDArray[np.bool_]:
        """The games against the policy itself, a snapshot or a champion."""
        return self.styles() == CHAMPION

    def to_move(self, views: Views) -> NDArray[np.bool_]:
        """The games in which a member other than the policy itself is to move."""
        return (views["seat"] == OPPONENT_SEAT) & ~self.plays(SELF)

    def blind_styled_rivals(self, views: Views) -> None:
        """Clear the memory in styled rivals' views. They follow the policy, but must not adapt."""
        if STYLES in self.names:
            forget_each(views, np.flatnonzero(self.to_move(views) & self.plays(STYLES)))

    def describe(self, views: Views, out: Floats) -> None:
        """Fill (games, `OPPONENT_COLUMNS`) for the critic, negated while the opponent moves."""
        if not self._is_self_play:
            sides = np.where(views["seat"] == OPPONENT_SEAT, -1, 1) * ~self.plays(SELF)
            out[:, :DIALS] = self._dials_at(views["rounds"]) * self.plays(STYLES)[:, None]
            out[:, DIALS:] = self.members[:, None] == np.arange(_NAMED_TO_CRITIC)
            out *= sides[:, None]

    def move(
        self,
        views: Views,
        probabilities: Floats,
        choices: NDArray[np.int8],
        actions: Integers,
        rng: np.random.Generator,
    ) -> None:
        """Put the members' moves into `actions`, which holds the policy's."""
        moving = self.to_move(views)

        def let(agent: Agent, games: NDArray[np.bool_]) -> None:
            if games.any():
                actions[games] = ask(agent, views[games], rng)

        for name, agent in self.agents.items():
            let(agent, moving & self.plays(name))
        for place, agent in enumerate(self.snapshots):
            let(agent, moving & self.plays(SNAPSHOTS) & (self._tickets == place))
        if STYLES in self.names:
            styled = np.flatnonzero(moving & self.plays(STYLES))
            stream = rng.integers(2**64, size=1, dtype=np.uint64)
            dials = self._dials_at(views["rounds"])
            styled_moves(styled, dials, views, probabilities, choices, stream, actions)

    def illegal_move(self, views: Views, game: int, action: int) -> MoveError:
        """Only an agent from outside can choose a move that is not legal."""
        agent = self.agents[self.names[self.members[game]]]
        return MoveError(agent.name, View(views[game : game + 1]).objection(action))

    def note_rounds(
        self, games: Integers, reports: Reports, typical_points: Doubles, rounds: Integers
    ) -> None:
        """Update the edges with the rounds that these games have just ended."""
        if not self._is_self_play:
            games = games[(reports["scorer"][games] != NOBODY) & ~self.plays(SELF)[games]]
            won = reports["points"][games] * (1 - 2 * reports["scorer"][games])
            kinds = self._kinds(games, rounds)
            np.add.at(self._form[:, 0], kinds, won / typical_points[games])
            np.add.at(self._form[:, 1], kinds, 1)
            self._form[self._form[:, 1] > _REMEMBERED_ROUNDS] /= 2

    def edges(self, games: Integers, rounds: Integers) -> Doubles:
        """The first seat's edge in these games, as `stakes.solve` takes it."""
        if self._is_self_play:
            return np.zeros(len(games))
        points, played = self._form[self._kinds(games, rounds)].T
        return (points / (played + _EVEN_ROUNDS)).clip(-_MOST_EDGE, _MOST_EDGE)

    def _kinds(self, games: Integers, rounds: Integers) -> Integers:
        """Each game's row of `_form`: its member's, or the last for an unskilled styled rival."""
        is_crude = self.plays(STYLES) & (self._dials_at(rounds)[:, Dial.SKILLED] == 0)
        return np.where(is_crude, len(self.names), self.members)[games]

    def note_matches(self, games: Integers, payoffs: Integers, rng: np.random.Generator) -> None:
        """Count the matches that these games have just ended, and draw their next opponents."""
        if not self._is_self_play and len(games):
            np.add.at(self._results, (self.members[games], (payoffs[games] <= 0) * 1), 1)
            self.draw(games, rng)

    def take_win_rates(self) -> dict[str, float]:
        """The policy's win rate against each member, over the matches since the last call."""
        results, self._results = self._results, np.zeros_like(self._results)
        tallies = zip(self.names, results.tolist(), strict=True)
        return {name: won / (won + lost) for name, (won, lost) in tallies if won + lost}

    def _dials_at(self, rounds: Integers) -> Floats:
        has_changed = (rounds >= self._changes).astype(np.int64)
        return self._dials[np.arange(len(rounds)), has_changed]

    def draw(self, games: Integers, rng: np.random.Generator) -> None:
        if self._is_self_play:
            return
        count = len(games)
        self.members[games] = rng.choice(len(self.names), count, p=self._shares)
        self._tickets[games] = (
            rng.integers(len(self.snapshots), size=count) if self.snapshots else -1
        )
        self._dials[games] = random_styles(2 * count, rng).reshape(count, 2, DIALS)
        turning_sound = games[rng.random(count) < _SOUND_AFTER_CHANGE]
        self._dials[turning_sound, 1] = sound_styles(len(turning_sound))
        rounds = rng.integers(1, _LATEST_CHANGE + 1, count)
        self._changes[games] = np.where(rng.random(count) < _CHANGING_SHARE, rounds, _NEVER)


@compiled
def forget_each(views: Views, indices: Integers) -> None:
    for index in indices:
        forget(views[index])
