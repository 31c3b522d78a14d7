"""Whole games that one seat cannot tell from the real one, built from its view alone."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import DRAW, KNOCK, TAKE
from gin_env.core.cards import BIT, HAND_SIZE, count
from gin_env.core.chance import Stream, random_card
from gin_env.core.jit import allocating, compiled
from gin_env.core.melds import deadwood
from gin_env.core.state import (
    GAME,
    LOG_ACTION,
    LOG_CARD,
    LOG_SEAT,
    NOBODY,
    UPCARD_PLACE,
    VIEW,
    GameRecord,
    Games,
    ViewRecord,
    Views,
)
from gin_env.core.transition import deal, step
from gin_env.core.view import observe, unseen
from gin_env.game.view import View

from .adviser import Adviser
from .rival_hands import RivalHands

MOST_REDRAWS = 12


class WorldSampler:
    def __init__(self, policy: Adviser, view: View, rng: np.random.Generator) -> None:
        self._policy, self._view, self._rng = policy, view.data[0], rng
        self._stream = rng.integers(2**64, size=1, dtype=np.uint64)
        self._hands = RivalHands(view, policy.beliefs(view.data)[0], self._stream)

    def sample(self, worlds: int) -> Games:
        """Independent worlds. One in which the policy would have knocked by now is drawn again."""
        games, wanted = np.zeros(worlds, GAME), np.arange(worlds)
        for _ in range(1 + MOST_REDRAWS):
            fresh, views = np.zeros(len(wanted), GAME), np.zeros(len(wanted), VIEW)
            _build_worlds(self._view, self._hands.sample(len(wanted)), self._stream, fresh)
            games[wanted] = fresh
            could_knock = _rewind_to_a_chance_to_knock(self._view, fresh, views)
            if not could_knock.any():
                break
            wanted = wanted[could_knock][self._policy.act(views[could_knock], self._rng) >= KNOCK]
        return games


@compiled
def _build_worlds(view: ViewRecord, hands: NDArray[np.int64], stream: Stream, games: Games) -> None:
    for index in range(len(games)):
        game = games[index]
        game.table, game.winner = view.table, NOBODY
        game.hands[view.seat], game.dealt[view.seat] = view.hand, view.dealt
        game.hands[1 - view.seat] = hands[index]
        _invent_draws(view, game, stream)
        _stack_deck(game, unseen(view) & ~hands[index], stream)


@allocating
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
    """Lay out the deck that gives this deal and these draws, with the stock shuffled."""
    table = game.table
    _lay_out(game, 0, game.dealt[table.first], stream)
    _lay_out(game, HAND_SIZE, game.dealt[1 - table.first], stream)
    place = UPCARD_PLACE
    game.deck[place] = table.upcard
    for move in range(table.moves):
        if game.log[move, LOG_ACTION] == DRAW:
            place += 1
            game.deck[place] = game.log[move, LOG_CARD]
    _lay_out(game, place + 1, stock, stream)


@compiled
def _lay_out(game: GameRecord, start: int, cards: int, stream: Stream) -> None:
    for place in range(start, start + count(cards)):
        game.deck[place] = random_card(stream, cards)
        cards ^= BIT[game.deck[place]]


@allocating
def _rewind_to_a_chance_to_knock(view: ViewRecord, games: Games, views: Views) -> NDArray[np.bool_]:
    """Mark the games where the rival's last discard could have been a knock, and view it there."""
    rival, last = 1 - view.seat, view.table.moves - 1
    while last >= 0 and (view.log[last, LOG_SEAT] != rival or view.log[last, LOG_ACTION] >= KNOCK):
        last -= 1
    could_knock = np.zeros(len(games), np.bool_)
    for index in range(len(games) if last >= 0 else 0):
        game = games[index]
        if deadwood(game.hands[rival]) <= view.table.knock_limit:
            deal(game, np.int64(view.table.first))  # type: ignore[arg-type]
            for move in range(last):
                step(game, np.int64(view.log[move, LOG_ACTION]))  # type: ignore[arg-type]
            observe(game, rival, views[index])
            could_knock[index] = True
    return could_knock
