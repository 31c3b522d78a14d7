"""The referee of one block of matches, played side by side so that agents get large batches."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import PASS
from gin_env.core.melds import deadwood
from gin_env.core.state import ENDINGS, MATCH_OVER, NOBODY, ROUND_OVER, Games, Views, blank_views
from gin_env.core.stepping import ALL_LEGAL, Schedule, blank_reports, play_moves
from gin_env.core.view import observe_movers
from gin_env.game.match import Game
from gin_env.game.record import Record
from gin_env.game.rules import Rules
from gin_env.game.seeding import deal_streams, new_games
from gin_env.game.view import View

from ...agent import Actions, Agent, AgentError
from ...faults import MoveError, OutsideAgent, begin_asking
from ..stats.luck import measure_luck
from ..stats.statistics import CUT_OFF, LOST, WON, MatchStats
from .bookkeeping import final_margins, note_moves, sort_by_mover

EPISODES = ("match", "round")
ON_ILLEGAL = ("stop", "forfeit", "random")

_DEALS, _CHOICES = range(2)
_REFEREE = 2
"""The sides' generators are 0 and 1. This one draws the moves that replace illegal ones."""
_NO_MATCHES = np.empty(0, np.int64)
_FIRST_TRACE_LENGTH = 512
_SECONDS_BETWEEN_REPORTS = 0.2


class MatchAbortedError(AgentError):
    """An agent failed in mid-match. `record` holds that match up to the move it owed."""

    record: Record


@dataclass(frozen=True)
class Block:
    """Consecutive pairs of matches. These fields alone decide its deals and its agents' chance."""

    rules: Rules
    seed: int
    series: int
    """A number that, with the seed, picks the deals. Different series are independent."""
    pairs: range
    scores: tuple[int, int] = (0, 0)
    """The agent's and the opponent's, as each match begins."""
    episode: str = "match"
    """With `round`, each match stops after one round, and goes to whoever won that."""
    on_illegal: str = "stop"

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
        self.block, self._agents, self._names = block, agents, names
        self._seeds = self._match_seeds()
        streams = {seed: deal_streams(seed, 1) for seed in set(self._seeds)}
        self._streams = np.concatenate([streams[seed] for seed in self._seeds])
        self._schedule = Schedule(by_round=block.episode == "round")
        self._generators = [block.generator(side) for side in range(_REFEREE + 1)]
        self._unplayed_deals: list[int] = []
        self._games = self._dealt()
        self._reports = blank_reports(len(self._games))
        # These three are by match, and then by side.
        self._moves, self._illegal = np.zeros((2, len(self._games), 2), np.int64)
        self._endings = np.zeros((len(self._games), 2, ENDINGS), np.int64)
        self._half_noted = _NO_MATCHES
        """The matches whose latest move is played but not yet counted, as after a Ctrl-C."""
        # Every action of every match, a byte each, so that any match can become a record.
        self._trace = np.zeros((len(self._games), _FIRST_TRACE_LENGTH), np.int8)
        self._traced = np.zeros(len(self._games), np.int64)

    def __len__(self) -> int:
        return len(self._games)

    def play(
        self, luck: bool = False, progress: Callable[[float], None] | None = None
    ) -> MatchStats:
        play_together([self], progress)
        return self.stats(luck)

    def steps(self) -> Iterator[None]:
        """Play every match out. It yields at each batch, while its calls may be in flight."""
        games = self._games
        overlaps = [
            isinstance(each, OutsideAgent) and each.concurrency > 1 for each in self._agents
        ]
        # A buffer for each side, so that neither is handed memory that holds the other's cards.
        views = [blank_views(len(games)) for _ in range(2)]
        waiting = np.empty((2, len(games)), np.int64)
        while any(counts := sort_by_mover(games, waiting)):
            # Serving the longer queue keeps the games in step, and so the batches large.
            side = int(counts[1] > counts[0])
            indices, shown = waiting[side, : counts[side]], views[side][: counts[side]]
            observe_movers(games, indices, shown)
            try:
                answer = self._ask(side, indices, shown)
                if overlaps[side] or not any(overlaps):
                    yield
                self._apply(side, indices, answer())
            except MoveError as error:
                raise self._abort(side, int(indices[error.index]), error) from error

    def _ask(self, side: int, indices: Actions, views: Views) -> Callable[[], Actions]:
        lenient = self.block.on_illegal != "stop"
        return begin_asking(self._agents[side], views, self._generators[side], lenient)

    def finished(self) -> NDArray[np.int64]:
        """The indices of both matches of each pair that is over."""
        over = self._games["table"]["phase"] >= ROUND_OVER
        over[self._half_noted] = False
        return np.flatnonzero(over.reshape(-1, 2).all(1).repeat(2))

    def record(self, index: int) -> Record:
        return Record.from_game(self._rebuild(index), self._names[:: -1 if index % 2 else 1])

    def replays(self) -> tuple[Games, NDArray[np.int8], NDArray[np.int64]]:
        """Every match as it was first dealt, a row of its actions, and how many there are."""
        trace, lengths = self._trace.copy(), self._traced.copy()
        # Luck is measured only for a deal with a move, so one that was forfeited gets a pass.
        trace[self._unplayed_deals, lengths[self._unplayed_deals]] = PASS
        lengths[self._unplayed_deals] += 1
        return self._dealt(), trace, lengths

    def _match_seeds(self) -> list[int]:
        return [seed for seed in self.block.pair_seeds() for _ in range(2)]

    def _dealt(self) -> Games:
        games = new_games(self.block.rules, self._streams)
        scores = games["table"]["scores"]
        scores[0::2], scores[1::2] = self.block.scores, self.block.scores[::-1]
        return games

    def played(self) -> float:
        """How many matches' worth is done. They end together, so each counts by its score."""
        table, rules, start = self._games["table"], self.block.rules, max(self.block.scores)
        by_score = (table["scores"].max(1) - start) / (rules.target_score - start)
        way = np.maximum(by_score, self._games["rounds"] / rules.max_rounds)
        return float(np.where(table["phase"] >= ROUND_OVER, 1, way).sum())

    def _rebuild(self, index: int) -> Game:
        scores = self.block.scores[:: -1 if index % 2 else 1]
        game = Game(self.block.rules, self._seeds[index], scores=scores)
        for action in self._trace[index, : self._traced[index]].tolist():
            game.play(action)
        return game

    def _apply(self, side: int, indices: Actions, actions: Actions) -> None:
        if self._traced.max() + 1 == self._trace.shape[1]:
            self._trace = np.hstack([self._trace, np.zeros_like(self._trace)])
        self._half_noted = indices
        games, schedule, reports = self._games, self._schedule, self._reports
        while (place := play_moves(games, indices, actions, schedule, reports)) != ALL_LEGAL:
            index = int(indices[place])
            view = View.of(games, index, int(games["table"]["to_move"][index]))
            if self.block.on_illegal == "stop":
                objection = view.objection(int(actions[place]))
                raise MoveError(self._names[side], f"made an illegal move: {objection}", place)
            self._illegal[index, side] += 1
            if self.block.on_illegal == "random":
                actions[place] = self._generators[_REFEREE].choice(view.legal_actions())
            else:
                self._moves[index, side] += 1
                self._forfeit(index, view)
                indices, actions = np.delete(indices, place), np.delete(actions, place)
        note_moves(indices, actions, reports, self._moves, self._endings, self._trace, self._traced)
        self._half_noted = _NO_MATCHES

    def _forfeit(self, index: int, view: View) -> None:
        """The match is lost. The round costs as much as a gin would, so quitting never pays."""
        game, winner = self._games[index], 1 - view.seat
        points = view.rules.gin_bonus + deadwood(int(view.data[0]["hand"]))
        game["table"]["scores"][winner] += points * view.multiplier
        game["winner"] = game["result"]["winner"] = winner
        game["table"]["phase"] = MATCH_OVER
        game["rounds"] += 1
        if not view.history:
            self._unplayed_deals.append(index)

    def _abort(self, side: int, index: int, error: MoveError) -> MatchAbortedError:
        game = self._rebuild(index)
        view = game.view(game.to_move or 0)
        aborted = MatchAbortedError(
            f"{self._names[side]} {error.reason}; in match {self.block.match_numbers[index]} "
            f"against {self._names[1 - side]}, round {len(game.rounds)}, "
            f"move {len(view.history) + 1}, holding {' '.join(view.hand)}"
        )
        aborted.record = self.record(index)
        return aborted

    def stats(self, luck: bool) -> MatchStats:
        """The results of the pairs that are over."""
        games, over = self._games, self.finished()
        each = np.arange(len(games))
        seats, scores = each % 2, games["table"]["scores"]
        winners = games["result"]["winner"] if self._schedule.by_round else games["winner"]
        results = np.select([winners == NOBODY, winners == seats], [CUT_OFF, WON], LOST)
        points = scores[each, seats] - scores[each, 1 - seats]
        points -= self.block.scores[0] - self.block.scores[1]
        stats = MatchStats.from_matches(
            results[over],
            points[over],
            games["rounds"][over],
            self._endings[over].sum(0),
            (points if self._schedule.by_round else final_margins(games))[over],
            measure_luck(*self.replays())[over] if luck else None,
        )
        return replace(stats, moves=self._moves[over].sum(0), illegal=self._illegal[over].sum(0))


def play_together(
    referees: Sequence[Referee], progress: Callable[[float], None] | None = None
) -> None:
    """Play blocks out by turns, so that the calls of one are in flight while another waits.

    `progress` gets how many matches' worth has been played so far.
    """
    reported = time.monotonic()
    for _ in zip_longest(*(referee.steps() for referee in referees)):
        if progress and time.monotonic() > reported + _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            progress(sum(referee.played() for referee in referees))
