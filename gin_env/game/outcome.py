"""How a round and a match ended, and `settle`, which scores any two hands."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from ..core import melds
from ..core.scoring import layable, multiplier, score_showdown
from ..core.state import VOID, ResultRecord, blank_games
from ..core.table import open_table
from ..errors import IllegalMoveError, NotationError
from .hands import Arrangement, Meld
from .notation import CardLike, CardsLike, card_names, check_in_play, parse_cards, to_bitboard
from .rules import RulesLike, resolve_rules


class Ending(StrEnum):
    """How a round ended, in the order of the engine's codes: `list(Ending)[result["kind"]]`."""

    KNOCK = "knock"
    UNDERCUT = "undercut"
    GIN = "gin"
    BIG_GIN = "big-gin"
    VOID = "void"


@dataclass(frozen=True)
class Outcome:
    kind: Ending
    points: int
    winner: int | None
    """A seat, or None for a void round. In `settle`, the knocker is seat 0."""
    knocker: int | None
    hands: tuple[Arrangement, Arrangement]
    """Each seat's final cards. The defender's are without the layoffs."""
    layoffs_by_meld: tuple[tuple[str, ...], ...] = ()
    """The cards laid off on each of `melds`."""
    multiplier: int = 1
    """2 in a round that `spades_double` doubled. It is already in `points`."""

    @property
    def melds(self) -> tuple[Meld, ...]:
        """The knocker's melds."""
        return () if self.knocker is None else self.hands[self.knocker].melds

    @property
    def layoffs(self) -> tuple[str, ...]:
        return tuple(card for cards in self.layoffs_by_meld for card in cards)

    @property
    def knocker_deadwood(self) -> int | None:
        return None if self.knocker is None else self.hands[self.knocker].deadwood

    @property
    def defender_deadwood(self) -> int | None:
        """The defender's deadwood after layoffs."""
        return None if self.knocker is None else self.hands[1 - self.knocker].deadwood

    @classmethod
    def from_record(cls, result: ResultRecord, hands: list[int], times: int = 1) -> "Outcome":
        """Read the engine's result, given both seats' final bitboards and the multiplier."""
        if result["kind"] == VOID:
            both = (Arrangement.best(hands[0]), Arrangement.best(hands[1]))
            return cls(Ending.VOID, 0, None, None, both, multiplier=times)
        knocker, layoffs = int(result["knocker"]), int(result["layoffs"])
        shown = Arrangement.around(hands[knocker], int(result["knocker_sets"]))
        defended = Arrangement.best(hands[1 - knocker] ^ layoffs)
        return cls(
            kind=list(Ending)[int(result["kind"])],
            points=int(result["points"]),
            winner=int(result["winner"]),
            knocker=knocker,
            hands=(defended, shown) if knocker else (shown, defended),
            layoffs_by_meld=_place_layoffs(shown.melds, layoffs),
            multiplier=times,
        )


class Tally(NamedTuple):
    """One seat's column of the final score sheet. Each field is in points."""

    points: int
    """The points won in rounds, plus any score at which the match began."""
    shutout: int
    boxes: int
    game: int

    @property
    def total(self) -> int:
        return sum(self)


def _place_layoffs(shown: tuple[Meld, ...], layoffs: int) -> tuple[tuple[str, ...], ...]:
    placed = [0] * len(shown)
    # Runs come last and choose first: a chain may need a card that would also fit a set.
    for index in reversed(range(len(shown))):
        meld = to_bitboard(parse_cards(shown[index]))
        placed[index] = layable(melds.set_cards(meld), melds.run_cards(meld), layoffs)
        layoffs ^= placed[index]
    return tuple(map(card_names, placed))


def settle(
    knocker: CardsLike,
    defender: CardsLike,
    rules: RulesLike = "standard",
    discards: CardsLike = (),
    upcard: CardLike | None = None,
) -> Outcome:
    """Score a knock with a whole hand, or big gin with one card more, against the defender's hand.

    `discards` is the pile, which the knocker uses to choose between equally good melds. With the
    opening `upcard`, the rules that depend on it apply.
    """
    in_force = resolve_rules(rules)
    own, other, pile = parse_cards(knocker), parse_cards(defender), parse_cards(discards)
    opening, size = parse_cards([] if upcard is None else [upcard]), in_force.hand_size
    everywhere = parse_cards(own + other + pile)  # No card may be in two places.
    check_in_play(everywhere + opening, in_force.deck)
    if len(own) not in (size, size + 1):
        needed = f"{size} cards, or {size + 1} for big gin"
        raise NotationError(f"the knocker needs {needed}, not {len(own)}")
    if len(other) != size:
        raise NotationError(f"the defender needs {size} cards, not {len(other)}")
    hands = [to_bitboard(own), to_bitboard(other)]
    game = blank_games(1)[0]
    table = game["table"]
    table["rules"], table["knock_limit"] = in_force.to_record(), in_force.knock_limit
    if opening:
        open_table(table, 0, *opening)
    game["hands"], table["pile_cards"] = hands, to_bitboard(pile)
    left, limit = melds.deadwood(hands[0]), table["knock_limit"]
    if len(own) > size and not in_force.big_gin:
        raise IllegalMoveError(f"these rules have no big gin, so the knocker needs {size} cards")
    if len(own) > size and left:
        needed = f"all {size + 1} cards in melds"
        raise IllegalMoveError(f"big gin needs {needed}, but {left} deadwood is left")
    if left > limit:
        raise IllegalMoveError(f"cannot knock with {left} deadwood; the limit is {limit}")
    score_showdown(game["result"], table, 0, hands[0], hands[1])
    return Outcome.from_record(game["result"], hands, multiplier(table))
