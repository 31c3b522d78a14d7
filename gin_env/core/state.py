"""The engine's data, as NumPy record types.

`TABLE` is what both seats know, `GAME` adds the secrets, and `VIEW` adds one seat's share of them.
Compiled functions take one record (`games[i]`) and read its fields as attributes. Each class here
declares one layout, both to NumPy and to mypy, which thus refuses a game where a view is due.
"""

from typing import TYPE_CHECKING, Annotated, Any, Generic, Self, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from .cards import CARDS
from .rules import LARGEST_STOCK, RULES, TURN_CAPACITY, Rules

# Phases. The opening upcard is offered to the non-dealer and then to the dealer. If both pass, the
# non-dealer must draw from the stock.
FIRST_OFFER, SECOND_OFFER, MUST_DRAW, DRAWING, DISCARDING, ROUND_OVER, MATCH_OVER = range(7)

# How a round ends.
KNOCKED, UNDERCUT, GIN, WENT_BIG_GIN, VOID = range(5)
ENDINGS = 5

NOBODY = -1
MOVE_CAPACITY = 2 * TURN_CAPACITY + 2
"""A draw and a discard for each turn, and the two passes of the opening."""
MEMORY = 16
"""How many of a match's finished rounds are remembered."""

# The columns of a row of `log`. LOG_CARD is the card discarded, taken, drawn or passed on.
LOG_SEAT, LOG_ACTION, LOG_CARD = range(3)

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Bitboard = Annotated[int, np.int64]
Number = Annotated[float, np.float64]
Flag = Annotated[bool, np.bool_]
BitboardBySeat = Annotated[NDArray[np.int64], (np.int64, 2)]
ScoreBySeat = Annotated[NDArray[np.int32], (np.int32, 2)]
Log = Annotated[NDArray[np.int8], (np.int8, (MOVE_CAPACITY, 3))]
RulesRecord = Rules


class Fields:
    """A record. Outside compiled code, its fields are read and written by name."""

    if TYPE_CHECKING:

        def __getitem__(self, name: str) -> Any: ...
        def __setitem__(self, name: str, value: Any) -> None: ...

    @classmethod
    def layout(cls) -> np.dtype[np.void]:
        """The NumPy type that the class's annotations describe."""
        return np.dtype(
            [(name, hint.__metadata__[0]) for name, hint in cls.__annotations__.items()], align=True
        )


class TableRecord(Fields):
    """The public state of a round, with the match's scores and rules."""

    pile_cards: Bitboard  # all of the discard pile
    known: BitboardBySeat  # taken from the pile and still held
    discarded: BitboardBySeat  # ever discarded this round
    declined: BitboardBySeat  # on top of the pile when the seat passed or drew from the stock
    scores: ScoreBySeat
    rules: Annotated[RulesRecord, RULES]
    knock_limit: Int16  # in force this round
    turns: Int16  # discards so far
    moves: Int16  # rows of the log in use
    phase: Int8
    first: Int8  # the non-dealer
    to_move: Int8
    stock: Int8  # how many cards are left in it
    upcard: Int8  # the card turned up at the deal
    taken: Int8  # the card that cannot go back this turn, or NO_CARD
    pile_size: Int8
    pile: Annotated[NDArray[np.int8], (np.int8, LARGEST_STOCK + 1)]  # bottom first


class ResultRecord(Fields):
    """How a round ended."""

    knocker_sets: Bitboard  # the cards melded as sets; the runs follow from the rest of the hand
    layoffs: Bitboard
    points: Int16  # scored by the winner
    knocker_deadwood: Int16
    defender_deadwood: Int16  # after layoffs
    kind: Int8  # KNOCKED to VOID
    knocker: Int8  # NOBODY in a void round
    winner: Int8  # NOBODY in a void round


class PastRoundRecord(Fields):
    """What both seats saw of a finished round."""

    shown: BitboardBySeat  # the final hands, before layoffs; empty after a void round
    took: BitboardBySeat  # all that the seat took from the pile
    threw: BitboardBySeat  # all that it discarded, the card it knocked with included
    points: Int16
    turns: Int16
    kind: Int8
    knocker: Int8
    winner: Int8


TABLE, RESULT, PAST_ROUND = TableRecord.layout(), ResultRecord.layout(), PastRoundRecord.layout()
# Oldest first. The rows from `remembered` on are zero.
PastRounds = Annotated["Rows[PastRoundRecord]", (PAST_ROUND, (MEMORY,))]


class GameRecord(Fields):
    """The whole state of a match, hidden cards included."""

    table: Annotated[TableRecord, TABLE]
    hands: BitboardBySeat
    dealt: BitboardBySeat  # the hands as this round began
    # This random state is used for shuffling alone, so play cannot change the deals.
    stream: Annotated[NDArray[np.uint64], (np.uint64, (1,))]
    result: Annotated[ResultRecord, RESULT]  # of the last finished round
    rounds: Int16  # how many have finished
    boxes: Annotated[NDArray[np.int16], (np.int16, 2)]  # how many rounds each seat scored in
    winner: Int8  # of the match, or NOBODY
    remembered: Int8  # rows of `past` in use
    deck: Annotated[NDArray[np.int8], (np.int8, CARDS)]  # a small game uses only its start
    log: Log  # this round's moves
    past: PastRounds


class ViewRecord(Fields):
    """All that one seat may know. A field that a game has too means the same here."""

    table: Annotated[TableRecord, TABLE]
    hand: Bitboard
    dealt: Bitboard
    rounds: Int16  # how many have finished
    seat: Int8
    remembered: Int8
    log: Log  # the other seat's draws hold NO_CARD
    past: PastRounds


GAME, VIEW = GameRecord.layout(), ViewRecord.layout()

_Row = TypeVar("_Row", bound=Fields)


class Rows(np.ndarray[Any, np.dtype[np.void]], Generic[_Row]):
    """How mypy sees a plain array of records."""

    if TYPE_CHECKING:

        @overload  # type: ignore[override]
        def __getitem__(self, key: int | np.integer[Any]) -> _Row: ...
        @overload
        def __getitem__(self, key: str) -> NDArray[Any]: ...
        @overload
        def __getitem__(self, key: slice | list[int] | NDArray[Any]) -> Self: ...
        def __getitem__(self, key: Any) -> Any: ...
        def __setitem__(self, key: Any, value: Any) -> None: ...


Games = Rows[GameRecord]
Views = Rows[ViewRecord]


def _blank(count: int, layout: np.dtype[np.void]) -> NDArray[np.void]:
    # `np.zeros` walks every field of a record, which takes longer than filling a view.
    return np.ndarray(count, layout, np.zeros(count * layout.itemsize, np.uint8))


def blank_games(count: int) -> Games:
    return cast(Games, _blank(count, GAME))


def blank_views(count: int) -> Views:
    return cast(Views, _blank(count, VIEW))
