"""From what a person types to what they mean."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from enum import Enum, auto

from gin_env.errors import GinError, NotationError, quote
from gin_env.game.hands import deadwood
from gin_env.game.notation import CARD_NAMES, RANK_LETTERS, parse_card, parse_move, pretty_card
from gin_env.game.view import Phase, View


class Command(Enum):
    HINT = auto()
    MAP = auto()
    HISTORY = auto()
    SCORE = auto()
    TERMS = auto()
    FIGURES = auto()
    TABLE = auto()
    RULES = auto()
    HELP = auto()
    NEW = auto()
    QUIT = auto()
    YES = auto()
    NO = auto()


@dataclass(frozen=True)
class Move:
    """A legal move."""

    text: str
    in_full: bool = False
    """Typed as records write it, and so hardly by a slip."""
    guessed: bool = False
    """The player left the card to us."""


@dataclass(frozen=True)
class Review:
    round_number: int | None = None
    """From 1. None is the last finished round."""
    whole_match: bool = False


def _by_spelling(spellings: dict[str, str]) -> dict[str, str]:
    return {word: name for name, others in spellings.items() for word in (name, *others.split())}


_COMMANDS = _by_spelling(
    {
        "hint": "h",
        "map": "m beliefs",
        "history": "l log discards",
        "score": "scores",
        "terms": "glossary",
        "figures": "",
        "table": "hand look show",
        "rules": "",
        "help": "?",
        "new": "",
        "quit": "q exit",
        "yes": "y",
        "no": "n",
    }
)
_VERBS = _by_spelling(
    {
        "draw": "s stock deck",
        "take": "t pile upcard pickup",
        "pass": "p",
        "discard": "throw drop",
        "knock": "k",
        "gin": "g",
        "big-gin": "biggin bg",
    }
)
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_CARD_WORDS = {
    **dict(zip(_RANK_WORDS.split(), RANK_LETTERS.lower(), strict=True)),
    **{suit + end: suit[0] for suit in ("club", "diamond", "heart", "spade") for end in ("", "s")},
    **dict.fromkeys(("the", "of", "from", "with"), ""),
    "10": "t",
}


def understand(line: str, view: View) -> Command | Move | Review:
    """Raise a `GinError` that says what is wrong unless the line is a command or a legal move."""
    typed = re.sub(r"big[\s_-]*gin", "big-gin", line.lower().lstrip("\ufeff"))
    words = re.findall(r"[^\s,.!]+", typed) or ["table"]
    if len(words) == 1 and words[0] in _COMMANDS:
        return Command[_COMMANDS[words[0]].upper()]
    if words[0] in ("r", "review"):
        return _review(" ".join(words[1:]))
    verb, rest = _split(words, view)
    if verb in ("draw", "take", "pass"):
        move = _drawing_move(verb, rest, view)
    elif view.phase != Phase.DISCARD:
        raise GinError(_objection("big-gin", view))
    elif verb == "big-gin" or (verb != "discard" and not rest and claims_big_gin(view)):
        move = "big-gin"
    elif rest:
        move = _throw(verb, _card_in_hand(rest, view), view)
    elif verb == "discard":
        raise GinError(f"say which card, as in: discard {view.hand[-1]}")
    else:
        return Move(_throw(verb, best_throw(view), view), guessed=True)
    if move not in view.legal_moves():
        raise GinError(_objection(move, view))
    return Move(move, in_full=len(words) == len(move.split()) and words[0] == move.split()[0])


def claims_big_gin(view: View) -> bool:
    """Whether big gin is legal, and pays no less than any plain gin that the hand also holds."""
    if "big-gin" not in view.legal_moves():
        return False
    rules = view.rules
    return rules.big_gin_bonus >= rules.gin_bonus or deadwood_without(best_throw(view), view) > 0


def deadwood_without(card: str, view: View) -> int:
    return deadwood(other for other in view.hand if other != card)


def best_throw(view: View) -> str:
    """A card that may be thrown now and leaves the least deadwood."""
    allowed = (card for card in view.hand if card != view.just_taken)
    return min(allowed, key=lambda card: deadwood_without(card, view))


def _review(what: str) -> Review:
    if what in ("match", "all"):
        return Review(whole_match=True)
    if found := re.fullmatch(r"(?:round ?)?([0-9]{1,6})?", what):
        return Review(int(found[1]) if found[1] else None)
    raise GinError(f"review takes a round's number or the word match, not {quote(what)}")


def _split(words: list[str], view: View) -> tuple[str, list[str]]:
    """The verb, which may be left out or run into its card, and the words after it."""
    first, *rest = words
    discarding = view.phase == Phase.DISCARD
    # `k h` is a king, but `d 7` and `d k` are discards.
    if first != "d" and (card := _card(words)):
        return "take" if card == view.top_discard and not discarding else "discard", words
    if first == "d":
        return "discard" if discarding or _card(rest) else "draw", rest
    if first in _VERBS:
        return _VERBS[first], rest
    if first[0] in "dk" and _card([first[1:], *rest]):
        return _split([first[0], first[1:], *rest], view)
    if _rank(words):
        return "discard", words
    if first[0].isdigit():
        raise _not_a_card(words)
    spelt_out = [word for word in (*_VERBS, *_COMMANDS, "review") if len(word) > 2]
    for nearest in get_close_matches(first[:40], spelt_out, n=1):
        meant = nearest if nearest in _COMMANDS else " ".join([nearest, *rest])
        raise GinError(f"{quote(first)} is not a command; did you mean {quote(meant)}?")
    raise GinError(f"{quote(' '.join(words))} is not a move or a command; type help for the list")


def _joined(words: list[str]) -> str:
    return "".join(_CARD_WORDS.get(word, word) for word in words)


def _card(words: list[str]) -> str | None:
    try:
        return CARD_NAMES[parse_card(_joined(words))]
    except NotationError:
        return None


def _rank(words: list[str]) -> str | None:
    letter = _joined(words).upper()
    return letter if len(letter) == 1 and letter in RANK_LETTERS else None


def _not_a_card(words: list[str]) -> GinError:
    return GinError(
        f"{quote(' '.join(words))} is not a card; write a rank and a suit, like 7h or 10d"
    )


def _card_in_hand(words: list[str], view: View) -> str:
    if card := _card(words):
        return card
    rank = _rank(words)
    if rank is None:
        raise _not_a_card(words)
    held = [card for card in view.hand if card[0] == rank]
    if not held:
        raise GinError(f"you hold no {rank.replace('T', '10')}")
    if len(held) > 1:
        raise GinError(f"which one: {' or '.join(map(pretty_card, held))}?")
    return held[0]


def _drawing_move(verb: str, rest: list[str], view: View) -> str:
    source = _joined(rest)
    if not source or view.phase == Phase.DISCARD:
        return verb
    if _card(rest) == view.top_discard or source == "discard" or _VERBS.get(source) == "take":
        return "pass" if verb == "pass" else "take"
    if verb != "pass" and _VERBS.get(source) == "draw":
        return "draw"
    raise GinError(
        f"the card on offer is {pretty_card(view.pile[-1])}, not {quote(' '.join(rest))}"
    )


def _throw(verb: str, card: str, view: View) -> str:
    if verb == "discard" or card not in view.hand:
        return f"discard {card}"
    left, limit = deadwood_without(card, view), view.knock_limit
    if left > (0 if verb == "gin" else limit):
        needed = (
            "gin needs none" if verb == "gin" or not limit else f"a knock needs {limit} or less"
        )
        raise GinError(f"throwing {pretty_card(card)} leaves {left} deadwood, and {needed}")
    return f"knock {card}"


def _objection(move: str, view: View) -> str:
    """The engine's reason, with its cards written as the table shows them."""
    reason = view.objection(parse_move(move)).partition(": ")[2]
    return re.sub(r"\b[2-9TJQKA][cdhs]\b", lambda found: pretty_card(found[0]), reason)
