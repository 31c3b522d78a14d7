"""The referee of one block of matches, played side by side so that agents get large batches."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gin_env.core.state import ENDINGS, MATCH_OVER, NOBODY, Games, blank_views
from gin_env.core.stepping import ALL_LEGAL, Schedule, blank_reports, play_moves
from gin_env.core.view import observe_movers
from gin_env.game.match import Game
from gin_env.game.record import Record
from gin_env.game.rules import Rules
from gin_env.game.seeding import deal_streams, new_games

from ...agent import Actions, Agent, AgentError
from ...faults import MoveError, ask
from ..stats.luck import measure_luck
from ..stats.statistics import CUT_OFF, LOST, WON, MatchStats
from .seating import final_margins, note_moves, sort_by_mover

_DEALS, _CHOICES = range(2)
_FIRST_TRACE_LENGTH = 512
_SECONDS_BETWEEN_REPORTS = 0.2
_WHOLE_MATCHES = Schedule()


class MatchAbortedError(AgentError):
    """An agent failed in mid-match. `record` holds that match up to the move it owed."""

    record: Record


@dataclass(frozen=True)
class Block:
    """Consecutive pairs of matches. These fields alone decide its deals and its agents' chance."""

    rules: Rules
    seed: int
    series: int
    """Different series of one seed have independent deals."""
    pairs: range
    scores: tuple[int, int] = (0, 0)
    """The agent's and the opponent's, as each match begins."""

    @property
    def match_numbers(self) -> range:
        """Counted from 1, over all the blocks of a pairing."""
        return range(2 * self.pairs.start + 1, 2 * self.pairs.stop + 1)

    def pair_seeds(self) -> list[int]:
        source = np.random.PCG64(np.random.SeedSequence(self.seed, spawn_key=(self.series, _DEALS)))
        return source.advance(self.pairs.start).random_raw(len(self.pairs)).tolist()

    def generator(self, side: int) -> np.random.Generator:
        key = (self.series, _CHOICES, self.pairs.start, side)
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))


class Referee:
    def __init__(self, block: Block, agents: Sequence[Agent], names: Sequence[str]) -> None:
        self._block, self._agents, self._names = block, agents, names
        self._seeds = block.pair_seeds()
        self._streams = np.concatenate([deal_streams(seed, 1) for seed in self._seeds]).repeat(2)
        self._games = self._dealt()
        self._reports = blank_reports(len(self._games))
        self._endings = np.zeros((2, ENDINGS), np.int64)
        # Every action of every match, a byte each, so that any match can become a record.
        self._trace = np.zeros((len(self._games), _FIRST_TRACE_LENGTH), np.int8)
        self._traced = np.zeros(len(self._games), np.int64)

    def play(
        self, luck: bool = False, progress: Callable[[float], None] | None = None
    ) -> MatchStats:
        """Play every match out. `progress` gets how many matches' worth has been played so far."""
        games = self._games
        generators = [self._block.generator(side) for side in range(2)]
        # A buffer for each side, so that neither is handed memory that holds the other's cards.
        views = [blank_views(len(games)) for _ in range(2)]
        waiting = np.empty((2, len(games)), np.int64)
        reported = time.monotonic()
        while any(counts := sort_by_mover(games, waiting)):
            if progress and time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                progress(self._played())
            # Serving the longer queue keeps the games in step, and so the batches large.
            side = int(counts[1] > counts[0])
            indices, shown = waiting[side, : counts[side]], views[side][: counts[side]]
            observe_movers(games, indices, shown)
            try:
                self._apply(side, indices, ask(self._agents[side], shown, generators[side]))
            except MoveError as error:
                raise self._abort(side, int(indices[error.index]), error) from error
        return self._stats(luck)

    def record(self, index: int) -> Record:
        return Record.from_game(self._rebuild(index), self._names[:: -1 if index % 2 else 1])

    def replays(self) -> tuple[Games, NDArray[np.int8], NDArray[np.int64]]:
        """Every match as it was first dealt, a row of its actions, and how many there are."""
        return self._dealt(), self._trace, self._traced

    def _dealt(self) -> Games:
        games = new_games(self._block.rules, self._streams)
        scores = games["table"]["scores"]
        scores[0::2], scores[1::2] = self._block.scores, self._block.scores[::-1]
        return games

    def _played(self) -> float:
        """The matches all end at about the same time, so each counts by its way to the target."""
        table, rules, start = self._games["table"], self._block.rules, max(self._block.scores)
        by_score = (table["scores"].max(1) - start) / (rules.target_score - start)
        way = np.maximum(by_score, self._games["rounds"] / rules.max_rounds)
        return float(np.where(table["phase"] == MATCH_OVER, 1, way).sum())

    def _rebuild(self, index: int) -> Game:
        scores = self._block.scores[:: -1 if index % 2 else 1]
        game = Game(self._block.rules, self._seeds[index // 2], scores=scores)
        for action in self._trace[index, : self._traced[index]].tolist():
            game.play(action)
        return game

    def _apply(self, side: int, indices: Actions, actions: Actions) -> None:
        if self._traced.max() == self._trace.shape[1]:
            self._trace = np.hstack([self._trace, np.zeros_like(self._trace)])
        place = play_moves(self._games, indices, actions, _WHOLE_MATCHES, self._reports)
        if place != ALL_LEGAL:
            game = self._rebuild(int(indices[place]))
            objection = game.view(game.to_move or 0).objection(int(actions[place]))
            raise MoveError(self._names[side], f"made an illegal move: {objection}", place)
        note_moves(indices, actions, self._reports, self._endings, self._trace, self._traced)

    def _abort(self, side: int, index: int, error: MoveError) -> MatchAbortedError:
        game = self._rebuild(index)
        view = game.view(game.to_move or 0)
        aborted = MatchAbortedError(
            f"{self._names[side]} {error.reason}; in match {self._block.match_numbers[index]} "
            f"against {self._names[1 - side]}, round {len(game.rounds)}, "
            f"move {len(view.history) + 1}, holding {' '.join(view.hand)}"
        )
        aborted.record = self.record(index)
        return aborted

    def _stats(self, luck: bool) -> MatchStats:
        games = self._games
        each = np.arange(len(games))
        seats, winners, scores = each % 2, games["winner"], games["table"]["scores"]
        results = np.select([winners == NOBODY, winners == seats], [CUT_OFF, WON], LOST)
        points = scores[each, seats] - scores[each, 1 - seats]
        points -= self._block.scores[0] - self._block.scores[1]
        return MatchStats.from_matches(
            results,
            points,
            games["rounds"],
            self._endings,
            final_margins(games),
            measure_luck(*self.replays()) if luck else None,
        )
