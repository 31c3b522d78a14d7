"""The move in a language model's reply.

Prose is never interpreted, since any guess at its meaning would end up in the model's score. Only
an answer that the reply marks as such is read, and all of that answer must be one move.

Every pattern here is possessive or bounded, so time grows in proportion to the reply.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from ..errors import GinError, quote
from ..storage.jsontext import object_fields, parse_json
from .notation import CARD_NAMES, PLAIN_SUITS, RANK_LETTERS, parse_card

MAX_REPLY_LENGTH = 2**20
_LONGEST_ANSWER = 200


def _braces(filling: str, depth: int = 4) -> str:
    """A pattern for balanced braces around `filling`, nested up to `depth` levels."""
    inner = f"|{_braces(filling, depth - 1)}" if depth > 1 else ""
    return rf"\{{(?:{filling}{inner})*+\}}"


_THOUGHT_TAG = re.compile(r"[<\[◁](/?)(?:think|thinking|thought|reasoning)[>\]▷]", re.IGNORECASE)
_LABEL = r"(?:move|final answer)[*_` ]*+[:：]"
_OBJECT = _braces(r'"(?:[^"\\]|\\.)*+"|[^{}"\\]')
_MARK = re.compile(
    # A label's answer may stand on the next line. One that is JSON is a mark of its own.
    rf"""^[ \t#]*+[*_`]*+{_LABEL}[\s*_`]*+(?!(?:json\s*+)?\{{\s*+")(?P<line>.*)"""
    r"|<(?:final_)?answer>(?P<tag>[^<]*+(?=</(?:final_)?answer>)|)"
    rf"|\\boxed\s*+(?P<box>{_braces('[^{}]')}|)"
    rf'|(?=\{{\s*+")(?P<json>{_OBJECT})',
    re.IGNORECASE | re.MULTILINE,
)
_BOLD_ENDING = re.compile(r"(\*\*|__)(?P<bold>[^*_]{1,200})\1[.! ]*$")
_NOT_A_CHOICE = re.compile(r"^\s*+(?:[-*+•]|\d++[.)]) |(?:\bnot|n['’]t|\bnever|\bor) $", re.I)
"""What makes bold text an item of a list, or an option that is turned down."""

_DECORATION = re.compile(
    r"</?answer>|\\(?:boxed|text\w*|math\w*|[ ,;:!()\[\]])|[*_`$(){}\[\]\"'“”‘’:\ufe0e\ufe0f]"
)
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
_RANKS = dict(zip(_RANK_WORDS.split(), RANK_LETTERS, strict=True))
_SUIT_WORD = re.compile(r"\\?(club|diamond|heart|spade)(?:suit|s)?\b")
_PILE = "(?:discard pile|pile|top discard|upcard)"
_PLAIN_MOVES = {
    "draw": "draw(?: (?:a )?card)?(?: (?:from )?(?:stock(?: pile)?|deck))?",
    "take": f"take(?: (?:from )?{_PILE})?|draw (?:from )?{_PILE}",
    "pass": "pass",
    "big-gin": "big[ -]?gin",
}
_CARD_MOVE = re.compile("(?:(discard|knock|take)(?: with)? )?(.+)")


def find_move(reply: str, legal: Sequence[str], top_discard: str | None) -> str | None:
    """The one of the `legal` moves that the reply gives as its answer, or None."""
    if not isinstance(reply, str):
        raise GinError(f"a reply must be text, not {quote(reply)}")
    if len(reply) > MAX_REPLY_LENGTH:
        raise GinError(f"a reply is over the limit of {MAX_REPLY_LENGTH:,} characters")

    def read(answer: str) -> str | None:
        return _read_answer(answer, legal, top_discard)

    text = "\n".join(_without_thoughts(reply).splitlines())
    text = re.sub("[\u200b\ufeff]", "", text).replace("\xa0", " ").strip()
    marks, last_line = _marked_answers(text), text.rpartition("\n")[2]
    if not marks:
        return read(text) or read(_bold_ending(last_line))
    *earlier, (last, answer) = marks

    # The last mark of each kind counts, as does a closing line in bold. They must all agree.
    others = {mark.lastgroup: each for mark, each in earlier if mark.lastgroup != last.lastgroup}
    if last.end() < len(text) - len(last_line) and _BOLD_ENDING.match(last_line):
        others["bold"] = last_line
    if earlier and last.lastgroup != "line":
        # With no sentence between them, two marks are a list of options and not a correction.
        gap = text[earlier[-1][0].end() : last.start()]
        if "\n" not in gap or not re.search(r"\w{3}", gap):
            others["listed"] = earlier[-1][1]
    move = read(answer)
    return move if all(read(other) in (move, None) for other in others.values()) else None


def _without_thoughts(reply: str) -> str:
    """A thought that is never closed runs to the end. One that is never opened began the reply."""
    first, *rest = _THOUGHT_TAG.split(reply)
    kept, is_open = [first], False
    for closes, text in zip(rest[::2], rest[1::2], strict=True):
        if closes:
            if not is_open:
                kept.clear()
            kept.append(text)
        is_open = not closes
    return "\n".join(kept)


def _marked_answers(text: str) -> list[tuple[re.Match[str], str]]:
    """Each mark in the text, with the answer that it holds."""
    answers = (
        (mark, _json_answer(mark[0]) if mark["json"] else mark[mark.lastgroup or 0])
        for mark in _MARK.finditer(text)
    )
    return [(mark, answer) for mark, answer in answers if answer is not None]


def _json_answer(text: str) -> str | None:
    """The words of the move in a JSON object. None if the object is about something else."""
    if not re.search(r'"(?:move|action|answer|final.answer)"', text, re.IGNORECASE):
        return None
    try:
        words = _json_words(parse_json(text, MAX_REPLY_LENGTH))
    except GinError:
        return ""
    return " ".join(dict.fromkeys(words))


def _json_words(value: Any) -> list[str]:
    if not isinstance(value, dict):
        return [] if value is None else str(value).lower().split()
    fields = object_fields(value, "an answer")
    keys = ("move", "action", "answer", "final_answer", "final answer", "card", "discard")
    words = [word for key in keys for word in _json_words(fields.get(key))]
    if source := fields.get("source") or fields.get("from"):
        words += ["from", *_json_words(source)]
    if fields.get("knock") is True or fields.get("gin") is True:
        return ["knock", *(word for word in words if word != "discard")]
    is_denied = fields.get("knock") is False and "knock" in words
    return [] if is_denied or not isinstance(fields.get("knock"), bool | None) else words


def _bold_ending(line: str) -> str:
    """The bold text that ends a line, if it may be the line's choice of a move."""
    found = _BOLD_ENDING.search(line)
    if not found or _NOT_A_CHOICE.search(line[: found.start()]):
        return ""
    # A card alone is no move here: a sentence may as well end on the card that it keeps.
    return "" if _card(_plain(found["bold"])) else found["bold"]


def _plain(answer: str) -> str:
    """An answer in lower case, without its label, Markdown, LaTeX, quotes or articles."""
    text = re.sub(rf"^[\s*_`#{{]*+{_LABEL}", "", unicodedata.normalize("NFKC", answer).lower())
    words = _DECORATION.sub(" ", text).rstrip(".! \n").split()
    return " ".join(word for word in words if word != "the")


def _read_answer(answer: str, legal: Sequence[str], top_discard: str | None) -> str | None:
    """The legal move that all of `answer` spells, if there is exactly one."""
    if len(answer) > _LONGEST_ANSWER:
        return None
    text = _plain(answer)
    named = [move for move, pattern in _PLAIN_MOVES.items() if re.fullmatch(pattern, text)]
    if text == "knock":
        named = [move for move in legal if move.startswith("knock")]
    elif not named and (found := _CARD_MOVE.fullmatch(text)) and (card := _card(found[2])):
        if found[1] == "take":
            named = ["take"] if card == top_discard else []
        else:
            named = [f"{verb} {card}" for verb in ("discard", "knock") if found[1] in (verb, None)]
    allowed = [move for move in named if move in legal]
    return allowed[0] if len(allowed) == 1 else None


def _card(text: str) -> str | None:
    """The name of a card that is written like `kc`, `k♣`, `k\\clubsuit` or `king of clubs`."""
    words = _SUIT_WORD.sub(lambda suit: f" {suit[1][0]}", text).translate(PLAIN_SUITS).split()
    try:
        return CARD_NAMES[parse_card("".join(_RANKS.get(w, w) for w in words if w != "of"))]
    except GinError:
        return None
