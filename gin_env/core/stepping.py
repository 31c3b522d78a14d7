"""The one loop that steps a batch of games: how episodes begin and end, and what they pay."""

from typing import NamedTuple, cast

import numpy as np
from numba import int64
from numpy.typing import NDArray

from .cards import CARDS
from .jit import compiled
from .legal import is_legal
from .state import (
    MATCH_OVER,
    NOBODY,
    ROUND_OVER,
    Fields,
    GameRecord,
    Games,
    Int8,
    Int16,
    Rows,
    ScoreBySeat,
)
from .transition import deal, next_round, start_match, step

Decks = NDArray[np.int8]
Integers = NDArray[np.int64]

# What a move led to. After NEW_ROUND a match goes on; from TERMINATED up, the episode is over.
RUNNING, NEW_ROUND, TERMINATED, TRUNCATED = range(4)

# `play_moves` returns this when it has no illegal action to report.
ALL_LEGAL = -1
NO_ENDING = -1


class Schedule(NamedTuple):
    """What an episode is, and how one begins."""

    by_round: bool = False
    """An episode is one round, not a match."""
    restart: bool = False
    """A game whose episode ends begins the next at once."""
    decks: Decks = np.zeros((0, CARDS), np.int8)
    """(rounds, cards): fixed decks for an episode's first rounds. Later rounds are shuffled."""
    scores: tuple[int, int] = (0, 0)
    """Each seat's score as an episode begins."""


class ReportRecord(Fields):
    """What one move led to. The game may no longer show it, because it deals again at once."""

    scores: ScoreBySeat  # before the move
    points: Int16  # what `scorer` won, if the move ended a round
    payoff: Int16  # seat 0's reward; 0 unless the episode TERMINATED
    status: Int8  # RUNNING to TRUNCATED
    mover: Int8
    ending: Int8  # how the round ended, or NO_ENDING
    scorer: Int8  # the round's winner, or NOBODY


REPORT = ReportRecord.layout()
Reports = Rows[ReportRecord]


def blank_reports(count: int) -> Reports:
    return cast(Reports, np.zeros(count, REPORT))


@compiled
def play_moves(
    games: Games, indices: Integers, actions: Integers, schedule: Schedule, reports: Reports
) -> int:
    """Play `actions[i]` in `games[indices[i]]`, deal again where due, and fill `reports[i]`.

    If an action is illegal, return its `i` and change nothing. No game may be listed twice.
    """
    for place in range(len(indices)):
        if not allows(games[indices[place]], actions[place]):
            return place
    for place in range(len(indices)):
        game, report = games[indices[place]], reports[place]
        report.mover = game.table.to_move
        report.scores[0], report.scores[1] = game.table.scores[0], game.table.scores[1]
        status = report.status = advance(game, actions[place], schedule.by_round, schedule.decks)
        report.ending, report.scorer, report.points, report.payoff = NO_ENDING, NOBODY, 0, 0
        if status != RUNNING:
            result = game.result
            report.ending, report.scorer, report.points = result.kind, result.winner, result.points
        if status == TERMINATED:
            report.payoff = payoff(game, 0, schedule.by_round)
        if status >= TERMINATED and schedule.restart:
            # The roles swap between episodes as they do between rounds.
            _begin(game, 1 - game.table.first, schedule)
    return ALL_LEGAL


@compiled
def begin_episodes(games: Games, indices: Integers, firsts: Integers, schedule: Schedule) -> None:
    """Begin an episode in each `games[indices[i]]`, with seat `firsts[i]` as the non-dealer."""
    for place in range(len(indices)):
        _begin(games[indices[place]], firsts[place], schedule)


@compiled
def _begin(game: GameRecord, first: int, schedule: Schedule) -> None:
    start_match(game, first)
    game.table.scores[0], game.table.scores[1] = schedule.scores
    _stack(game, schedule.decks)


@compiled
def _stack(game: GameRecord, decks: Decks) -> None:
    """Deal the round again from its fixed deck, if it has one."""
    if game.rounds < len(decks):
        for place in range(decks.shape[1]):
            game.deck[place] = decks[game.rounds, place]
        deal(game, int64(game.table.first))


@compiled
def allows(game: GameRecord, action: int) -> bool:
    return is_legal(game.table, game.hands[game.table.to_move], action)


@compiled
def advance(game: GameRecord, action: int, by_round: bool, decks: Decks) -> int:
    """Play a move that is known to be legal, and say what it led to."""
    step(game, action)
    if game.table.phase < ROUND_OVER:
        return RUNNING
    if by_round or game.winner != NOBODY:
        return TERMINATED
    if game.table.phase == MATCH_OVER:
        return TRUNCATED
    next_round(game)
    _stack(game, decks)
    return NEW_ROUND


@compiled
def last_points(game: GameRecord, seat: int) -> int:
    """The last finished round's points, negative if the other seat won them."""
    return game.result.points * (1 if game.result.winner == seat else -1)


@compiled
def payoff(game: GameRecord, seat: int, by_round: bool) -> int:
    """The reward for an episode that has TERMINATED."""
    if by_round:
        return last_points(game, seat)
    return 1 if game.winner == seat else -1
