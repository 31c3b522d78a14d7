"""Advice from a trained policy: a hint during a round, and a review after it."""

from .adviser import load_coach
from .hints import Advice, Hint, hint
from .report import Comparison, RoundReview, Step, Verdict
from .review import review_round

__all__ = [
    "Advice",
    "Comparison",
    "Hint",
    "RoundReview",
    "Step",
    "Verdict",
    "hint",
    "load_coach",
    "review_round",
]
