"""Advice from the search: a hint during a round, and a review after it."""

from .adviser import Coach, load_coach
from .hints import Advice, Hint, Price, TallyPrice, analyze, hint
from .positions import typed_position
from .reading import noticed
from .report import Account, Comparison, MatchReview, RoundReview, Step, Verdict
from .review import review_match, review_round
from .skill import Skill, rate_moves, rate_play

__all__ = [
    "Account",
    "Advice",
    "Coach",
    "Comparison",
    "Hint",
    "MatchReview",
    "Price",
    "RoundReview",
    "Skill",
    "Step",
    "TallyPrice",
    "Verdict",
    "analyze",
    "hint",
    "load_coach",
    "noticed",
    "rate_moves",
    "rate_play",
    "review_match",
    "review_round",
    "typed_position",
]
