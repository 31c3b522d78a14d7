"""House rules drawn at random for training, and which rules a policy was never trained under."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gin_env.game.rules import PRESETS, RULE_FIELDS, Rules

from .weights import Weights, listed_rules

DRAWN_RANGES = {
    "knock_limit": (0, 40),
    "gin_bonus": (0, 200),
    "big_gin_bonus": (0, 400),
    "undercut_bonus": (0, 150),
    "target_score": (1, 500),
    "stock_reserve": (0, 12),
    "max_rounds": (1, 10_000),
    "ace_limit": (0, 11),
    "box_bonus": (0, 100),
    "game_bonus": (0, 300),
}
"""The least and the most that `random_rules` gives. It sets every switch both ways."""
# These change who is dealt what, but not how a round is best played.
_BESIDE_PLAY = ("swap_after_void", "next_dealer")
# No round of ordinary play lasts this many turns, so a limit above it changes nothing.
_LONGEST_ROUND = 60


def random_rules(rng: np.random.Generator) -> Rules:
    """Draw house rules from within `DRAWN_RANGES`, but most often what real tables play."""

    def chance(share: float) -> bool:
        return rng.random() < share

    def number(name: str, usual: Sequence[int], usual_share: float, start: int = 4) -> int:
        """A usual value, or else one whose sum with `start` is log-uniform over the range."""
        if chance(usual_share):
            return usual[int(rng.integers(len(usual)))]
        least, most = DRAWN_RANGES[name]
        drawn = (least + start) * ((most + start) / (least + start)) ** rng.random()
        return round(drawn) - start

    gin_bonus = number("gin_bonus", (10, 15, 20, 20, 25, 25, 30, 40, 50, 50, 100), 0.65, 12)
    rules: dict[str, Any] = {
        "knock_limit": number("knock_limit", (10, 10, 10, 10, 10, 10, 10, 0, 5, 7, 15), 0.7, 20),
        "gin_bonus": gin_bonus,
        "big_gin": chance(0.6),
        "big_gin_bonus": 31 if chance(0.2) else round(gin_bonus * rng.uniform(1, 2)),
        "undercut_bonus": number("undercut_bonus", (10, 10, 15, 20, 25, 25, 25, 30), 0.7, 8),
        "target_score": number("target_score", (50, 100, 100, 100, 100, 150, 200, 250), 0.8, 15),
        "stock_reserve": number("stock_reserve", (2,), 0.85),
        "max_rounds": int(rng.integers(1, 13)) if chance(0.06) else 200,
        "upcard_sets_limit": chance(0.15),
        "ace_limit": number("ace_limit", (0, 0, 1, 10), 0.9),
        "spades_double": chance(0.12),
        "tie_undercuts": chance(0.8),
    }
    if chance(0.35):
        rules["box_bonus"] = number("box_bonus", (0, 10, 20, 25, 25), 0.8)
        rules["game_bonus"] = number("game_bonus", (0, 50, 100, 100, 100), 0.8, 20)
        rules["shutout_doubles"] = chance(0.65)
    return Rules(**rules)


def trained_ranges(policy: Weights) -> dict[str, tuple[int, int]]:
    """For each rule that bears on play, the least and the most that the policy trained under."""
    tables = listed_rules(policy) or [PRESETS["standard"]]
    try:
        drew_rules = bool(policy.details["training"]["config"]["random_rules"])
    except (KeyError, TypeError):
        drew_rules = False
    ranges = {}
    for rule in RULE_FIELDS:
        if rule.name not in _BESIDE_PLAY:
            met = [int(getattr(each, rule.name)) for each in tables]
            if drew_rules:
                met += (0, 1) if rule.is_switch else DRAWN_RANGES.get(rule.name, ())
            if rule.name in ("max_turns", "max_rounds") and max(met) >= _LONGEST_ROUND:
                met += _LONGEST_ROUND, rule.high
            ranges[rule.name] = min(met), max(met)
    return ranges


def untrained_rules(policy: Weights, rules: Rules) -> list[str]:
    """The names of those rules whose values lie outside `trained_ranges`."""
    ranges = trained_ranges(policy).items()
    return [name for name, (least, most) in ranges if not least <= getattr(rules, name) <= most]
