"""The house rules as numbers from 0 to 1, all of them 0 at a table that plays none."""

from typing import Any

from ..core.jit import compiled
from ..core.rules import LOSER_DEALS, WINNER_DEALS
from ..core.scoring import multiplier
from ..core.state import TableRecord

DOUBLED, TIE_IS_KNOCK, ACE_LIMIT, SPADES_DOUBLE, BOX, GAME, SHUTOUT, HOUSE_WIDTH = range(8)
DEALER_WIDTH = 2


@compiled
def write_house_rules(table: TableRecord, out: Any, start: int) -> None:
    rules = table.rules
    out[start + DOUBLED], out[start + SPADES_DOUBLE] = multiplier(table) > 1, rules.spades_double
    out[start + TIE_IS_KNOCK], out[start + SHUTOUT] = not rules.tie_undercuts, rules.shutout_doubles
    out[start + ACE_LIMIT] = rules.ace_limit / 100
    out[start + BOX], out[start + GAME] = rules.box_bonus / 1000, rules.game_bonus / 1000


@compiled
def write_next_dealer(table: TableRecord, out: Any, start: int) -> None:
    out[start] = table.rules.next_dealer == WINNER_DEALS
    out[start + 1] = table.rules.next_dealer == LOSER_DEALS
