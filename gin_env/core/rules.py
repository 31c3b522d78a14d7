"""The one declaration of the rules. Their checks, record layout and menus all derive from it."""

from dataclasses import astuple, dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np

from ..errors import RulesError, quote, whole_number
from .cards import CARDS, HAND_SIZE

UPCARD_PLACE = 2 * HAND_SIZE
STOCK_SIZE = CARDS - UPCARD_PLACE - 1
TURN_CAPACITY = 500


def _rule(default: int, meaning: str, low: int = 0, high: int = 1) -> Any:
    return field(default=default, metadata={"meaning": meaning, "low": low, "high": high})


@dataclass(frozen=True)
class Rules:
    """The defaults are the `standard` preset.

    A new rule goes last, with a default that leaves the game as it is.
    """

    knock_limit: int = _rule(10, "The most deadwood that allows a knock", 0, 100)
    gin_bonus: int = _rule(25, "The bonus for gin", 0, 1000)
    big_gin_bonus: int = _rule(31, "The bonus for big gin", 0, 1000)
    undercut_bonus: int = _rule(25, "The bonus for an undercut", 0, 1000)
    target_score: int = _rule(100, "The score that wins the match", 1, 10_000)
    stock_reserve: int = _rule(2, "The cards left in the stock when a round is void", 0, 30)
    max_turns: int = _rule(200, "The discards after which a round is void", 1, TURN_CAPACITY)
    max_rounds: int = _rule(200, "The rounds after which a match is cut off", 1, 10_000)
    big_gin: bool = _rule(True, "Eleven melded cards end the round as big gin")
    upcard_sets_limit: bool = _rule(False, "The opening upcard's value is the knock limit")
    swap_after_void: bool = _rule(True, "The deal passes on after a void round")
    tie_undercuts: bool = _rule(True, "Equal deadwood is an undercut, not a knock for 0 points")
    ace_limit: int = _rule(0, "The knock limit when an ace as the upcard sets it", 0, 100)
    spades_double: bool = _rule(False, "A spade as the opening upcard doubles the round's points")
    box_bonus: int = _rule(0, "In the final tally, the bonus for each round scored in", 0, 1000)
    game_bonus: int = _rule(0, "In the final tally, the winner's bonus", 0, 1000)
    shutout_doubles: bool = _rule(False, "The winner's points double if the loser never scored")

    def __post_init__(self) -> None:
        for rule in RULE_FIELDS:
            object.__setattr__(self, rule.name, rule.checked(getattr(self, rule.name)))

    @property
    def name(self) -> str | None:
        """The preset that these rules equal, if there is one."""
        return next((name for name, preset in PRESETS.items() if preset == self), None)

    @property
    def has_tally(self) -> bool:
        """Whether the final scores can differ from the sums of the rounds' points."""
        return bool(self.box_bonus or self.game_bonus or self.shutout_doubles)

    @property
    def uses_house_rules(self) -> bool:
        """Whether these rules are beyond version 1 of the formats and the encodings."""
        return any(getattr(self, rule.name) != rule.default for rule in HOUSE_RULES)

    def changes_from(self, other: "Rules") -> dict[str, int]:
        return {name: value for name, value in vars(self).items() if value != vars(other)[name]}

    def describe(self) -> str:
        """The nearest preset and what differs from it: `oklahoma with ace_limit=1`."""
        nearest = min(PRESETS, key=lambda name: len(self.changes_from(PRESETS[name])))
        changes = self.changes_from(PRESETS[nearest]).items()
        listed = ", ".join(f"{name}={value}".lower() for name, value in changes)
        return f"{nearest} with {listed}" if listed else nearest

    def to_json(self) -> str | dict[str, Any]:
        """A preset's name, or the fields. House rules that are not in use are left out."""
        unused = [rule.name for rule in HOUSE_RULES if getattr(self, rule.name) == rule.default]
        return self.name or {key: value for key, value in vars(self).items() if key not in unused}

    def to_record(self) -> np.ndarray:
        """The form that compiled code reads."""
        record = np.zeros((), RULES)
        record[()] = astuple(self)
        return record

    @classmethod
    def from_record(cls, record: Any) -> "Rules":
        return cls(*record.item())


class RuleField(NamedTuple):
    """One rule, as a menu or a help text lists it."""

    name: str
    default: int
    meaning: str
    low: int
    high: int

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def checked(self, value: Any) -> int:
        if not self.is_switch:
            return whole_number(value, f"rule {self.name}", self.low, self.high, RulesError)
        if not isinstance(value, bool | np.bool_):
            raise RulesError(f"rule {self.name} must be true or false, not {quote(value)}")
        return bool(value)


RULE_FIELDS = tuple(
    RuleField(each.name, getattr(Rules, each.name), **each.metadata) for each in fields(Rules)
)
# Version 1 of every format knows the first eleven rules and no others.
HOUSE_RULES = RULE_FIELDS[11:]

RULES = np.dtype(
    [(rule.name, np.bool_ if rule.is_switch else np.int16) for rule in RULE_FIELDS], align=True
)

PRESETS = {
    "standard": Rules(),
    "eaai": Rules(big_gin=False, swap_after_void=False),
    "oklahoma": Rules(upcard_sets_limit=True),
    "straight": Rules(knock_limit=0),
    "classic": Rules(box_bonus=25, game_bonus=100, shutout_doubles=True),
}
