"""The compiled code as a WebAssembly module. `make wasm` rebuilds it; see docs/site.md."""

import json
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "static" / "engine"
MODULE = FOLDER / "module.wasm"
DESCRIPTION = FOLDER / "module.json"
"""Each entry point's signature, the records' layouts, and the fingerprints of its sources."""
DECLARATIONS = FOLDER.parent / "js" / "engine" / "generated.d.ts"
"""The same facts as TypeScript types."""


def changed_sources() -> list[str]:
    """The entry points and tables that differ from those that the module was built from."""
    from .__main__ import sources  # It loads Numba and the weights.

    built_from, now = json.loads(DESCRIPTION.read_bytes())["sources"], sources()
    return sorted(name for name in now | built_from if now.get(name) != built_from.get(name))
