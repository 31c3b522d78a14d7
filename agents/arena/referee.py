"""The referee of one block of matches, played side by side so that agents get large batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gin_env.core.state import ENDINGS, NOBODY, VIEW
from gin_env.core.view import observe_movers
from gin_env.game.match import Game
from gin_env.game.record import Record
from gin_env.game.rules import Rules
from gin_env.game.seeding import deal_streams, new_games

from ..agent import Actions, Agent, AgentError
from ..faults import MoveError, ask
from .statistics import CUT_OFF, LOST, WON, MatchStats
from .stepping import ALL_LEGAL, play_moves, sort_by_mover

_DEALS, _CHOICES = range(2)
_FIRST_TRACE_LENGTH = 512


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
        streams = np.concatenate([deal_streams(seed, 1) for seed in self._seeds])
        self._games = new_games(block.rules, streams.repeat(2))
        self._endings = np.zeros((2, ENDINGS), np.int64)
        # Every action of every match, a byte each, so that any match can become a record.
        self._trace = np.zeros((len(self._games), _FIRST_TRACE_LENGTH), np.int8)
        self._traced = np.zeros(len(self._games), np.int64)

    def play(self, progress: Callable[[int], None] | None = None) -> MatchStats:
        """Play every match out. `progress` gets each number of newly finished ones."""
        games = self._games
        generators = [self._block.generator(side) for side in range(2)]
        # A buffer for each side, so that neither is handed memory that holds the other's cards.
        views = [np.zeros(len(games), VIEW) for _ in range(2)]
        waiting = np.empty((2, len(games)), np.int64)
        unfinished = len(games)
        while True:
            counts = sort_by_mover(games, waiting)
            if progress and sum(counts) < unfinished:
                progress(unfinished - sum(counts))
            unfinished = sum(counts)
            if not unfinished:
                return self._stats()
            # Serving the longer queue keeps the games in step, and so the batches large.
            side = int(counts[1] > counts[0])
            indices, shown = waiting[side, : counts[side]], views[side][: counts[side]]
            observe_movers(games, indices, shown)
            try:
                self._apply(side, indices, ask(self._agents[side], shown, generators[side]))
            except MoveError as error:
                raise self._abort(side, int(indices[error.index]), error) from error

    def match_number(self, index: int) -> int:
        """Counted from 1, over all the blocks of a pairing."""
        return 2 * self._block.pairs.start + index + 1

    def record(self, index: int) -> Record:
        return Record.from_game(self._rebuild(index), self._names[:: -1 if index % 2 else 1])

    def _rebuild(self, index: int) -> Game:
        game = Game(self._block.rules, self._seeds[index // 2])
        for action in self._trace[index, : self._traced[index]].tolist():
            game.play(action)
        return game

    def _apply(self, side: int, indices: Actions, actions: Actions) -> None:
        if self._traced.max() == self._trace.shape[1]:
            self._trace = np.hstack([self._trace, np.zeros_like(self._trace)])
        place = play_moves(self._games, indices, actions, self._endings, self._trace, self._traced)
        if place != ALL_LEGAL:
            game = self._rebuild(int(indices[place]))
            objection = game.view(game.to_move or 0).objection(int(actions[place]))
            raise MoveError(self._names[side], f"made an illegal move: {objection}", place)

    def _abort(self, side: int, index: int, error: MoveError) -> MatchAbortedError:
        game = self._rebuild(index)
        view = game.view(game.to_move or 0)
        aborted = MatchAbortedError(
            f"{self._names[side]} {error.reason}; in match {self.match_number(index)} against "
            f"{self._names[1 - side]}, round {len(game.rounds)}, "
            f"move {len(view.history) + 1}, holding {' '.join(view.hand)}"
        )
        aborted.record = self.record(index)
        return aborted

    def _stats(self) -> MatchStats:
        games = self._games
        each = np.arange(len(games))
        seats, winners, scores = each % 2, games["winner"], games["table"]["scores"]
        results = np.select([winners == NOBODY, winners == seats], [CUT_OFF, WON], LOST)
        points = scores[each, seats] - scores[each, 1 - seats]
        return MatchStats.from_matches(results, points, games["rounds"], self._endings)
