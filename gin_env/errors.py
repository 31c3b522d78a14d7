"""Errors for a caller's mistakes. Each message is one line that names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class GinError(ValueError):
    """The base of every error that bad input can cause."""


class NotationError(GinError):
    """Text that is not a card, a move, a hand or a deck."""


class RulesError(GinError):
    """An unknown preset, or a rule with an impossible value."""


class IllegalMoveError(GinError):
    """A move that the rules forbid here. The game is unchanged."""


class RecordError(GinError):
    """A match record that cannot be read or replayed."""


def quote(value: object, limit: int = 40) -> str:
    """Show a user's value inside a message, on one line and at a readable length."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):
        return f"an oversized {type(value).__name__}"
    return text if len(text) <= limit else text[: limit - 1] + "…"


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest right one, or all of them."""
    names = list(choices)
    nearest = get_close_matches(word[:100].lower(), names, n=1)
    return f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
