"""A hand grouped into melds, for people and for Python code."""

from dataclasses import dataclass
from typing import TypeAlias

from ..core import melds
from ..core.cards import EVERY_SUIT, HAND_SIZE, RANKS
from ..errors import NotationError
from .notation import CARD_NAMES, CardsLike, card_ids, card_names, parse_cards, to_bitboard

Meld: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Arrangement:
    melds: tuple[Meld, ...]
    unmelded: tuple[str, ...]
    """The cards in no meld, lowest rank first."""
    deadwood: int

    @classmethod
    def around(cls, hand: int, sets: int) -> "Arrangement":
        """Arrange the bitboard `hand`: the cards of `sets` in sets, and the rest in any runs."""
        groups = [card_names(sets & EVERY_SUIT << rank) for rank in range(RANKS)]
        runs = melds.run_cards(hand ^ sets)
        while runs:
            # Adding the lowest bit carries through the whole of the lowest run.
            lowest_run = runs & ~(runs + (runs & -runs))
            groups.append(card_names(lowest_run))
            runs ^= lowest_run
        loose = melds.unmelded_beside(hand, sets)
        by_rank = sorted(card_ids(loose), key=lambda card: card % RANKS)
        names = tuple(CARD_NAMES[card] for card in by_rank)
        return cls(tuple(filter(None, groups)), names, melds.points(loose))

    @classmethod
    def best(cls, hand: int) -> "Arrangement":
        """Arrange a bitboard for the least deadwood."""
        return cls.around(hand, melds.best_sets(hand))


def _parse_hand(cards: CardsLike) -> int:
    ids = parse_cards(cards)
    if len(ids) > HAND_SIZE + 1:
        raise NotationError(f"a hand has at most {HAND_SIZE + 1} cards, not {len(ids)}")
    return to_bitboard(ids)


def arrange(cards: CardsLike) -> Arrangement:
    """Group up to 11 cards into the melds that leave the least deadwood."""
    return Arrangement.best(_parse_hand(cards))


def deadwood(cards: CardsLike) -> int:
    """The least deadwood of exactly these cards, with no discard."""
    return melds.deadwood(_parse_hand(cards))
