"""The browser game as static files: what `gin-rummy site` writes, and `gin-rummy play` serves."""

import base64
import hashlib
import json
from configparser import ConfigParser
from pathlib import Path
from typing import Any

from gin_env.errors import GinError
from gin_env.game import notation
from gin_env.game.outcome import Ending
from gin_env.game.rules import HOUSE_RULES, PRESETS, RULE_FIELDS
from gin_env.game.view import Phase
from gin_env.storage.files import write_atomically

from ... import narration
from ...coach import Price, words
from ...levels import RIVALS
from ...registry import NAMES
from ...search import style_of
from . import wasm
from .models import bots, models
from .wasm.layout import image

STATIC = Path(__file__).parent / "static"
PAGE, DATA, SERVICE_WORKER = "index.html", "engine/data.json", "service-worker.js"

MEDIA_TYPES = {
    ".bin": "application/octet-stream",
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
    ".webmanifest": "application/manifest+json",
    ".woff2": "font/woff2",
}
"""Every kind of file in the site. The system's own table is often wrong on Windows."""

_PRELOADS = b"<!-- preloads -->"


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def _vocabulary() -> dict[str, Any]:
    """The names, rules and sentences that the page shares with Python."""
    suits = notation._PLAIN_SUITS
    return {
        "cards": notation.CARD_NAMES,
        "pretty_cards": [notation.pretty_card(card) for card in notation.CARD_NAMES],
        "moves": notation.MOVE_NAMES,
        "spellings": notation._SPELLINGS,
        "plain_suits": {chr(code): chr(code).translate(suits) for code in suits},
        "separators": notation._SEPARATORS.pattern,
        "switches": ConfigParser.BOOLEAN_STATES,
        "phases": list(Phase),
        "endings": list(Ending),
        "presets": {name: vars(rules) for name, rules in PRESETS.items()},
        "rule_fields": [
            rule._asdict() | {"kind": "bool" if rule.is_switch else "int"} for rule in RULE_FIELDS
        ],
        "house_rules": [rule.name for rule in HOUSE_RULES],
        "narration": narration.CATALOGUE,
        "coach": words.CATALOGUE,
        "price_fields": list(Price.__annotations__),
    }


def _engine_files(served: bool) -> dict[str, bytes]:
    """Weights are laid out now, from the shipped checkpoints, so new ones need no new module."""
    files, images = {}, {}
    for name, model in models().items():
        images[name], content = image(model)
        if content:
            files[f"engine/{name}.bin"] = content
            images[name]["integrity"] = _integrity(content)
    data = json.loads(wasm.DESCRIPTION.read_bytes())
    del data["sources"]
    data |= _vocabulary() | {
        "models": images,
        "rivals": RIVALS,
        "styles": {name: style_of(name) for name in ("you", *NAMES)},
        "bots": {name: moves.__name__ for name, moves in bots().items()},
        "served": served,
    }
    return files | {DATA: _json(data)}


def _preloads(files: dict[str, bytes]) -> bytes:
    """Without these, a browser finds the scripts one level of imports at a time."""
    scripts = [name for name in files if name.endswith(".js") and name != "js/support.js"]
    engine = [name for name in scripts if name.startswith("js/engine/")]
    links = [("modulepreload", name) for name in scripts if name not in engine]
    # A worker shares only the page's HTTP cache.
    links += [("prefetch", name) for name in (*engine, DATA, f"engine/{wasm.MODULE.name}")]
    return "\n".join(f'<link rel="{kind}" href="{name}">' for kind, name in links).encode()


def site_files(served: bool = False) -> dict[str, bytes]:
    """Each file by its path. A `served` page asks its server for the command line's options."""
    files = {
        path.relative_to(STATIC).as_posix(): path.read_bytes()
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in MEDIA_TYPES and path.name != wasm.DESCRIPTION.name
    }
    script = files.pop(SERVICE_WORKER)
    files |= _engine_files(served)
    files[PAGE] = files[PAGE].replace(_PRELOADS, _preloads(files))
    hashes = _json({name: _integrity(content) for name, content in files.items()})
    version = hashlib.sha256(hashes).hexdigest()[:16].encode()
    # Last, so that a browser hears of a new version only once all of it is there.
    files[SERVICE_WORKER] = b'const VERSION = "%s";\nconst FILES = %s;\n%s' % (
        version,
        hashes,
        script,
    )
    return files


def write_site(folder: Path) -> int:
    """Write the site, or bring an earlier one up to date. Returns its size in bytes."""
    files = site_files()
    if folder.exists() and not folder.is_dir():
        raise GinError(f"{folder} is a file, not a folder")
    if not (folder / DATA).exists() or not (folder / "engine" / wasm.MODULE.name).exists():
        for name, content in files.items():
            path = folder / name
            if path.exists() and not (path.is_file() and path.read_bytes() == content):
                raise GinError(f"{path} is not this game's, and would be lost; use another folder")
    for name, content in files.items():
        write_atomically(folder / name, content)
    return sum(map(len, files.values()))
