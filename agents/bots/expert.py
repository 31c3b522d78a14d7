"""`expert`: a heuristic player that looks one draw ahead, minds the rival, and holds for gin."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import DISCARD, KNOCK, TAKE
from gin_env.core.cards import (
    BIT,
    EVERY_SUIT,
    FULL_DECK,
    count,
    lowest_card,
    ranks_of,
    same_rank,
)
from gin_env.core.chance import Stream
from gin_env.core.deck import dealt_stock
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin, can_big_gin, discardable, refusal
from gin_env.core.melds import (
    best_discards,
    completers,
    deadwood,
    unmelded,
)
from gin_env.core.outs import meld_gain
from gin_env.core.state import DISCARDING, MUST_DRAW, ViewRecord, Views
from gin_env.core.table import top_discard
from gin_env.core.view import unseen

# Tuned on matches against `simple`. Worths and costs are in points of deadwood.
DRAWS_AT_DEAL = 2.0  # The draws that a hand is expected to get, which fall with the stock.
DRAWS_AT_END = 0.2
GIN_WORTH = 9.0
DANGER_COST = 3.0  # The cost of each meld that a discard is expected to give the rival.
NEAR_DISCARD_ODDS = 0.5
NEAR_PICKUP_ODDS = 2.0
EARLY_TURNS = 7  # It knocks at once until both players together have had this many turns.
LAST_DRAWS = 3
EXPECTED_RIVAL_DEADWOOD = 10
MOST_LOOSE_CARDS_TO_HOLD = 4


@compiled
def neighbours(cards: int) -> int:
    """The cards of the same rank as one of these, or next to one in its suit."""
    return (ranks_of(cards) * EVERY_SUIT | cards << 1 | cards >> 1) & FULL_DECK


@compiled
def chance_held(view: ViewRecord, card_bit: int) -> float:
    """A rough chance that the rival holds a card, from what it has taken and thrown."""
    rival, hidden = 1 - view.seat, unseen(view)
    known = view.table.known[rival]
    if card_bit & hidden == 0:
        return 1.0 if card_bit & known else 0.0
    odds = (view.table.rules.hand_size - count(known)) / max(1, view.table.stock)
    if card_bit & neighbours(known):
        odds *= NEAR_PICKUP_ODDS
    elif card_bit & neighbours(view.table.discarded[rival]):
        odds *= NEAR_DISCARD_ODDS
    return odds / (1 + odds)


@compiled
def danger(view: ViewRecord, card: int) -> float:
    """The expected number of three-card melds that this card would make in the rival's hand."""
    bit = BIT[card]
    below, above = chance_held(view, bit >> 1), chance_held(view, bit << 1)
    melds = below * (chance_held(view, bit >> 2) + above) + above * chance_held(view, bit << 2)
    others, earlier = same_rank(card), 0.0
    while others:
        chance = chance_held(view, others & -others)
        others &= others - 1
        melds += earlier * chance
        earlier += chance
    return melds


@compiled
def promise(view: ViewRecord, hand: int, left: int) -> float:
    """What the next card from the stock is expected to be worth to a hand with `left` deadwood."""
    loose, outs, total = unmelded(hand), completers(hand) & unseen(view), 0.0
    while outs:
        out = outs & -outs
        outs ^= out
        after, _ = meld_gain(hand, loose, lowest_card(out))
        if after < left:
            worth = left - after + GIN_WORTH * (after == 0)
            total += worth * (1 - chance_held(view, out))
    return total / max(1, view.table.stock)


@compiled
def best_discard(view: ViewRecord) -> int:
    table = view.table
    stock_left = table.stock / dealt_stock(table.rules)
    patience = DRAWS_AT_END + (DRAWS_AT_DEAL - DRAWS_AT_END) * stock_left
    cards, best, lowest = discardable(table, view.hand), 0, np.inf
    while cards:
        card = lowest_card(cards)
        cards &= cards - 1
        rest = view.hand ^ BIT[card]
        left = deadwood(rest)
        cost = left - patience * promise(view, rest, left) + DANGER_COST * danger(view, card)
        if cost < lowest:
            best, lowest = card, cost
    return best


@compiled
def wants_to_knock(view: ViewRecord, hand: int, left: int) -> bool:
    """Knock early, while the rival's deadwood is high, or when waiting has little to offer."""
    table = view.table
    points_needed = table.rules.target_score - table.scores[view.seat]
    return (
        left == 0
        or table.turns < EARLY_TURNS
        or table.stock - table.rules.stock_reserve < LAST_DRAWS
        or table.turns + 2 >= table.rules.max_turns
        or points_needed <= EXPECTED_RIVAL_DEADWOOD - left
        or count(unmelded(hand)) > MOST_LOOSE_CARDS_TO_HOLD
    )


@compiled
def wants_top_discard(view: ViewRecord) -> bool:
    hand, top = view.hand, BIT[top_discard(view.table)]
    if completers(hand) & top == 0:
        return False
    left, discards = best_discards(hand | top, hand)
    return left < deadwood(hand) and unmelded(hand ^ top ^ (discards & -discards)) & top == 0


@compiled
def expert_move(view: ViewRecord) -> int:
    table, hand = view.table, view.hand
    if table.phase != DISCARDING:
        return TAKE if table.phase != MUST_DRAW and wants_top_discard(view) else refusal(table)
    if can_big_gin(table, hand):
        return best_gin(table, hand)
    left, discards = best_discards(hand, discardable(table, hand))
    card = lowest_card(discards)
    if left <= table.knock_limit and wants_to_knock(view, hand ^ BIT[card], left):
        return KNOCK + card
    return DISCARD + best_discard(view)


@compiled
def expert_moves(views: Views, _stream: Stream, actions: NDArray[np.int64]) -> None:
    for index in range(len(views)):
        actions[index] = expert_move(views[index])
