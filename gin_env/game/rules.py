"""The rules as one frozen value, and the named presets."""

from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass, fields
from typing import Any, TypeAlias

import numpy as np

from ..core.state import RULES, STOCK_SIZE, TURN_CAPACITY
from ..errors import RulesError, quote, suggest

_RANGES = {
    "knock_limit": (0, 100),
    "gin_bonus": (0, 1000),
    "big_gin_bonus": (0, 1000),
    "undercut_bonus": (0, 1000),
    "target_score": (1, 10_000),
    "stock_reserve": (0, STOCK_SIZE - 1),
    "max_turns": (1, TURN_CAPACITY),
    "max_rounds": (1, 10_000),
}


@dataclass(frozen=True)
class Rules:
    """The defaults are the `standard` preset."""

    knock_limit: int = 10
    gin_bonus: int = 25
    big_gin_bonus: int = 31
    undercut_bonus: int = 25
    target_score: int = 100
    stock_reserve: int = 2
    """A plain discard with this many cards left in the stock voids the round."""
    max_turns: int = 200
    max_rounds: int = 200
    big_gin: bool = True
    upcard_sets_limit: bool = False
    """The opening upcard's value replaces `knock_limit`, and an ace means gin only."""
    swap_after_void: bool = True

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name not in _RANGES:
                if not isinstance(value, bool):
                    raise RulesError(f"rule {name} must be true or false, not {quote(value)}")
                continue
            low, high = _RANGES[name]
            if type(value) is not int or not low <= value <= high:
                raise RulesError(
                    f"rule {name} must be a whole number from {low} to {high}, not {quote(value)}"
                )

    @property
    def name(self) -> str | None:
        """The preset that these rules equal, if there is one."""
        return next((name for name, preset in PRESETS.items() if preset == self), None)

    def to_json(self) -> str | dict[str, Any]:
        """The form used in records and engine requests: a preset's name, or every field."""
        return self.name or asdict(self)

    def to_record(self) -> np.ndarray:
        """The form that compiled code reads."""
        record = np.zeros((), RULES)
        record[()] = astuple(self)
        return record

    @classmethod
    def from_record(cls, record: np.void) -> "Rules":
        return cls(*record.item())


PRESETS = {
    "standard": Rules(),
    "eaai": Rules(big_gin=False, swap_after_void=False),
    "oklahoma": Rules(upcard_sets_limit=True),
    "straight": Rules(knock_limit=0),
}

RulesLike: TypeAlias = Rules | str | Mapping[str, Any]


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
    known = [field.name for field in fields(Rules)]
    values = {str(key).strip().lower(): value for key, value in rules.items()}
    if len(values) < len(rules):
        raise RulesError(f"a rule is given twice in {quote(list(rules), 120)}")
    for key in values:
        if key not in known:
            raise RulesError(f"unknown rule {quote(key)}; {suggest(key, known)}")
    return Rules(**values)
