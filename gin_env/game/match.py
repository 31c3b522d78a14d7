"""One match, with moves as text and every input checked."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..core.jit import compiled
from ..core.scoring import multiplier
from ..core.state import (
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
from .rules import Rules, RulesLike, checked_scores, resolve_rules
from .seeding import checked_seat, deal_streams, new_games
from .view import Event, View


@dataclass
class Round:
    """All that is needed to play a round again. It holds the deck, so it is not for players."""

    first: int
    deck: tuple[str, ...]
    moves: list[str] = field(default_factory=list)


@compiled
def _step_if_legal(games: Games, action: int) -> bool:
    """It takes a batch of one, which Numba dispatches twenty times faster than a bare record."""
    legal = allows(games[0], action)
    if legal:
        step(games[0], action)
    return legal


class Game:
    """A match. When a round ends, its outcome joins `results` and the next is dealt at once.

    A deck lists the non-dealer's ten cards, the dealer's ten, the upcard, then the stock in draw
    order. When `decks` runs out, the seed deals. `first` is the first round's non-dealer.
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
        self._decks = parse_decks(decks)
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
        """Take up a `GAME` record in mid-round, from its rules, scores, deck and moves.

        That round is the new match's first, and `seed` deals the later ones.
        """
        table = state["table"]
        if table["phase"] >= ROUND_OVER:
            raise GinError("a game can be taken up only while its round is in play")
        rules, deck = Rules.from_record(table["rules"]), state["deck"].tolist()
        game = cls(rules, seed, [deck], int(table["first"]), table["scores"].tolist())
        for action in state["log"][: table["moves"], LOG_ACTION].tolist():
            game.play(action)
        return game

    def __repr__(self) -> str:
        return f"Game(round={len(self.rounds)}, scores={self.scores}, to_move={self.to_move})"

    @property
    def is_over(self) -> bool:
        """True once someone has won, or `max_rounds` has cut the match off."""
        return bool(self.state[0]["table"]["phase"] == MATCH_OVER)

    @property
    def to_move(self) -> int | None:
        return None if self.is_over else int(self.state[0]["table"]["to_move"])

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

    def legal_moves(self) -> list[str]:
        return self.view(self.to_move or 0).legal_moves()

    def play(self, move: str | int) -> Outcome | None:
        """Play a move, given as text or as an action id. Return the outcome if it ends a round."""
        action, game = parse_move(move), self.state[0]
        if not _step_if_legal(self.state, action):
            raise IllegalMoveError(self.view(self.to_move or 0).objection(action))
        self.rounds[-1].moves.append(MOVE_NAMES[action])
        if game["table"]["phase"] < ROUND_OVER:
            return None
        hands, times = game["hands"].tolist(), multiplier(game["table"])
        self.results.append(Outcome.from_record(game["result"], hands, times))
        self.final_states.append(self.state.copy())
        if not self.is_over:
            next_round(game)
            self._open_round()
        return self.results[-1]

    def _open_round(self) -> None:
        game = self.state[0]
        first = int(game["table"]["first"])
        if len(self.rounds) < len(self._decks):
            game["deck"] = self._decks[len(self.rounds)]
            deal(game, first)
        self.rounds.append(Round(first, tuple(CARD_NAMES[card] for card in game["deck"].tolist())))
