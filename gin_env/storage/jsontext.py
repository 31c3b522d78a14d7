"""JSON from outside: parsed within stated limits, read forgivingly, and shown safely."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from typing import Any

from ..errors import GinError, quote


def _without_repeats(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if key in found:
            raise GinError(f"the key {quote(key)} is given twice")
        found[key] = value
    return found


def parse_json(text: str, max_length: int) -> Any:
    if len(text) > max_length:
        raise GinError(f"longer than the limit of {max_length:,} characters")
    if not text.strip():
        raise GinError("not valid JSON: it is empty")
    try:
        return json.loads(text.lstrip("\ufeff"), object_pairs_hook=_without_repeats)
    except GinError:
        raise
    except json.JSONDecodeError as error:
        raise GinError(
            f"not valid JSON: {error.msg} (line {error.lineno}, column {error.colno})"
        ) from None
    except RecursionError:
        raise GinError("nested deeper than the limit of Python's JSON parser") from None
    except ValueError:
        raise GinError("not valid JSON: a number has too many digits") from None


def object_fields(data: Any, what: str) -> dict[str, Any]:
    """A JSON object with its keys trimmed and in lower case."""
    if not isinstance(data, dict):
        raise GinError(f"{what} must be a JSON object, not {quote(data)}")
    return _without_repeats((str(key).strip().lower(), value) for key, value in data.items())


def check_keys(
    fields: Collection[str], required: Sequence[str], optional: Sequence[str] = ()
) -> None:
    """Refuse a missing key. Unknown keys are allowed, unless one looks like a misspelling."""
    expected = [*required, *optional]
    missing = [key for key in expected if key not in fields]
    extra = [key for key in fields if key not in expected][:100]
    for key in extra:
        for meant in get_close_matches(key[:100], missing, n=1, cutoff=0.8):
            raise GinError(f"unknown key {quote(key)}; did you mean {meant!r}?")
    for key in required:
        if key in missing:
            raise GinError(f'"{key}" is missing')


def check_version(fields: dict[str, Any], key: str, supported: str) -> int:
    """The version in `fields[key]`, a label like `gin-record/1` no newer than `supported`."""
    family, _, newest = supported.partition("/")
    label = fields.get(key)
    pattern = rf"{family}/([1-9][0-9]{{0,5}})"
    found = isinstance(label, str) and re.fullmatch(pattern, label.strip().lower())
    if not found:
        given = f"is {quote(label)}" if key in fields else "is missing"
        raise GinError(f'"{key}" {given}; it must be {supported!r}')
    if int(found[1]) > int(newest):
        raise GinError(f"{found[0]} is newer than {supported}; upgrade gin-rummy-rl to read it")
    return int(found[1])


def printable(text: str, limit: int = 40) -> str:
    """Text from outside, made safe for a terminal: one short line with no control characters."""
    line = " ".join(text.split())
    shown = line if len(line) <= limit else line[: limit - 1] + "…"
    return "".join(char if char.isprintable() else "?" for char in shown)
