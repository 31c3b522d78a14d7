"""Hands that the rival might hold, drawn from one seat's view alone.

Cards drawn one by one from the policy's beliefs would make a hand of scraps, while a real rival has
been collecting melds and pairs. So each hand is grown: melds around the cards that the rival
took, more melds as the round goes on, loose cards, and then a few draws and discards. A weight for
each card is fitted to bring the grown hands as near to the beliefs as they will go.
"""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.cards import BIT, CARDS, EVERY_SUIT, HAND_SIZE, RANKS, SUITS, count, lowest_card
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import compiled
from gin_env.core.melds import completers, deadwood, points, unmelded
from gin_env.core.state import ViewRecord
from gin_env.core.view import unseen
from gin_env.game.view import View

# Tuned so that grown hands have about the deadwood of a strong player's: see benchmarks/coach.py.
TAKEN_TO_MELD = 0.9
"""The chance that a card taken from the pile lies in a meld."""
OTHER_MELDS = ((5, 12), (0.0, 0.7))
"""Turns of the rival, and the mean number of further melds given to it by then; at most two."""
TURNS_A_DRAW = 2
MOST_DRAWS = 6
WORTH_OF_AN_OUT = 2.0

FITTING_PASSES = 16
HANDS_A_PASS = 400
_RESOLUTION = 1 << 24
_MOST_TRIES = 20
_MELDS = np.array(
    [7 << 16 * suit + low for suit in range(SUITS) for low in range(RANKS - 2)]
    + [(EVERY_SUIT ^ 1 << 16 * suit) << rank for suit in range(SUITS) for rank in range(RANKS)]
)
"""Every meld of three cards."""


class RivalHands:
    def __init__(self, view: View, beliefs: NDArray[np.float32], stream: Stream) -> None:
        self._view, self._stream = view.data[0], stream
        turns = sum(e.seat != view.seat and e.move.startswith("discard") for e in view.history)
        self._draws = min(turns // TURNS_A_DRAW, MOST_DRAWS) if view.stock_size else 0
        self._melds = np.interp(turns, *OTHER_MELDS)
        self._cards = np.flatnonzero(BIT & unseen(self._view))
        wanted = _log_odds(beliefs[self._cards])
        self._log_weights = wanted.copy()
        for done in range(FITTING_PASSES):
            held = self.sample(HANDS_A_PASS)[:, None] & BIT[self._cards] != 0
            # Shrinking steps average out the noise of the passes.
            error = np.clip(wanted - _log_odds(held.mean(axis=0)), -1, 1)
            self._log_weights += error * 3 / (3 + done)

    def sample(self, hands: int) -> NDArray[np.int64]:
        """Independent hands, as bitboards that include the rival's known cards."""
        found, weights = np.zeros(hands, np.int64), np.zeros(CARDS)
        weights[self._cards] = np.exp(self._log_weights)
        weights *= HAND_SIZE / weights.sum()
        _grow_hands(self._view, weights, self._melds, self._draws, self._stream, found)
        return found


def _log_odds(chances: NDArray[np.floating]) -> NDArray[np.float64]:
    bounded = np.clip(chances, 1e-3, 1 - 1e-3, dtype=np.float64)
    return np.log(bounded / (1 - bounded))


@compiled
def _uniform(stream: Stream) -> float:
    return random_below(stream, _RESOLUTION) / _RESOLUTION


@compiled
def _draw(cards: int, weights: NDArray[np.float64], stream: Stream) -> int:
    """One of these cards, by weight, as a bitboard."""
    total, rest = 0.0, cards
    while rest:
        total += weights[lowest_card(rest)]
        rest &= rest - 1
    left = total * _uniform(stream) - weights[lowest_card(cards)]
    while left >= 0 and cards & cards - 1:
        cards &= cards - 1
        left -= weights[lowest_card(cards)]
    return cards & -cards


@compiled
def _discard(view: ViewRecord, hand: int, stream: Stream) -> int:
    """The hidden card whose loss leaves the least deadwood, less some credit for outs."""
    cards, worst, lowest = hand & ~view.table.known[1 - view.seat], 0, np.inf
    while cards:
        card = cards & -cards
        cards ^= card
        loose = unmelded(hand ^ card)
        outs = count(completers(loose) & ~(hand | view.table.pile_cards))
        cost = points(loose) - WORTH_OF_AN_OUT * outs + _uniform(stream)
        if cost < lowest:
            worst, lowest = card, cost
    return worst


@compiled
def _pick_meld(
    hand: int, free: int, around: int, weights: NDArray[np.float64], stream: Stream
) -> int:
    """Three `free` cards that meld, fit in the hand and touch `around`, by weight; 0 if none do."""
    total, picked = 0.0, 0
    for meld in _MELDS:
        if meld & ~free == 0 and meld & around != 0 and count(hand | meld) <= HAND_SIZE:
            weight, missing = 1.0, meld & ~hand
            while missing:
                weight *= weights[lowest_card(missing)]
                missing &= missing - 1
            total += weight
            if _uniform(stream) * total < weight:
                picked = meld
    return picked


@compiled
def _deal(view: ViewRecord, weights: NDArray[np.float64], melds: float, stream: Stream) -> int:
    hand = pickups = view.table.known[1 - view.seat]
    free = unseen(view) | pickups
    while pickups:
        card = BIT[random_card(stream, pickups)]
        meld = (
            _pick_meld(hand, free, card, weights, stream) if _uniform(stream) < TAKEN_TO_MELD else 0
        )
        hand, free, pickups = hand | meld, free ^ meld, pickups & ~(card | meld)
    for _ in range(2):
        meld = _pick_meld(hand, free, free, weights, stream) if _uniform(stream) < melds / 2 else 0
        hand, free = hand | meld, free ^ meld
    while count(hand) < HAND_SIZE:
        hand |= _draw(unseen(view) & ~hand, weights, stream)
    return hand


@compiled
def _grow_hands(
    view: ViewRecord,
    weights: NDArray[np.float64],
    melds: float,
    draws: int,
    stream: Stream,
    hands: NDArray[np.int64],
) -> None:
    for index in range(len(hands)):
        for _ in range(_MOST_TRIES):
            hand = _deal(view, weights, melds, stream)
            for _ in range(draws):
                hand |= _draw(unseen(view) & ~hand, weights, stream)
                hand ^= _discard(view, hand, stream)
            hands[index] = hand
            if deadwood(hand) > 0:  # Otherwise the rival would have gone gin.
                break
