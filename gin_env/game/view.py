"""What one seat knows, in the game's own words."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pkgutil import resolve_name
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..core import legal, melds, state
from ..core.actions import ACTIONS, BIG_GIN, DRAW, KNOCK, PASS, TAKE
from ..core.cards import BIT, CARDS, NO_CARD
from ..core.jit import compiled
from ..core.scoring import multiplier
from ..core.view import look, unseen
from ..errors import GinError, quote
from .hands import Arrangement
from .notation import CARD_NAMES, MOVE_NAMES, card_names
from .outcome import Ending
from .prompt import HOW_TO_ANSWER, rules_text
from .replies import find_move
from .rules import SIZES, Rules, require_full_game, rules_in

AS_PNG = "gin_env.rendering.picture:as_png"
"""It is found by name when a notebook asks, because the pictures' code imports this package."""


class Phase(StrEnum):
    """What is to be done next. The members are in the order of the engine's codes."""

    FIRST_OFFER = "first-offer"
    SECOND_OFFER = "second-offer"
    MUST_DRAW = "must-draw"
    DRAW = "draw"
    DISCARD = "discard"
    ROUND_OVER = "round-over"
    MATCH_OVER = "match-over"


_PHASES, _ENDINGS = list(Phase), list(Ending)


class Event(NamedTuple):
    """One move of the round, as a seat saw it."""

    seat: int
    move: str
    card: str | None
    """The card discarded, taken, passed on or drawn; None for the other seat's draw."""


class PastRound(NamedTuple):
    """A finished round, as a seat saw it. Cards are by suit and then by rank."""

    kind: Ending
    points: int
    winner: int | None
    knocker: int | None
    turns: int
    """How many discards both seats made, counting the one that knocked."""
    rival_hand: tuple[str, ...] | None
    """The cards that the rival showed, before layoffs. None after a void round."""
    rival_took: tuple[str, ...]
    rival_threw: tuple[str, ...]


@compiled
def list_legal(table: state.TableRecord, hand: int, out: NDArray[np.int8]) -> int:
    """Put the legal action ids at the start of `out`, which has `ACTIONS` places. Count them."""
    legal.write_mask(table, hand, out)
    found = 0
    for action in range(ACTIONS):
        if out[action]:
            out[found] = action
            found += 1
    return found


@compiled
def _list_own_legal(views: state.Views, out: NDArray[np.int8]) -> int:
    view = views[0]
    return list_legal(view.table, view.hand, out) if view.table.to_move == view.seat else 0


@compiled
def _multiplier(views: state.Views) -> int:
    return multiplier(views[0].table)


def _seat(seat: int) -> int | None:
    return None if seat == state.NOBODY else seat


def _name(card: int) -> str | None:
    return None if card == NO_CARD else CARD_NAMES[card]


class View:
    """A snapshot with no way back to the game, the other hand or the stock."""

    __slots__ = ("data",)

    def __init__(self, data: state.Views) -> None:
        self.data = data
        """A batch of one `VIEW` record: what agents and encoders take."""

    @classmethod
    def of(cls, games: state.Games, index: int, seat: int) -> "View":
        data = state.blank_views(1)
        look(games, index, seat, data)
        return cls(data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and bool(self.data[0] == other.data[0])

    def __hash__(self) -> int:
        return hash((self.seat, self.hand, self.pile))

    def __repr__(self) -> str:
        return f"View(seat={self.seat}, phase='{self.phase}', hand='{' '.join(self.hand)}')"

    def _repr_png_(self) -> bytes:
        """A notebook shows this picture, of only what the seat knows."""
        return resolve_name(AS_PNG)(self)

    @property
    def _table(self) -> state.TableRecord:
        return self.data[0]["table"]

    @property
    def _hand(self) -> int:
        return int(self.data[0]["hand"])

    @property
    def seat(self) -> int:
        return int(self.data[0]["seat"])

    @property
    def rules(self) -> Rules:
        return rules_in(self._table)

    @property
    def knock_limit(self) -> int:
        """The most deadwood that allows a knock in this round."""
        return int(self._table["knock_limit"])

    @property
    def multiplier(self) -> int:
        """What this round's points will be multiplied by."""
        return _multiplier(self.data)

    @property
    def scores(self) -> tuple[int, int]:
        """The match's scores, by seat."""
        return tuple(self._table["scores"].tolist())

    @property
    def phase(self) -> Phase:
        return _PHASES[int(self._table["phase"])]

    @property
    def first(self) -> int:
        """The non-dealer's seat."""
        return int(self._table["first"])

    @property
    def to_move(self) -> int | None:
        table = self.data["table"]
        return None if table["phase"].item() >= state.ROUND_OVER else table["to_move"].item()

    @property
    def hand(self) -> tuple[str, ...]:
        return card_names(self._hand)

    @property
    def dealt(self) -> tuple[str, ...]:
        return card_names(self.data[0]["dealt"])

    @property
    def arrangement(self) -> Arrangement:
        return Arrangement.best(self._hand)

    @property
    def opening_upcard(self) -> str:
        return CARD_NAMES[self._table["upcard"]]

    @property
    def pile(self) -> tuple[str, ...]:
        """The discard pile, bottom card first."""
        return tuple(CARD_NAMES[card] for card in self._table["pile"][: self._table["pile_size"]])

    @property
    def top_discard(self) -> str | None:
        return next(reversed(self.pile), None)

    @property
    def just_taken(self) -> str | None:
        """The card taken from the pile this turn, which cannot go straight back."""
        return _name(self._table["taken"])

    @property
    def stock_size(self) -> int:
        return int(self._table["stock"])

    @property
    def rival_known(self) -> tuple[str, ...]:
        """The cards that the other seat took from the pile and still holds."""
        return card_names(self._table["known"][1 - self.seat])

    @property
    def unseen(self) -> tuple[str, ...]:
        """The cards that are in the stock or hidden in the other hand."""
        return card_names(unseen(self.data[0]))

    @property
    def history(self) -> tuple[Event, ...]:
        rows = self.data[0]["log"][: self._table["moves"]].tolist()
        return tuple(Event(seat, MOVE_NAMES[action], _name(card)) for seat, action, card in rows)

    @property
    def rounds_played(self) -> int:
        """How many rounds of the match have finished."""
        return int(self.data[0]["rounds"])

    @property
    def past_rounds(self) -> tuple[PastRound, ...]:
        """The latest 16 finished rounds, oldest first."""
        record, rival = self.data[0], 1 - self.seat
        rows = record["past"][: record["remembered"]]
        columns = (
            [_ENDINGS[kind] for kind in rows["kind"].tolist()],
            rows["points"].tolist(),
            *(map(_seat, rows[name].tolist()) for name in ("winner", "knocker")),
            rows["turns"].tolist(),
            [card_names(cards) or None for cards in rows["shown"][:, rival].tolist()],
            *(map(card_names, rows[name][:, rival].tolist()) for name in ("took", "threw")),
        )
        return tuple(map(PastRound._make, zip(*columns, strict=True)))

    def to_text(self) -> str:
        """The rules, all that this seat knows, and its legal moves, in English."""
        return "\n".join(_text_lines(self))

    def find_move(self, reply: str) -> str | None:
        """The legal move that a reply marks as its answer, as in `Move: draw`, or else None."""
        return find_move(reply, self.legal_moves(), self.top_discard)

    def legal_actions(self) -> list[int]:
        """The ids of the legal moves. There are none while this seat waits."""
        out = np.empty(ACTIONS, np.int8)
        return out[: _list_own_legal(self.data, out)].tolist()

    def legal_moves(self) -> list[str]:
        return [MOVE_NAMES[action] for action in self.legal_actions()]

    def objection(self, action: int) -> str:
        """Why this seat may not play an action that is not among its legal ones."""
        return f"cannot play '{MOVE_NAMES[action]}': {self._reason_against(action)}"

    def _reason_against(self, action: int) -> str:
        if self.to_move is None:
            return "the match is over" if self.phase == Phase.MATCH_OVER else "the round is over"
        if self.to_move != self.seat:
            return "it is the other player's turn"
        if self.phase == Phase.MUST_DRAW:
            return "both players passed the upcard, so you must draw from the stock"
        if self.phase == Phase.DRAW:
            return "draw from the stock or take the top discard first"
        if self.phase != Phase.DISCARD:
            return "take the opening upcard or pass"
        if action in (DRAW, TAKE, PASS):
            return "you have drawn already, so discard or knock"
        if action == BIG_GIN and self.rules.big_gin:
            return f"not all {len(self.hand)} cards are in melds"
        if action == BIG_GIN:
            return "these rules have no big gin"
        name = CARD_NAMES[action % CARDS]
        if name not in self.hand:
            return f"{name} is not in your hand"
        if name == self.just_taken:
            return f"{name} was just taken from the discard pile and cannot go back this turn"
        left = melds.deadwood(self._hand ^ int(BIT[action - KNOCK]))
        return f"that leaves {left} deadwood, and the limit is {self.knock_limit}"


def _text_lines(view: View) -> Iterator[str]:
    seat, rules, scores = view.seat, view.rules, view.scores
    yield rules_text(rules, view.knock_limit)
    yield f"\nScore: you {scores[seat]}, the rival {scores[1 - seat]}."
    past = view.past_rounds
    for number, each in enumerate(past, view.rounds_played - len(past) + 1):
        yield f"Round {number}: {_past_text(each, seat)}"
    dealer = "The rival" if view.first == seat else "You"
    doubled = " Its points count double." if view.multiplier == 2 else ""
    yield f"\n{dealer} dealt this round, and the upcard was {view.opening_upcard}.{doubled}"
    yield f"You were dealt: {_listed(view.dealt)}"
    moves = [_event_text(event, seat) for event in view.history]
    yield f"Moves so far: {', '.join(moves) or 'none'}"
    yield f"Discard pile, top card last: {_listed(view.pile)}"
    yield f"Cards in the stock: {view.stock_size}"
    yield f"The rival is known to hold: {_listed(view.rival_known)}"
    hand = view.arrangement
    groups = [*(f"[{' '.join(meld)}]" for meld in hand.melds), *hand.unmelded]
    yield f"Your hand, with melds in brackets: {_listed(groups)} (deadwood {hand.deadwood})"
    if view.to_move == seat:
        yield f"\n{HOW_TO_ANSWER}\nLegal moves: {', '.join(view.legal_moves())}"
    else:
        yield "\nThe round is over." if view.to_move is None else "\nIt is the rival's turn."


def _listed(cards: Iterable[str]) -> str:
    return " ".join(cards) or "nothing"


def _event_text(event: Event, seat: int) -> str:
    mover = "you" if event.seat == seat else "rival"
    shows_card = event.card and event.card not in event.move
    return f"{mover} {event.move} {event.card}" if shows_card else f"{mover} {event.move}"


def _past_text(past: PastRound, seat: int) -> str:
    winner = "you" if past.winner == seat else "the rival"
    ending = "void" if past.kind == Ending.VOID else f"{winner} won {past.points} by {past.kind}"
    showed = f", and showed {_listed(past.rival_hand)}" if past.rival_hand else ""
    return (
        f"{ending} after {past.turns} discards. The rival took {_listed(past.rival_took)}, "
        f"threw {_listed(past.rival_threw)}{showed}."
    )


ViewsLike: TypeAlias = View | Sequence[View] | state.Views


def as_views(views: ViewsLike) -> state.Views:
    """A batch of view records, from a `View`, a list of them, or such a batch."""
    if isinstance(views, View):
        return views.data
    if isinstance(views, np.ndarray) and views.dtype == state.VIEW and views.ndim == 1:
        return views
    if not isinstance(views, list | tuple) or not all(isinstance(each, View) for each in views):
        raise GinError(f"expected a View, a list of them or an array of views, not {quote(views)}")
    batch = state.blank_views(len(views))
    for index, view in enumerate(views):
        batch[index] = view.data[0]
    return batch


def require_full_games(views: state.Views, who: str) -> None:
    """`require_full_game` for each view of a batch."""
    for index in np.unique(views["table"]["rules"][list(SIZES)], return_index=True)[1]:
        require_full_game(rules_in(views[index]["table"]), who)
