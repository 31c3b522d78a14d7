"""Rebuild the module. Run this through `make wasm`, which tells Numba how to compile for it.

Numba's code has 64-bit offsets baked in, so it is retargeted to wasm64, where records are the same
bytes as in NumPy. Binaryen then lowers that to the 32-bit memory that every browser has.
"""

import argparse
import inspect
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba

from gin_env.core.cache import source_files
from gin_env.storage.files import write_atomically

from . import DESCRIPTION, MODULE, source_hash, source_name
from .entries import CONSTANTS, RECORDS, entry_points
from .frames import framed, result_dtype, word_kinds
from .frontend import linked, lowering_only
from .layout import layout

TRIPLE = "wasm64-unknown-unknown"
FEATURES = "+simd128,+bulk-memory,+nontrapping-fptoint,+sign-ext"
STACK_BYTES = 2**20
# What JavaScript's `Math` supplies, for doubles and (with an `f`) for floats.
MATH = {name + width for name in ("exp", "log", "log1p", "pow", "tanh") for width in ("", "f")}


def _linked_entries() -> tuple[Any, dict[str, Any]]:
    """One LLVM module with every entry point, and their signatures."""
    examples = {function: numba.typeof(values) for function, values in entry_points().items()}
    with lowering_only():
        entries = {function: framed(function, kinds) for function, kinds in examples.items()}
    module, signatures = linked(entry.library for entry in entries.values()), {}
    for function, entry in entries.items():
        name, results = function.__name__, result_dtype(entry.signature.return_type)
        assert name not in signatures, name
        module.get_function(entry.fndesc.llvm_func_name).name = name
        signatures[name] = {"words": word_kinds(examples[function]), "results": layout(results)}
    return module, signatures


def _object_code(module: Any, exported: list[str]) -> bytes:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(TRIPLE)
    machine = target.create_target_machine(
        features=FEATURES, opt=3, reloc="static", codemodel="default"
    )
    module.triple, module.data_layout = TRIPLE, str(machine.target_data)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in exported:
            value.linkage = "internal"
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    return machine.emit_object(module)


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


def _sources() -> dict[str, str | None]:
    compiled = (Path(inspect.getfile(inspect.unwrap(function))) for function in entry_points())
    files = source_files(*compiled) | set(Path(__file__).parent.glob("*.py"))
    return {name: source_hash(name) for name in sorted(map(source_name, files))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linker", required=True, help="the command for LLD's wasm-ld")
    parser.add_argument("--optimiser", required=True, help="the command for Binaryen's wasm-opt")
    args = parser.parse_args()
    if numba.config.CPU_NAME != "generic":
        sys.exit("Numba would compile for this processor; run `make wasm` instead")
    module, signatures = _linked_entries()
    exported = list(signatures)
    binary = _link(_object_code(module, exported), exported, args.linker, args.optimiser)
    description = {
        "entries": signatures,
        "imports": sorted(MATH),
        "records": {name: layout(dtype) for name, dtype in RECORDS.items()},
        "constants": CONSTANTS,
        "sources": _sources(),
    }
    write_atomically(MODULE, binary)
    write_atomically(DESCRIPTION, json.dumps(description, separators=(",", ":")) + "\n")
    print(f"Built {MODULE.name}: {len(exported)} entry points in {len(binary):,} bytes.")


if __name__ == "__main__":
    main()
