"""The games of one training process, and the compiled loops that move them on."""

from collections.abc import Sequence

import numpy as np
from numba import int64

from gin_env.core.actions import DRAW
from gin_env.core.jit import compiled
from gin_env.core.state import ENDINGS, NOBODY, Games, Views, blank_games, blank_views
from gin_env.core.stepping import (
    ALL_LEGAL,
    RUNNING,
    Integers,
    Reports,
    Schedule,
    blank_reports,
    play_moves,
)
from gin_env.core.view import observe
from gin_env.game.rules import Rules
from gin_env.game.seeding import new_games

from ...model.dense import Floats
from ...model.policy.forward import SUMMARY
from ...model.value.equity import MOST_POINTS, Doubles, fill_equity, first_guess, reward
from ...model.value.facts import write_facts, write_luck

REWARDS = ("match", "points", "round")
_MATCH, _POINTS, _ROUND = range(len(REWARDS))
_ENDLESS = Schedule(restart=True)

# How much of the tally of round points survives each new solution of the match.
_MEMORY = 0.8
# Brings the `points` reward to the size of the others, which the critic starts out suited to.
_TYPICAL_POINTS = 25


class SelfPlay:
    """Game `i` is played under `rules[i % len(rules)]`."""

    def __init__(
        self, rules: Sequence[Rules], count: int, reward: str, rng: np.random.Generator
    ) -> None:
        self._reward = REWARDS.index(reward)
        self.rules = list(dict.fromkeys(rules))
        self.variants = np.resize([self.rules.index(each) for each in rules], count)
        streams = rng.integers(2**64, size=count, dtype=np.uint64)
        firsts = rng.integers(2, size=count)
        self.games = blank_games(count)
        for variant, each in enumerate(self.rules):
            chosen = self.variants == variant
            fresh = new_games(each, streams[chosen], firsts[chosen])
            # As bytes: NumPy leaves a record's padding undefined, and it is saved with the run.
            rows = fresh.view(np.uint8).reshape(len(fresh), -1)
            self.games.view(np.uint8).reshape(count, -1)[chosen] = rows
        self.summaries = np.zeros((count, 2, SUMMARY), np.float32)
        """What each seat's policy made of its latest decision this round."""
        self.round_points = np.tile(first_guess(), (len(self.rules), 1))
        self.endings = np.zeros(ENDINGS, np.int64)
        longest = max(each.target_score for each in self.rules)
        self.equity = np.zeros((len(self.rules), longest, longest, 2))
        self.views = blank_views(count)
        """What each mover saw at the last `look`."""
        self._everyone, self.reports = np.arange(count), blank_reports(count)
        self.solve_matches()

    def lasting_arrays(self) -> dict[str, np.ndarray]:
        """All that must be saved for these games to go on exactly."""
        return {name: vars(self)[name] for name in ("games", "summaries", "round_points", "equity")}

    def solve_matches(self) -> None:
        for rules, points, equity in zip(self.rules, self.round_points, self.equity, strict=True):
            fill_equity(points + first_guess(), rules.target_score, equity)
        self.round_points *= _MEMORY

    def movers(self) -> Integers:
        return self.games["table"]["to_move"].astype(np.int64)

    def look(self, facts: Floats) -> None:
        """Write each mover's view, and the critic's facts."""
        _look(self.games, self.variants, self.equity, self.views, facts)

    def play(self, actions: Integers, luck: Floats, rewards: Floats, carries: Floats) -> int:
        """Play one move in each game, as `play_moves` does, and write what each was worth."""
        games = (self.games, self.variants, self.equity)
        _measure_luck(*games, actions, luck)
        wrong = play_moves(self.games, self._everyone, actions, _ENDLESS, self.reports)
        if wrong == ALL_LEGAL:
            tallies = (self.round_points, self.endings)
            _settle(*games, self.reports, self._reward, rewards, carries, *tallies)
            self.summaries[carries == 0] = 0
        return wrong


@compiled
def _look(games: Games, variants: Integers, equity: Doubles, views: Views, facts: Floats) -> None:
    for index in range(len(games)):
        game = games[index]
        observe(game, int64(game.table.to_move), views[index])
        write_facts(game, equity[variants[index]], facts[index])


@compiled
def _measure_luck(
    games: Games, variants: Integers, equity: Doubles, actions: Integers, luck: Floats
) -> None:
    for index in range(len(games)):
        if actions[index] == DRAW:
            write_luck(games[index], equity[variants[index]], luck[index])
        else:
            luck[index] = 0


@compiled
def _settle(
    games: Games,
    variants: Integers,
    equity: Doubles,
    reports: Reports,
    kind: int,
    rewards: Floats,
    carries: Floats,
    round_points: Doubles,
    endings: Integers,
) -> None:
    for index in range(len(games)):
        table, report, variant = games[index].table, reports[index], variants[index]
        seat = report.mover
        rewards[index] = carries[index] = 0
        if report.status == RUNNING:
            carries[index] = 1 if table.to_move == seat else -1
            continue
        endings[report.ending] += 1
        if report.scorer == NOBODY:
            continue
        round_points[variant, min(report.points, MOST_POINTS)] += 1
        sign = 1 if report.scorer == seat else -1
        if kind == _MATCH:
            own, other = int64(report.scores[seat]), int64(report.scores[1 - seat])
            target = int64(table.rules.target_score)
            rewards[index] = reward(equity[variant], target, own, other, sign * report.points)
        else:
            rewards[index] = sign * report.points / _TYPICAL_POINTS if kind == _POINTS else sign
