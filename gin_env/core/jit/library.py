"""Entries on disk: those built with the package, and those compiled since, in the user's cache.

Each is kept as portable bitcode, and as machine code for every processor that has run it. A file
is named for all that went into it and carries a checksum, so one that is stale, damaged or cannot
be written only costs compiling again. Processes never wait for each other.
"""

import ctypes
import hashlib
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from numba import _dynfunc
from numba.core.environment import Environment, lookup_environment
from platformdirs import user_cache_path

from ...errors import GinError
from ...storage.files import write_atomically
from .fingerprint import fingerprint
from .lowering import Lowered, with_python_wrapper
from .progress import compiling
from .targets import ADDRESSES, LANES, host, simplify

BUILT = Path(__file__).with_name("built")
used: set[str] = set()
"""The name of each entry that this process has run, without a suffix."""

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class Code(NamedTuple):
    content: bytes
    """Bitcode, or an object file."""
    constants: dict[str, list[Any]]
    """Python objects that the code needs, by the variable that Numba reaches them through."""
    imports: list[str]
    keepable: bool


def entry(kernel: Lowered, kinds: tuple[Any, ...]) -> Callable[..., Any]:
    """A function that runs the kernel on arguments of these types."""
    key = fingerprint(kernel, kinds, _compiler(), bool(numba.config.BOUNDSCHECK))
    name = f"{kernel.__name__.strip('<>')}-{key}"
    native = f"{name}.{fingerprint(host())}"
    used.add(name)
    if (code := _read(native)) is None:
        with compiling():
            if (code := _read(f"{name}.bitcode")) is None:
                code = _lower(kernel, kinds, keepable=key is not None)
                _write(f"{name}.bitcode", code)
            code = code._replace(content=host().object_code(llvm.parse_bitcode(code.content)))
            _write(native, code)
    return _load(kernel, code)


@cache
def _compiler() -> tuple[Any, ...]:
    sources = sorted(Path(__file__).parent.glob("*.py"))
    return numba.version_info.short, [path.read_text(encoding="utf-8") for path in sources]


def _lower(kernel: Lowered, kinds: tuple[Any, ...], keepable: bool) -> Code:
    module, constants = with_python_wrapper(kernel.lowered(kinds)), {}
    simplify(module, ["entry"])
    for variable in module.global_variables:
        if environment := lookup_environment(variable.name):
            variable.linkage, constants[variable.name] = "external", environment.consts
        keepable &= not variable.name.startswith(ADDRESSES)
    values = (*module.functions, *module.global_variables)
    imports = [each.name for each in values if each.is_declaration and each.name != LANES]
    return Code(module.as_bitcode(), constants, imports, keepable)


def _load(kernel: Lowered, code: Code) -> Callable[..., Any]:
    # Numba declares some of its runtime only once it has loaded all its modules, which is slow.
    if not all(name.startswith("llvm.") or llvm.address_of_symbol(name) for name in code.imports):
        kernel.targetctx.refresh()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), host().machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.content))
    engine.finalize_object()
    environments = [Environment({}) for _ in code.constants]
    for environment, (name, constants) in zip(environments, code.constants.items(), strict=True):
        environment.consts.extend(constants)
        ctypes.c_void_p.from_address(engine.get_global_value_address(name)).value = id(environment)
    address, kept = engine.get_function_address("entry"), (engine, environments, code)
    return _dynfunc.make_function(
        sys.modules[__name__], kernel.__name__, "", address, environments[0], kept
    )


def _cache() -> Path:
    shared = numba.config.CACHE_DIR and Path(numba.config.CACHE_DIR, "gin-rummy-rl")
    return Path(os.environ.get("GIN_RUMMY_CACHE") or shared or user_cache_path("gin-rummy-rl"))


def _checksum(name: str, pickled: bytes) -> bytes:
    return hashlib.sha256(name.encode() + pickled).digest()


def _read(name: str) -> Code | None:
    for folder in (BUILT, _cache()):
        with suppress(OSError):
            content = (folder / name).read_bytes()
            checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == _checksum(name, pickled):
                return pickle.loads(pickled)
    return None


def _write(name: str, code: Code) -> None:
    if code.keepable:
        pickled = pickle.dumps(code)
        with suppress(GinError):
            write_atomically(_cache() / name, _checksum(name, pickled) + pickled)
