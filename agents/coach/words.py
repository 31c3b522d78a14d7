"""Records as text, from the catalogue that the page reads too. Cards are written as `10♦`."""

import json
from pathlib import Path
from typing import Any

from gin_env.game.notation import card_names, pretty_card

from ..narration import card_list
from .records import Fact, Label, MoveRecord, SentenceRecord

CATALOGUE: dict[str, Any] = json.loads(Path(__file__).with_name("catalogue.json").read_bytes())


def phrase(key: str, /, **values: object) -> str:
    return _fill(CATALOGUE["phrases"][key], values)


def tell(*sentences: SentenceRecord) -> str:
    return " ".join(_sentence(each) for each in sentences if each["fact"])


def label(move: MoveRecord) -> str:
    template = CATALOGUE["labels"][Label(move["label"]).name.lower()]
    return _fill(template, {"card": _card(move["card"])})


def lower_first(text: str) -> str:
    return text[:1].lower() + text[1:]


def percent(share: float) -> str:
    """With one decimal, and no sign on a zero."""
    return f"{100 * share:z.1f}"


def _sentence(sentence: SentenceRecord) -> str:
    voices = CATALOGUE["facts"][Fact(sentence["fact"]).name.lower()]
    values = {
        "card": _card(sentence["card"]),
        "other": _card(sentence["other"]),
        "cards": card_list(card_names(sentence["cards"])),
        "count": sentence["count"],
        "versus": sentence["versus"],
    }
    return _fill(voices["against" if sentence["against"] else "for"], values)


def _card(card: int) -> str:
    return pretty_card(card) if card >= 0 else ""


def _fill(template: str | list[str], values: dict[str, Any]) -> str:
    chosen = template if isinstance(template, str) else template[int(values["count"] != 1)]
    return chosen.format_map(values)
