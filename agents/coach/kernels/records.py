"""What the compiled coach writes, as NumPy record types that Python and the page both read.

Chances run from 0 to 1. A margin is half of a 95% interval. Moves are ranked and graded by their
*worth*: the chance of winning the match or, under rules with a final tally, the expected final
score less the rival's. Each enum lists the keys of one part of the catalogue, in order, so that a
record can name a text by its number.
"""

from collections.abc import Iterable
from enum import IntEnum
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS
from gin_env.core.cards import CARDS, HAND_SIZE
from gin_env.core.chance import Stream
from gin_env.core.rules import RULES
from gin_env.core.state import (
    Bitboard,
    Fields,
    Flag,
    Games,
    Int8,
    Int16,
    Number,
    Rows,
    RulesRecord,
    ScoreBySeat,
    Views,
    blank_games,
    blank_views,
)

MOST_MOVES = 2 * (HAND_SIZE + 1) + 1
"""Every discard, every knock, and big gin."""
DEALS_AT_ONCE = 16
COSTLIEST = 3
NETWORK_ERROR = 0.025
"""The value network's error in a price, in swings, beyond what the spread of the deals suggests.

It is alike for all the moves of a position, so gaps do not have it. See benchmarks/coach.py.
"""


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
    SURE_WIN = 46
    ALWAYS_WINS_MATCH = 47
    ALWAYS_WINS = 48
    ALWAYS_UNDERCUT = 49
    FEEDS_MELD = 50
    REGROUPS = 51
    LOOSE = 52
    GIN_PAYS_MORE = 53
    AVOIDS_SHUTOUT = 54


class Label(IntEnum):
    """The kind of a move, as a player would name it."""

    DISCARD = 0
    KNOCK = 1
    GIN = 2
    BIG_GIN = 3
    DRAW = 4
    TAKE = 5
    PASS = 6


class Grade(IntEnum):
    """How a move compares with the coach's."""

    NONE = 0
    """There was no choice, or the move was the coach's."""
    BETTER = 1
    CLOSE = 2
    MISTAKE = 3
    BIG_MISTAKE = 4
    BLUNDER = 5


class Unit(IntEnum):
    """What a move's cost is told in, so that it is never told as zero."""

    NONE = 0
    """The cost is too small to show in any unit, so the move is not faulted."""
    WORTH = 1
    """The chance of winning the match, or points of the final tally."""
    POINTS = 2
    """The move gave up points of the round, but hardly any chance of the match."""


class Leak(IntEnum):
    """A kind of error."""

    NONE = 0
    MISSED_PICKUP = 1
    USELESS_PICKUP = 2
    BROKEN_MELD = 3
    HIGH_CARD = 4
    DANGEROUS_DISCARD = 5
    EARLY_KNOCK = 6
    LATE_KNOCK = 7
    LOST_CHANCES = 8
    OVERCAUTIOUS = 9
    FORFEIT = 10
    OTHER = 11


class Habit(IntEnum):
    """Something that a player did in a finished round, in plain sight."""

    NONE = 0
    EARLY_KNOCK = 1
    KNOCK = 2
    GIN = 3
    LAY_LOW = 4
    CAUGHT = 5
    NO_PICKUP = 6
    MANY_PICKUPS = 7
    IDLE_PICKUP = 8
    FED = 9


class Change(IntEnum):
    """How the memory of earlier rounds changed a choice between knocking and playing on."""

    NONE = 0
    HELD_ON = 1
    KNOCKED = 2


class Problem(IntEnum):
    """What is impossible about a position."""

    NONE = 0
    IN_HAND_AND_PILE = 1
    IN_HAND_AND_PICKUPS = 2
    IN_PILE_AND_PICKUPS = 3
    TWICE_IN_PILE = 4
    HAND_SIZE = 5
    NO_OFFER = 6
    TOO_MANY_PICKUPS = 7
    JUST_TOOK = 8
    PILE_TOO_LONG = 9
    SCORE = 10
    UPCARD_MISSING = 11
    TOO_MANY_TURNS = 12
    UPCARD_STRANDED = 13


LEAKS, HABITS, CHANGES = len(Leak), len(Habit), len(Change)

Int32 = Annotated[int, np.int32]
NumberBySeat = Annotated[NDArray[np.float64], (np.float64, 2)]


class SentenceRecord(Fields):
    """A fact about two moves, with the values that its template in the catalogue needs."""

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
    """A legal move, with its price and the facts for and against it."""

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
    worth: Number  # the same as `win_chance`, unless there is a tally
    worth_margin: Number
    worth_cost: Number
    worth_cost_margin: Number
    match_worth: Number  # what lies between winning and losing the match: 1 for a chance
    error: Number  # the cost in round points, alike at any score; noise can make it negative
    merit: Number  # what the moves are sorted by
    undercut: Number  # the share of deals in which a knock loses the round
    clinch: Number  # the share in which it wins the match
    deals: Int32
    action: Int8
    label: Int8
    card: Int8  # the one that its label names
    offered: Flag  # worth showing in a hint
    equal: Flag  # of the same kind as the first move, and as good
    certain: Flag  # it wins the match, whatever is hidden
    has_tally: Flag  # its worth is in points of the final tally


MOVE = MoveRecord.layout()


class StepRecord(Fields):
    """One step of a reviewed round: the deal, or a move beside the coach's."""

    played: Annotated[MoveRecord, MOVE]  # priced if there was a choice; NO_ACTION for the deal
    coach: Annotated[MoveRecord, MOVE]  # NO_ACTION if there was no choice
    fault: Annotated[SentenceRecord, SENTENCE]  # what was wrong with the move played
    detail: Annotated[SentenceRecord, SENTENCE]
    before: Number  # the reviewed seat's chance of the match, with both hands seen
    after: Number
    luck: NumberBySeat  # what the cards gave, in each seat's chance
    worth_before: Number  # these three are the same figures, in the worth
    worth_after: Number
    worth_luck: NumberBySeat
    error: Number  # the points lost, if the move was not the coach's
    playouts: Int32
    seat: Int8  # NOBODY for the deal
    grade: Int8
    unit: Int8
    leak: Int8
    sure: Flag  # the cost's interval leaves out zero
    decision: Flag  # it counts towards an error rate


class SummaryRecord(Fields):
    """The steps of a round or a match, summed up for the reviewed seat."""

    luck: NumberBySeat  # in each seat's chance of the match, like the next two
    cost: NumberBySeat
    cost_margin: NumberBySeat
    worth_luck: NumberBySeat
    worth_cost: NumberBySeat
    worth_cost_margin: NumberBySeat
    costliest: Annotated[NDArray[np.int32], (np.int32, COSTLIEST)]  # indices of steps, or -1
    choices: Int32  # the reviewed seat's, as are `costliest` and the next two
    agreed: Int32
    mistakes: Int32
    luckier: Int8  # a seat, or NOBODY
    stronger: Int8  # likewise


class SkillRecord(Fields):
    """The first five fields are sums, which add across rounds. The rest follow from them."""

    decisions: Number
    lost: Number  # in points
    squares: Number  # of each decision's loss
    lost_by_leak: Annotated[NDArray[np.float64], (np.float64, LEAKS)]
    count_by_leak: Annotated[NDArray[np.float64], (np.float64, LEAKS)]
    rate: Number  # points lost a decision
    margin: Number
    level: Int8  # the index in the ladder of the level whose rate is nearest
    weaker: Int8  # the level below the rate, or -1 if there is none; `level`, if that is near
    stronger: Int8  # the level above the rate; `level`, if that is near
    worst: Int8  # the costliest leak, or NONE if none has cost enough to name
    settled: Flag  # there is evidence enough to name a level


class HabitRecord(Fields):
    times: Int32  # the rounds that showed it
    count: Int32  # of all rounds
    kind: Int8


HABIT = HabitRecord.layout()
TimesByHabit = Annotated[NDArray[np.int32], (np.int32, HABITS)]


class TipRecord(Fields):
    """The move that is best against this rival, where that is not the soundest one."""

    move: Annotated[MoveRecord, MOVE]
    habit: Annotated[HabitRecord, HABIT]


class ReadingRecord(Fields):
    """What a rival has noticed of the player, what it did about it, and what that gained it."""

    times_by_habit: TimesByHabit  # the rounds in which the player showed each habit
    points_by_change: Annotated[NDArray[np.int32], (np.int32, CHANGES)]  # gained by the rival
    habit_by_change: Annotated[NDArray[np.int32], (np.int32, CHANGES)]  # the habit that it answers
    rounds: Int32
    change: Int8  # the one worth telling, or NONE


class PositionRecord(Fields):
    """A position as seat 0 describes it. The last three fields are for a problem's text."""

    hand: Bitboard
    rival_took: Bitboard  # and still holds
    scores: ScoreBySeat
    rules: Annotated[RulesRecord, RULES]
    pile: Annotated[NDArray[np.int8], (np.int8, CARDS)]  # bottom first
    pile_size: Int8
    just_took: Int8  # or NO_CARD
    upcard: Int8  # the opening one, or NO_CARD if it is not known
    culprit: Int8
    count: Int32
    limit: Int32


class SumRecord(Fields):
    """The sums from which a mean and its margin follow."""

    total: Number
    squares: Number


Sum = Annotated[SumRecord, SumRecord.layout()]


class TotalsRecord(Fields):
    """Sums over the deals in which one move has been played out."""

    wins: Sum
    points: Sum
    worths: Sum
    win_costs: Sum
    points_costs: Sum
    worth_costs: Sum
    undercuts: Int32
    clinches: Int32
    deals: Int32


STEP, SUMMARY, SKILL = StepRecord.layout(), SummaryRecord.layout(), SkillRecord.layout()
READING, POSITION = ReadingRecord.layout(), PositionRecord.layout()
Sentences = Rows[SentenceRecord]
Moves = Rows[MoveRecord]
Steps = Rows[StepRecord]

# The rows of `Workspace.views`: a view as it is, and with its memory of earlier rounds wiped.
AS_SEEN, FORGETFUL = range(2)


class Workspace(NamedTuple):
    """Work buffers. `advise` answers in `moves` and `equals`, and `read_rival` in `tips`."""

    moves: Moves
    equals: Sentences
    """The reason for a hint whose best moves are equally good: see `explain_equals`."""
    tips: Rows[TipRecord]
    ladder: NDArray[np.float64]
    """Each level's error rate, weakest first."""
    network_error: NDArray[np.float64]
    """One number. Like the ladder, it goes with the weights, so it is not compiled in."""
    box_lead: NDArray[np.int64]
    """One number, which the caller sets: the mover's boxes so far, less the rival's."""
    totals: Rows[TotalsRecord]
    """The sums of each move's playouts, by action id."""
    facts: Sentences
    times_by_habit: NDArray[np.int32]
    actions: NDArray[np.int64]
    mask: NDArray[np.int8]
    wins: NDArray[np.float64]
    points: NDArray[np.float64]
    worths: NDArray[np.float64]
    probabilities: NDArray[np.float32]
    beliefs: NDArray[np.float32]
    stream: Stream
    views: Views
    games: Games


def new_workspace(ladder: Iterable[float] = ()) -> Workspace:
    def rows(count: int, record: type[Fields]) -> Rows[Any]:
        return cast(Rows[Any], np.zeros(count, record.layout()))

    return Workspace(
        moves=rows(MOST_MOVES + 1, MoveRecord),  # The last is a spare, for swapping.
        equals=rows(2, SentenceRecord),
        tips=rows(1, TipRecord),
        ladder=np.fromiter(ladder, np.float64),
        network_error=np.array([NETWORK_ERROR]),
        box_lead=np.zeros(1, np.int64),
        totals=rows(ACTIONS + 1, TotalsRecord),  # The last stays zero, for clearing the others.
        facts=rows(2, SentenceRecord),
        times_by_habit=np.zeros(HABITS, np.int32),
        actions=np.zeros(MOST_MOVES, np.int64),
        mask=np.zeros(ACTIONS, np.int8),
        wins=np.zeros(DEALS_AT_ONCE * MOST_MOVES),
        points=np.zeros(DEALS_AT_ONCE * MOST_MOVES),
        worths=np.zeros(DEALS_AT_ONCE * MOST_MOVES),
        probabilities=np.zeros(ACTIONS, np.float32),
        beliefs=np.zeros((CARDS, 4), np.float32),
        stream=np.zeros(1, np.uint64),
        views=blank_views(2),
        games=blank_games(1),
    )
