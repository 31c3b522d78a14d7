"""Episodes over the engine, compiled: when one ends, what it pays, and how the next begins.

`by_round` is true when an episode is one round and false when it is a match. `decks` has a row
for each stacked round of an episode, and usually none.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from .cards import CARDS
from .jit import compiled
from .legal import is_legal
from .state import MATCH_OVER, NOBODY, ROUND_OVER, GameRecord, Games, Views
from .transition import deal, next_round, start_match, step
from .view import observe

Decks = NDArray[np.int8]

# What a move led to. After NEW_ROUND a match goes on; from TERMINATED up, the episode is over.
RUNNING, NEW_ROUND, TERMINATED, TRUNCATED = range(4)

# What a search for the place of an illegal action returns when there is none.
ALL_LEGAL = -1

INFO_KEYS = ("score", "rival_score", "rounds", "last_ending", "last_points")
NO_ENDING = -1


@compiled
def _stack(game: GameRecord, decks: Decks) -> None:
    if game.rounds < len(decks):
        for place in range(CARDS):
            game.deck[place] = decks[game.rounds, place]
        deal(game, int64(game.table.first))


@compiled
def begin(game: GameRecord, first: int, decks: Decks) -> None:
    start_match(game, first)
    _stack(game, decks)


@compiled
def begin_all(games: Games, firsts: NDArray[np.int64], decks: Decks) -> None:
    for index in range(len(games)):
        begin(games[index], firsts[index], decks)


@compiled
def begin_next(game: GameRecord, decks: Decks) -> None:
    """The roles swap between episodes as they do between rounds."""
    begin(game, 1 - game.table.first, decks)


@compiled
def look(games: Games, index: int, seat: int, views: Views) -> None:
    """`observe` for calls from Python, where Numba takes an array far faster than a record."""
    observe(games[index], seat, views[0])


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
def _last_points(game: GameRecord, seat: int) -> int:
    return game.result.points * (1 if game.result.winner == seat else -1)


@compiled
def payoff(game: GameRecord, seat: int, by_round: bool) -> int:
    """The reward for an episode that has TERMINATED."""
    if by_round:
        return _last_points(game, seat)
    return 1 if game.winner == seat else -1


@compiled
def info_values(game: GameRecord, seat: int) -> tuple[int, int, int, int, int]:
    """In the order of INFO_KEYS. All of it is public."""
    scores, played = game.table.scores, game.rounds > 0
    return (
        int64(scores[seat]),
        int64(scores[1 - seat]),
        int64(game.rounds),
        int64(game.result.kind if played else NO_ENDING),
        int64(_last_points(game, seat) if played else 0),
    )
