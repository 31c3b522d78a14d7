"""Advice from the search: a hint during a round, and a review after it."""

from .adviser import Coach, load_coach
from .hints import Advice, Hint, Price, analyze, hint
from .positions import typed_position
from .report import Account, Comparison, MatchReview, RoundReview, Step, Verdict
from .review import review_match, review_round

__all__ = [
    "Account",
    "Advice",
    "Coach",
    "Comparison",
    "Hint",
    "MatchReview",
    "Price",
    "RoundReview",
    "Step",
    "Verdict",
    "analyze",
    "hint",
    "load_coach",
    "review_match",
    "review_round",
    "typed_position",
]
