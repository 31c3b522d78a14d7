"""The compiled code as a WebAssembly module. `make wasm` rebuilds it; see docs/site.md."""

import hashlib
import json
from pathlib import Path

import gin_env

FOLDER = Path(__file__).parents[1] / "static" / "engine"
MODULE = FOLDER / "module.wasm"
DESCRIPTION = FOLDER / "module.json"
"""Each entry point's signature, the records' layouts, and a hash of every source."""

_PACKAGES = {"gin_env": Path(gin_env.__file__).parent, "gin_agents": Path(__file__).parents[3]}


def source_name(path: Path) -> str:
    """The same in a checkout and in an install, on any system."""
    package = next(name for name, folder in _PACKAGES.items() if path.is_relative_to(folder))
    return f"{package}/{path.relative_to(_PACKAGES[package]).as_posix()}"


def source_hash(name: str) -> str | None:
    package, _, rest = name.partition("/")
    path = _PACKAGES[package] / rest
    if not path.is_file():
        return None
    return hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()[:16]


def changed_sources() -> list[str]:
    """The files that differ from those that the module was built from."""
    built_from = json.loads(DESCRIPTION.read_bytes())["sources"]
    return [name for name, digest in built_from.items() if source_hash(name) != digest]
