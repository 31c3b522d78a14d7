"""The checked Python layer over the compiled rules."""

from .match import Game, Round

__all__ = ["Game", "Round"]
