"""The dialect of a config file: TOML, and the slips that people make when they type it."""

import re
import tomllib
from typing import Any

from gin_env.errors import GinError

MAX_KEY_PARTS = 32

# TOML's four kinds of string, and comments. An unclosed one matches too, which keeps this linear.
_QUOTED = re.compile(
    r"""("{3}(?:\\?.)*?(?:"{3,5}|\Z)|'{3}.*?(?:'{3,5}|\Z)|"(?:\\.|[^"\n])*+"?|'[^'\n]*'?|#[^\n]*)""",
    re.DOTALL,
)
# Commas are dropped only in `steps`, a whole number: elsewhere 1,500 might mean one and a half.
_LOOSE = re.compile(r"(?im)\b(true|false)\b|^[ \t]*+steps[ \t]*=[ \t]*\d{1,3}(,\d{3})+\b")


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, and also bare CRs, no-break spaces, `True` and `3,000,000`.

    `gin-config/1` accepted those, so stored files may hold them.
    """
    parts = _QUOTED.split(re.sub(r"\r\n?", "\n", text))
    parts[::2] = bare = [
        _LOOSE.sub(lambda found: found[0].lower().replace(",", ""), part.replace("\xa0", " "))
        for part in parts[::2]
    ]
    # `tomllib` takes memory with the square of a dotted key's length.
    if re.search(rf"(?:\.[\w \t-]*+){{{MAX_KEY_PARTS}}}", "".join(bare)):
        raise GinError(f"a key is nested deeper than the limit of {MAX_KEY_PARTS} levels")
    return tomllib.loads("".join(parts))
