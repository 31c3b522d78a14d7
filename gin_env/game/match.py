"""One match, with moves as text and every input checked."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from pkgutil import resolve_name
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from ..core.actions import ACTIONS
from ..core.jit import compiled
from ..core.scoring import multiplier
from ..core.state import (
    GAME,
    LOG_ACTION,
    MATCH_OVER,
    NOBODY,
    ROUND_OVER,
    GameRecord,
    Games,
)
from ..core.stepping import allows
from ..core.tally import tally
from ..core.transition import deal, next_round, step
from ..errors import GinError, IllegalMoveError
from .notation import CARD_NAMES, MOVE_NAMES, CardsLike, parse_decks, parse_move
from .outcome import Outcome, Tally
from .rules import Rules, RulesLike, checked_scores, resolve_rules, rules_in
from .seeding import checked_seat, deal_streams, new_games
from .view import AS_PNG, Event, View, list_legal


@dataclass
class Round:
    """All that is needed to play a round again. It holds the deck, so it is not for players."""

    first: int
    deck: tuple[str, ...]
    moves: list[str] = field(default_factory=list)


# These kernels take an array of one game, which Numba dispatches 20 times faster than a record.
_REFUSED = -1


@compiled
def _step_if_legal(games: Games, action: int) -> int:
    """Play the action, and return the phase that follows, or `_REFUSED` if it is illegal."""
    if not allows(games[0], action):
        return _REFUSED
    step(games[0], action)
    return games[0].table.phase


@compiled
def _mover(games: Games) -> int:
    table = games[0].table
    return NOBODY if table.phase == MATCH_OVER else table.to_move


@compiled
def _list_legal(games: Games, out: NDArray[np.int8]) -> int:
    game = games[0]
    return list_legal(game.table, game.hands[game.table.to_move], out)


def _copied(games: Games) -> Games:
    """NumPy's own `copy` goes field by field, which takes ten times as long."""
    return cast(Games, np.frombuffer(bytearray(games.tobytes()), GAME))


def _round_in(games: Games, rules: Rules) -> Round:
    table = games["table"]
    actions = games["log"][0, : table["moves"].item(), LOG_ACTION].tolist()
    deck = itemgetter(*games["deck"][0, : len(rules.deck)].tolist())(CARD_NAMES)
    return Round(table["first"].item(), deck, [MOVE_NAMES[action] for action in actions])


class Game:
    """A match. When a round ends, its outcome joins `results` and the next is dealt at once.

    A deck lists the non-dealer's hand, the dealer's, the upcard, then the stock in draw order.
    When `decks` runs out, the seed deals. `first` is the first round's non-dealer.
    `scores`, by seat, takes the match up part of the way through.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        seed: int | None = None,
        decks: Iterable[CardsLike] | None = None,
        first: int = 0,
        scores: Iterable[int] | None = None,
    ) -> None:
        self.rules = resolve_rules(rules)
        self.start_scores = (0, 0) if scores is None else checked_scores(scores, self.rules)
        self._decks = parse_decks(decks, self.rules.deck)
        self.state = new_games(self.rules, deal_streams(seed, 1), checked_seat(first))
        """A batch of one `GAME` record, secrets included. Players get `view(seat)` instead."""
        self.state["table"]["scores"] = self.start_scores
        self.rounds: list[Round] = []
        self.results: list[Outcome] = []
        self.final_states: list[Games] = []
        """`state` as each finished round left it, before the next deal."""
        self._open_round()

    @classmethod
    def from_state(cls, state: GameRecord, seed: int | None = None) -> "Game":
        """Take up a `GAME` record in mid-round, from its rules, scores, deck, moves and memory.

        That round is the first in `rounds`, and `seed` deals the later ones.
        """
        table = state["table"]
        if table["phase"] >= ROUND_OVER:
            raise GinError("a game can be taken up only while its round is in play")
        rules = rules_in(table)
        deck = state["deck"][: len(rules.deck)].tolist()
        game = cls(rules, seed, [deck], int(table["first"]), table["scores"].tolist())
        for name in ("past", "remembered", "rounds"):
            game.state[name] = state[name]
        for action in state["log"][: table["moves"], LOG_ACTION].tolist():
            game.play(action)
        return game

    @classmethod
    def around(cls, state: Games) -> "Game":
        """Wrap an array of one game that the engine made, without checking or copying it."""
        game, table = cls.__new__(cls), state["table"]
        game.rules, game.start_scores = rules_in(table), tuple(table["scores"][0].tolist())
        game._decks, game.state, game.rounds = [], state, [_round_in(state, game.rules)]
        game.results, game.final_states = [], []
        return game

    def clone(self) -> Self:
        """An independent copy, with the same cards to come."""
        twin, latest = type(self).__new__(type(self)), self.rounds[-1]
        vars(twin).update(vars(self))
        twin.state = _copied(self.state)
        # Finished rounds never change, so the two share them.
        twin.rounds = [*self.rounds[:-1], Round(latest.first, latest.deck, latest.moves.copy())]
        twin.results, twin.final_states = self.results.copy(), self.final_states.copy()
        return twin

    __copy__ = clone

    def __repr__(self) -> str:
        return f"Game(round={len(self.rounds)}, scores={self.scores}, to_move={self.to_move})"

    def _repr_png_(self) -> bytes:
        """A notebook shows this picture, with both hands face up."""
        return resolve_name(AS_PNG)(self)

    @property
    def is_over(self) -> bool:
        """True once someone has won, or `max_rounds` has cut the match off."""
        return _mover(self.state) == NOBODY

    @property
    def to_move(self) -> int | None:
        seat = _mover(self.state)
        return None if seat == NOBODY else seat

    @property
    def scores(self) -> tuple[int, int]:
        return tuple(self.state[0]["table"]["scores"].tolist())

    @property
    def winner(self) -> int | None:
        winner = int(self.state[0]["winner"])
        return None if winner == NOBODY else winner

    @property
    def tally(self) -> tuple[Tally, Tally] | None:
        """How each seat's final score is made up, or None until the match is over."""
        game = self.state[0]
        return (Tally(*tally(game, 0)), Tally(*tally(game, 1))) if self.is_over else None

    @property
    def final_scores(self) -> tuple[int, int] | None:
        """By seat, with the bonuses of the final tally, or None until the match is over."""
        columns = self.tally
        return None if columns is None else (columns[0].total, columns[1].total)

    def view(self, seat: int) -> View:
        return View.of(self.state, 0, checked_seat(seat))

    def final_view(self, seat: int, index: int = -1) -> View:
        """A seat's view as the round of `results[index]` ended, its last move included."""
        if not -len(self.results) <= index < len(self.results):
            raise GinError(f"no finished round has the index {index}")
        return View.of(self.final_states[index], 0, checked_seat(seat))

    def last_event(self, seat: int) -> Event | None:
        """The latest move as this seat saw it, even if it ended a round. None before any move."""
        history = self.view(seat).history or (self.results and self.final_view(seat).history)
        return history[-1] if history else None

    def legal_actions(self) -> list[int]:
        out = np.empty(ACTIONS, np.int8)
        return out[: _list_legal(self.state, out)].tolist()

    def legal_moves(self) -> list[str]:
        return [MOVE_NAMES[action] for action in self.legal_actions()]

    def play(self, move: str | int) -> Outcome | None:
        """Play a move, given as text or as an action id. Return the outcome if it ends a round."""
        action = parse_move(move)
        phase = _step_if_legal(self.state, action)
        if phase == _REFUSED:
            raise IllegalMoveError(self.view(self.to_move or 0).objection(action))
        self.rounds[-1].moves.append(MOVE_NAMES[action])
        if phase < ROUND_OVER:
            return None
        game = self.state[0]
        hands, times = game["hands"].tolist(), multiplier(game["table"])
        self.results.append(Outcome.from_record(game["result"], hands, times))
        self.final_states.append(_copied(self.state))
        if phase == ROUND_OVER:
            next_round(game)
            self._open_round()
        return self.results[-1]

    def _open_round(self) -> None:
        if len(self.rounds) < len(self._decks):
            game = self.state[0]
            game["deck"][: len(self.rules.deck)] = self._decks[len(self.rounds)]
            deal(game, int(game["table"]["first"]))
        self.rounds.append(_round_in(self.state, self.rules))
