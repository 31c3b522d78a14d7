"""The referee's compiled loops.

Side 0 is the agent and side 1 its opponent. In game `i`, the agent has seat `i % 2`.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.jit import allocating, compiled
from gin_env.core.state import ROUND_OVER, VOID, Games
from gin_env.core.stepping import NO_ENDING, Integers, Reports
from gin_env.core.tally import final_score


@allocating
def sort_by_mover(games: Games, waiting: Integers) -> tuple[int, int]:
    """List in `waiting[side]` the games where that side is to move, and count each list."""
    counts = np.zeros(2, np.int64)
    for index in range(len(games)):
        table = games[index].table
        if table.phase < ROUND_OVER:
            side = (table.to_move ^ index) & 1
            waiting[side, counts[side]] = index
            counts[side] += 1
    return counts[0], counts[1]


@compiled
def note_moves(
    indices: Integers,
    actions: Integers,
    reports: Reports,
    moves: Integers,
    endings: Integers,
    trace: NDArray[np.int8],
    traced: Integers,
) -> None:
    """Add the moves just played to their games' traces, and count the rounds that they ended.

    `trace` is (games, moves), and `traced` has the length of each row. The counts are `moves`,
    (games, sides), and `endings`, (games, sides, kinds of ending). A void round counts for side 0.
    """
    for place in range(len(indices)):
        index, report = indices[place], reports[place]
        trace[index, traced[index]] = actions[place]
        traced[index] += 1
        moves[index, (report.mover ^ index) & 1] += 1
        if report.ending != NO_ENDING:
            side = 0 if report.ending == VOID else (report.scorer ^ index) & 1
            endings[index, side, report.ending] += 1


@allocating
def final_margins(games: Games) -> Integers:
    """The agent's final score less the opponent's, with the bonuses of the tally."""
    margins = np.empty(len(games), np.int64)
    for index in range(len(games)):
        game, seat = games[index], int64(index % 2)
        margins[index] = final_score(game, seat) - final_score(game, 1 - seat)
    return margins
