"""The engine's data, as NumPy record types.

`TABLE` is what both seats know, `GAME` adds the secrets, and `VIEW` adds one seat's share of them.
Compiled functions take one record (`games[i]`) and read its fields as attributes.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .cards import CARDS, HAND_SIZE

# Records have no static types; these names say which layout a function expects.
RulesRecord: TypeAlias = Any
TableRecord: TypeAlias = Any
ResultRecord: TypeAlias = Any
GameRecord: TypeAlias = Any
ViewRecord: TypeAlias = Any
Games: TypeAlias = NDArray[np.void]
Views: TypeAlias = NDArray[np.void]

# Phases. After two passes the first player is in MUST_DRAW.
FIRST_OFFER, SECOND_OFFER, MUST_DRAW, DRAWING, DISCARDING, ROUND_OVER, MATCH_OVER = range(7)

# How a round ends.
KNOCKED, UNDERCUT, GIN, WENT_BIG_GIN, VOID = range(5)
ENDINGS = 5

NOBODY = -1
UPCARD_PLACE = 2 * HAND_SIZE
STOCK_SIZE = CARDS - UPCARD_PLACE - 1
TURN_CAPACITY = 500
MOVE_CAPACITY = 2 * TURN_CAPACITY + 2

# The columns of a row of `log`. LOG_CARD is the card discarded, taken, drawn or passed on.
LOG_SEAT, LOG_ACTION, LOG_CARD = range(3)

RULES = np.dtype(
    [
        ("knock_limit", np.int16),
        ("gin_bonus", np.int16),
        ("big_gin_bonus", np.int16),
        ("undercut_bonus", np.int16),
        ("target_score", np.int16),
        ("stock_reserve", np.int16),
        ("max_turns", np.int16),
        ("max_rounds", np.int16),
        ("big_gin", np.bool_),
        ("upcard_sets_limit", np.bool_),
        ("swap_after_void", np.bool_),
    ],
    align=True,
)

TABLE = np.dtype(
    [
        ("pile_cards", np.int64),
        ("known", np.int64, (2,)),  # taken from the pile and still held, by seat
        ("discarded", np.int64, (2,)),  # ever discarded this round, by seat
        ("declined", np.int64, (2,)),  # left on top of the pile, by seat
        ("scores", np.int32, (2,)),
        ("rules", RULES),
        ("knock_limit", np.int16),  # in force this round
        ("turns", np.int16),  # discards so far
        ("moves", np.int16),  # rows of the log in use
        ("phase", np.int8),
        ("first", np.int8),  # the non-dealer
        ("to_move", np.int8),
        ("stock", np.int8),  # cards left in it
        ("upcard", np.int8),  # the opening one
        ("taken", np.int8),  # the card that cannot go back this turn, or NO_CARD
        ("pile_size", np.int8),
        ("pile", np.int8, (STOCK_SIZE + 1,)),  # bottom first
    ],
    align=True,
)

RESULT = np.dtype(
    [
        ("knocker_sets", np.int64),
        ("layoffs", np.int64),
        ("points", np.int16),
        ("knocker_deadwood", np.int16),
        ("defender_deadwood", np.int16),
        ("kind", np.int8),
        ("knocker", np.int8),  # NOBODY in a void round
        ("winner", np.int8),  # likewise
    ],
    align=True,
)

GAME = np.dtype(
    [
        ("table", TABLE),
        ("hands", np.int64, (2,)),
        ("dealt", np.int64, (2,)),
        ("stream", np.uint64, (1,)),  # used for shuffling alone, so play cannot change the deals
        ("result", RESULT),  # of the last finished round
        ("rounds", np.int16),  # finished ones
        ("winner", np.int8),  # of the match
        ("deck", np.int8, (CARDS,)),
        ("log", np.int8, (MOVE_CAPACITY, 3)),
    ],
    align=True,
)

VIEW = np.dtype(
    [
        ("table", TABLE),
        ("hand", np.int64),
        ("dealt", np.int64),
        ("seat", np.int8),
        ("log", np.int8, (MOVE_CAPACITY, 3)),  # the other seat's draws hold NO_CARD
    ],
    align=True,
)
