"""What the rival's finished rounds show of its style. Before the first, every number is zero.

Each round gives a measure of each trait, centred so that ordinary strong play is near zero. The
measures are averaged twice: over the whole match, and with the latest rounds counting most, to show
a change of style.
"""

from enum import IntEnum, auto
from typing import Any

from ..core.cards import EVERY_SUIT, RANKS, count, highest_value, ranks_of
from ..core.jit import compiled
from ..core.melds import completers, points, run_cards, set_cards, unmelded
from ..core.past import Remembering
from ..core.state import GIN, UNDERCUT, VOID, PastRoundRecord
from .columns import names_of


class Trait(IntEnum):
    """A habit of the rival. It *held* if it could have knocked with the hand that it defended."""

    KNOCKED = 0
    KNOCK_DEADWOOD = auto()
    KNOCKED_EARLY = auto()
    KNOCKED_LATE = auto()
    KNOCKED_LATE_AND_HIGH = auto()
    KNOCKED_NEAR_GIN = auto()
    WENT_GIN = auto()
    WAS_UNDERCUT = auto()
    HELD = auto()
    HELD_HIGH = auto()
    HELD_EARLY = auto()
    CAUGHT_WITH = auto()  # Its deadwood as defender, less what is usual by that turn.
    LENGTH = auto()
    VOID = auto()
    TAKES = auto()
    IDLE_TAKES = auto()  # Cards taken from the pile that ended in no meld.
    RETURNED_TAKES = auto()
    LOW_THROWS = auto()
    THROWN_VALUE = auto()
    THREW_UNDER_KEPT = auto()  # Discards lower than a card that it kept unmelded.
    THREW_MELDS = auto()
    THREW_PAIRS = auto()
    KEPT_HIGH = auto()
    KEPT_PARTNERS = auto()


_TRAITS = len(Trait)
RECENT, ROUNDS, ANY_ROUND, LIMIT_VARIES = _TRAITS, 2 * _TRAITS, 2 * _TRAITS + 1, 2 * _TRAITS + 2
MEMORY_COLUMNS = (
    *names_of(Trait),
    *names_of(Trait, "recent_"),
    *("rounds", "any_round", "limit_varies"),
)
MEMORY_WIDTH = len(MEMORY_COLUMNS)
LARGEST = 2
"""The bound on the absolute value of every column."""

_RECENT_FADE = 0.5
# The match's average is shrunk towards zero, as if by this many more rounds of ordinary play.
_PRIOR_ROUNDS = 1.5
_LOW_CARDS, _HIGH_CARDS = 0b1111 * EVERY_SUIT, (0b11111 << RANKS - 5) * EVERY_SUIT


@compiled
def write_memory(holder: Remembering, seat: int, out: Any, start: int) -> None:
    """Fill `MEMORY_WIDTH` cells from `start` on, with what `seat` has seen of the other."""
    rules, rounds = holder.table.rules, holder.remembered
    for place in range(start, start + MEMORY_WIDTH):
        out[place] = 0
    if rounds == 0:
        return
    limit = 10 if rules.upcard_sets_limit else rules.knock_limit
    share, recent = 2 / (rounds + _PRIOR_ROUNDS), 0.8
    for index in range(rounds - 1, -1, -1):
        past, rival = holder.past[index], 1 - seat
        for trait, measure in enumerate(_ending(past, rival, limit) + _play(past, rival)):
            bounded = max(min(measure, 2.5), -2.5)
            out[start + trait] += share * bounded
            out[start + RECENT + trait] += recent * bounded
        recent *= _RECENT_FADE
    for place in range(start, start + ROUNDS):
        out[place] = max(min(out[place], LARGEST), -LARGEST)
    out[start + ROUNDS], out[start + ANY_ROUND] = 2 * rounds / (rounds + 4), 1
    out[start + LIMIT_VARIES] = rules.upcard_sets_limit


@compiled
def _ending(past: PastRoundRecord, rival: int, limit: int) -> tuple[float, ...]:
    """One round's measures of how it ended: the traits up to `Trait.VOID`, in order."""
    loose, turns = unmelded(past.shown[rival]), past.turns
    left, went_out = points(loose), past.knocker == rival
    knocked = 1.0 * (went_out and past.kind < GIN)
    defended = 1.0 * (past.knocker == 1 - rival)
    held = defended * (left <= limit)
    return (
        1.5 * knocked - 0.5,
        knocked * (left - 5) / 3,
        1.5 * knocked * (turns <= 8),
        2 * knocked * (turns >= 16),
        knocked * max(turns - 8, 0) * left / 35,
        1.5 * knocked * (count(loose) <= 2 and turns >= 8),
        2.0 * (went_out and past.kind >= GIN) - 0.25,
        2.0 * (went_out and past.kind == UNDERCUT),
        2 * held - 0.25,
        2 * held * (left > 5),
        2.5 * held * (turns <= 10),
        defended * (left - max(45 - 2.4 * turns, 8)) / 15,
        (turns - 14) / 9,
        2.0 * (past.kind == VOID),
    )


@compiled
def _play(past: PastRoundRecord, rival: int) -> tuple[float, ...]:
    """One round's measures of what the rival took and threw: the traits from `Trait.TAKES` on."""
    hand, took, threw = past.shown[rival], past.took[rival], past.threw[rival]
    loose, throws = unmelded(hand), count(threw)
    under_kept = ((1 << max(highest_value(loose) - 1, 0)) - 1) * EVERY_SUIT
    beside = loose << 1 | loose >> 1 | loose << 2 | loose >> 2
    pairs = count(loose) - count(ranks_of(loose))
    return (
        0.7 * (count(took) - 0.18 * throws),
        1.0 * count(took & loose),
        1.5 * count(took & threw),
        0.7 * (count(threw & _LOW_CARDS) - 0.08 * throws),
        (points(threw) - 8 * throws) / 10,
        0.6 * count(threw & under_kept) - 0.4,
        count(threw & completers(hand)) + count(set_cards(threw) | run_cards(threw)) / 4,
        0.7 * (throws - count(ranks_of(threw)) - 0.2 * throws),
        0.8 * count(loose & _HIGH_CARDS) * (past.turns >= 8) - 0.2,
        0.4 * (count(loose & beside) + 2 * pairs - 0.6 * count(loose)),
    )
