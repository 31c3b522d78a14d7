"""Gin Rummy: an exact rules engine, and environments over it. Never imports torch."""

import gymnasium
import pettingzoo

from .aec import GinRummyAEC
from .batch import Batch
from .errors import GinError, IllegalMoveError, NotationError, RecordError, RulesError
from .game import Game, Round
from .hands import Arrangement, arrange, deadwood
from .observations import encode
from .outcome import Ending, Outcome, settle
from .record import Record
from .rules import PRESETS, Rules
from .single import GinRummyEnv
from .vector import GinRummyVectorEnv
from .view import Event, Phase, View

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
    "Phase",
    "Record",
    "RecordError",
    "Round",
    "Rules",
    "RulesError",
    "View",
    "arrange",
    "deadwood",
    "encode",
    "env",
    "raw_env",
    "settle",
]
