"""The hand model's inputs. A change to a column's meaning needs a new `VERSION`.

The model builds the rival's hand in a fixed way: it chooses how many of the hidden cards are in
melds and the hand's deadwood, and then the cards, melded ones first.
"""

from enum import IntEnum, auto

from numba import float32, int64

from gin_env.core.actions import DRAW, KNOCK, TAKE
from gin_env.core.cards import (
    BIT,
    CARDS,
    FULL_DECK,
    HAND_SIZE,
    VALUE,
    count,
    highest_value,
    lowest_card,
    same_rank,
)
from gin_env.core.jit import compiled
from gin_env.core.melds import completers, deadwood, points, unmelded
from gin_env.core.outs import run_outs
from gin_env.core.state import LOG_ACTION, LOG_CARD, LOG_SEAT, ViewRecord
from gin_env.core.view import unseen
from gin_env.observations.cards import TABLE_START
from gin_env.observations.cards_deck import DECK_COLUMNS, DECK_WIDTH, KNOCK_LIMIT
from gin_env.observations.cards_hand import (
    GIN_BONUS,
    LIMIT,
    TABLE_COLUMNS,
    TABLE_WIDTH,
    UNDERCUT_BONUS,
)
from gin_env.observations.columns import names_of
from gin_env.observations.memory import MEMORY_COLUMNS, write_memory

from ..curves import Curves, write_curve
from ..dense import Floats, copy
from ..stakes import CURVE_COLUMNS

VERSION = 1

STYLES = ("champion", "hard", "medium", "easy", "expert", "simple", "anyone")
"""The rivals that the model tells apart.

`anyone` is a blend of the others, for people and unknown programs.
"""
MELDED_COUNTS = HAND_SIZE + 2
DEADWOODS = 96
"""The model predicts deadwood from 0 to 95 points. A hand with more counts as 95."""


class Card(IntEnum):
    """A card's input columns, after those of the encoding's deck section.

    To shed is to discard. Moves are the rival's unless the name begins with `I_`, and recency is
    counted in the rival's turns.
    """

    VALUE = DECK_WIDTH
    IN_MY_HAND = auto()
    I_TOOK = auto()
    I_SHED = auto()
    I_SHED_RECENTLY = auto()
    SHED = auto()
    SHED_TURN = auto()
    SHED_FIRST = auto()
    SHED_LAST = auto()
    SHED_VERY_RECENTLY = auto()
    SHED_RECENTLY = auto()
    SHED_AFTER_TAKING = auto()
    SHED_BEFORE_HIGHER = auto()
    TOOK = auto()
    TOOK_TURN = auto()
    TOOK_RECENTLY = auto()
    TOOK_UPCARD = auto()
    DECLINED = auto()
    DECLINED_TURN = auto()
    DECLINED_RECENTLY = auto()


class Stage(IntEnum):
    """The input columns that say how far a hand has been built."""

    MELDING = 0
    MELDED_TO_COME = auto()
    LAST_MELDED = auto()
    TWO_MELDED_TO_COME = auto()
    THREE_MELDED_TO_COME = auto()
    LOOSE_TO_COME = auto()
    LAST_CARD = auto()
    DEADWOOD_WANTED = auto()
    COULD_KNOCK = auto()
    DEADWOOD_SO_FAR = auto()
    POINTS_EACH = auto()
    LOOSE_SO_FAR = auto()
    NONE_LOOSE = auto()
    MELDED_SO_FAR = auto()
    HIGHEST_LOOSE = auto()
    CAN_COMPLETE = auto()


class Pick(IntEnum):
    """The input columns that say what a card would do for the hand so far."""

    LOOSE_ONE_AWAY = 0
    LOOSE_TWO_AWAY = auto()
    MAKES_PAIR = auto()
    MAKES_SET = auto()
    COMPLETES_LOOSE = auto()
    COMPLETES_ANY = auto()
    MELDED_NEAR = auto()
    BESIDE_LATEST = auto()
    RANK_OF_LATEST = auto()
    ADDED_DEADWOOD = auto()
    POINTS_EACH_AFTER = auto()
    ABOVE_POINTS_EACH = auto()
    FROM_POINTS_EACH = auto()
    TOO_MUCH = auto()
    TOO_LITTLE = auto()
    EXACT = auto()


GROUPS = {
    "hand_card": (*DECK_COLUMNS, *names_of(Card, "seen_")),
    "hand_context": (*TABLE_COLUMNS, "waiting", *STYLES, *MEMORY_COLUMNS, *CURVE_COLUMNS),
    "hand_stage": names_of(Stage),
    "hand_pick": names_of(Pick),
}
CARD_INPUTS, CONTEXT_INPUTS = len(GROUPS["hand_card"]), len(GROUPS["hand_context"])
_CURVE_AT = CONTEXT_INPUTS - len(CURVE_COLUMNS)
_MEMORY_AT = _CURVE_AT - len(MEMORY_COLUMNS)
ANYONE = STYLES.index("anyone")
STAGE_INPUTS, PICK_INPUTS = len(Stage), len(Pick)


@compiled
def hidden_count(view: ViewRecord) -> int:
    """How many of the rival's cards this seat has not seen."""
    return count(unseen(view)) - view.table.stock


@compiled
def write_cards(view: ViewRecord, observation: Floats, rows: Floats) -> None:
    """A row for each card, from the view and its `cards` observation."""
    table, log, turns = view.table, view.log, 0
    for card in range(CARDS):
        row = rows[card * CARD_INPUTS :]
        copy(observation[card * DECK_WIDTH :], row, DECK_WIDTH)
        row[DECK_WIDTH:CARD_INPUTS] = 0
        row[KNOCK_LIMIT], row[Card.VALUE] = min(row[KNOCK_LIMIT], 1), VALUE[card] * 0.2 - 1
        row[Card.IN_MY_HAND] = view.hand & BIT[card] != 0
        row[Card.I_TOOK] = table.known[view.seat] & BIT[card] != 0
    for move in range(table.moves):
        turns += log[move, LOG_SEAT] != view.seat and log[move, LOG_ACTION] < KNOCK
    age, slow, fast, highest_since = 0, 1.0, 1.0, 0
    for move in range(table.moves - 1, -1, -1):
        action, mine = log[move, LOG_ACTION], log[move, LOG_SEAT] == view.seat
        # The card that a draw leaves on the pile is the one that the previous move names.
        card = int64(log[move - (action == DRAW), LOG_CARD])
        row, turn = rows[card * CARD_INPUTS :], min(turns - age, 20) / 8
        if mine:
            if action < KNOCK and not row[Card.I_SHED]:
                row[Card.I_SHED], row[Card.I_SHED_RECENTLY] = 1, slow
        elif action < KNOCK:
            if not row[Card.SHED]:
                row[Card.SHED], row[Card.SHED_TURN] = 1, turn
                row[Card.SHED_FIRST], row[Card.SHED_LAST] = age == turns - 1, age == 0
                row[Card.SHED_RECENTLY], row[Card.SHED_VERY_RECENTLY] = slow, fast
                row[Card.SHED_AFTER_TAKING] = log[move - 1, LOG_ACTION] == TAKE
                row[Card.SHED_BEFORE_HIGHER] = max(highest_since - VALUE[card], 0) / 5
            highest_since = max(highest_since, VALUE[card])
            age, slow, fast = age + 1, slow * 0.8, fast * 0.5
        elif action == TAKE:
            row[Card.TOOK], row[Card.TOOK_TURN], row[Card.TOOK_UPCARD] = 1, turn, move < 2
            row[Card.TOOK_RECENTLY] = max(row[Card.TOOK_RECENTLY], slow)
        elif not row[Card.DECLINED]:
            row[Card.DECLINED], row[Card.DECLINED_TURN], row[Card.DECLINED_RECENTLY] = 1, turn, slow


@compiled
def write_context(
    view: ViewRecord, observation: Floats, style: int, curves: Curves, out: Floats
) -> None:
    """Write the table's row, whose move it is, the rival's style, the memory and the payoff curve.

    The rules reach the model through the curve, so the row's own bonuses are left out.
    """
    copy(observation[TABLE_START:], out, TABLE_WIDTH)
    out[LIMIT], out[GIN_BONUS], out[UNDERCUT_BONUS] = min(out[LIMIT], 1), 0, 0
    out[TABLE_WIDTH:CONTEXT_INPUTS] = 0
    out[TABLE_WIDTH], out[TABLE_WIDTH + 1 + style] = view.table.to_move != view.seat, 1
    write_memory(view, view.seat, out, _MEMORY_AT)
    write_curve(curves, view, out[_CURVE_AT:])


@compiled
def write_stage(have: int, free: int, melded: int, loose: int, wanted: int, out: Floats) -> None:
    """`melded` and `loose` cards are still to join `have`, for `wanted` deadwood in the end."""
    apart = unmelded(have)
    out[Stage.MELDING], out[Stage.MELDED_TO_COME] = melded > 0, melded * 0.25
    out[Stage.LAST_MELDED], out[Stage.TWO_MELDED_TO_COME] = melded == 1, melded == 2
    out[Stage.THREE_MELDED_TO_COME] = melded == 3
    out[Stage.LOOSE_TO_COME], out[Stage.LAST_CARD] = loose * 0.25 - 1, melded + loose == 1
    out[Stage.DEADWOOD_WANTED], out[Stage.COULD_KNOCK] = wanted / 25 - 1, wanted <= 10
    out[Stage.DEADWOOD_SO_FAR] = points(apart) / 25
    out[Stage.POINTS_EACH] = _points_each(wanted - points(apart) * (melded == 0), loose)
    out[Stage.LOOSE_SO_FAR], out[Stage.NONE_LOOSE] = count(apart) / 3, apart == 0
    out[Stage.MELDED_SO_FAR] = count(have ^ apart) * 0.25
    out[Stage.HIGHEST_LOOSE] = highest_value(apart) * 0.1
    out[Stage.CAN_COMPLETE] = completers(apart) & free != 0


@compiled
def _points_each(total: int, cards: int) -> float:
    return max(min(total / max(cards, 1), 12), -2) * 0.2 - 1


@compiled
def new_outs(loose: int, card: int) -> int:
    """The cards that would make a meld with this one and one that is `loose`."""
    partners = same_rank(card)
    outs = run_outs(BIT[card], loose) | partners * (loose & partners != 0)
    return outs & FULL_DECK & ~loose


@compiled
def write_picks(
    have: int, latest: int, free: int, melded: int, loose: int, wanted: int, rows: Floats
) -> None:
    """A row for each of the `free` cards, lowest first. `latest` is the last one picked, or 0."""
    apart = unmelded(have)
    now, in_melds = points(apart), have ^ apart
    makes_meld, joins_any = completers(apart), completers(have)
    counting, to_come = float32(melded == 0), max(loose - 1, 0)
    each, share = (wanted - now) / max(loose, 1), 1 / max(to_come, 1)
    for place in range(count(free)):
        card, bit, row = lowest_card(free), free & -free, rows[place * PICK_INPUTS :]
        free ^= bit
        beside, partners = bit << 1 | bit >> 1, same_rank(card)
        after = deadwood(have | bit) if joins_any & bit else now + VALUE[card]
        left, above = wanted - after, max(min(VALUE[card] - each, 8), -8) * 0.25
        row[Pick.LOOSE_ONE_AWAY] = count(apart & beside)
        row[Pick.LOOSE_TWO_AWAY] = count(apart & (bit << 2 | bit >> 2))
        row[Pick.MAKES_PAIR] = count(apart & partners) == 1
        row[Pick.MAKES_SET] = count(apart & partners) == 2
        row[Pick.COMPLETES_LOOSE] = makes_meld & bit != 0
        row[Pick.COMPLETES_ANY] = joins_any & bit != 0
        row[Pick.MELDED_NEAR] = 0.5 * count(in_melds & (beside | partners))
        row[Pick.BESIDE_LATEST] = latest & beside != 0
        row[Pick.RANK_OF_LATEST] = latest & partners != 0
        row[Pick.ADDED_DEADWOOD] = (after - now) * 0.1
        row[Pick.POINTS_EACH_AFTER] = counting * (max(min(left * share, 12), -2) * 0.2 - 1)
        row[Pick.ABOVE_POINTS_EACH] = counting * above
        row[Pick.FROM_POINTS_EACH] = counting * abs(above)
        row[Pick.TOO_MUCH] = counting * (left < to_come)
        row[Pick.TOO_LITTLE] = counting * (left > 10 * to_come)
        row[Pick.EXACT] = (melded + loose == 1) & (left == 0)
