"""Sampling the hidden cards, the values of moves, and the agent that searches."""

from .choice import grandmaster_move
from .deals import hold_chances, sample_games
from .prices import appraise, play_out
from .searcher import Searcher, load_searcher, style_of

__all__ = [
    "Searcher",
    "appraise",
    "grandmaster_move",
    "hold_chances",
    "load_searcher",
    "play_out",
    "sample_games",
    "style_of",
]
