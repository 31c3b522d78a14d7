"""What the compiled coach writes, as NumPy record types that Python and the page both read.

Chances run from 0 to 1. A margin is half of a 95% interval. Each enum lists the keys of one part
of `catalogue.json`, in order, so that a record can name a text by its number.
"""

from enum import IntEnum
from typing import Annotated, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS
from gin_env.core.cards import CARDS, HAND_SIZE
from gin_env.core.chance import Stream
from gin_env.core.state import (
    Bitboard,
    Fields,
    Games,
    Int8,
    Int16,
    Rows,
    Views,
    blank_games,
    blank_views,
)

NO_ACTION = -1
MOST_MOVES = 2 * (HAND_SIZE + 1) + 1
"""Every discard, every knock, and big gin."""
DEALS_AT_ONCE = 16
COSTLIEST = 3


class Fact(IntEnum):
    """A way in which one move is better than another."""

    NONE = 0
    BIG_GIN = 1
    GIN = 2
    KNOCK_WINS_MATCH = 3
    KNOCK_WINS = 4
    KNOCK_ENDS = 5
    LAST_CHANCE = 6
    LOWER_KNOCK = 7
    UNDERCUT = 8
    VOID_NOT_UNDERCUT = 9
    PLAYS_FOR_GIN = 10
    PLAYS_FOR_BIG_GIN = 11
    PLAYS_ON = 12
    AMBUSH = 13
    VOID = 14
    KEEPS_RUN = 15
    KEEPS_SET = 16
    PICKUP = 17
    CANNOT_MELD = 18
    SAFER = 19
    GIN_OUTS = 20
    OUTS = 21
    LEAST_DEADWOOD = 22
    DEADWOOD = 23
    WAYS = 24
    RISK = 25
    TAKE_GIN = 26
    TAKE_KNOCK = 27
    TAKE_MELD = 28
    TAKE_OUTS = 29
    TAKE_LOWER = 30
    TAKE_LAST_DRAW = 31
    TAKE_FIRST = 32
    FORCED = 33
    DRAW_GIN = 34
    SPLITS_MELD = 35
    COSTS_OUTS = 36
    USELESS = 37
    NO_MELD = 38
    DRAW_OUTS = 39
    HIDDEN = 40
    PLAYED_OUT = 41
    TAKEN = 42
    MELDED = 43
    ALIKE = 44
    SAFE_FOR_LATER = 45


class Label(IntEnum):
    DISCARD = 0
    KNOCK = 1
    GIN = 2
    BIG_GIN = 3
    DRAW = 4
    TAKE = 5
    PASS = 6


class Grade(IntEnum):
    NONE = 0
    """There was no choice, or the move was the coach's."""
    BETTER = 1
    CLOSE = 2
    MISTAKE = 3
    BIG_MISTAKE = 4
    BLUNDER = 5


Int32 = Annotated[int, np.int32]
Flag = Annotated[bool, np.bool_]
Number = Annotated[float, np.float64]
NumberBySeat = Annotated[NDArray[np.float64], (np.float64, 2)]


class SentenceRecord(Fields):
    cards: Bitboard
    weight: Number  # roughly, in points; the weightiest facts are the ones said
    fact: Int16
    count: Int16  # also chooses between a template's singular and plural
    versus: Int16  # the number that `count` is set against
    card: Int8  # the better move's
    other: Int8  # the worse move's
    against: Flag  # said against the worse move, and not for the better one


SENTENCE = SentenceRecord.layout()


class MoveRecord(Fields):
    favour: Annotated[SentenceRecord, SENTENCE]
    support: Annotated[SentenceRecord, SENTENCE]  # a second fact in its favour
    drawback: Annotated[SentenceRecord, SENTENCE]
    probability: Number  # the policy's preference
    win_chance: Number  # of the match
    win_margin: Number
    points: Number  # of the round
    points_margin: Number
    win_cost: Number  # beside the first move, on the same deals
    win_cost_margin: Number
    points_cost: Number
    points_cost_margin: Number
    merit: Number  # what the moves are sorted by
    undercut: Number  # the share of deals in which a knock loses the round
    clinch: Number  # the share in which it wins the match
    deals: Int32
    action: Int8
    label: Int8
    card: Int8  # the one that its label names
    offered: Flag  # worth showing in a hint


MOVE = MoveRecord.layout()


class StepRecord(Fields):
    played: Annotated[MoveRecord, MOVE]  # priced if there was a choice; NO_ACTION for the deal
    coach: Annotated[MoveRecord, MOVE]  # NO_ACTION if there was no choice
    fault: Annotated[SentenceRecord, SENTENCE]  # what was wrong with the move played
    detail: Annotated[SentenceRecord, SENTENCE]
    before: Number  # the reviewed seat's chance of the match, with both hands seen
    after: Number
    luck: NumberBySeat  # what the cards gave
    playouts: Int32
    seat: Int8  # NOBODY for the deal
    grade: Int8
    sure: Flag  # the cost's interval leaves out zero


class SummaryRecord(Fields):
    start: Number
    end: Number
    luck: NumberBySeat
    cost: NumberBySeat
    cost_margin: NumberBySeat
    costliest: Annotated[NDArray[np.int32], (np.int32, COSTLIEST)]  # indices of steps, or -1
    choices: Int32  # the reviewed seat's, as are `costliest` and the next two
    agreed: Int32
    mistakes: Int32
    luckier: Int8  # a seat, or NOBODY
    stronger: Int8  # likewise


STEP, SUMMARY = StepRecord.layout(), SummaryRecord.layout()
Sentences = Rows[SentenceRecord]
Moves = Rows[MoveRecord]
Steps = Rows[StepRecord]


class Desk(NamedTuple):
    """Work buffers, and in `moves` the answer to the last call of `advise`."""

    moves: Moves
    facts: Sentences
    actions: NDArray[np.int64]
    mask: NDArray[np.int8]
    wins: NDArray[np.float64]
    points: NDArray[np.float64]
    sums: NDArray[np.float64]
    probabilities: NDArray[np.float32]
    beliefs: NDArray[np.float32]
    stream: Stream
    views: Views
    games: Games


# The columns of `Desk.sums`, by action. Each of the first four has its squares in the next.
WINS, POINTS, WIN_COSTS, POINTS_COSTS, UNDERCUTS, CLINCHES, DEALS = 0, 2, 4, 6, 8, 9, 10


def new_desk() -> Desk:
    return Desk(
        moves=cast(Moves, np.zeros(MOST_MOVES + 1, MOVE)),  # The last is a spare, for swapping.
        facts=cast(Sentences, np.zeros(2, SENTENCE)),
        actions=np.zeros(MOST_MOVES, np.int64),
        mask=np.zeros(ACTIONS, np.int8),
        wins=np.zeros(DEALS_AT_ONCE * MOST_MOVES),
        points=np.zeros(DEALS_AT_ONCE * MOST_MOVES),
        sums=np.zeros((ACTIONS, DEALS + 1)),
        probabilities=np.zeros(ACTIONS, np.float32),
        beliefs=np.zeros((CARDS, 4), np.float32),
        stream=np.zeros(1, np.uint64),
        views=blank_views(1),
        games=blank_games(1),
    )
