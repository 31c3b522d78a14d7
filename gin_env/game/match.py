"""One match, with moves as text and every input checked."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from ..core.jit import compiled
from ..core.legal import is_legal
from ..core.state import MATCH_OVER, NOBODY, ROUND_OVER, VIEW, Games, Views
from ..core.transition import deal, next_round, step
from ..core.view import observe
from ..errors import GinError, IllegalMoveError, NotationError, quote
from .notation import CARD_NAMES, MOVE_NAMES, CardsLike, parse_deck, parse_move
from .outcome import Outcome
from .rules import RulesLike, resolve_rules
from .seeding import deal_streams, new_games
from .view import View


@dataclass
class Round:
    """All that is needed to play a round again. It holds the deck, so it is not for players."""

    first: int
    deck: tuple[str, ...]
    moves: list[str] = field(default_factory=list)


def _checked_seat(seat: int) -> int:
    if not isinstance(seat, int | np.integer) or seat not in (0, 1):
        raise GinError(f"a seat is 0 or 1, not {quote(seat)}")
    return int(seat)


# These take batches of one, which Numba dispatches twenty times faster than bare records.
@compiled
def _step_if_legal(games: Games, action: int) -> bool:
    game = games[0]
    legal = is_legal(game.table, game.hands[game.table.to_move], action)
    if legal:
        step(game, action)
    return legal


@compiled
def _observe(games: Games, seat: int, views: Views) -> None:
    observe(games[0], seat, views[0])


class Game:
    """A match. When a round ends, its outcome joins `results` and the next is dealt at once.

    A deck lists the non-dealer's ten cards, the dealer's ten, the upcard, then the stock in draw
    order. When `decks` runs out, the seed deals. `first` is the first round's non-dealer.
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        seed: int | None = None,
        decks: Iterable[CardsLike] | None = None,
        first: int = 0,
    ) -> None:
        if isinstance(decks, str):
            raise NotationError("decks must be a list of decks; put this one in a list")
        self.rules = resolve_rules(rules)
        self._decks = [] if decks is None else [parse_deck(deck) for deck in decks]
        self.state = new_games(self.rules, deal_streams(seed, 1), _checked_seat(first))
        """A batch of one `GAME` record, secrets included. Players get `view(seat)` instead."""
        self.rounds: list[Round] = []
        self.results: list[Outcome] = []
        self._open_round()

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

    def view(self, seat: int) -> View:
        data = np.zeros(1, VIEW)
        _observe(self.state, _checked_seat(seat), data)
        return View(data)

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
        self.results.append(Outcome.from_record(game["result"], game["hands"].tolist()))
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
