"""A match in the terminal."""

from .opening import play

__all__ = ["play"]
