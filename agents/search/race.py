"""What a race between moves keeps, as NumPy record types."""

from typing import Annotated, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gin_env.core.state import Fields, Rows

MOST_ENTRANTS = 5

Whole = Annotated[int, np.int64]
Number = Annotated[float, np.float64]
Flag = Annotated[bool, np.bool_]


class StakesRecord(Fields):
    """What the round in play means for the match, from one seat."""

    own: Whole  # its score
    other: Whole
    target: Whole
    rounds_left: Whole  # after this one
    typical_win: Number  # in points
    chance: Number  # of the match, if this round is void
    per_point: Number  # what a point adds to that; 0 once the match is beyond doubt
    swing: Number  # the chance for which the critic gives a reward of 1
    trust: Number  # in the critic's reward, from 0 to 1; its points stand in for the rest


class EntrantRecord(Fields):
    action: Whole
    prior: Number  # for the policy's liking of it
    ceiling: Number  # the most that it can gain
    gain: Number  # in the latest deal
    total: Number
    squared_gaps: Annotated[NDArray[np.float64], (np.float64, MOST_ENTRANTS)]  # to each entrant
    racing: Flag


class Race(NamedTuple):
    stakes: Rows[StakesRecord]
    entrants: Rows[EntrantRecord]
    entered: NDArray[np.int64]
    """One number: how many moves were in the latest race."""
    stopped: NDArray[np.bool_]
    """One flag. Compiled code cannot hear Ctrl-C, so another thread sets this to end its work."""


def new_race() -> Race:
    return Race(
        stakes=cast(Rows[StakesRecord], np.zeros(1, StakesRecord.layout())),
        entrants=cast(Rows[EntrantRecord], np.zeros(MOST_ENTRANTS, EntrantRecord.layout())),
        entered=np.zeros(1, np.int64),
        stopped=np.zeros(1, np.bool_),
    )
