"""The games of one training process, and the compiled loops that move them on."""

from collections.abc import Sequence

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import DRAW
from gin_env.core.jit import compiled
from gin_env.core.state import ENDINGS, GAME, MATCH_OVER, NOBODY, ROUND_OVER, VIEW, Games, Views
from gin_env.core.transition import next_round, start_match, step
from gin_env.core.view import observe
from gin_env.game.rules import Rules
from gin_env.game.seeding import new_games

from ..model.equity import MOST_POINTS, Doubles, fill_equity, first_guess, reward
from ..model.hidden import write_belief_targets, write_facts, write_luck
from ..model.inputs import Floats
from ..model.network import SUMMARY

Integers = NDArray[np.int64]

# How much of the tally of round points survives each new solution of the match.
_MEMORY = 0.8
# Brings the `points` reward to the size of the others, which the critic starts out suited to.
_TYPICAL_POINTS = 25


class SelfPlay:
    """Game `i` is played under `rules[i % len(rules)]`."""

    def __init__(
        self, rules: Sequence[Rules], count: int, reward: str, rng: np.random.Generator
    ) -> None:
        self._reward = reward
        self.rules = list(dict.fromkeys(rules))
        self.variants = np.resize([self.rules.index(each) for each in rules], count)
        streams = rng.integers(2**64, size=count, dtype=np.uint64)
        firsts = rng.integers(2, size=count)
        self.games = np.zeros(count, GAME)
        for variant, each in enumerate(self.rules):
            chosen = self.variants == variant
            fresh = new_games(each, streams[chosen], firsts[chosen])
            # As bytes: NumPy leaves a record's padding undefined, and it is saved with the run.
            self.games.view(np.uint8).reshape(count, -1)[chosen] = fresh[:, None].view(np.uint8)
        self.summaries = np.zeros((count, 2, SUMMARY), np.float32)
        """What each seat's policy made of its latest decision this round."""
        self.round_points = np.tile(first_guess(), (len(self.rules), 1))
        self.endings = np.zeros(ENDINGS, np.int64)
        longest = max(each.target_score for each in self.rules)
        self.equity = np.zeros((len(self.rules), longest, longest, 2))
        self.views = np.zeros(count, VIEW)
        """What each mover saw at the last `look`."""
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

    def belief_targets(self, indices: Integers, targets: Floats) -> None:
        _belief_targets(self.games, indices, targets)

    def play(self, actions: Integers, luck: Floats, rewards: Floats, carries: Floats) -> None:
        """Play one move in each game, and deal again wherever a round ends."""
        _measure_luck(self.games, self.variants, self.equity, actions, luck)
        tallies = (self.round_points, self.endings)
        points = np.zeros_like(rewards)
        _play(self.games, self.variants, self.equity, actions, points, rewards, carries, *tallies)
        if self._reward != "match":
            rewards[:] = points / _TYPICAL_POINTS if self._reward == "points" else np.sign(points)
        self.summaries[carries == 0] = 0


@compiled
def _look(games: Games, variants: Integers, equity: Doubles, views: Views, facts: Floats) -> None:
    for index in range(len(games)):
        game = games[index]
        observe(game, int64(game.table.to_move), views[index])
        write_facts(game, equity[variants[index]], facts[index])


@compiled
def _belief_targets(games: Games, indices: Integers, targets: Floats) -> None:
    for place in range(len(indices)):
        write_belief_targets(games[indices[place]], targets[place])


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
def _play(
    games: Games,
    variants: Integers,
    equity: Doubles,
    actions: Integers,
    points: Floats,
    rewards: Floats,
    carries: Floats,
    round_points: Doubles,
    endings: Integers,
) -> None:
    for index in range(len(games)):
        game, variant = games[index], variants[index]
        table, result, seat = game.table, game.result, game.table.to_move
        own, other = int64(table.scores[seat]), int64(table.scores[1 - seat])
        step(game, actions[index])
        rewards[index] = carries[index] = 0
        if table.phase < ROUND_OVER:
            carries[index] = 1 if table.to_move == seat else -1
            continue
        endings[result.kind] += 1
        if result.winner != NOBODY:
            round_points[variant, min(result.points, MOST_POINTS)] += 1
            won = int64(result.points if result.winner == seat else -result.points)
            target = int64(table.rules.target_score)
            points[index], rewards[index] = won, reward(equity[variant], target, own, other, won)
        if table.phase == MATCH_OVER:
            start_match(game, 1 - table.first)
        else:
            next_round(game)
