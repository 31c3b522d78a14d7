"""The trainer's environment: one rank's games, their rules and stakes, and their opponents."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numba import int64

from gin_env.core.actions import DRAW
from gin_env.core.jit import compiled
from gin_env.core.state import ENDINGS, NOBODY, Games, Rows, blank_games, blank_views
from gin_env.core.stepping import (
    ALL_LEGAL,
    RUNNING,
    TERMINATED,
    Integers,
    Reports,
    Schedule,
    begin_episodes,
    blank_reports,
    play_moves,
)
from gin_env.core.view import observe_movers
from gin_env.game.rules import Rules

from ..model.curves import Curves, threads_curves
from ..model.dense import Floats
from ..model.house_rules import random_rules
from ..model.policy.design import SUMMARY
from ..model.stakes import Doubles, StakesRecord, blank_stakes, chance_payoff, payoff, solve
from ..model.value.facts import FACTS, IS_FROZEN, write_facts
from ..model.value.forward import POINTS_UNIT
from ..model.value.luck import LUCK_FEATURES, write_luck
from .actors import Options
from .pool.pool import OPPONENT_COLUMNS, Pool

REWARDS = ("match", "points", "round")
_MATCH, _POINTS, _ROUND = range(len(REWARDS))
_ENDLESS = Schedule(restart=True)
_OPPONENT_AT = FACTS + 2 * SUMMARY
CRITIC_WIDTH = _OPPONENT_AT + len(OPPONENT_COLUMNS)
"""The critic's inputs: the facts, the policy's summary of each seat's view, and the opponent."""


class StepResult(NamedTuple):
    """What one move in each game led to, from the mover's side. The next step overwrites it."""

    rewards: Floats
    carries: Floats
    """1 if the same seat moves next, -1 if the other does, and 0 if the round ended."""
    luck_features: Floats
    """(games, features): the luck of a draw from the stock, and 0 after any other move."""
    outcomes: Floats
    """(games, 3): the value network's `VALUES`, if the round ended."""


class Recorder(Protocol):
    """Something else that learns from the same games."""

    def before_step(self, options: Options, actions: Integers) -> None: ...
    def after_step(self, result: StepResult) -> None: ...


class SelfPlay:
    """Game `i` is played under `rules[i % len(rules)]`.

    A share `random_share` of the matches is played under house rules drawn at random instead.
    """

    def __init__(
        self,
        rules: Sequence[Rules],
        random_share: float,
        reward: str,
        pool: Pool,
        rng: np.random.Generator,
    ) -> None:
        count = len(pool.members)
        self.pool, self._rng, self._random_share = pool, rng, random_share
        self._rules, self._reward = [each.to_record() for each in rules], REWARDS.index(reward)
        self.games, self.stakes = blank_games(count), blank_stakes(count)
        self.views = blank_views(count)
        """What each mover saw at the last `observe`."""
        self.edges = np.zeros(count)
        """(games,): the first seat's edge over its opponent, which this round's stakes assume."""
        self.summaries = np.zeros((count, 2, SUMMARY), np.float32)
        """(games, seats, units): the policy's summary of that seat's latest view this round."""
        self.endings = np.zeros(ENDINGS, np.int64)
        self.recorder: Recorder | None = None
        self._everyone, self._reports = np.arange(count), blank_reports(count)
        shapes = (), (), (LUCK_FEATURES,), (3,)
        self._result = StepResult._make(np.zeros((count, *each), np.float32) for each in shapes)
        self.games["stream"][:, 0] = rng.integers(2**64, size=count, dtype=np.uint64)
        self._set_rules(self._everyone)
        self.solve_stakes(self._everyone)

    def state_dict(self) -> dict[str, np.ndarray]:
        """All that must be saved for these games to go on exactly. The stakes follow from it."""
        own = {"games": self.games, "summaries": self.summaries, "edges": self.edges}
        return own | self.pool.state_dict()

    def observe(self) -> None:
        observe_movers(self.games, self._everyone, self.views)
        self.pool.blind_styled_rivals(self.views)

    def write_critic_inputs(self, options: Options, out: Floats) -> None:
        """Fill (games, `CRITIC_WIDTH`), and keep the policy's summaries for the other seat."""
        _write_facts(self.games, self.stakes, options.summaries, self.summaries, out)
        out[:, IS_FROZEN] = self.pool.to_move(self.views)
        self.pool.describe(self.views, out[:, _OPPONENT_AT:])

    def step(self, options: Options, actions: Integers) -> StepResult:
        """Play one move in each game: the policy's action, or else the opponent's own."""
        result, reports = self._result, self._reports
        self.pool.move(self.views, options.probabilities, options.actions, actions, self._rng)
        if self.recorder:
            self.recorder.before_step(options, actions)
        _measure_luck(self.games, self.stakes, actions, result.luck_features)
        wrong = play_moves(self.games, self._everyone, actions, _ENDLESS, reports)
        if wrong != ALL_LEGAL:
            raise self.pool.illegal_move(self.views, wrong, actions[wrong])
        _settle(self.games, self.stakes, reports, self._reward, result, self.endings)
        if self.recorder:
            self.recorder.after_step(result)

        ended = np.flatnonzero(result.carries == 0)
        self.pool.note_rounds(ended, reports, self.stakes["typical_points"], self.views["rounds"])
        finished = ended[reports["status"][ended] >= TERMINATED]
        self.pool.note_matches(finished, reports["payoff"], self._rng)
        if self._random_share:
            self._set_rules(finished)
        self._begin_rounds(ended)
        return result

    def restart(self, games: Integers) -> None:
        """Abandon these matches, and begin others."""
        self.pool.draw(games, self._rng)
        self._set_rules(games)
        self._begin_rounds(games)

    def solve_stakes(self, games: Integers | None = None) -> None:
        chosen = self._everyone if games is None else games
        _solve_stakes(self.games, chosen, self.edges, self.stakes, threads_curves())

    def _begin_rounds(self, games: Integers) -> None:
        self.summaries[games] = 0
        self.edges[games] = self.pool.edges(games, self.games["rounds"])
        self.solve_stakes(games)

    def _set_rules(self, games: Integers) -> None:
        """Choose the rules of these games' next matches, and deal them."""
        rules, rng = self.games["table"]["rules"], self._rng
        for game, lot in zip(games, rng.random(len(games)), strict=True):
            is_random = lot < self._random_share
            listed = self._rules[game % len(self._rules)]
            rules[game] = (random_rules(rng).to_record() if is_random else listed).item()
        begin_episodes(self.games, games, rng.integers(2, size=len(games)), Schedule())


@compiled
def _solve_stakes(
    games: Games, indices: Integers, edges: Doubles, stakes: Rows[StakesRecord], curves: Curves
) -> None:
    for index in indices:
        game = games[index]
        solve(stakes[index], game.table, int64(game.rounds), edges[index], curves[0].solver)


@compiled
def _write_facts(
    games: Games, stakes: Rows[StakesRecord], latest: Floats, summaries: Floats, out: Floats
) -> None:
    for index in range(len(games)):
        mover = games[index].table.to_move
        write_facts(games[index], stakes[index], out[index])
        for unit in range(SUMMARY):
            out[index, FACTS + unit] = summaries[index, mover, unit] = latest[index, unit]
            out[index, FACTS + SUMMARY + unit] = summaries[index, 1 - mover, unit]


@compiled
def _measure_luck(
    games: Games, stakes: Rows[StakesRecord], actions: Integers, luck: Floats
) -> None:
    for index in range(len(games)):
        if actions[index] == DRAW:
            write_luck(games[index], stakes[index], luck[index])
        else:
            luck[index] = 0


@compiled
def _settle(
    games: Games,
    stakes: Rows[StakesRecord],
    reports: Reports,
    reward: int,
    result: StepResult,
    endings: Integers,
) -> None:
    """Fill `result` after a move. This is where a finished round becomes a reward."""
    for index in range(len(games)):
        report, outcome = reports[index], result.outcomes[index]
        seat = int64(report.mover)
        result.rewards[index] = result.carries[index] = outcome[:] = 0
        if report.status == RUNNING:
            result.carries[index] = 1 if games[index].table.to_move == seat else -1
            continue
        endings[report.ending] += 1
        if report.scorer != NOBODY:
            sign = 1 if report.scorer == seat else -1
            won = sign * report.points
            outcome[0] = payoff(stakes[index], seat, won)
            outcome[1] = won / (POINTS_UNIT * stakes[index].multiplier)
            outcome[2] = chance_payoff(stakes[index], seat, won)
            by_round = won / POINTS_UNIT if reward == _POINTS else sign
            result.rewards[index] = outcome[0] if reward == _MATCH else by_round
