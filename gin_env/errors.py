"""Errors for a caller's mistakes. Each message is one line that names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any


class GinError(ValueError):
    """The base of every error that bad input can cause."""

    def __str__(self) -> str:
        return one_line(super().__str__())


class NotationError(GinError):
    """Text that is not a card, a move, a hand or a deck."""


class RulesError(GinError):
    """An unknown preset, or a rule with an impossible value."""


class IllegalMoveError(GinError):
    """A move that the rules forbid here. The game is unchanged."""


class RecordError(GinError):
    """A match record that cannot be read or replayed."""


def one_line(message: str) -> str:
    """A path or a name in a message may hold control codes, which a terminal would obey."""
    line = " ".join(message.splitlines())
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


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


def whole_number(
    value: Any, what: str, low: int, high: int | None = None, error: type[GinError] = GinError
) -> int:
    """A plain `int` from any number with a whole value in range, such as `20.0`, but no bool."""
    whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if whole and not isinstance(value, bool) and low <= value and (high is None or value <= high):
        return int(value)
    span = f", {low} or more" if high is None else f" from {low} to {high}"
    raise error(f"{what} must be a whole number{span}, not {quote(value)}")


def choose(value: Any, kind: str, choices: Iterable[str]) -> str:
    """The choice that a user's word names, in any letter case."""
    name = str(value).strip().lower()
    if name not in choices:
        raise GinError(f"unknown {kind} {quote(value)}; {suggest(name, choices)}")
    return name
