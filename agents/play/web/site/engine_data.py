"""What the page's engine loads beside its module: weights, and all that it shares with Python."""

import hashlib
import json
from collections.abc import Mapping
from configparser import ConfigParser
from typing import Any

from gin_env.game import notation
from gin_env.game.outcome import Ending
from gin_env.game.rules import FULL_PRESETS, PRESETS, RULE_FIELDS, SIZES, RuleField
from gin_env.game.view import Phase

from .... import narration
from ....coach.adviser import LADDER, load_coach
from ....coach.kernels.records import new_workspace
from ....coach.text import words
from ....levels import LEVELS, RIVALS
from ....model.house_rules import trained_ranges
from ....registry import BOTS, NAMES
from ....search.searcher import load_searcher, style_of
from .. import wasm
from ..models import bots, networks_of
from ..wasm.layout import image
from .offline import integrity


def _rule_field(rule: RuleField) -> dict[str, Any]:
    kind = "choice" if rule.choices else "bool" if rule.is_switch else "int"
    return rule._asdict() | {"kind": kind, "help": rule.meaning}


def _vocabulary() -> dict[str, Any]:
    """The names, rules and sentences that the page shares with Python.

    The page plays only the full game, so its rules leave out the sizes.
    """
    suits, offered = notation.PLAIN_SUITS, [rule for rule in RULE_FIELDS if rule.name not in SIZES]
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
        "presets": {
            name: {rule.name: getattr(rules, rule.name) for rule in offered}
            for name, rules in FULL_PRESETS.items()
        },
        "rule_fields": list(map(_rule_field, offered)),
        "sizes": {rule.name: rule.default for rule in RULE_FIELDS if rule.name in SIZES},
        "small_presets": [name for name in PRESETS if name not in FULL_PRESETS],
        "newest_record": max(rule.since for rule in RULE_FIELDS),
        "narration": narration.CATALOGUE,
        "coach": words.CATALOGUE,
    }


class _Models:
    """Blocks of the module's memory: a plan for each, and a file unless it is all zeros."""

    def __init__(self) -> None:
        self.images: dict[str, dict[str, Any]] = {}
        self.files: dict[str, bytes] = {}
        self._names: dict[str, str] = {}

    def add(self, model: Any, name: str | None = None) -> str:
        """Return the model's name. One that is here already keeps its name, and is sent once."""
        described, content = image(model)
        digest = _digest(json.dumps(described).encode(), content)
        name = self._names.setdefault(digest, name or digest)
        if content:
            self.files[f"engine/{name}.bin"] = content
            described["integrity"] = integrity(content)
        self.images[name] = described
        return name


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:16]


def engine_data(rivals: Mapping[str, str], coach: str) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The contents of data.json, and the files of weights. `rivals` has specs by name.

    Weights are laid out now, from their checkpoints, so new ones need no new module. No spec goes
    into either result, since it may be a path on this machine.
    """
    models, searcher = _Models(), load_searcher()
    for level in LEVELS:
        models.add(networks_of(level)[0], level)
    models.add(searcher.hands, "champion-hands")
    models.add(searcher.value, "champion-value")
    # The page puts each searcher together from this work space and three networks.
    blanks: dict[str, Any] = dict.fromkeys(("policy", "hands", "value"), 0)
    models.add(searcher._replace(**blanks), "search-room")
    models.add(new_workspace(LADDER.values()), "workspace")

    specs = {name: name for name in (*RIVALS, *BOTS)}
    specs |= {name.lower(): spec.strip() for name, spec in rivals.items()}
    networks = {name: networks_of(spec) for name, spec in specs.items()}
    adviser = load_coach(coach)
    coach_networks = adviser.networks[:3]

    data = json.loads(wasm.DESCRIPTION.read_bytes())
    del data["sources"]
    data |= _vocabulary() | {
        "rivals": list(dict.fromkeys([*RIVALS, *rivals])),
        "preferred": next(iter(rivals), None),
        "styles": {name: style_of(specs.get(name, name)) for name in ("you", *NAMES, *specs)},
        "bots": {
            name: bots()[spec.lower()].__name__
            for name, spec in specs.items()
            if not networks[name]
        },
        "networks": {name: list(map(models.add, each)) for name, each in networks.items() if each},
        "coach_networks": list(map(models.add, coach_networks)),
        "coach_id": _digest(*(each.weights.tobytes() for each in coach_networks)),
        "trained": trained_ranges(adviser.weights),
        "models": models.images,
    }
    return data, models.files
