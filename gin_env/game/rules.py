"""Rules as people give them: a preset's name, a table of fields, or `FIELD=VALUE` texts."""

from collections.abc import Iterable, Mapping
from configparser import ConfigParser
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from ..core.cards import SPADES
from ..core.rules import (
    FULL_PRESETS,
    HOUSE_RULES,
    PRESETS,
    RULE_FIELDS,
    RULES,
    SIZES,
    RuleField,
    Rules,
)
from ..errors import GinError, RulesError, quote, suggest, whole_number

__all__ = [
    "FULL_PRESETS",
    "HOUSE_RULES",
    "PRESETS",
    "RULE_FIELDS",
    "SIZES",
    "Rules",
    "resolve_rules",
    "with_house_rules",
]

RulesLike: TypeAlias = Rules | str | Mapping[str, Any]

_FIELDS = {rule.name: rule for rule in RULE_FIELDS}


def _field(key: object) -> RuleField:
    name = "_".join(str(key).lower().replace("-", " ").split())
    if name not in _FIELDS:
        raise RulesError(f"unknown rule {quote(name)}; {suggest(name, _FIELDS)}")
    return _FIELDS[name]


def _value(rule: RuleField, value: Any) -> Any:
    """Text becomes the number or the switch that it spells. `Rules` refuses whatever is left."""
    if isinstance(value, str):
        with suppress(KeyError, ValueError):
            switches = ConfigParser.BOOLEAN_STATES
            return switches[value.strip().lower()] if rule.is_switch else int(value)
    return value


def resolve_rules(rules: RulesLike) -> Rules:
    """Accept `Rules`, a preset's name, or a mapping of the fields that differ from `standard`."""
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str):
        name = rules.strip().lower()
        if name not in PRESETS:
            raise RulesError(f"unknown rules preset {quote(rules)}; {suggest(name, PRESETS)}")
        return PRESETS[name]
    if not isinstance(rules, Mapping):
        raise RulesError(f"rules must be a preset's name or a table of fields, not {quote(rules)}")
    values = {_field(key).name: _value(_field(key), value) for key, value in rules.items()}
    if len(values) < len(rules):
        raise RulesError(f"a rule is given twice in {quote(list(rules), 120)}")
    return Rules(**values)


def with_house_rules(rules: RulesLike, changes: Iterable[str] | None) -> Rules:
    """Apply texts like `box_bonus=25` and `spades_double=true`. A field's last value holds."""
    values: dict[str, Any] = {}
    for change in [changes] if isinstance(changes, str) else changes or ():
        key, equals, text = change.partition("=")
        if not equals:
            raise RulesError(f"a house rule is FIELD=VALUE, like box_bonus=25, not {quote(change)}")
        values[_field(key).name] = _value(_field(key), text)
    return replace(resolve_rules(rules), **values)


def idle_causes(rules: Rules) -> dict[str, str]:
    """For each rule that the other rules leave with no effect, the reason."""
    causes = {}
    if rules.upcard_sets_limit:
        causes["knock_limit"] = "the opening upcard sets the limit"
    else:
        causes["ace_limit"] = "the opening upcard does not set the limit"
    if not (rules.upcard_sets_limit or rules.knock_limit):
        causes["undercut_bonus"] = causes["tie_undercuts"] = "only gin ends a round"
    if not rules.big_gin:
        causes["big_gin_bonus"] = "there is no big gin"
    if rules.num_suits <= SPADES:
        causes["spades_double"] = "the deck has no spades"
    return causes


def require_full_game(rules: Rules, who: str) -> None:
    """Refuse a small game, on behalf of something that knows only the full one."""
    if rules.is_small:
        changed = rules.changes_from(Rules())
        sizes = ", ".join(f"{name}={changed[name]}" for name in SIZES if name in changed)
        raise RulesError(f"{who} knows only the full deck and hands of ten, not {sizes}")


def rules_in(table: Any) -> Rules:
    """The rules of a `TABLE` record, or of an array of one. Each set is checked only once."""
    return _rules_from_bytes(table["rules"].tobytes())


@lru_cache(maxsize=256)
def _rules_from_bytes(content: bytes) -> Rules:
    return Rules.from_record(np.frombuffer(content, RULES)[0])


def checked_scores(scores: Any, rules: Rules) -> tuple[int, int]:
    """Two scores, by seat, at which a match under these rules can begin."""
    try:
        first, second = [] if isinstance(scores, str | bytes | Mapping | set) else scores
    except (TypeError, ValueError):
        raise GinError(f"scores must be two numbers, by seat, not {quote(scores)}") from None
    most = rules.target_score - 1
    what = f"in a match to {rules.target_score}, each of the scores"
    return whole_number(first, what, 0, most), whole_number(second, what, 0, most)
