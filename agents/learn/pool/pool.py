"""Who sits in the second seat of each game. One member of the pool is drawn for each match."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.past import forget
from gin_env.core.state import Views
from gin_env.core.stepping import TERMINATED, Integers, Reports
from gin_env.observations.columns import names_of

from ...agent import Agent
from ...faults import ask
from ...model.dense import Floats
from ...search.searcher import CHAMPION, style_of
from .stakes import EQUAL
from .styles import DIALS, Dial, random_styles, sound_styles, styled_moves

SELF, SNAPSHOTS, STYLES = BUILT_IN_MEMBERS = ("self", "snapshots", "styles")
OPPONENT_SEAT = 1
_NAMED_TO_CRITIC = 10
OPPONENT_COLUMNS = (*names_of(Dial), *(f"member+{place}" for place in range(_NAMED_TO_CRITIC)))

# Some styled rivals change after a few rounds, often to sound play, so that no reading is final.
_CHANGING_SHARE, _SOUND_AFTER_CHANGE, _LATEST_CHANGE = 0.2, 0.5, 4
_NEVER = 2**15


class Pool:
    """`shares` is by member, and `agents` has those that are not built in."""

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
        """Until there is one, the policy plays for them."""
        self.members, self._tickets, self._changes = np.zeros((3, games), np.int64)
        self._dials = np.zeros((games, 2, DIALS), np.float32)
        """Before and after the round in `_changes`."""
        self._results = np.zeros((len(shares), 2), np.int64)
        self._draw(np.arange(games), rng)

    def lasting_arrays(self) -> dict[str, np.ndarray]:
        names = ("members", "_tickets", "_changes", "_dials")
        return {f"pool_{name.strip('_')}": vars(self)[name] for name in names}

    def plays(self, name: str) -> NDArray[np.bool_]:
        """The games that this member is in."""
        return self.members == (self.names.index(name) if name in self.names else -1)

    def are_sound(self) -> NDArray[np.bool_]:
        """The games whose opponent plays as the search's critic supposes of a stranger."""
        sound = [name in (SELF, SNAPSHOTS) or style_of(name) == CHAMPION for name in self.names]
        return np.array(sound)[self.members]

    def to_move(self, views: Views) -> NDArray[np.bool_]:
        """The games in which a member other than the policy itself is to move."""
        return (views["seat"] == OPPONENT_SEAT) & ~self.plays(SELF)

    def kinds(self, views: Views) -> Integers:
        """By strength: the member's place, or the place after the last for a crude styled rival."""
        is_crude = self.plays(STYLES) & (self._dials_now(views)[:, Dial.SKILLED] == 0)
        return np.select([self.plays(SELF), is_crude], [EQUAL, len(self.names)], self.members)

    def prepare(self, views: Views, described: Floats) -> None:
        """Describe the opponents to the critic, from the mover's side, and blind styled rivals.

        They follow the policy's reading of their views, and must not adapt by it.
        """
        if self.names != [SELF]:
            sides = np.where(views["seat"] == OPPONENT_SEAT, -1, 1) * ~self.plays(SELF)
            described[:, :DIALS] = self._dials_now(views) * self.plays(STYLES)[:, None]
            described[:, DIALS:] = self.members[:, None] == np.arange(_NAMED_TO_CRITIC)
            described *= sides[:, None]
            forget_each(views, np.flatnonzero(self.to_move(views) & self.plays(STYLES)))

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
            turns = self._tickets % len(self.snapshots) == place
            let(agent, moving & self.plays(SNAPSHOTS) & turns)
        if STYLES in self.names:
            styled = np.flatnonzero(moving & self.plays(STYLES))
            stream = rng.integers(2**64, size=1, dtype=np.uint64)
            dials = self._dials_now(views)
            styled_moves(styled, dials, views, probabilities, choices, stream, actions)

    def note(self, reports: Reports, games: Integers, rng: np.random.Generator) -> None:
        """Count the matches that these moves ended, and draw their next opponents."""
        is_over = reports["status"] >= TERMINATED
        if self.names != [SELF] and is_over.any():
            lost = (reports["payoff"][is_over] <= 0).astype(np.int64)
            np.add.at(self._results, (self.members[games[is_over]], lost), 1)
            self._draw(games[is_over], rng)

    def take_win_rates(self) -> dict[str, float]:
        """By member, over the matches that have ended since the last call."""
        results, self._results = self._results, np.zeros_like(self._results)
        tallies = zip(self.names, results.tolist(), strict=True)
        return {name: won / (won + lost) for name, (won, lost) in tallies if won + lost}

    def _dials_now(self, views: Views) -> Floats:
        has_changed = (views["rounds"] >= self._changes).astype(np.int64)
        return self._dials[np.arange(len(views)), has_changed]

    def _draw(self, games: Integers, rng: np.random.Generator) -> None:
        if self.names == [SELF]:
            return
        count = len(games)
        self.members[games] = rng.choice(len(self.names), count, p=self._shares)
        self._tickets[games] = rng.integers(2**30, size=count)
        self._dials[games] = random_styles(2 * count, rng).reshape(count, 2, DIALS)
        turning_sound = games[rng.random(count) < _SOUND_AFTER_CHANGE]
        self._dials[turning_sound, 1] = sound_styles(len(turning_sound))
        rounds = rng.integers(1, _LATEST_CHANGE + 1, count)
        self._changes[games] = np.where(rng.random(count) < _CHANGING_SHARE, rounds, _NEVER)


@compiled
def forget_each(views: Views, indices: Integers) -> None:
    for index in indices:
        forget(views[index])
