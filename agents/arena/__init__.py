"""Matches between agents, with every deal played from both seats, and what they show."""

from .matches import play_matches
from .referee import MatchAbortedError
from .sprt import Sprt
from .statistics import MatchStats

__all__ = ["MatchAbortedError", "MatchStats", "Sprt", "play_matches"]
