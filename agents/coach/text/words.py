"""Records as text, from the catalogue that the page reads too. Cards are written as `10♦`."""

import json
from pathlib import Path
from typing import Any

from gin_env.game.notation import SUIT_SYMBOLS, card_names, pretty_card

from ...narration import card_list
from ..kernels.records import HabitRecord, MoveRecord, SentenceRecord

CATALOGUE: dict[str, Any] = json.loads(Path(__file__).with_name("catalogue.json").read_bytes())


def phrase(key: str, /, **values: object) -> str:
    return fill(CATALOGUE["phrases"][key], values)


def entry(part: str, number: int) -> Any:
    """What a record names by its number."""
    return list(CATALOGUE[part].values())[number]


def tell(*sentences: SentenceRecord) -> str:
    return " ".join(_sentence(each) for each in sentences if each["fact"])


def label(move: MoveRecord) -> str:
    template = entry("labels", move["label"])
    return fill(template, {"card": card_word(move["card"])})


def habit(seen: HabitRecord, voice: str) -> str:
    """The voice is `you` or `rival`."""
    template = entry("habits", seen["kind"])[voice]
    return fill(template, {"times": seen["times"], "count": seen["count"]})


def lower_first(text: str) -> str:
    """A card keeps its capital."""
    return text if text[1:2] in SUIT_SYMBOLS else text[:1].lower() + text[1:]


def percent(share: float) -> str:
    """With one decimal, and no sign on a zero."""
    return f"{100 * share:z.1f}"


def _sentence(sentence: SentenceRecord) -> str:
    voices = entry("facts", sentence["fact"])
    values = {
        "card": card_word(sentence["card"]),
        "other": card_word(sentence["other"]),
        "cards": card_list(card_names(sentence["cards"])),
        "count": sentence["count"],
        "versus": sentence["versus"],
    }
    return fill(voices["against" if sentence["against"] else "for"], values)


def card_word(card: int) -> str:
    return pretty_card(card) if card >= 0 else ""


def fill(template: str | list[str], values: dict[str, Any]) -> str:
    """A template that is a list has the singular, and then the plural."""
    chosen = template if isinstance(template, str) else template[int(values["count"] != 1)]
    return chosen.format_map(values)
