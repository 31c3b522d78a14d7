"""The compiled code as a WebAssembly module. `make wasm` rebuilds it; see docs/site.md."""

from pathlib import Path

FOLDER = Path(__file__).parents[1] / "static" / "engine"
MODULE = FOLDER / "module.wasm"
DESCRIPTION = FOLDER / "module.json"
"""Each entry point's signature, the records' layouts, and the fingerprints of its sources."""
DECLARATIONS = FOLDER.parent / "js" / "engine" / "generated.d.ts"
"""The same facts as TypeScript types."""
