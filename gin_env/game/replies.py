"""The move that a reply in free English settles on.

Every phrase that names a move is a mention. Those that are denied, doubted or about the rival do
not count. Of the rest, a labelled answer outranks a stressed one, which outranks a plain one.
Mentions of the top rank must agree, unless the last is plainly a conclusion.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from ..core.actions import BIG_GIN, DRAW, KNOCK, PASS, TAKE
from ..errors import GinError, NotationError, quote
from .hands import deadwood
from .notation import CARD_NAMES, MOVE_NAMES, PLAIN_SUITS, RANK_LETTERS, SUIT_SYMBOLS, parse_card
from .view import Phase, View

MAX_REPLY_LENGTH = 2**20

_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = dict(zip(_RANK_WORDS.split(), RANK_LETTERS, strict=True))
_RANK, _SUIT, _NAMED_RANK = "(?:10|[2-9atjqk])", f"[{SUIT_SYMBOLS}♧♢♡♤]", "|".join(_RANKS)
_END = r"(?= ?(?:[^\w ']|$))"
_CARD = (
    rf"(?:(?:{_NAMED_RANK}|{_RANK})(?: of)? (?:club|diamond|heart|spade)s?|{_NAMED_RANK}"
    # In lower case, the ace of spades is also an English word.
    rf"|{_RANK} ?{_SUIT}|{_SUIT}{_RANK}|(?!(?-i:as) (?!and\b)\w){_RANK}[cdhs])(?!\w)"
)
_THE = r"""[ :=(\["'-]*(?:(?:the|my|a|an|card|away|of) )*"""
_GET = r"(?:draw(?:ing)?|tak(?:e|ing)|pick(?:ing)?(?: up)?|grab(?:bing)?)"
_FROM = r" (?:(?:a|the|one|new|top|fresh|card|from|off|of) )*"
_STOP = rf"(?:{_END}|(?= (?:and|or|now|here|instead|because|since|so|as|is|this turn)\b))"
_MENTION = re.compile(
    rf"""\b(?:(?P<big_gin>big[ _-]?gin)
    |(?P<draw>{_GET}{_FROM}(?:stock(?: ?pile)?|deck|draw pile|face.down)\b)
    |(?P<take>{_GET}{_FROM}(?:up.?card|face.up|discard(?:ed)?|pile)\b
    |pick(?:ing)? (?:it )?up{_STOP})
    |{_GET}{_THE}(?P<taken>{_CARD})
    |(?P<plain_take>tak(?:e|ing)(?: it| the top card)?{_STOP})
    |(?P<plain_draw>draw(?:ing)?(?: a(?: new| fresh)? card| blind)?{_STOP})
    |(?P<passes>pass(?:ing)?(?:{_STOP}|(?= (?:on|the|it)\b)))
    |(?:discard|throw|toss|drop|dump|ditch|shed)(?:p?ing)?{_THE}(?P<thrown>{_CARD})
    |(?:knock(?:ing)?|gin)(?: with| on)?{_THE}(?P<knocked>{_CARD})
    |(?P<knock>(?:knock(?:ing)?|gin)(?:{_STOP}|(?= (?:by|with|discarding)\b))))
    """.replace("\n    ", ""),
    re.IGNORECASE,
)


def _words(choices: str, before: str = r"\b", after: str = r"\b") -> re.Pattern[str]:
    return re.compile(f"{before}(?:{choices}){after}", re.IGNORECASE)


_CLAUSE_BREAK = _words(r"[.!?;,\n—–]|\s-\s|\b(?:but|so|therefore|because|since)\b", "", "")
_SENTENCE_BREAK = _words(r"[.!?\n]", "", "")
_DENIED = _words(r"not(?! sure)|never|cannot|\w+n't|avoid\w*|instead of|rather than|than|without")
_DOUBTED = _words(
    "could|can|might|may|if|unless|whether|either|or|maybe|perhaps|consider\\w*|tempt\\w+|option"
    "|alternative\\w*|sure|rival|opponent|they|he|she|hop(?:e|ing)|wait to|before|after|until"
)
_DOUBTED_AFTER = re.compile(
    rf"\W*or\b|(?: and|,| ?/)? (?:the )?{_CARD} ?(?:[.\n]|$)|[ )]*(?:would|could|might|later"
    r"|next turn|isn't|(?:is|seems|looks) (?:too |an? )?"
    r"(?:not|bad|wrong|worse|risky|dangerous|mistake|tempting|illegal|option|possible))\b",
    re.IGNORECASE,
)
_NOT_A_CHOICE = _words(r"or\W*|(?:a|the|top|next|last|first|each|good|lucky|of|for) ", after="$")
_LABEL = _words(
    r"(?:answer|move|action|decision|choice)(?: is\b|\W{0,2}[:=>])|boxed\{(?:\\text\{)?",
    after=r"\W*(?:i(?:'ll| will)? |to )?$",
)
_RESOLVED = _words(
    "i'll|i will|i'd|i would|i should|i'm going to|choose|decided?|best|let's|go with"
    "|so(?! far)|therefore|thus|actually|instead|wait|final\\w*"
)
_LIST_ITEM = re.compile(r"(?:^|\n) ?(?:[-*•+] |\d+[.)]|option\b)[^\n]*$", re.IGNORECASE)
_JOINS = re.compile(
    r"(?:\W|\b(?:and|then|to|by|with|go|declare|call|i|ll|will|now|\d+|deadwood)\b)*", re.IGNORECASE
)
_THOUGHTS = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*", re.DOTALL | re.IGNORECASE)
_STRESS = re.compile(r"(?<!\S)\*(?= )|([*`]+|__)")
_CONTEXT = 160
_PLAIN, _STRESSED, _LABELLED = range(3)


@dataclass(frozen=True)
class _Mention:
    action: int | None
    """None if it names no one move, as "knock" may not."""
    is_due: bool
    """Whether it is the kind of move that the player has to choose now."""
    is_bare_knock: bool
    start: int
    end: int
    rank: int = _PLAIN
    is_resolved: bool = False
    is_denied: bool = False


def find_move(view: View, reply: str) -> str | None:
    if not isinstance(reply, str):
        raise GinError(f"a reply must be text, not {quote(reply)}")
    if len(reply) > MAX_REPLY_LENGTH:
        raise GinError(f"a reply is over the limit of {MAX_REPLY_LENGTH:,} characters")
    text, stressed = _plain_text(reply)
    legal = view.legal_actions()
    if bare := re.fullmatch(rf"[\"']?({_CARD})[\"'.!]*", text, re.IGNORECASE):
        card = _card(bare[1], view.hand)
        action = None if card is None or KNOCK + card in legal else card
    else:
        action = _settle(text, _with_knocks_joined(text, _mentions(view, text, stressed)))
    return MOVE_NAMES[action] if action in legal else None


def _plain_text(reply: str) -> tuple[str, set[int]]:
    """Without thoughts or Markdown, and the places at which bold or code began."""
    text = _THOUGHTS.sub("", unicodedata.normalize("NFKC", reply))
    text = re.sub("[\ufe0e\ufe0f\u200b\ufeff]", "", text).replace("’", "'")
    text = re.sub(r"[^\S\n]+", " ", text).strip()
    pieces, stressed, length, is_open = [], set(), 0, False
    for place, piece in enumerate(_STRESS.split(text)):
        if place % 2 and piece:
            is_open = not is_open
            stressed.update([length] * is_open)
        else:
            pieces.append("-" if piece is None else piece)  # None was a bullet.
            length += len(pieces[-1])
    return "".join(pieces), stressed


def _card(words: str, among: tuple[str, ...]) -> int | None:
    """A rank alone, as in "the king", names a card if only one of `among` has it."""
    rank, *suit = words.lower().replace(" of ", " ").translate(PLAIN_SUITS).split()
    name = _RANKS.get(rank, rank) + "".join(word[0] for word in suit)
    if rank in _RANKS and not suit:
        fitting = [card for card in among if card[0] == name]
        return CARD_NAMES.index(fitting[0]) if len(fitting) == 1 else None
    with suppress(NotationError):  # Ignoring case lets in a few letters of other alphabets.
        return parse_card(name)
    return None


def _named(found: re.Match[str], view: View, legal: list[int]) -> tuple[int | None, bool]:
    """The action, and whether such a move is due."""
    kind, is_discarding = found.lastgroup, view.phase == Phase.DISCARD
    if kind in ("thrown", "knocked"):
        card = _card(found[kind], view.hand)
        return None if card is None else card + KNOCK * (kind == "knocked"), is_discarding
    if kind == "knock":
        knocks = [action for action in legal if KNOCK <= action < DRAW]
        if found[0].lower() == "gin":
            rests = {each: set(view.hand) - {CARD_NAMES[each - KNOCK]} for each in knocks}
            knocks = [each for each, rest in rests.items() if deadwood(rest) == 0]
        return knocks[0] if len(knocks) == 1 else None, bool(knocks)
    if kind == "taken":
        card = _card(found[kind], view.pile[-1:])
        is_top = card is not None and CARD_NAMES[card] == view.top_discard
        return TAKE if is_top else None, not is_discarding
    action = {"big_gin": BIG_GIN, "passes": PASS, "draw": DRAW, "plain_draw": DRAW}.get(
        kind or "", TAKE
    )
    return action, action in legal


def _mentions(view: View, text: str, stressed: set[int]) -> Iterator[_Mention]:
    legal = view.legal_actions()
    for found in _MENTION.finditer(text):
        start, end = found.span()
        before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
        clause, sentence = _CLAUSE_BREAK.split(before)[-1], _SENTENCE_BREAK.split(before)[-1]
        mention = _Mention(*_named(found, view, legal), found.lastgroup == "knock", start, end)
        is_labelled, stop = bool(_LABEL.search(before)), _SENTENCE_BREAK.search(after)
        if _DOUBTED_AFTER.match(after) or (stop and stop[0] == "?"):
            if is_labelled:
                yield replace(mention, action=None, rank=_LABELLED)
        elif is_labelled:
            yield replace(mention, rank=_LABELLED, is_resolved=True)
        elif _DENIED.search(clause):
            yield replace(mention, is_denied=True)
        elif not _DOUBTED.search(clause) and not _NOT_A_CHOICE.search(before):
            is_alone = not re.search(r"\w", sentence + after[: stop.start() if stop else None])
            is_resolved = bool(_RESOLVED.search(sentence))
            stands_out = is_alone or not stressed.isdisjoint(range(start - len(clause), start + 1))
            is_stressed = is_resolved or (stands_out and not _LIST_ITEM.search(before))
            rank = _STRESSED if is_stressed else _PLAIN
            yield replace(mention, rank=rank, is_resolved=is_resolved)


def _with_knocks_joined(text: str, mentions: Iterator[_Mention]) -> list[_Mention]:
    """Both "discard 8s and knock" and "knock, throwing 8s" are one move."""
    joined: list[_Mention] = []
    for mention in mentions:
        pair = [each for each in (*joined[-1:], mention) if not each.is_denied]
        cards = [each.action for each in pair if each.action is not None and each.action < KNOCK]
        is_a_pair = cards and any(each.is_bare_knock for each in pair)
        if is_a_pair and _JOINS.fullmatch(text, pair[0].end, mention.start):
            leader = max(pair, key=lambda each: each.rank)
            joined[-1] = replace(
                leader, action=KNOCK + cards[0], is_due=True, is_bare_knock=False, end=mention.end
            )
        else:
            joined.append(mention)
    return joined


def _settle(text: str, mentions: list[_Mention]) -> int | None:
    affirmed = [each for each in mentions if not each.is_denied]
    if any(each.action in range(KNOCK, DRAW) for each in affirmed):
        # "Gin! I knock with the king" names one move.
        affirmed = [each for each in affirmed if not each.is_bare_knock or each.action is not None]
    due = [each for each in affirmed if each.is_due]
    if not due:
        return None
    top = max(each.rank for each in due)
    # A move for another moment is usually a plan. Given as the answer, it is an illegal one.
    if any(
        each.rank > top and (each.rank == _LABELLED or not each.is_resolved) for each in affirmed
    ):
        return None
    *earlier, last = (each for each in due if each.rank == top)
    if others := [each for each in earlier if each.action != last.action]:
        gap = text[others[-1].end : last.start]
        is_conclusion = top == _LABELLED or (last.is_resolved and _RESOLVED.search(gap))
        ends_the_reply = top > _PLAIN and not re.search(r"\w", text[last.end :])
        follows_prose = _SENTENCE_BREAK.search(gap) and re.search(r"\w", gap)
        if not (is_conclusion or (ends_the_reply and follows_prose)):
            return None
    later = (each for each in mentions if each.start > last.start)
    return (
        None
        if any(each.is_denied and each.action == last.action for each in later)
        else last.action
    )
