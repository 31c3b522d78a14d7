"""Every setting of a training run, and reading them from TOML."""

import json
import math
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from gin_env.errors import GinError, quote, suggest
from gin_env.game.rules import Rules, resolve_rules
from gin_env.storage.files import read_text
from gin_env.storage.jsontext import check_nesting

FORMAT_VERSION = 1
FORMAT = f"gin-config/{FORMAT_VERSION}"
MAX_CONFIG_BYTES = 64 * 1024
MAX_TARGET_SCORE = 500
DEFAULT_MINUTES = 3.0
# About 8 GB of buffers on each rank.
MAX_DECISIONS_PER_UPDATE = 2**21

_BOOLEAN = re.compile(r"=[ \t]*(true|false)(?=[ \t]*([,}#]|$))", re.IGNORECASE | re.MULTILINE)
# Only where a whole number is due: elsewhere 1,500 might mean one and a half.
_THOUSANDS = re.compile(
    r"^[ \t]*steps[ \t]*=[ \t]*\d{1,3}(,\d{3})+\b", re.IGNORECASE | re.MULTILINE
)


class ConfigError(GinError):
    """A training setting that is unknown or impossible."""


def _within(default: float, low: float, high: float) -> Any:
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class Config:
    steps: int = _within(0, 0, 10**15)
    """Decisions to play, over both seats and all ranks. Give this or `minutes`."""
    minutes: float = _within(0.0, 0, 10**7)
    seed: int = _within(0, 0, 2**63 - 1)
    rules: tuple[Rules, ...] = (Rules(),)
    """Dealt out to the games in turn, so a preset listed twice gets twice the share."""
    opponent: str = ""
    """An agent to train a best response to. Empty means self-play."""
    init: str = ""
    """A checkpoint to start from. Its widths replace the four below."""

    belief_width: int = _within(32, 2, 4096)
    card_width: int = _within(64, 2, 4096)
    table_width: int = _within(128, 2, 4096)
    critic_width: int = _within(128, 2, 4096)

    games: int = _within(128, 16, 2**20)
    """Played side by side on each rank."""
    horizon: int = _within(32, 1, 4096)
    """Decisions in each game between updates."""
    lesson_share: float = _within(0.35, 0.001, 1)
    """The share of decisions that the policy learns from."""
    minibatches: int = _within(8, 1, 4096)
    learning_rate: float = _within(4e-3, 0, 10)
    """The peak. It warms up, and then falls linearly to nearly zero."""
    weight_decay: float = _within(0.02, 0, 10)
    trace: float = _within(0.85, 0, 1)
    """GAE's lambda, for one decision of either seat."""
    clip: float = _within(0.2, 0, 10)
    entropy: float = _within(0.03, 0, 10)
    knock_doubt: float = _within(0.1, 0, 10)
    """Keeps both knocking and playing on in use."""
    take_doubt: float = _within(0.005, 0, 10)
    """Keeps both taking and leaving the top discard in use."""
    final_exploration: float = _within(0.1, 0, 1)
    """The three bonuses above fall linearly to this share of themselves."""

    checkpoint_minutes: float = _within(1.0, 0, 10**7)
    evaluations: int = _within(4, 0, 10_000)
    """How many times the run pauses to play the bots and keep a snapshot."""
    evaluation_matches: int = _within(200, 2, 10**7)

    def __post_init__(self) -> None:
        for setting in fields(self):
            name, value = setting.name, getattr(self, setting.name)
            if setting.type is str and not isinstance(value, str):
                raise ConfigError(f"{name} must be text in quotes, not {quote(value)}")
            if "range" in setting.metadata:
                low, high = setting.metadata["range"]
                if type(value) not in (int, setting.type) or not low <= value <= high:
                    kind = "a whole number" if setting.type is int else "a number"
                    raise ConfigError(
                        f"{name} must be {kind} from {low:,} to {high:,}, not {quote(value)}"
                    )
        if self.steps and self.minutes:
            raise ConfigError("give steps or minutes, not both")
        if not 1 <= len(self.rules) <= self.games:
            raise ConfigError(f"rules must list from 1 to {self.games} presets, one at most a game")
        if any(rules.target_score > MAX_TARGET_SCORE for rules in self.rules):
            raise ConfigError(f"training supports a target_score of at most {MAX_TARGET_SCORE}")
        if self.games * self.horizon > MAX_DECISIONS_PER_UPDATE:
            raise ConfigError(f"games times horizon must be at most {MAX_DECISIONS_PER_UPDATE:,}")
        if self.minibatches > self.horizon:
            raise ConfigError(f"minibatches must be at most horizon, which is {self.horizon}")

    @property
    def lessons_per_minibatch(self) -> int:
        return math.ceil(self.games * self.horizon * self.lesson_share / self.minibatches - 1e-9)

    def updated(self, settings: Mapping[str, Any]) -> "Config":
        """A copy with these settings, as people write them. A new length replaces the old one."""
        known = [setting.name for setting in fields(self)]
        changes = {_plain_key(key): value for key, value in settings.items()}
        if len(changes) < len(settings):
            raise ConfigError(f"a setting is given twice in {quote(list(settings), 120)}")
        _check_format(changes.pop("format", FORMAT))
        for key in changes:
            if key not in known:
                raise ConfigError(f"unknown setting {quote(key)}; {suggest(key, known)}")
        if "rules" in changes:
            changes["rules"] = _parse_rules(changes["rules"])
        if "steps" in changes or "minutes" in changes:
            changes = {"steps": 0, "minutes": 0.0} | changes
        for setting in fields(self):
            value = changes.get(setting.name)
            if setting.type is int and isinstance(value, float) and value.is_integer():
                changes[setting.name] = int(value)  # As in `steps = 3e6`.
        return replace(self, **changes)

    def updated_from_file(self, path: str | os.PathLike[str]) -> "Config":
        text = read_text(path, MAX_CONFIG_BYTES)
        try:
            check_nesting(text)
            return self.updated(tomllib.loads(_tidied(text)))
        except (ValueError, RecursionError) as error:
            raise ConfigError(f"{path}: {error}") from None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"rules": [rules.to_json() for rules in self.rules]}

    def to_toml(self) -> str:
        settings = {"format": FORMAT} | self.to_json()
        return "".join(f"{key} = {_toml(value)}\n" for key, value in settings.items())


def _tidied(text: str) -> str:
    """Forgive what TOML does not: bare CRs, no-break spaces, `True`, and `3,000,000`."""
    text = re.sub(r"\r\n?", "\n", text).replace("\u00a0", " ")
    text = _BOOLEAN.sub(lambda found: found[0].lower(), text)
    return _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)


def _plain_key(key: str) -> str:
    return key.strip().lower().replace("-", "_")


def _check_format(label: Any) -> None:
    kind, _, version = str(label).strip().lower().partition("/")
    if kind == "gin-config" and version.isdecimal() and int(version[:9]) > FORMAT_VERSION:
        raise ConfigError(f"{label} is newer than {FORMAT}; upgrade gin-rummy-rl to read it")
    if f"{kind}/{version}" != FORMAT:
        raise ConfigError(f"format must be {FORMAT!r}, not {quote(label)}")


def _parse_rules(value: Any) -> tuple[Rules, ...]:
    if isinstance(value, str):
        value = value.replace(",", " ").split()
    return tuple(map(resolve_rules, value if isinstance(value, list | tuple) else [value]))


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
