"""What the page's engine loads beside its module: weights, and all that it shares with Python."""

import json
from configparser import ConfigParser
from typing import Any

from gin_env.game import notation
from gin_env.game.outcome import Ending
from gin_env.game.rules import PRESETS, RULE_FIELDS, RuleField
from gin_env.game.view import Phase

from .... import narration
from ....coach.text import words
from ....levels import RIVALS
from ....registry import NAMES
from ....search import style_of
from .. import wasm
from ..models import bots, models
from ..wasm.layout import image
from .offline import integrity


def _rule_field(rule: RuleField) -> dict[str, Any]:
    kind = "choice" if rule.choices else "bool" if rule.is_switch else "int"
    return rule._asdict() | {"kind": kind, "help": rule.meaning}


def _vocabulary() -> dict[str, Any]:
    """The names, rules and sentences that the page shares with Python."""
    suits = notation.PLAIN_SUITS
    return {
        "cards": notation.CARD_NAMES,
        "pretty_cards": [notation.pretty_card(card) for card in notation.CARD_NAMES],
        "moves": notation.MOVE_NAMES,
        "spellings": notation._SPELLINGS,
        "plain_suits": {chr(code): chr(code).translate(suits) for code in suits},
        "separators": notation._SEPARATORS.pattern,
        "switches": ConfigParser.BOOLEAN_STATES,
        "phases": list(Phase),
        "endings": list(Ending),
        "presets": {name: vars(rules) for name, rules in PRESETS.items()},
        "rule_fields": [_rule_field(rule) for rule in RULE_FIELDS],
        "narration": narration.CATALOGUE,
        "coach": words.CATALOGUE,
    }


def engine_data() -> tuple[dict[str, Any], dict[str, bytes]]:
    """The contents of data.json, and the files of weights.

    These are laid out now, from the shipped checkpoints, so new ones need no new module.
    """
    files, images = {}, {}
    for name, model in models().items():
        images[name], content = image(model)
        if content:
            files[f"engine/{name}.bin"] = content
            images[name]["integrity"] = integrity(content)
    data = json.loads(wasm.DESCRIPTION.read_bytes())
    del data["sources"]
    data |= _vocabulary() | {
        "models": images,
        "rivals": RIVALS,
        "styles": {name: style_of(name) for name in ("you", *NAMES)},
        "bots": {name: moves.__name__ for name, moves in bots().items()},
    }
    return data, files
