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


def cost_phrase(key: str, has_tally: bool, /, **values: object) -> str:
    """A phrase about a cost. Each has a second form, for points of a final tally."""
    return phrase(f"tally_{key}" if has_tally else key, **values)


def cost_figures(cost: float, margin: float, has_tally: bool) -> dict[str, str]:
    """The values for such a phrase: percentages, or points of a tally."""
    scale = 1 if has_tally else 100
    return {"cost": f"{scale * cost:z.1f}", "cost_margin": f"{scale * margin:z.1f}"}


def entry(part: str, number: int) -> Any:
    """The entry of one part of the catalogue that a record names by its number."""
    return list(CATALOGUE[part].values())[number]


def tell(*sentences: SentenceRecord) -> str:
    """The sentences in full, with their figures."""
    return " ".join(in_voice(each, _side(each)) for each in sentences if each["fact"])


def tell_plainly(*sentences: SentenceRecord) -> str:
    """The sentences without figures. One that has none has no plain form of its own."""
    said = []
    for each in filter(lambda each: each["fact"], sentences):
        plain = f"plain_{_side(each)}"
        said.append(in_voice(each, plain if plain in entry("facts", each["fact"]) else _side(each)))
    return " ".join(said)


def _side(sentence: SentenceRecord) -> str:
    return "against" if sentence["against"] else "for"


def label(move: MoveRecord) -> str:
    template = entry("labels", move["label"])
    return fill(template, {"card": card_word(move["card"])})


def habit(seen: HabitRecord) -> str:
    """A habit of the rival's, as a clause."""
    template = entry("habits", seen["kind"])["rival"]
    return fill(template, {"times": seen["times"], "count": seen["count"]})


def lower_first(text: str) -> str:
    """Make a sentence into a clause. A card that begins it keeps its capital."""
    return text if text[1:2] in SUIT_SYMBOLS else text[:1].lower() + text[1:]


def percent(share: float) -> str:
    """A share as a percentage with one decimal, and no sign on a zero."""
    return f"{100 * share:z.1f}"


def in_voice(sentence: SentenceRecord, voice: str) -> str:
    """One of a fact's templates, filled: `for`, `against`, their plain forms, `shared`, `trade`."""
    values = {
        "card": card_word(sentence["card"]),
        "other": card_word(sentence["other"]),
        "cards": card_list(card_names(sentence["cards"])),
        "count": sentence["count"],
        "versus": sentence["versus"],
    }
    return fill(entry("facts", sentence["fact"])[voice], values)


def card_word(card: int) -> str:
    return pretty_card(card) if card >= 0 else ""


def fill(template: str | list[str], values: dict[str, Any]) -> str:
    """A template that is a list has the singular, and then the plural."""
    chosen = template if isinstance(template, str) else template[int(values["count"] != 1)]
    return chosen.format_map(values)
