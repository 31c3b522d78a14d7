"""Rebuild the module, as `make wasm` does.

Numba's code has 64-bit offsets baked in, so it is retargeted to wasm64, where records are the same
bytes as in NumPy. Binaryen then lowers that to the 32-bit memory that every browser has.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba

from gin_env.core.jit.fingerprint import fingerprint
from gin_env.core.jit.frames import framed, result_dtype, word_kinds
from gin_env.core.jit.lowering import linked
from gin_env.core.jit.targets import Target, simplify
from gin_env.storage.files import write_atomically

from . import DECLARATIONS, DESCRIPTION, MODULE
from .declarations import declarations
from .entries import CONSTANTS, RECORDS, entry_points
from .layout import layout

WASM = Target("wasm64-unknown-unknown", "", "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext")
STACK_BYTES = 2**20
# What JavaScript's `Math` supplies, for doubles and (with an `f`) for floats.
MATH = {name + width for name in ("exp", "log", "log1p", "pow", "tanh") for width in ("", "f")}
TABLES = {
    "imports": sorted(MATH),
    "records": {name: layout(dtype) for name, dtype in RECORDS.items()},
    "constants": CONSTANTS,
}


def sources() -> dict[str, str | None]:
    """A fingerprint of each entry point and table, which only a change to its meaning alters."""
    entries = {
        function.__name__: fingerprint(function, numba.typeof(values))
        for function, values in entry_points().items()
    }
    return entries | {name: fingerprint(json.dumps(table)) for name, table in TABLES.items()}


def changed_sources() -> list[str]:
    """The entry points and tables that differ from those that the module was built from."""
    built_from, now = json.loads(DESCRIPTION.read_bytes())["sources"], sources()
    return sorted(name for name in now | built_from if now.get(name) != built_from.get(name))


def _object_code() -> tuple[bytes, dict[str, Any]]:
    """The object code of all the entry points, and each one's signature."""
    examples = {function: numba.typeof(values) for function, values in entry_points().items()}
    entries = {function: framed(function, kinds) for function, kinds in examples.items()}
    module, signatures = linked(*(entry.library for entry in entries.values())), {}
    for function, entry in entries.items():
        name, results = function.__name__, result_dtype(entry.signature.return_type)
        assert name not in signatures, name
        module.get_function(entry.fndesc.llvm_func_name).name = name
        signatures[name] = {"words": word_kinds(examples[function]), "results": layout(results)}
    simplify(module, signatures)
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return WASM.object_code(module), signatures


def _link(code: bytes, exported: list[str], linker: str, optimiser: str) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        objects, imports, wide, narrow = (Path(scratch, name) for name in ("a.o", "b", "c", "d"))
        objects.write_bytes(code)
        imports.write_text("\n".join(MATH))
        link = [objects, "-o", wide, "-mwasm64", "--no-entry", "--strip-all", "--stack-first"]
        link += [f"-zstack-size={STACK_BYTES}", f"--allow-undefined-file={imports}"]
        link += [f"--export={name}" for name in (*exported, "__heap_base")]
        subprocess.run([*shlex.split(linker), *map(str, link)], check=True)
        features = ("simd", "bulk-memory", "nontrapping-float-to-int", "sign-ext", "memory64")
        lower = [wide, "-o", narrow, "--memory64-lowering", "-O2"]
        lower += [f"--enable-{feature}" for feature in (*features, "bulk-memory-opt")]
        subprocess.run([*shlex.split(optimiser), *map(str, lower)], check=True)
        return narrow.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linker", required=True, help="the command for LLD's wasm-ld")
    parser.add_argument("--optimiser", required=True, help="the command for Binaryen's wasm-opt")
    args = parser.parse_args()
    code, signatures = _object_code()
    binary = _link(code, list(signatures), args.linker, args.optimiser)
    description = {"entries": signatures, **TABLES, "sources": sources()}
    write_atomically(MODULE, binary)
    write_atomically(DESCRIPTION, json.dumps(description, separators=(",", ":")) + "\n")
    write_atomically(DECLARATIONS, declarations(description))
    print(f"Built {MODULE.name}: {len(signatures)} entry points in {len(binary):,} bytes.")


if __name__ == "__main__":
    main()
