"""`openspiel`: OpenSpiel's own simple bot, asked about one position at a time.

It decides from its hand, the top discard and the knock limit alone. So each view becomes the
first turn of a fresh OpenSpiel game with those three, and arbitrary cards in the other hand.
"""

from functools import cache
from typing import Any

import numpy as np

from gin_env.core.actions import DISCARD, KNOCK, TAKE
from gin_env.core.cards import BIT, CARDS, lowest_card
from gin_env.core.legal import discardable, is_legal, refusal
from gin_env.core.melds import best_discards, deadwood
from gin_env.core.state import DISCARDING, LOG_CARD, MUST_DRAW, Views
from gin_env.core.table import top_discard
from gin_env.game.notation import card_ids
from gin_env.game.rules import Rules

from ..agent import Actions, Agent, AgentError

_HIGHEST_KNOCK_LIMIT = 10


def import_pyspiel(user: str) -> Any:
    try:
        import pyspiel
    except ImportError:
        raise AgentError(f"{user} needs OpenSpiel: pip install open-spiel") from None
    return pyspiel


def our_cards(rules: Rules) -> tuple[int, ...]:
    """Our id for each of OpenSpiel's. Its suits run s, c, d, h, so its first is our last."""
    return rules.deck[-rules.num_ranks :] + rules.deck[: -rules.num_ranks]


# The bot always gets the full deck, since it fails in some small ones and never counts cards.
_OURS = our_cards(Rules())


@cache
def _root(knock_limit: int, hand_size: int) -> Any:
    import pyspiel

    game = pyspiel.load_game("gin_rummy", {"knock_card": knock_limit, "hand_size": hand_size})
    return game.new_initial_state()


def _melds_without_gin(hand: int) -> bool:
    """Six or nine cards can all meld and yet have no gin. OpenSpiel's bot fails on those."""
    return deadwood(hand) == 0 and best_discards(hand, hand)[0] > 0


class OpenSpielBot(Agent):
    name = "openspiel"

    def __init__(self) -> None:
        pyspiel = import_pyspiel("the openspiel agent")
        self._moves = pyspiel.gin_rummy
        # A bot reads the knock limit from the state, so there is one for each size of hand.
        self._bot_for = cache(
            lambda hand_size: pyspiel.make_simple_gin_rummy_bot(
                _root(_HIGHEST_KNOCK_LIMIT, hand_size).get_game().get_parameters(), 0
            )
        )

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        return np.array([self._move(view) for view in views], np.int64)

    def _move(self, view: np.void) -> int:
        table, hand = view["table"], int(view["hand"])
        if table["phase"] == MUST_DRAW:
            return refusal(table)
        bot = self._bot_for(int(table["rules"]["hand_size"]))
        bot.restart()
        if table["phase"] != DISCARDING and _melds_without_gin(hand | int(BIT[top_discard(table)])):
            return TAKE
        if table["phase"] != DISCARDING:
            choice = bot.step(self._offer(table, hand, top_discard(table)))
            return TAKE if choice == self._moves.DRAW_UPCARD_ACTION else refusal(table)

        newest = int(view["log"][table["moves"] - 1, LOG_CARD])
        state = self._offer(table, hand ^ int(BIT[newest]), newest)
        state.apply_action(self._moves.DRAW_UPCARD_ACTION)
        knocks, card = True, table["taken"]
        if not _melds_without_gin(hand):
            choice = bot.step(state)
            if knocks := choice == self._moves.KNOCK_ACTION:
                state.apply_action(choice)
                choice = bot.step(state)
            card = _OURS[choice]
        if card == table["taken"]:
            # OpenSpiel lets a card go straight back to the pile, and these rules do not.
            card = lowest_card(best_discards(hand, discardable(table, hand))[1])
        return (KNOCK if knocks and is_legal(table, hand, KNOCK + card) else DISCARD) + card

    def _offer(self, table: np.void, hand: int, upcard: int) -> Any:
        """An OpenSpiel state in which player 0 holds `hand` and is offered `upcard`."""
        own = card_ids(hand)
        others = [card for card in range(CARDS) if card not in own and card != upcard]
        limit = min(int(table["knock_limit"]), _HIGHEST_KNOCK_LIMIT)
        state = _root(limit, len(own)).clone()
        for card in (*own, *others[: len(own)], upcard):
            state.apply_action(_OURS.index(card))
        return state
