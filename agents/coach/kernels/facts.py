"""The ways in which one legal move is better than another, as one seat sees them.

A network gives no reasons, so these are facts, each checked before it is said. A fact is only ever
found in favour of the first move, which is why no sentence can argue against its own advice.
"""

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.actions import BIG_GIN, DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import BIT, EVERY_SUIT, RANKS, count, lowest_card, same_rank
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin, can_big_gin
from gin_env.core.melds import MORE_THAN_ANY_DEADWOOD as ANY_DEADWOOD
from gin_env.core.melds import (
    best_discards,
    best_sets,
    completers,
    deadwood,
    run_cards,
    set_cards,
    unmelded,
)
from gin_env.core.outs import count_outs, outs_among
from gin_env.core.scoring import showdown_points
from gin_env.core.state import FIRST_OFFER, ViewRecord
from gin_env.core.table import top_discard
from gin_env.core.view import unseen

from ...model.policy.inputs import WANTED
from ...search.prices import turns_left
from .records import Fact, MoveRecord, SentenceRecord, Sentences

Beliefs = NDArray[np.float32]
"""The policy's estimates about the rival's hand, with a row for each card id."""

CLEARLY_SAFER = 0.03
"""The least gap between two cards' chances of helping the rival that is worth a sentence."""
REAL_RISK = 0.1
"""The least chance of helping the rival that is held against a discard."""
NOTABLE_UNDERCUT, NOTABLE_CLINCH = 0.02, 0.25
"""The least chances, that a knock is undercut and that it wins the match, worth a sentence."""
SHORT_STOCK, LONG_STOCK = 4, 12
"""Draws left in the round."""

_ONE_TOPIC = (
    (Fact.SAFER, Fact.PICKUP, Fact.CANNOT_MELD, Fact.RISK, Fact.FEEDS_MELD, Fact.SAFE_FOR_LATER),
    (
        Fact.UNDERCUT,
        Fact.ALWAYS_UNDERCUT,
        Fact.VOID_NOT_UNDERCUT,
        Fact.KNOCK_WINS,
        Fact.ALWAYS_WINS,
    ),
    (Fact.DEADWOOD, Fact.LEAST_DEADWOOD),
    (Fact.GIN, Fact.GIN_PAYS_MORE),
)
TOPIC = np.array([next((facts[0] for facts in _ONE_TOPIC if fact in facts), fact) for fact in Fact])
"""Each fact's topic. Two sentences on one topic would repeat or contradict each other."""


@compiled
def contrast(
    view: ViewRecord, beliefs: Beliefs, better: MoveRecord, worse: MoveRecord, found: Sentences
) -> None:
    """Fill `found` with the two weightiest facts for `better` over `worse`, if there are any."""
    for place in range(2):
        say(found[place], Fact.NONE, int64(better.card), int64(worse.card))
    if better.certain and not worse.certain:
        _offer(found, 50.0, Fact.SURE_WIN, 0, 0, 0)
    if better.action == TAKE:
        _for_taking(view, found)
    elif better.action in (DRAW, PASS):
        _for_leaving(view, better.action == DRAW, found)
    elif better.action >= KNOCK:
        _for_knocking(view, better, worse, found)
    elif worse.action >= KNOCK:
        _for_playing_on(view, better, worse, found)
    elif turns_left(view.table) > 0:
        card, other = int64(better.card), int64(worse.card)
        _for_keeping_a_meld(view, card, other, found)
        _for_safety(view, beliefs, card, other, found)
        _for_the_hand_kept(view, card, other, found)


@compiled
def saves_a_safe_card(
    view: ViewRecord, beliefs: Beliefs, better: MoveRecord, worse: MoveRecord
) -> bool:
    """Whether `better` throws a risky card early in a round, and keeps a safe one for later."""
    if max(better.action, worse.action) >= KNOCK or turns_left(view.table) < LONG_STOCK:
        return False
    card, other = int64(better.card), int64(worse.card)
    both_loose = count(unmelded(view.hand) & (BIT[card] | BIT[other])) == 2
    return (
        both_loose and danger(view, beliefs, card) - danger(view, beliefs, other) >= CLEARLY_SAFER
    )


@compiled
def keeps_more_chances(view: ViewRecord, card: int, other: int) -> bool:
    """Whether throwing `card` leaves better prospects of a meld than throwing `other`."""
    kept, rest, live = view.hand ^ BIT[card], view.hand ^ BIT[other], unseen(view)
    outs, other_outs = count_outs(kept, live, 0)[0], count_outs(rest, live, 0)[0]
    if outs != other_outs:
        return outs > other_outs
    return _ways(card, live | rest)[0] < _ways(other, live | kept)[0]


@compiled
def say(sentence: SentenceRecord, fact: Fact, card: int, other: int) -> None:
    sentence.fact, sentence.card, sentence.other, sentence.against = fact.value, card, other, False
    sentence.weight = sentence.cards = sentence.count = sentence.versus = 0


@compiled
def deadwood_left(view: ViewRecord, move: MoveRecord) -> int:
    return 0 if move.action == BIG_GIN else deadwood(view.hand ^ BIT[move.card])


@compiled
def gin_pays_more(view: ViewRecord) -> bool:
    """Whether the hand could claim big gin, but the rules pay more for a plain one."""
    return can_big_gin(view.table, view.hand) and best_gin(view.table, view.hand) != BIG_GIN


@compiled
def danger(view: ViewRecord, beliefs: Beliefs, card: int) -> float:
    """The chance that a card in the hand would help the rival: none if it cannot be melded."""
    known = view.table.known[1 - view.seat]
    if completers(known) & BIT[card]:
        return 1.0
    possible = completers(known | unseen(view)) & BIT[card]
    return max(np.float64(beliefs[card, WANTED]), 0.001) if possible else 0.0


@compiled
def pickups_beside(view: ViewRecord, card: int) -> int:
    """The rival's pickups with which a card could share a meld."""
    known = view.table.known[1 - view.seat]
    return _ways(card, known if completers(known) & BIT[card] else known | unseen(view))[1] & known


@compiled
def regrouped(hand: int, card: int) -> int:
    """The meld that takes in a loose card once this one is thrown out of its own, or 0."""
    kept, loose = hand ^ BIT[card], unmelded(hand)
    joined = loose & kept & ~unmelded(kept)
    return _meld_of(kept, lowest_card(joined)) if joined and not loose & BIT[card] else 0


@compiled
def percent(chance: float) -> int:
    """A whole percentage from 1 to 99, since an estimate is never certain either way."""
    return min(max(int64(100 * chance + 0.5), 1), 99)


@compiled
def _offer(
    found: Sentences, weight: float, fact: Fact, cards: int, number: int, versus: int
) -> None:
    """Keep this fact if it is among the two weightiest so far."""
    if weight <= found[1].weight:
        return
    place = int64(weight <= found[0].weight)
    if place == 0:
        found[1] = found[0]
    kept = found[place]
    kept.weight, kept.fact, kept.cards = weight, fact.value, cards
    kept.count, kept.versus = number, versus


@compiled
def _meld_of(hand: int, card: int) -> int:
    """The meld that holds this card in the hand's best arrangement, or 0."""
    sets = best_sets(hand)
    if sets & BIT[card]:
        return sets & EVERY_SUIT << card % RANKS
    runs = run_cards(hand ^ sets)
    meld = runs & BIT[card]
    for _ in range(RANKS):
        meld |= (meld << 1 | meld >> 1) & runs
    return meld


@compiled
def _ways(card: int, pool: int) -> tuple[int, int]:
    """How many melds of three this card makes with cards of `pool`, and those cards."""
    bit, mates = BIT[card], same_rank(card) & pool
    ways = count(mates) * (count(mates) - 1) // 2
    partners = mates if ways else 0
    for pair in (bit << 1 | bit << 2, bit >> 1 | bit << 1, bit >> 1 | bit >> 2):
        if count(pair & pool) == 2:
            ways, partners = ways + 1, partners | pair
    return ways, partners


@compiled
def _for_knocking(view: ViewRecord, knock: MoveRecord, worse: MoveRecord, found: Sentences) -> None:
    table, left = view.table, deadwood_left(view, knock)
    other_left, plain = deadwood_left(view, worse), worse.action < KNOCK
    gin, big_gin = showdown_points(table, 0, 0, False), showdown_points(table, 0, 0, True)
    if knock.action == BIG_GIN:
        if plain or other_left > 0 or big_gin > gin:
            _offer(found, 40.0, Fact.BIG_GIN, 0, big_gin, 0)
    elif left == 0 and (plain or other_left > 0):
        _offer(found, 40.0, Fact.GIN, 0, gin, 0)
    elif left == 0 and worse.action == BIG_GIN and gin > big_gin:
        _offer(found, 40.0, Fact.GIN_PAYS_MORE, 0, gin, big_gin)
    elif not plain:
        if left < other_left:
            _offer(found, 10.0, Fact.LOWER_KNOCK, 0, left, other_left)
    elif turns_left(table) == 0:
        _offer(found, 30.0, Fact.LAST_CHANCE, 0, 0, left)
    elif knock.undercut <= 0.5:
        # A knock that wins the match whenever it wins the round has only that to be said for it.
        if knock.clinch < max(1 - knock.undercut - 0.01, NOTABLE_CLINCH):
            fact = Fact.KNOCK_WINS if knock.undercut else Fact.ALWAYS_WINS
            _offer(found, 30.0, fact, 0, percent(1 - knock.undercut), left)
    else:
        _offer(found, 30.0, Fact.KNOCK_ENDS, 0, 0, left)
    own, rivals = table.scores[view.seat], table.scores[1 - view.seat]
    if plain and table.rules.shutout_doubles and own == 0 and knock.undercut <= 0.5:
        weight = 36.0 * (2 * rivals >= table.rules.target_score)  # Until then, the risk is remote.
        _offer(found, weight, Fact.AVOIDS_SHUTOUT, 0, 0, 0)
    if plain and knock.clinch >= NOTABLE_CLINCH and not knock.certain:
        # If most of the knock's wins also win the match, that comes before the round.
        weight = 35.0 if 2 * knock.clinch >= 1 - knock.undercut else 25.0
        fact = Fact.KNOCK_WINS_MATCH if knock.clinch < 1 else Fact.ALWAYS_WINS_MATCH
        _offer(found, weight, fact, 0, percent(knock.clinch), left)


@compiled
def _for_playing_on(
    view: ViewRecord, discard: MoveRecord, knock: MoveRecord, found: Sentences
) -> None:
    table, kept = view.table, view.hand ^ BIT[discard.card]
    turns, left = turns_left(table), deadwood(kept)
    if knock.undercut >= NOTABLE_UNDERCUT:
        fact = Fact.UNDERCUT if turns else Fact.VOID_NOT_UNDERCUT
        fact = fact if knock.undercut < 1 else Fact.ALWAYS_UNDERCUT
        _offer(found, 20 * knock.undercut, fact, 0, percent(knock.undercut), 0)
    if deadwood_left(view, knock) == 0:
        big_gins, cards = 0, completers(kept) & unseen(view)
        pays_more = table.rules.big_gin and table.rules.big_gin_bonus > table.rules.gin_bonus
        while cards and pays_more and knock.action != BIG_GIN and turns > 1:
            if deadwood(kept | cards & -cards) == 0:
                big_gins |= cards & -cards
            cards &= cards - 1
        if big_gins:
            _offer(found, 1.0, Fact.PLAYS_FOR_BIG_GIN, big_gins, count(big_gins), 0)
        return
    live = unseen(view) if turns > 1 else 0
    gins, outs = outs_among(kept, live, 0), outs_among(kept, live, ANY_DEADWOOD)
    if gins:
        _offer(found, 1.0 + count(gins), Fact.PLAYS_FOR_GIN, gins, count(gins), 0)
    elif outs:
        _offer(found, 1.0, Fact.PLAYS_ON, outs, count(outs), 0)
    if turns > 0 and 2 * left <= table.knock_limit:
        _offer(found, 0.3, Fact.AMBUSH, 0, left, 0)


@compiled
def _for_keeping_a_meld(view: ViewRecord, card: int, other: int, found: Sentences) -> None:
    meld = _meld_of(view.hand, other)
    kept, broken = view.hand ^ BIT[card], view.hand ^ BIT[other]
    if meld and not meld & (BIT[card] | unmelded(kept)) and deadwood(kept) < deadwood(broken):
        if not meld & unmelded(broken):
            fact = Fact.MELDED
        else:
            fact = Fact.KEEPS_SET if set_cards(meld) else Fact.KEEPS_RUN
        _offer(found, 30.0, fact, meld, 0, 0)


@compiled
def _for_safety(
    view: ViewRecord, beliefs: Beliefs, card: int, other: int, found: Sentences
) -> None:
    risk, other_risk = danger(view, beliefs, card), danger(view, beliefs, other)
    gap = other_risk - risk
    if gap < CLEARLY_SAFER:
        return
    fed = pickups_beside(view, other)
    if fed and other_risk >= REAL_RISK:
        _offer(found, 2 + 25 * gap, Fact.PICKUP, fed, percent(risk), percent(other_risk))
    else:
        fact = Fact.SAFER if risk else Fact.CANNOT_MELD
        _offer(found, 20 * gap, fact, 0, percent(risk), percent(other_risk))


@compiled
def _for_the_hand_kept(view: ViewRecord, card: int, other: int, found: Sentences) -> None:
    kept, rest = view.hand ^ BIT[card], view.hand ^ BIT[other]
    left, other_left = deadwood(kept), deadwood(rest)
    if left < other_left:
        _offer(found, 0.3 * (other_left - left), Fact.DEADWOOD, 0, left, other_left)
    # Outs need a draw to come. And a broken meld has outs that are nothing to boast of.
    breaks = count(unmelded(kept)) > count(unmelded(rest)) + 1
    if turns_left(view.table) < 2 or breaks or other_left == 0:
        return
    live = unseen(view)
    outs, gain, gins, _ = count_outs(kept, live, 0)
    other_outs, other_gain, other_gins, _ = count_outs(rest, live, 0)
    most = 0 if gins > other_gins else ANY_DEADWOOD
    saved = outs_among(kept, live, most) & ~outs_among(rest, live, most)
    if gins > other_gins:
        _offer(found, 3.0 * (gins - other_gins), Fact.GIN_OUTS, saved, count(saved), 0)
    elif saved and (outs > other_outs or gain > other_gain):
        weight = 0.5 + 0.5 * max(outs - other_outs, 0) + 0.05 * max(gain - other_gain, 0)
        _offer(found, weight, Fact.OUTS, saved, count(saved), 0)
    elif count(unmelded(view.hand) & (BIT[card] | BIT[other])) == 2:
        ways, other_ways = _ways(card, live | rest)[0], _ways(other, live | kept)[0]
        if ways < other_ways:
            _offer(found, 0.2 * (other_ways - ways), Fact.WAYS, 0, ways, other_ways)


@compiled
def _most_outs_after_taking(view: ViewRecord, eleven: int) -> int:
    """The most outs that any throw leaves, among the loose cards and the cheapest throws."""
    throws = unmelded(eleven) & view.hand | best_discards(eleven, view.hand)[1]
    most = 0
    while throws:
        most = max(most, count_outs(eleven ^ throws & -throws, unseen(view), 0)[0])
        throws &= throws - 1
    return most


@compiled
def _for_taking(view: ViewRecord, found: Sentences) -> None:
    table, top = view.table, int64(top_discard(view.table))
    eleven, before = view.hand | BIT[top], deadwood(view.hand)
    after, throws = best_discards(eleven, view.hand)
    meld = _meld_of(eleven ^ BIT[lowest_card(throws)], top)
    if after == 0:
        _offer(found, 40.0, Fact.TAKE_GIN, 0, 0, 0)
    elif after <= table.knock_limit < before:
        _offer(found, 10.0, Fact.TAKE_KNOCK, 0, after, before)
    if meld and 0 < after < before:
        _offer(found, 20.0, Fact.TAKE_MELD, meld, after, before)
    elif table.knock_limit < after < before or 0 < after < before <= table.knock_limit:
        _offer(found, 0.3 * (before - after), Fact.TAKE_LOWER, 0, after, before)
    if after > 0 and turns_left(table) > 1:
        outs, more = (
            count_outs(view.hand, unseen(view), 0)[0],
            _most_outs_after_taking(view, eleven),
        )
        # The cards with which it would meld, given one that is unseen.
        partners = _ways(top, view.hand | unseen(view))[1] & view.hand
        if more > outs and partners and not meld:
            _offer(found, 1.0 * (more - outs), Fact.TAKE_OUTS, partners, more, outs)
    if after > 0 and table.stock - table.rules.stock_reserve <= min(SHORT_STOCK, turns_left(table)):
        _offer(found, 0.2, Fact.TAKE_LAST_DRAW, 0, 0, 0)
    if table.phase == FIRST_OFFER and not found[0].fact:
        _offer(found, 0.1, Fact.TAKE_FIRST, 0, 0, 0)


@compiled
def _for_leaving(view: ViewRecord, draws: bool, found: Sentences) -> None:
    top = int64(top_discard(view.table))
    eleven, before = view.hand | BIT[top], deadwood(view.hand)
    after, throws = best_discards(eleven, view.hand)
    if after == 0:
        return
    melds = _meld_of(eleven ^ BIT[lowest_card(throws)], top) != 0
    loosened = unmelded(eleven) & ~unmelded(view.hand) & view.hand
    gins = outs_among(view.hand, unseen(view), 0)
    outs = outs_among(view.hand, unseen(view), ANY_DEADWOOD)
    if not completers(view.hand) & BIT[top]:
        _offer(found, 4.0, Fact.NO_MELD if after < before else Fact.USELESS, 0, 0, 0)
    elif melds and loosened:
        _offer(found, 6.0, Fact.SPLITS_MELD, loosened, 0, 0)
    fewer = _most_outs_after_taking(view, eleven)
    if gins and draws:
        _offer(found, 5.0, Fact.DRAW_GIN, gins, count(gins), 0)
    elif count(outs) - fewer >= 2 + melds and turns_left(view.table) > 1:
        _offer(found, 3.0, Fact.COSTS_OUTS, outs, count(outs), fewer)
    elif outs and draws:
        _offer(found, 2.0, Fact.DRAW_OUTS, outs, count(outs), 0)
    _offer(found, 0.1, Fact.HIDDEN, 0, 0, 0)
