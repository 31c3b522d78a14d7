"""The grandmaster's choice: a race between the policy's likeliest moves, on the same deals.

A move's score is its mean value, plus a little for the policy's liking of it. After each lap, a
move leaves the race unless it may still turn out to be usefully better than the leader. Heats,
in which the critic judges each move at once, are cheap. Only the final plays the deals on.
"""

import numpy as np
from numba import int64

from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.state import ViewRecord
from gin_env.observations.cards import SLOTS

from ..model.dense import log
from ..model.policy import forward
from .searcher import Searcher
from .values import consider, deal_again, follow

MOST_MOVES = 5
LEAST_PROBABILITY = 1e-5
PRIOR = 0.002
"""What a move gains in value for each unit of its log-probability."""
DEALS_A_LAP = 24
HOPE = 1.6
"""The standard errors by which a move may be better than it looks."""
# The turns played in each deal, the most laps, the critic's own error, and the least useful gain.
HEATS = (1, 5, 0.022, 0.0)
FINAL = (3, 11, 0.0, 0.008)

# Where each tally lies, by move. The last is by pair of moves.
_PRIORS, _RACING, _SUMS, _VALUES, _SQUARES = range(0, 5 * MOST_MOVES, MOST_MOVES)
_TALLIES = _SQUARES + MOST_MOVES**2


@compiled
def _enter_moves(searcher: Searcher) -> int:
    """List the likeliest moves of the position that the policy last read, and count them."""
    probabilities, tallies = searcher.policy.work[forward.PROBABILITIES_AT :], searcher.tallies
    for move in range(MOST_MOVES):
        likeliest = 0
        for slot in range(SLOTS):
            if probabilities[slot] > probabilities[likeliest]:
                likeliest = slot
        if probabilities[likeliest] < LEAST_PROBABILITY:
            return move
        searcher.moves[move] = forward.slot_action(searcher.policy, likeliest)
        tallies[_PRIORS + move], tallies[_RACING + move] = PRIOR * log(probabilities[likeliest]), 1
        probabilities[likeliest] = 0
    return MOST_MOVES


@compiled
def _judge(
    searcher: Searcher, moves: int, deals: int, bias: float, useful: float
) -> tuple[int, int]:
    """Drop the hopeless. Return the leader, and how many moves are still in the race."""
    tallies, leader, best, racing = searcher.tallies, 0, -np.inf, 1
    for move in range(moves):
        score = tallies[_SUMS + move] / deals + tallies[_PRIORS + move]
        if tallies[_RACING + move] and score > best:
            leader, best = move, score
    for move in range(moves):
        if tallies[_RACING + move] and move != leader:
            gap = (tallies[_SUMS + move] - tallies[_SUMS + leader]) / deals
            squares = tallies[_SQUARES + move * MOST_MOVES + leader] / deals
            error = np.sqrt(max(squares - gap * gap, 0) / (deals - 1) + bias * bias)
            gap += tallies[_PRIORS + move] - tallies[_PRIORS + leader]
            tallies[_RACING + move] = gap + HOPE * error > useful
            racing += int64(tallies[_RACING + move])
    return leader, racing


@compiled
def grandmaster_move(searcher: Searcher, view: ViewRecord, stream: Stream) -> int:
    favourite = forward.best_move(searcher.policy, view)
    moves, tallies, leader = _enter_moves(searcher), searcher.tallies, 0
    if moves < 2:
        return favourite
    consider(searcher, view)
    for turns, laps, bias, useful in (HEATS, FINAL):
        tallies[_SUMS:_TALLIES] = 0
        for deals in range(1, DEALS_A_LAP * laps + 1):
            deal_again(searcher, view, stream)
            for move in range(moves):
                if tallies[_RACING + move]:
                    follow(searcher, searcher.moves[move], turns, searcher.scratch)
                    tallies[_VALUES + move] = searcher.scratch[2 * (turns - 1)]
                    tallies[_SUMS + move] += tallies[_VALUES + move]
            for pair in range(MOST_MOVES**2):
                gap = tallies[_VALUES + pair // MOST_MOVES] - tallies[_VALUES + pair % MOST_MOVES]
                tallies[_SQUARES + pair] += gap * gap
            if deals % DEALS_A_LAP == 0:
                leader, racing = _judge(searcher, moves, deals, bias, useful)
                if racing == 1:
                    return searcher.moves[leader]
    return searcher.moves[leader]
