"""A family of rivals that play as people do: each has its own habits, set by a row of dials."""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import DISCARD, KNOCK, TAKE
from gin_env.core.cards import BIT, VALUE, count, highest_value, lowest_card, same_rank
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.deck import dealt_stock
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin, can_big_gin, discardable, refusal
from gin_env.core.melds import best_discards, completers, deadwood, unmelded
from gin_env.core.state import DISCARDING, MUST_DRAW, ViewRecord, Views
from gin_env.core.stepping import Integers
from gin_env.core.table import top_discard

from ...bots.expert import danger, promise, wants_top_discard
from ...model.dense import Floats


class Dial(IntEnum):
    """A styled rival's habits. Each dial runs from 0 to 1."""

    SKILLED = 0  # builds its hand as the policy would; otherwise by the next four dials
    PATIENCE = auto()  # how long it keeps cards that may yet meld
    CAUTION = auto()  # how it weighs the danger of a discard
    DUMPS_HIGH = auto()  # how much it fears high cards
    TAKES_ANY_MELD = auto()  # takes a card that melds, even if its deadwood does not fall
    SOUND_KNOCKS = auto()  # knocks as the policy would; otherwise by the next four dials
    EARLY_LIMIT = auto()  # the most deadwood that it knocks with, in tens
    LATE_LIMIT = auto()  # the same, late in the round
    LATE_FROM = auto()  # the turn at which "late" begins, as a share of `_LONG_ROUND`
    HOLDS_FOR_GIN = auto()  # late, it waits for gin with fewer than 5 times this many cards loose
    TAKES_LOW = auto()  # the chance that it takes a low card for a high one
    TAKES_PAIRS = auto()  # the chance that it takes a card for a mere pair
    OVERLOOKS = auto()  # the chance that it misses a pickup or a knock
    SLIPS = auto()  # the chance that it throws any loose card


DIALS = len(Dial)
_LONG_ROUND = 20
_LAST_DRAWS = 3


def sound_styles(count: int) -> Floats:
    """(count, dials): rivals that play just as the policy does."""
    dials = np.zeros((count, DIALS), np.float32)
    dials[:, [Dial.SKILLED, Dial.SOUND_KNOCKS]] = 1
    return dials


def random_styles(count: int, rng: np.random.Generator) -> Floats:
    def chance(share: float) -> NDArray[np.bool_]:
        return rng.random(count) < share

    dials = rng.random((count, DIALS), np.float32)
    skilled = dials[:, Dial.SKILLED] = chance(0.4)
    dials[:, Dial.TAKES_ANY_MELD] = chance(0.4)
    dials[:, Dial.PATIENCE] *= chance(0.75)
    for dial in (Dial.CAUTION, Dial.DUMPS_HIGH, Dial.HOLDS_FOR_GIN):
        dials[:, dial] *= chance(0.5)
    for dial, most in ((Dial.TAKES_LOW, 1), (Dial.TAKES_PAIRS, 0.6), (Dial.OVERLOOKS, 0.3)):
        dials[:, dial] *= most * chance(0.25)
    dials[:, Dial.SLIPS] *= 0.25 * chance(0.25)
    dials[chance(0.6), Dial.EARLY_LIMIT] = 1
    dials[chance(0.3), Dial.LATE_LIMIT] = 0
    knocking = slice(Dial.EARLY_LIMIT, Dial.HOLDS_FOR_GIN + 1)
    dials[chance(0.08), knocking] = 0  # Gin or nothing.
    dials[chance(0.28), knocking] = 1, 1, 0, 0  # As soon as it can.
    sound = dials[:, Dial.SOUND_KNOCKS] = skilled & chance(0.2)
    dials[sound, knocking] = dials[skilled, Dial.PATIENCE : Dial.SOUND_KNOCKS] = 0
    return dials


@compiled
def _happens(stream: Stream, chance: float) -> bool:
    return random_below(stream, 1000) < 1000 * chance


@compiled
def styled_move(dials: Floats, view: ViewRecord, liked: int, thrown: int, stream: Stream) -> int:
    """`liked` is the policy's move, and `thrown` its discard if it were to play on."""
    table, hand = view.table, view.hand
    if table.phase != DISCARDING:
        takes = table.phase != MUST_DRAW and _takes(dials, view, liked, stream)
        return TAKE if takes else refusal(table)
    if can_big_gin(table, hand):
        return best_gin(table, hand)
    allowed = discardable(table, hand)
    left, best = best_discards(hand, allowed)
    if left <= table.knock_limit:
        sound, loose = dials[Dial.SOUND_KNOCKS], count(unmelded(hand ^ best & -best))
        knocks = liked >= KNOCK if sound else _knocks(dials, view, left, loose)
        if left == 0 or (knocks and not _happens(stream, dials[Dial.OVERLOOKS])):
            return KNOCK + lowest_card(best)
    if unmelded(hand) & allowed and _happens(stream, dials[Dial.SLIPS]):
        return DISCARD + random_card(stream, unmelded(hand) & allowed)
    return thrown if dials[Dial.SKILLED] else DISCARD + _discard(dials, view, stream)


@compiled
def _takes(dials: Floats, view: ViewRecord, liked: int, stream: Stream) -> bool:
    top, loose = top_discard(view.table), unmelded(view.hand)
    if dials[Dial.SKILLED]:
        useful = liked == TAKE
    elif dials[Dial.TAKES_ANY_MELD]:
        useful = completers(view.hand) & BIT[top] != 0
    else:
        useful = wants_top_discard(view)
    if useful:
        return not _happens(stream, dials[Dial.OVERLOOKS])
    is_low = VALUE[top] <= 4 and VALUE[top] + 3 < highest_value(loose)
    pairs = loose & (same_rank(top) | BIT[top] << 1 | BIT[top] >> 1) != 0
    return _happens(stream, max(dials[Dial.TAKES_LOW] * is_low, dials[Dial.TAKES_PAIRS] * pairs))


@compiled
def _knocks(dials: Floats, view: ViewRecord, left: int, loose: int) -> bool:
    table = view.table
    if table.stock - table.rules.stock_reserve < _LAST_DRAWS and dials[Dial.EARLY_LIMIT]:
        return True
    is_late = table.turns >= _LONG_ROUND * dials[Dial.LATE_FROM]
    limit = dials[Dial.LATE_LIMIT] if is_late else dials[Dial.EARLY_LIMIT]
    holds = is_late and loose < 5 * dials[Dial.HOLDS_FOR_GIN]
    return (limit == 1 or left <= 10 * limit) and not holds


@compiled
def _discard(dials: Floats, view: ViewRecord, stream: Stream) -> int:
    """The card whose discard costs least in points of deadwood, as the dials weigh them."""
    patience = 4 * dials[Dial.PATIENCE] * (0.1 + view.table.stock / dealt_stock(view.table.rules))
    cards, best, lowest = discardable(view.table, view.hand), 0, np.inf
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        rest = view.hand ^ BIT[card]
        cost = deadwood(rest) - dials[Dial.DUMPS_HIGH] * VALUE[card]
        cost += random_below(stream, 100) / 1000  # Ties fall at random.
        if patience:
            cost -= patience * promise(view, rest, deadwood(rest))
        if dials[Dial.CAUTION]:
            cost += 9 * dials[Dial.CAUTION] * danger(view, card)
        if cost < lowest:
            best, lowest = card, cost
    return best


@compiled
def preferences(probabilities: Floats, actions: NDArray[np.int8]) -> tuple[int, int]:
    """A policy's likeliest move and its likeliest discard, as `styled_move` takes them."""
    liked = thrown = 0
    highest = highest_discard = -1.0
    for choice in range(len(actions)):
        action, probability = actions[choice] + 0, probabilities[choice]
        if action >= 0 and probability > highest:
            liked, highest = action, probability
        if DISCARD <= action < KNOCK and probability > highest_discard:
            thrown, highest_discard = action, probability
    return liked, thrown


@compiled
def styled_moves(
    indices: Integers,
    dials: Floats,
    views: Views,
    probabilities: Floats,
    choices: NDArray[np.int8],
    stream: Stream,
    actions: Integers,
) -> None:
    for index in indices:
        liked, thrown = preferences(probabilities[index], choices[index])
        actions[index] = styled_move(dials[index], views[index], liked, thrown, stream)
