"""Matches between agents, with every deal played from both seats, and what they show."""

from .play.matches import play_matches
from .play.referee import MatchAbortedError
from .stats.sprt import Sprt
from .stats.statistics import MatchStats

__all__ = ["MatchAbortedError", "MatchStats", "Sprt", "play_matches"]
