"""Gin Rummy: an exact rules engine, and environments over it. Never imports torch."""

from .errors import GinError, IllegalMoveError, NotationError, RecordError, RulesError
from .game import Game, Round
from .hands import Arrangement, arrange, deadwood
from .outcome import Ending, Outcome, settle
from .record import Record
from .rules import PRESETS, Rules
from .view import Event, Phase, View

__all__ = [
    "PRESETS",
    "Arrangement",
    "Ending",
    "Event",
    "Game",
    "GinError",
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
    "settle",
]
