"""Tools for research: exploitability, datasets, compiled rollouts, and others' tables."""

from ..arena.best_response import Exploitability, exploitability

__all__ = ["Exploitability", "exploitability"]
