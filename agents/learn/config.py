"""Every setting of a training run, and reading them from TOML."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import Field, asdict, dataclass, field, fields, replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import tomli_w

from gin_env.errors import GinError, quote, suggest
from gin_env.game.rules import Rules, resolve_rules
from gin_env.observations import resolve_encoding
from gin_env.storage.files import read_text
from gin_env.storage.jsontext import check_version

from ..model.policy.custom import check_arguments
from ..model.weights import MAX_DEPTH
from .config_text import parse_toml
from .pool.pool import BUILT_IN_MEMBERS, SELF
from .selfplay import REWARDS

FORMAT = "gin-config/4"
MAX_CONFIG_BYTES = 64 * 1024
MAX_OPPONENTS = 64
DEFAULT_MINUTES = 3.0
# About 8 GB of buffers on each rank.
MAX_DECISIONS_PER_UPDATE = 2**21
CHOICES = {"reward": REWARDS, "precision": ("auto", "float32", "bfloat16")}
# A sweep leaves these out of a stored result's key while they have their defaults.
ADDED_SINCE_VERSION_2 = (
    "opponents",
    "snapshot_steps",
    "belief_depth",
    "widen",
    "lookahead",
    "lookahead_turns",
    "loss",
    "random_rules",
    "search_share",
)
# The names that `gin-config/1` gave to today's settings.
RENAMED = {
    "lesson_share": "sample_share",
    "trace": "gae_lambda",
    "clip": "clip_coef",
    "entropy": "ent_coef",
    "knock_doubt": "knock_barrier",
    "take_doubt": "take_barrier",
}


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
    """The games take these rules in turn, so a preset listed twice gets twice the share."""
    opponent: str = ""
    """An agent to train a best response to. Empty means self-play."""
    init: str = ""
    """A checkpoint to start from. Its sizes replace the four below, and `belief_depth`."""

    belief_width: int = _within(32, 2, 4096)
    card_width: int = _within(48, 2, 4096)
    table_width: int = _within(96, 2, 4096)
    critic_width: int = _within(96, 2, 4096)

    games: int = _within(512, 16, 2**20)
    """How many games each rank plays side by side."""
    horizon: int = _within(32, 1, 4096)
    """Decisions in each game between updates."""
    sample_share: float = _within(0.25, 0.001, 1)
    """The share of decisions that the policy learns from."""
    minibatches: int = _within(8, 1, 4096)
    learning_rate: float = _within(5e-3, 0, 10)
    """The peak rate. It warms up, and then falls linearly to nearly zero."""
    weight_decay: float = _within(0.02, 0, 10)
    gae_lambda: float = _within(0.88, 0, 1)
    """GAE's λ, applied once for each decision of either seat."""
    clip_coef: float = _within(0.2, 0, 10)
    ent_coef: float = _within(0.025, 0, 10)
    knock_barrier: float = _within(0.05, 0, 10)
    """The weight of a log barrier that keeps both knocking and playing on in use."""
    take_barrier: float = _within(0.005, 0, 10)
    """The weight of a log barrier that keeps both taking and leaving the top discard in use."""
    final_exploration: float = _within(0.1, 0, 1)
    """The three bonuses above fall linearly to this share of themselves."""

    checkpoint_minutes: float = _within(1.0, 0, 10**7)
    evaluations: int = _within(4, 0, 10_000)
    """How many times the run pauses to play the bots and keep a snapshot."""
    evaluation_matches: int = _within(200, 2, 10**7)

    precision: str = "auto"
    """The precision of the update's matrix products. `auto` is bfloat16 if the CPU has it."""

    network: str = ""
    """A user's module, as `file.py:Class` or `module:Class`. Empty means the built-in one."""
    network_args: dict[str, Any] = field(default_factory=dict, hash=False)
    """Keyword arguments for that class."""
    observation: str = "cards"
    """The encoding that the network reads."""
    reward: str = "match"
    """What a round pays: its payoff as `stakes.py` defines it, its points, or ±1."""

    opponents: dict[str, float] = field(default_factory=dict, hash=False)
    """Shares of the matches, by agent or by `self`, `snapshots` and `styles`."""
    snapshot_steps: int = _within(0, 0, 10**15)
    """Decisions between snapshots. With 0, one is kept at each evaluation."""
    widen: bool = False
    """Where a size is greater than `init`'s, add units or layers that begin with no effect."""
    lookahead: float = _within(0.0, 0, 1)
    """The share of an advantage that comes from the search's value network."""
    lookahead_turns: int = _within(1, 1, 8)
    loss: str = ""
    """A user's function, as `file.py:function`, whose result is added to the policy's loss."""
    belief_depth: int = _within(0, 0, MAX_DEPTH)
    """The belief network's layers that mix each card's units with its neighbours' in suit.

    From a `belief_width` of 48, they also mix in the cards of the same rank.
    """
    random_rules: float = _within(0.0, 0, 1)
    """The share of matches that are played under house rules drawn at random."""
    search_share: float = _within(0.0, 0, 1)
    """The last part of the run's length, which fits the search's networks to the frozen policy."""

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting, setting.name, getattr(self, setting.name))
        if self.steps and self.minutes:
            raise ConfigError("give steps or minutes, not both")
        if not 1 <= len(self.rules) <= self.games:
            raise ConfigError(f"rules must list from 1 to {self.games} presets, one at most a game")
        if self.games * self.horizon > MAX_DECISIONS_PER_UPDATE:
            raise ConfigError(f"games times horizon must be at most {MAX_DECISIONS_PER_UPDATE:,}")
        if self.minibatches > self.horizon:
            raise ConfigError(f"minibatches must be at most horizon, which is {self.horizon}")
        check_arguments(self.network_args, ConfigError)
        resolve_encoding(self.observation)
        if self.opponent and self.opponents:
            raise ConfigError("give opponent or opponents, not both")

    @property
    def pool(self) -> dict[str, float]:
        """The share of each opponent, however the settings gave them."""
        shares = {self.opponent: 1.0} if self.opponent else self.opponents or {SELF: 1.0}
        return {name: share for name, share in shares.items() if share}

    @property
    def agents(self) -> list[str]:
        """The specs in the pool that must be loaded."""
        return [name for name in self.pool if name not in BUILT_IN_MEMBERS]

    def smallest(self) -> "Config":
        """The cheapest version of this run, to try everything once while learning nothing."""
        sizes: dict[str, Any] = {"games": 16, "horizon": 1, "minibatches": 1, "learning_rate": 0}
        return replace(self, rules=(max(self.rules, key=attrgetter("max_turns")),), **sizes)

    def agent_spec(self, checkpoint: str | os.PathLike[str]) -> str:
        """The spec that loads a checkpoint of this run as an agent."""
        return f"{checkpoint}@{self.network}" if self.network else str(checkpoint)

    def updated(self, settings: Mapping[str, Any], folder: Path | None = None) -> "Config":
        """A copy with these settings, as people write them. A new length replaces the old one.

        A user's file is looked for in `folder`, and then in the current one.
        """
        known = {setting.name: setting for setting in fields(self)}
        changes: dict[str, Any] = {}
        for written, value in settings.items():
            key = written.strip().lower().replace("-", "_")
            name = RENAMED.get(key, key)
            if name == "format":
                check_version({name: value}, name, FORMAT)
            elif name not in known:
                raise ConfigError(f"unknown setting {quote(key)}; {suggest(key, known)}")
            elif name in changes:
                raise ConfigError(f"{name} is given twice, the second time as {quote(written)}")
            else:
                changes[name] = _parsed(known[name], value, folder or Path())
                _check(known[name], key, changes[name])
        if "steps" in changes or "minutes" in changes:
            changes = {"steps": 0, "minutes": 0.0} | changes
        if "opponent" in changes or "opponents" in changes:
            changes = {"opponent": "", "opponents": {}} | changes
        return replace(self, **changes)

    def updated_from_file(self, path: str | os.PathLike[str]) -> "Config":
        text = read_text(path, MAX_CONFIG_BYTES)
        try:
            return self.updated(parse_toml(text), Path(path).parent)
        except RecursionError:
            raise ConfigError(f"{path}: nested deeper than any setting") from None
        except ValueError as error:
            raise ConfigError(f"{path}: {error}") from None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"rules": [rules.to_json() for rules in self.rules]}

    def to_toml(self) -> str:
        return tomli_w.dumps({"format": FORMAT} | self.to_json())


def _check(setting: Field[Any], name: str, value: Any) -> None:
    if setting.type is str and not isinstance(value, str):
        raise ConfigError(f"{name} must be text in quotes, not {quote(value)}")
    if setting.type is bool and not isinstance(value, bool):
        raise ConfigError(f"{name} must be true or false, not {quote(value)}")
    if setting.name == "opponents":
        _check_shares(value)
    if name in CHOICES and value not in CHOICES[name]:
        raise ConfigError(f"unknown {name} {quote(value)}; {suggest(value, CHOICES[name])}")
    if "range" in setting.metadata:
        low, high = setting.metadata["range"]
        if type(value) not in (int, setting.type) or not low <= value <= high:
            kind = "a whole number" if setting.type is int else "a number"
            raise ConfigError(f"{name} must be {kind} from {low:,} to {high:,}, not {quote(value)}")


def _check_shares(shares: Any) -> None:
    if not isinstance(shares, dict) or len(shares) > MAX_OPPONENTS:
        wanted = f"a table of up to {MAX_OPPONENTS} shares, like {{ self = 0.8, expert = 0.2 }}"
        raise ConfigError(f"opponents must be {wanted}, not {quote(shares)}")
    for name, share in shares.items():
        if isinstance(share, dict):
            raise ConfigError(f"in opponents, put quotes around the name that begins {quote(name)}")
        if type(share) not in (int, float) or not 0 <= share <= 10**9:
            raise ConfigError(f"the share of {quote(name)} must be 0 or more, not {quote(share)}")
    if shares and not any(shares.values()):
        raise ConfigError("opponents must give some opponent a share above 0")


def _member(name: Any) -> Any:
    is_built_in = isinstance(name, str) and name.strip().lower() in BUILT_IN_MEMBERS
    return name.strip().lower() if is_built_in else name


def _parsed(setting: Field[Any], value: Any, folder: Path) -> Any:
    if setting.name == "rules":
        listed = value.replace(",", " ").split() if isinstance(value, str) else value
        return tuple(map(resolve_rules, listed if isinstance(listed, list | tuple) else [listed]))
    if setting.name in ("network", "loss") and isinstance(value, str):
        return _located(value, folder)
    if setting.name == "opponent":
        return _member(value)
    if setting.name == "opponents" and isinstance(value, dict):
        if len(shares := {_member(name): share for name, share in value.items()}) < len(value):
            raise ConfigError(f"an opponent is given twice in {quote(list(value), 120)}")
        return shares
    if (
        setting.name == "opponents"
        and isinstance(value, list)
        and all(isinstance(each, str) for each in value)
    ):
        return dict(Counter(map(_member, value)))
    if setting.type is int and isinstance(value, float) and value.is_integer():
        return int(value)  # As in `steps = 3e6`.
    if setting.name in ("observation", *CHOICES) and isinstance(value, str):
        return value.strip().lower()
    return value


def _located(network: str, folder: Path) -> str:
    """Give a user's file in full, so that a run resumes from any folder."""
    file, _, name = network.strip().rpartition(":")
    for path in (folder / file, Path(file)):
        if os.path.isfile(path):  # noqa: PTH113 (Path's own can raise)
            return f"{path.resolve()}:{name}"
    return network
