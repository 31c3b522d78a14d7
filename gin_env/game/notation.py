"""Cards and moves as text. Output is `As` and `discard Td`; input is forgiving."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from numbers import Integral
from typing import TypeAlias

from ..core.actions import ACTIONS, BIG_GIN, DISCARD, DRAW, KNOCK, PASS, TAKE
from ..core.cards import BIT, CARDS, FULL_DECK, RANKS
from ..errors import IllegalMoveError, NotationError, quote

CardLike: TypeAlias = str | int
CardsLike: TypeAlias = str | Iterable[CardLike]

RANK_LETTERS = "A23456789TJQK"
SUIT_LETTERS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
CARD_NAMES = tuple(rank + suit for suit in SUIT_LETTERS for rank in RANK_LETTERS)
MOVE_NAMES = (
    *(f"discard {name}" for name in CARD_NAMES),
    *(f"knock {name}" for name in CARD_NAMES),
    *("draw", "take", "pass", "big-gin"),
)

_BITS: list[int] = BIT.tolist()
_CARD_OF_BIT = {bit: card for card, bit in enumerate(_BITS)}
_ACTION_IDS = {name: action for action, name in enumerate(MOVE_NAMES)}
_PLAIN_MOVES = {"draw": DRAW, "take": TAKE, "pass": PASS, "biggin": BIG_GIN}
_CARD_MOVES = {"discard": DISCARD, "knock": KNOCK}
# Phones add a variation selector after a suit symbol, and copied text has zero-width spaces.
PLAIN_SUITS = str.maketrans(SUIT_SYMBOLS + "♧♢♡♤", SUIT_LETTERS * 2, "\ufe0e\ufe0f")
# Brackets are how melds are printed, and with quotes how lists are.
_SEPARATORS = re.compile(r"""[\s,;|()\[\]{}'"\u200b\ufeff]+""")
_SPELLINGS = {
    spelling: card
    for card, name in enumerate(map(str.lower, CARD_NAMES))
    for rank in (name[0], name[0].replace("t", "10"))
    for spelling in (rank + name[1], name[1] + rank)
}
_DASHES = re.compile("[-‐‑–—]")
_RANK, _SUIT = "(?:10|[2-9atjqk])", "[cdhs]"
_RUN_TOGETHER = [re.compile(card) for card in (_RANK + _SUIT, _SUIT + _RANK)]


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().translate(PLAIN_SUITS)


def _words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def _is_integer(value: object) -> bool:
    # The test against an abstract class is slow, and most values do not need it.
    return type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool))


def parse_card(card: CardLike) -> int:
    """The id of a card given as `Td`, `td`, `10d`, `10♦`, `♦10`, or as an id."""
    if isinstance(card, str):
        # Most cards are written plainly, and tidying the text is slow.
        text = card.lower()
        found = _SPELLINGS.get(text if text in _SPELLINGS else "".join(_words(_plain(card))))
        if found is not None:
            return found
    elif _is_integer(card) and 0 <= card < CARDS:
        return int(card)
    raise NotationError(f"{quote(card)} is not a card; write a rank and a suit, like As or 10d")


def _card_words(text: str) -> Iterator[str]:
    """Cards may also be joined by dashes or slashes, or run together as in `A♠2♠3♠`."""
    for group in _words(re.sub("[/+·]", " ", text)):
        words = [word for word in _DASHES.split(group) if word]
        ends = [_SPELLINGS.get(_plain(word)) for word in words[:3]]
        match ends:
            case [int(low), int(high)] if low // RANKS == high // RANKS and abs(high - low) > 1:
                raise NotationError(f"{quote(group)} may be a run or two cards; write each card")
        for word in words:
            plain = _plain(word)
            splits = (card.findall(plain) for card in _RUN_TOGETHER)
            yield from next((cards for cards in splits if "".join(cards) == plain), [word])


def parse_cards(cards: CardsLike) -> list[int]:
    """The ids of distinct cards, in order, from a list or from text with any usual separator."""
    if not isinstance(cards, Iterable) or isinstance(cards, bytes):
        raise NotationError(f"{quote(cards)} is not a list of cards")
    ids: list[int] = []
    for word in _card_words(cards) if isinstance(cards, str) else cards:
        card = parse_card(word)
        if card in ids:
            raise NotationError(f"duplicate card {CARD_NAMES[card]}")
        ids.append(card)
    return ids


def check_in_play(cards: Iterable[int], in_play: Collection[int]) -> None:
    """Refuse a card that a small game's deck lacks."""
    if len(in_play) < CARDS and (absent := sorted(set(cards).difference(in_play))):
        raise NotationError(f"{CARD_NAMES[absent[0]]} is not in this deck of {len(in_play)} cards")


def parse_deck(deck: CardsLike, in_play: Collection[int] = range(CARDS)) -> list[int]:
    ids = parse_cards(deck)
    check_in_play(ids, in_play)
    if len(ids) != len(in_play):
        missing = quote(" ".join(CARD_NAMES[card] for card in in_play if card not in ids))
        raise NotationError(f"a deck needs {len(in_play)} cards, not {len(ids)}; missing {missing}")
    return ids


def parse_decks(decks: Iterable[CardsLike] | None, in_play: Collection[int]) -> list[list[int]]:
    if isinstance(decks, str) or not isinstance(decks, Iterable | None):
        raise NotationError(f"decks must be a list of decks, not {quote(decks)}; put it in a list")
    return [] if decks is None else [parse_deck(deck, in_play) for deck in decks]


def parse_move(move: str | int) -> int:
    """The action id of a move given as text or as an id."""
    if not isinstance(move, str):
        if _is_integer(move) and 0 <= move < ACTIONS:
            return int(move)
        raise IllegalMoveError(f"{quote(move)} is not an action; ids run from 0 to {ACTIONS - 1}")
    if move in _ACTION_IDS:
        return _ACTION_IDS[move]
    words = _words(unicodedata.normalize("NFKC", move).rstrip(". "))
    verb, *rest = words or [""]
    if verb.lower() in _CARD_MOVES and rest:
        try:
            return _CARD_MOVES[verb.lower()] + parse_card(" ".join(rest))
        except NotationError as error:
            raise IllegalMoveError(str(error)) from None
    plain = re.sub("[_-]", "", "".join(words).lower())
    if plain in _PLAIN_MOVES:
        return _PLAIN_MOVES[plain]
    raise IllegalMoveError(
        f"{quote(move)} is not a move; use draw, take, pass, discard CARD, knock CARD or big-gin"
    )


def to_bitboard(cards: Iterable[int]) -> int:
    return sum(_BITS[card] for card in cards)


def card_ids(bitboard: int) -> list[int]:
    """The ids in a bitboard, lowest first."""
    bits, ids = int(bitboard) & FULL_DECK, []
    while bits:
        ids.append(_CARD_OF_BIT[bits & -bits])
        bits &= bits - 1
    return ids


def card_names(bitboard: int) -> tuple[str, ...]:
    """The names in a bitboard, by suit and then by rank."""
    return tuple([CARD_NAMES[card] for card in card_ids(bitboard)])


def card_value(card: CardLike) -> int:
    return min(parse_card(card) % RANKS + 1, 10)


def pretty_card(card: CardLike) -> str:
    """A card for people to read: `10♦`."""
    suit, rank = divmod(parse_card(card), RANKS)
    return RANK_LETTERS[rank].replace("T", "10") + SUIT_SYMBOLS[suit]
