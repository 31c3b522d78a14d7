"""Gin Rummy: an exact rules engine, and environments over it. Never imports torch."""

import gymnasium
import pettingzoo

from . import notation
from .envs.aec import GinRummyAEC
from .envs.batch import Batch
from .envs.single import GinRummyEnv
from .envs.vector import GinRummyVectorEnv
from .errors import GinError, IllegalMoveError, NotationError, RecordError, RulesError
from .game.hands import Arrangement, arrange, deadwood
from .game.match import Game, Round
from .game.outcome import Ending, Outcome, Tally, settle
from .game.record import Record
from .game.rules import PRESETS, RULE_FIELDS, Rules, with_house_rules
from .game.view import Event, PastRound, Phase, View
from .observations import encode

__version__ = "0.4.0"

ENV_ID = "gin_env/GinRummy-v0"

# PettingZoo's customary names. The environment does its own checks, so neither adds a wrapper.
env = raw_env = GinRummyAEC

pettingzoo.register("aec", ENV_ID, entry_point="gin_env:env")
gymnasium.register(
    ENV_ID,
    entry_point="gin_env:GinRummyEnv",
    vector_entry_point="gin_env:GinRummyVectorEnv",
    # The wrappers that these add would hide `action_masks`.
    order_enforce=False,
    disable_env_checker=True,
)

__all__ = [
    "ENV_ID",
    "PRESETS",
    "RULE_FIELDS",
    "Arrangement",
    "Batch",
    "Ending",
    "Event",
    "Game",
    "GinError",
    "GinRummyAEC",
    "GinRummyEnv",
    "GinRummyVectorEnv",
    "IllegalMoveError",
    "NotationError",
    "Outcome",
    "PastRound",
    "Phase",
    "Record",
    "RecordError",
    "Round",
    "Rules",
    "RulesError",
    "Tally",
    "View",
    "arrange",
    "deadwood",
    "encode",
    "env",
    "notation",
    "raw_env",
    "settle",
    "with_house_rules",
]
