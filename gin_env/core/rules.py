"""The one declaration of the rules. Their checks, record layout and menus all derive from it."""

from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ..errors import RulesError, quote, whole_number
from .cards import CARDS, HAND_SIZE, RANKS, SUITS

_SMALLEST_HAND = 3
LARGEST_STOCK = CARDS - 2 * _SMALLEST_HAND - 1
TURN_CAPACITY = 500
"""The most discards in one round that a game's log has room for."""
DEALERS = ("alternate", "winner", "loser")
ALTERNATE, WINNER_DEALS, LOSER_DEALS = range(len(DEALERS))


def _rule(default: int | str, label: str, meaning: str, **more: Any) -> Any:
    return field(default=default, metadata={"label": label, "meaning": meaning} | more)


@cache
def _deck(ranks: int, suits: int) -> tuple[int, ...]:
    return tuple(suit * RANKS + rank for suit in range(suits) for rank in range(ranks))


@dataclass(frozen=True)
class Rules:
    """The defaults are the `standard` preset.

    A new rule goes last, with a default that leaves the game as it is. Its `since` is the next
    version of the `gin-record` format.
    """

    knock_limit: int = _rule(
        10, "Knock limit", "The most deadwood that allows a knock; 0 means gin only", high=100
    )
    gin_bonus: int = _rule(25, "Gin bonus", "The bonus for gin", high=1000)
    big_gin_bonus: int = _rule(31, "Big gin bonus", "The bonus for big gin", high=1000)
    undercut_bonus: int = _rule(25, "Undercut bonus", "The bonus for an undercut", high=1000)
    target_score: int = _rule(
        100, "Points to win", "The score that wins the match", low=1, high=10_000
    )
    stock_reserve: int = _rule(
        2, "Cards never drawn", "The cards left in the stock when a round is void", high=30
    )
    max_turns: int = _rule(
        200, "Most turns", "The discards after which a round is void", low=1, high=TURN_CAPACITY
    )
    max_rounds: int = _rule(
        200, "Most rounds", "The rounds after which a match is cut off", low=1, high=10_000
    )
    big_gin: bool = _rule(True, "Big gin", "Melding the drawn card too ends the round as big gin")
    upcard_sets_limit: bool = _rule(
        False, "Upcard sets the limit", "The opening upcard's value is the knock limit"
    )
    swap_after_void: bool = _rule(
        True, "Deal passes after a void", "The deal passes on after a void round"
    )
    tie_undercuts: bool = _rule(
        True, "A tie undercuts", "Equal deadwood is an undercut, not a knock for 0 points", since=2
    )
    ace_limit: int = _rule(
        0, "Limit under an ace", "The knock limit when an ace upcard sets it", high=100, since=2
    )
    spades_double: bool = _rule(
        False, "Spades double", "A spade as the opening upcard doubles the round's points", since=2
    )
    box_bonus: int = _rule(
        0, "Box bonus", "In the final tally, the bonus for each round scored in", high=1000, since=2
    )
    game_bonus: int = _rule(
        0, "Game bonus", "In the final tally, the winner's bonus", high=1000, since=2
    )
    shutout_doubles: bool = _rule(
        False, "Shutout doubles", "The winner's points double if the loser never scored", since=2
    )
    next_dealer: str = _rule(
        "alternate", "Next dealer", "Who deals after a round that was won", choices=DEALERS, since=3
    )
    num_ranks: int = _rule(
        RANKS, "Ranks", "The ranks in the deck, from the ace up", low=3, high=RANKS, since=4
    )
    num_suits: int = _rule(
        SUITS, "Suits", "The suits in the deck: the first of c, d, h, s", low=2, high=SUITS, since=4
    )
    hand_size: int = _rule(
        HAND_SIZE, "Hand size", "The cards in a hand", low=_SMALLEST_HAND, high=HAND_SIZE, since=4
    )

    def __post_init__(self) -> None:
        for rule in RULE_FIELDS:
            object.__setattr__(self, rule.name, rule.checked(getattr(self, rule.name)))
        if self.stock_size <= self.stock_reserve:
            needed = 2 * self.hand_size + 2 + self.stock_reserve
            raise RulesError(
                f"num_ranks={self.num_ranks} and num_suits={self.num_suits} make "
                f"{len(self.deck)} cards, but hand_size={self.hand_size} and "
                f"stock_reserve={self.stock_reserve} need {needed}: two hands, the upcard, "
                "a card to draw, and the reserve"
            )

    @property
    def deck(self) -> tuple[int, ...]:
        """The ids of the cards in play."""
        return _deck(self.num_ranks, self.num_suits)

    @property
    def stock_size(self) -> int:
        """The cards in the stock after the deal."""
        return self.num_ranks * self.num_suits - 2 * self.hand_size - 1

    @property
    def is_small(self) -> bool:
        """Whether the deck or the hands are smaller than the full game's."""
        return (self.num_ranks, self.num_suits, self.hand_size) != (RANKS, SUITS, HAND_SIZE)

    @property
    def name(self) -> str | None:
        """The preset that these rules equal, if there is one."""
        return next((name for name, preset in PRESETS.items() if preset == self), None)

    @property
    def has_tally(self) -> bool:
        """Whether the final scores can differ from the sums of the rounds' points."""
        return bool(self.box_bonus or self.game_bonus or self.shutout_doubles)

    @property
    def version(self) -> int:
        """The first version of `gin-record` that can hold these rules."""
        changed = (rule for rule in RULE_FIELDS if getattr(self, rule.name) != rule.default)
        return max((rule.since for rule in changed), default=1)

    def changes_from(self, other: "Rules") -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value != vars(other)[name]}

    def describe(self) -> str:
        """The nearest preset and what differs from it: `oklahoma with ace_limit=1`."""

        def distance(preset: str) -> tuple[int, int]:
            """How the game is played names it before how the final tally is counted."""
            changed = self.changes_from(PRESETS[preset]).keys()
            return len(changed - {"box_bonus", "game_bonus", "shutout_doubles"}), len(changed)

        nearest = min(PRESETS if self.is_small else FULL_PRESETS, key=distance)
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
        record[()] = tuple(rule.number(getattr(self, rule.name)) for rule in RULE_FIELDS)
        return record

    @classmethod
    def from_record(cls, record: Any) -> "Rules":
        numbers = zip(RULE_FIELDS, record.item(), strict=True)
        values: list[Any] = [rule.choices[each] if rule.choices else each for rule, each in numbers]
        return cls(*values)


class RuleField(NamedTuple):
    """One rule, as a menu or a help text lists it."""

    name: str
    default: int | str
    meaning: str
    low: int = 0
    high: int = 1
    label: str = ""
    since: int = 1
    """The version of `gin-record` that brought it."""
    choices: tuple[str, ...] = ()
    """The words that it may be set to. It is empty for a number or a switch."""

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)

    def describe(self, value: int | str) -> str:
        """The rule with this value, as in `Gin bonus: 20` or `Big gin: off`."""
        return f"{self.label}: {('on' if value else 'off') if self.is_switch else value}"

    def number(self, value: int | str) -> int:
        """What compiled code reads for a value."""
        return self.choices.index(value) if isinstance(value, str) else value

    def checked(self, value: Any) -> int | str:
        """The value in its proper type, or a `RulesError` that says what is allowed."""
        if self.choices:
            if (word := str(value).strip().lower()) in self.choices:
                return word
            listed = f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"
            raise RulesError(f"rule {self.name} must be {listed}, not {quote(value)}")
        if not self.is_switch:
            return whole_number(value, f"rule {self.name}", self.low, self.high, RulesError)
        if not isinstance(value, bool | np.bool_):
            raise RulesError(f"rule {self.name} must be true or false, not {quote(value)}")
        return bool(value)


RULE_FIELDS = tuple(
    RuleField(each.name, getattr(Rules, each.name), **each.metadata) for each in fields(Rules)
)
HOUSE_RULES = tuple(rule for rule in RULE_FIELDS if rule.since > 1)
SIZES = ("num_ranks", "num_suits", "hand_size")

RULES = np.dtype(
    [(rule.name, np.bool_ if rule.is_switch else np.int16) for rule in RULE_FIELDS], align=True
)

PRESETS = {
    "standard": Rules(),
    "eaai": Rules(big_gin=False, swap_after_void=False),
    "oklahoma": Rules(upcard_sets_limit=True),
    "straight": Rules(knock_limit=0),
    "classic": Rules(box_bonus=25, game_bonus=100, shutout_doubles=True),
    "tiny": Rules(
        num_ranks=3,
        num_suits=3,
        hand_size=3,
        stock_reserve=0,
        max_turns=4,
        knock_limit=4,
        gin_bonus=5,
        undercut_bonus=5,
        big_gin=False,
    ),
}
FULL_PRESETS = {name: rules for name, rules in PRESETS.items() if not rules.is_small}
