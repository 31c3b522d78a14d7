"""`history`: the round as rows of (event, actor, value). docs/environment.md has the table."""

import numpy as np
from gymnasium.spaces import Box
from numba import int16
from numpy.typing import NDArray

from ..core import actions
from ..core.cards import HAND_SIZE, lowest_card
from ..core.jit import compiled
from ..core.rules import Rules
from ..core.state import LOG_ACTION, LOG_CARD, LOG_SEAT, ViewRecord
from .encoding import Encoding

VERSION = 1

PADDING, DISCARD, KNOCK, DRAW, TAKE, PASS, BIG_GIN, DEALT, UPCARD, SCORE, PHASE, RULE = range(12)
NO_ONE, ME, RIVAL = range(3)
COLUMN_HIGHS = (RULE, RIVAL, np.iinfo(np.int16).max)

SCORE_ROW, RIVAL_SCORE_ROW, PHASE_ROW, RULES_ROW = range(4)
# These counts are fixed, so that a new rule cannot change a released version.
RULE_ROWS, HOUSE_ROWS = 11, 6
DEALT_ROW = RULES_ROW + RULE_ROWS
MOVES_ROW = DEALT_ROW + HAND_SIZE + 1


def rows(max_turns: int) -> int:
    """Room for two passes, and then a draw and a discard for every turn."""
    return MOVES_ROW + 2 + 2 * max_turns


@compiled
def _put(out: NDArray[np.int16], row: int, event: int, actor: int, value: int) -> None:
    out[row, 0], out[row, 1], out[row, 2] = event, actor, value


@compiled
def _event(action: int) -> int:
    if action >= actions.DRAW:
        return DRAW + action - actions.DRAW
    return KNOCK if action >= actions.KNOCK else DISCARD


@compiled
def encode(view: ViewRecord, out: NDArray[np.int16]) -> None:
    table, rules, me = view.table, view.table.rules, view.seat
    for place in range(out.size):  # `fill` would clear each short row with a call of its own.
        out.flat[place] = PADDING
    _put(out, SCORE_ROW, SCORE, ME, table.scores[me])
    _put(out, RIVAL_SCORE_ROW, SCORE, RIVAL, table.scores[1 - me])
    _put(out, PHASE_ROW, PHASE, NO_ONE, table.phase)
    values = (
        rules.knock_limit,
        rules.gin_bonus,
        rules.big_gin_bonus,
        rules.undercut_bonus,
        rules.target_score,
        rules.stock_reserve,
        rules.max_turns,
        rules.max_rounds,
        int16(rules.big_gin),
        int16(rules.upcard_sets_limit),
        int16(rules.swap_after_void),
    )
    for place, value in enumerate(values):
        _put(out, RULES_ROW + place, RULE, NO_ONE, value)

    # A card is its id plus one, which makes NO_CARD zero.
    dealt = view.dealt
    for place in range(HAND_SIZE):
        _put(out, DEALT_ROW + place, DEALT, ME, lowest_card(dealt) + 1 if dealt else 0)
        dealt &= dealt - 1
    _put(out, MOVES_ROW - 1, UPCARD, ME if table.first == me else RIVAL, table.upcard + 1)
    for move in range(table.moves):
        actor = ME if view.log[move, LOG_SEAT] == me else RIVAL
        event = _event(view.log[move, LOG_ACTION])
        _put(out, MOVES_ROW + move, event, actor, view.log[move, LOG_CARD] + 1)


@compiled
def encode_v2(view: ViewRecord, out: NDArray[np.int16]) -> None:
    """A row for each house rule, and then version 1."""
    rules = view.table.rules
    values = (
        int16(rules.tie_undercuts),
        rules.ace_limit,
        int16(rules.spades_double),
        rules.box_bonus,
        rules.game_bonus,
        int16(rules.shutout_doubles),
    )
    for place, value in enumerate(values):
        _put(out, place, RULE, NO_ONE, value)
    encode(view, out[HOUSE_ROWS:])


def _space(rules: Rules, extra_rows: int = 0) -> Box:
    return Box(0, np.tile(COLUMN_HIGHS, (rows(rules.max_turns) + extra_rows, 1)), dtype=np.int16)


ENCODINGS = (
    Encoding("history", VERSION, _space, encode, remembers=False),
    Encoding("history", 2, lambda rules: _space(rules, HOUSE_ROWS), encode_v2, remembers=False),
)
