"""Whole games that one seat cannot tell from the real one, built from its view alone.

Cards drawn one by one from the policy's beliefs would make a hand of scraps, while a real rival has
been collecting melds. So hands come from a Markov chain that favours melds more as the round goes
on, with a weight for each card that is fitted until the chain agrees with the beliefs.
"""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import DRAW, KNOCK, TAKE
from gin_env.core.cards import BIT, CARDS, HAND_SIZE, count
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import compiled
from gin_env.core.melds import unmelded
from gin_env.core.state import (
    GAME,
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    NOBODY,
    GameRecord,
    Games,
    ViewRecord,
)
from gin_env.core.view import unseen
from gin_env.notation import parse_cards
from gin_env.view import View

CHAINS = 64
SWAPS_BETWEEN_SAMPLES = 600
FITTING_PASSES = 30
_RESOLUTION = 1 << 24


def meld_appeal(turns: int) -> NDArray[np.float64]:
    """The log weight of a hand by its number of melded cards, after this many of its turns."""
    appeal = min(0.16 * turns, 1.0) * np.minimum(np.arange(HAND_SIZE + 1), 7)
    if turns:
        appeal[HAND_SIZE] = -30  # The rival would have gone gin.
    return appeal


class WorldSampler:
    def __init__(self, view: View, beliefs: NDArray[np.float32], rng: np.random.Generator) -> None:
        self._view = view.data[0]
        self._stream = rng.integers(2**64, size=1, dtype=np.uint64)
        self._held = HAND_SIZE - len(view.rival_known)
        rival_moves = [event.move for event in view.history if event.seat != view.seat]
        self._appeal = meld_appeal(sum(move.startswith("discard") for move in rival_moves))
        cards = np.array(parse_cards(view.unseen), np.int64)
        self._chains = rng.permuted(np.tile(cards, (CHAINS, 1)), axis=1)
        """Each row is the unseen cards, those in the rival's hand first."""
        self._weights = np.zeros(CARDS)
        if self._held:
            self._fit(cards, np.clip(beliefs[cards].astype(np.float64), 1e-3, 1 - 1e-3))

    def sample(self, worlds: int) -> Games:
        games = np.zeros(worlds, GAME)
        for start in range(0, worlds, CHAINS):
            batch = games[start : start + CHAINS]
            self._mix(len(batch), SWAPS_BETWEEN_SAMPLES)
            _build_worlds(self._view, self._chains, self._held, self._stream, batch)
        return games

    def _mix(self, chains: int, swaps: int) -> NDArray[np.float64]:
        known = self._view["table"]["known"][1 - self._view["seat"]]
        rows = self._chains[:chains]
        return _swap_cards(
            rows, self._held, known, self._weights, self._appeal, swaps, self._stream
        )

    def _fit(self, cards: NDArray[np.int64], beliefs: NDArray[np.float64]) -> None:
        wanted = _log_odds(beliefs)
        self._weights[cards] = wanted
        for done in range(FITTING_PASSES):
            seen = np.clip(self._mix(CHAINS, SWAPS_BETWEEN_SAMPLES // 3)[cards], 1e-3, 1 - 1e-3)
            # Short, shrinking steps: the cards of a meld pull each other in, and would overshoot.
            self._weights[cards] += np.clip(wanted - _log_odds(seen), -1, 1) * 4 / (8 + done)


def _log_odds(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.log(chances / (1 - chances))


@compiled
def _swap_cards(
    chains: NDArray[np.int64],
    held: int,
    known: int,
    weights: NDArray[np.float64],
    appeal: NDArray[np.float64],
    swaps: int,
    stream: Stream,
) -> NDArray[np.float64]:
    """Metropolis swaps between hand and stock. Returns the share of the time each card was held."""
    time_held = np.zeros(CARDS)
    for cards in chains:
        hand = known
        for place in range(held):
            hand |= BIT[cards[place]]
        melded = count(hand ^ unmelded(hand))
        for _ in range(swaps if 0 < held < len(cards) else 0):
            inside = random_below(stream, held)
            outside = held + random_below(stream, len(cards) - held)
            leaving, coming = cards[inside], cards[outside]
            other = hand ^ BIT[leaving] ^ BIT[coming]
            other_melded = count(other ^ unmelded(other))
            gain = weights[coming] - weights[leaving] + appeal[other_melded] - appeal[melded]
            if gain >= 0 or random_below(stream, _RESOLUTION) < np.exp(gain) * _RESOLUTION:
                cards[inside], cards[outside] = coming, leaving
                hand, melded = other, other_melded
            time_held[cards[inside]] += held
    return time_held / (swaps * len(chains))


@compiled
def _build_worlds(
    view: ViewRecord, chains: NDArray[np.int64], held: int, stream: Stream, games: Games
) -> None:
    for index in range(len(games)):
        hidden = 0
        for place in range(held):
            hidden |= BIT[chains[index, place]]
        game, rival = games[index], 1 - view.seat
        game.table, game.winner = view.table, NOBODY
        game.hands[view.seat], game.dealt[view.seat] = view.hand, view.dealt
        game.hands[rival] = hidden | view.table.known[rival]
        _invent_draws(view, game, stream)
        _stack_deck(game, unseen(view) ^ hidden, stream)


@compiled
def _invent_draws(view: ViewRecord, game: GameRecord, stream: Stream) -> None:
    """Copy the log, and fill in a deal and draws that would have led the rival to its hand."""
    rival, moves, log = 1 - view.seat, view.table.moves, game.log
    taken = np.zeros(moves + 1, np.int64)  # Before each move, the rival's cards from the pile.
    for move in range(moves):
        for column in range(3):
            log[move, column] = view.log[move, column]
        taken[move + 1] = taken[move]
        if log[move, LOG_SEAT] == rival and log[move, LOG_ACTION] == TAKE:
            taken[move + 1] |= BIT[log[move, LOG_CARD]]
        elif log[move, LOG_ACTION] < KNOCK:
            taken[move + 1] &= ~BIT[log[move, LOG_CARD]]
    # Undo the rival's moves, last first. A draw can have been any other card that it then held.
    hand = game.hands[rival]
    for move in range(moves - 1, -1, -1):
        if log[move, LOG_SEAT] == rival and log[move, LOG_ACTION] <= TAKE:
            if log[move, LOG_ACTION] == DRAW:
                log[move, LOG_CARD] = random_card(stream, hand & ~taken[move])
            hand ^= BIT[log[move, LOG_CARD]]
    game.dealt[rival] = hand


@compiled
def _stack_deck(game: GameRecord, stock: int, stream: Stream) -> None:
    """Shuffle the stock. The cards before it in the deck are never read again."""
    for place in range(CARDS - game.table.stock, CARDS):
        game.deck[place] = random_card(stream, stock)
        stock ^= BIT[game.deck[place]]
