"""JSON from outside, within stated limits."""

import json
import re
from typing import Any

from .errors import GinError

MAX_NESTING = 32

# An unclosed string runs to the end, so that the scan stays linear.
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]', re.DOTALL)


def check_nesting(text: str) -> None:
    """Refuse brackets nested past `MAX_NESTING`, before a recursive parser meets them."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text):
        first = text[token.start()]
        depth += (first in "[{") - (first in "]}")
        if depth > MAX_NESTING:
            raise GinError(f"nested deeper than the limit of {MAX_NESTING} levels")


def parse_json(text: str, max_length: int) -> Any:
    if len(text) > max_length:
        raise GinError(f"longer than the limit of {max_length:,} characters")
    check_nesting(text)
    try:
        return json.loads(text.removeprefix("\ufeff"))
    except json.JSONDecodeError as error:
        raise GinError(
            f"not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})"
        ) from None
    except ValueError:
        raise GinError("not valid JSON: a number has too many digits") from None


def printable(text: str, limit: int = 40) -> str:
    """Text from outside, made safe for a terminal: one short line with no control characters."""
    line = "".join(char if char.isprintable() else "?" for char in " ".join(text.split())[:limit])
    return line if len(" ".join(text.split())) <= limit else line[:-1] + "…"
