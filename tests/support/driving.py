"""Hands, decks and players that reach the scoring code, which random play hardly does."""

import random

import numpy as np
from support.reference import DECK, RANKS, SUITS, fits

import gin_agents
from gin_env.core.actions import DRAW
from gin_env.core.cards import CARDS, HAND_SIZE
from gin_env.core.state import LOG_ACTION, LOG_CARD, LOG_SEAT
from gin_env.game.notation import card_ids, to_bitboard


def dense_cards(rng, count):
    """Cards from a narrow band of ranks, so that sets and runs compete for them."""
    width = max(rng.choice((4, 5, 6, 7)), count // 4 + 1)
    low = rng.randrange(len(RANKS) - width + 1)
    return rng.sample([rank + suit for rank in RANKS[low : low + width] for suit in SUITS], count)


def deck_starting(cards):
    """A whole deck that begins with these cards."""
    top = cards.split() if isinstance(cards, str) else list(cards)
    return top + [card for card in DECK if card not in top]


def dense_deck(rng):
    """Both hands and the first few draws are dense."""
    deck = deck_starting(dense_cards(rng, 27))
    return deck[:27] + rng.sample(deck[27:], len(deck) - 27)


def has_chain(outcome):
    """Whether some layoff fits only because of another."""
    pairs = zip(outcome.melds, outcome.layoffs_by_meld, strict=True)
    return any(not fits(card, frozenset(meld)) for meld, laid in pairs for card in laid)


class NoisyPlayer:
    """`simple`, but it sometimes moves at random and often holds on when it could knock."""

    def __init__(self, seed, noise=0.1, patience=0.6):
        self.noise, self.patience = noise, patience
        self._rng, self._bot_rng = random.Random(seed), np.random.default_rng(seed)
        self._bot = gin_agents.load("simple")

    def move(self, view):
        if self._rng.random() < self.noise:
            return self._rng.choice(view.legal_moves())
        move = self._bot.choose(view, self._bot_rng)
        return move.replace("knock", "discard") if self._rng.random() < self.patience else move


def noisy_positions(game, seed, limit):
    """Play `game` with a noisy player, stopping before each of up to `limit` moves."""
    player = NoisyPlayer(seed)
    for _ in range(limit):
        if game.is_over:
            return
        move = player.move(game.view(game.to_move))
        yield move
        game.play(move)


def reshuffle_hidden(game, seat, rng):
    """In a `GAME` record, swap around every card that `seat` has not seen, and later deals."""
    table, rival = game["table"], 1 - seat
    in_hand = card_ids(game["hands"][rival] & ~table["known"][rival])
    hidden = in_hand + game["deck"][CARDS - table["stock"] :].tolist()
    swap = np.arange(CARDS)
    swap[hidden] = rng.sample(hidden, len(hidden))
    game["deck"] = swap[game["deck"]]
    game["hands"][rival] = to_bitboard(swap[card_ids(game["hands"][rival])])
    # When the rival came by a card is hidden too, so deal it its cards in another order.
    log = game["log"][: table["moves"]]
    draws = np.flatnonzero((log[:, LOG_SEAT] == rival) & (log[:, LOG_ACTION] == DRAW))
    got = swap[card_ids(game["dealt"][rival]) + log[draws, LOG_CARD].tolist()].tolist()
    rng.shuffle(got)
    game["dealt"][rival] = to_bitboard(got[:HAND_SIZE])
    log[draws, LOG_CARD] = got[HAND_SIZE:]
    game["stream"] = rng.getrandbits(64)
