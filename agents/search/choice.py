"""The grandmaster's choice: a race between the policy's likeliest moves, on the same deals."""

import numpy as np
from numba import int64

from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.state import ViewRecord
from gin_env.observations.cards import SLOTS

from ..model import forward
from .searcher import Searcher
from .values import consider, deal_again, follow

MOST_MOVES, LEAST_PROBABILITY = 4, 0.002
PRIOR = 0.005
TURNS = 3
DEALS_A_ROUND, MOST_ROUNDS = 16, 12
DROP_AT = 2.0


@compiled
def grandmaster_move(searcher: Searcher, view: ViewRecord, stream: Stream) -> int:
    moves, sums = searcher.moves, searcher.tallies
    moves[0] = forward.best_move(searcher.policy, view)
    probabilities, count = searcher.policy.work[forward.PROBABILITIES_AT :], 0
    while count < MOST_MOVES:
        slot = np.argmax(probabilities[:SLOTS])
        if probabilities[slot] < LEAST_PROBABILITY:
            break
        moves[count] = forward.slot_action(searcher.policy, slot)
        sums[count] = 96 * PRIOR * np.log(probabilities[slot])
        probabilities[slot], count = 0, count + 1
    if count < 2:
        return moves[0]
    consider(searcher, view)
    for _ in range(96):
        deal_again(searcher, view, stream)
        for index in range(count):
            follow(searcher, moves[index], int64(TURNS), searcher.scratch)
            sums[index] += searcher.scratch[2 * TURNS - 2]
    return moves[np.argmax(sums[:count])]
