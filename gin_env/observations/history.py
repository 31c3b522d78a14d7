"""`history`: the round as rows of (event, actor, value). docs/environment.md has the table."""

import numpy as np
from numba import int16
from numpy.typing import NDArray

from ..core import actions
from ..core.cards import HAND_SIZE, lowest_card
from ..core.jit import compiled
from ..core.state import LOG_ACTION, LOG_CARD, LOG_SEAT, ViewRecord

VERSION = 1

PADDING, DISCARD, KNOCK, DRAW, TAKE, PASS, BIG_GIN, DEALT, UPCARD, SCORE, PHASE, RULE = range(12)
NO_ONE, ME, RIVAL = range(3)
COLUMN_HIGHS = (RULE, RIVAL, np.iinfo(np.int16).max)

_RULES_ROW = 3
DEALT_ROW = _RULES_ROW + 11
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
    out.fill(PADDING)
    _put(out, 0, SCORE, ME, table.scores[me])
    _put(out, 1, SCORE, RIVAL, table.scores[1 - me])
    _put(out, 2, PHASE, NO_ONE, table.phase)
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
        _put(out, _RULES_ROW + place, RULE, NO_ONE, value)

    # A card is its id plus one, which makes NO_CARD zero.
    dealt = view.dealt
    for place in range(HAND_SIZE):
        _put(out, DEALT_ROW + place, DEALT, ME, lowest_card(dealt) + 1)
        dealt &= dealt - 1
    _put(out, MOVES_ROW - 1, UPCARD, ME if table.first == me else RIVAL, table.upcard + 1)
    for move in range(table.moves):
        actor = ME if view.log[move, LOG_SEAT] == me else RIVAL
        event = _event(view.log[move, LOG_ACTION])
        _put(out, MOVES_ROW + move, event, actor, view.log[move, LOG_CARD] + 1)
