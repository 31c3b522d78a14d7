"""The `pyspiel.Bot` behind `as_openspiel_bot`: the agent's moves, then melds and layoffs."""

from collections.abc import Iterable
from itertools import chain
from typing import Any

import numpy as np
import pyspiel

from gin_env.core import melds
from gin_env.core.actions import DRAW, KNOCK, PASS, TAKE
from gin_env.core.cards import CARDS, NO_CARD
from gin_env.core.scoring import best_layoffs, knocker_sets, layable
from gin_env.core.state import DRAWING
from gin_env.game.hands import Arrangement
from gin_env.game.notation import card_ids, parse_cards, to_bitboard
from gin_env.game.rules import Rules
from gin_env.game.view import View

from ..agent import Agent, AgentError
from ..bots.openspiel import our_cards
from ..external.client import EngineAgent
from ..external.messages import ME, RIVAL, note_move, opening_view
from ..faults import ask_for_one
from ..registry import load

_SPIEL = pyspiel.gin_rummy
_THEIRS = {
    TAKE: _SPIEL.DRAW_UPCARD_ACTION,
    DRAW: _SPIEL.DRAW_STOCK_ACTION,
    PASS: _SPIEL.PASS_ACTION,
}
_OURS = {theirs: ours for ours, theirs in _THEIRS.items()}
_LONGEST_RUN = 5


class Seat(pyspiel.Bot):
    """Each move is worked out from the state's history, so it can take over at any point."""

    def __init__(self, agent: Agent, rules: Rules, player: int, seed: int | None) -> None:
        pyspiel.Bot.__init__(self)
        self._agent, self._rules, self._player = agent, rules, player
        self._rng, self._cards = np.random.default_rng(seed), our_cards(rules)
        self._utils = _SPIEL.GinRummyUtils(rules.num_ranks, rules.num_suits, rules.hand_size)
        self._knock: tuple[list[int], int] = [], NO_CARD
        """OpenSpiel asks for a knock's card in a second move: the history then, and the card."""

    def _bitboard(self, cards: Iterable[int]) -> int:
        return to_bitboard(self._cards[card] for card in cards)

    def player_id(self) -> int:
        return self._player

    def restart(self) -> None:
        pass

    def restart_at(self, state: Any) -> None:
        pass

    def step(self, state: Any) -> int:
        if state.current_player() != self._player:
            raise AgentError(f"it is not player {self._player}'s turn")
        phase, legal = state.current_phase(), state.legal_actions()
        if len(legal) == 1:
            return legal[0]
        if phase not in (_SPIEL.Phase.KNOCK, _SPIEL.Phase.LAYOFF):
            return self._play(state, legal)
        hand = self._bitboard(state.hands()[self._player])
        if hand.bit_count() > self._rules.hand_size:
            history, card = self._knock
            if history == state.history() and card in legal:
                return card
            return min(legal, key=lambda card: melds.deadwood(hand ^ self._bitboard([card])))
        is_laying_off = phase == _SPIEL.Phase.LAYOFF and not state.finished_layoffs()
        wanted = (
            self._layoffs(state, hand)
            if is_laying_off
            else map(self._lay_down, self._melds(state, hand))
        )
        return next(each for each in (*wanted, _SPIEL.PASS_ACTION, *legal) if each in legal)

    def _play(self, state: Any, legal: list[int]) -> int:
        view, is_unusual = self._view(state)
        at_the_wall = state.current_phase() == _SPIEL.Phase.WALL
        if at_the_wall:
            # OpenSpiel allows one more take, for a knock. Any other discard leaves the round void.
            table = view.data[0]["table"]
            table["phase"], table["to_move"] = DRAWING, ME
            note_move(view, ME, TAKE)
        # The protocol's rules have no such position, so an engine would refuse it.
        needs_stand_in = isinstance(self._agent, EngineAgent) and (is_unusual or at_the_wall)
        action = ask_for_one(load("expert") if needs_stand_in else self._agent, view, self._rng)
        if action in _THEIRS:
            return _THEIRS[action]
        card = self._cards.index(action % CARDS)
        # Now and then OpenSpiel refuses a knock that is legal, and the card is only discarded.
        if action >= KNOCK and _SPIEL.KNOCK_ACTION in legal and self._can_knock(state, card):
            self._knock = [*state.history(), _SPIEL.KNOCK_ACTION], card
            return _SPIEL.KNOCK_ACTION
        return _SPIEL.PASS_ACTION if at_the_wall else card

    def _view(self, state: Any) -> tuple[View, bool]:
        """The player's view, and whether a card has gone straight back to the pile."""
        history = [(each.player, each.action) for each in state.full_history()]
        cards, held = self._cards, self._rules.hand_size
        dealt = self._bitboard(card for _, card in history[held * self._player :][:held])
        upcard = cards[history[2 * held][1]]
        view = opening_view(self._rules, (0, 0), self._player == 0, dealt, upcard)
        table, is_unusual = view.data[0]["table"], False
        for place, (player, theirs) in enumerate(history):
            if player == pyspiel.PlayerId.CHANCE:
                continue
            seat = ME if player == self._player else RIVAL
            action = _OURS[theirs] if theirs in _OURS else cards[theirs]
            is_unusual |= bool(action == table["taken"])
            sees_draw = seat == ME and action == DRAW
            note_move(view, seat, action, cards[history[place + 1][1]] if sees_draw else NO_CARD)
        return view, is_unusual

    def _layoffs(self, state: Any, hand: int) -> list[int]:
        laid = (self._utils.int_to_meld[meld] for meld in state.layed_melds()[1 - self._player])
        shown = [self._bitboard(card for card in meld if card < len(self._cards)) for meld in laid]
        sets, runs = sum(map(melds.set_cards, shown)), sum(map(melds.run_cards, shown))
        runs |= layable(0, runs, self._bitboard(state.layoffs()))
        return [self._cards.index(card) for card in card_ids(best_layoffs(sets, runs, hand))]

    def _melds(self, state: Any, hand: int) -> list[list[int]]:
        """The best melds that OpenSpiel can take, in its ids."""
        ruled_out = self._bitboard(state.discard_pile()) | ~to_bitboard(self._cards)
        best = Arrangement.around(hand, knocker_sets(hand, ruled_out)).melds
        groups = [list(map(self._cards.index, parse_cards(meld))) for meld in best]
        # With four short suits, it mistakes some sets for others with a card that does not exist.
        utils = self._utils
        return [
            cards
            for cards in groups
            if len(cards) > _LONGEST_RUN
            or {*utils.int_to_meld[utils.meld_to_int(cards)]} == {*cards}
        ]

    def _lay_down(self, cards: list[int]) -> int:
        """The action for a meld, or for the start of a run that is too long."""
        piece = cards if len(cards) <= _LONGEST_RUN else cards[:3]
        return _SPIEL.MELD_ACTION_BASE + self._utils.meld_to_int(piece)

    def _can_knock(self, state: Any, card: int) -> bool:
        kept = self._bitboard({*state.hands()[self._player]} - {card})
        loose = kept ^ self._bitboard(chain(*self._melds(state, kept)))
        return melds.points(loose) <= state.knock_card()
