"""Entries on disk: those built with the package, and those compiled since, in the user's cache.

Each is kept as portable bitcode, and as machine code for every processor that has run it. A file
is named for all that went into it and carries a checksum, so one that is stale, damaged or cannot
be written only costs compiling again. Processes never wait for each other.
"""

import ast
import ctypes
import hashlib
import os
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import _dynfunc
from numba.core.environment import Environment
from platformdirs import user_cache_path

from ...errors import GinError
from ...storage.files import write_atomically
from .fingerprint import bare_text, fingerprint
from .lowering import Code, Lowered, our_settings, portable_code
from .progress import compiling
from .targets import host

BUILT = Path(__file__).with_name("built")
used: set[str] = set()
"""The name of each entry that this process has run, without a suffix."""
building = False
"""Whether this process adds each entry that it runs to `BUILT`, and not to the cache."""
MISSING_LOG = "GIN_RUMMY_MISSING_LOG"
"""An environment variable that names a file, in which to list each entry that `BUILT` lacks."""

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_GENERATORS = ("lowering.py", "targets.py")


def entry(kernel: Lowered, kinds: tuple[Any, ...]) -> Callable[..., Any]:
    """A function that runs the kernel on arguments of these types."""
    key = fingerprint(kernel, kinds, _compiler(), _python_abi(), bool(numba.config.BOUNDSCHECK))
    name = f"{kernel.__name__.strip('<>')}-{key}"
    bitcode, native = f"{name}.bitcode", f"{name}.{fingerprint(host())}"
    used.add(name)
    if os.environ.get(MISSING_LOG) and not (BUILT / bitcode).exists():
        _log_missing(kernel, kinds)
    # A build must have the bitcode too, and the cache may hold only the machine code.
    if (code := _read(native)) is None or (building and _read(bitcode) is None):
        with compiling():
            if (code := _read(bitcode)) is None:
                code = portable_code(kernel, kinds)
                code = code._replace(keepable=code.keepable and key is not None)
                _write(bitcode, code)
            code = code._replace(content=host().object_code(llvm.parse_bitcode(code.content)))
            _write(native, code)
    if building:  # Either file may have come from the cache.
        for file in (native, bitcode):
            if not (BUILT / file).exists() and (cached := _read(file)):
                _write(file, cached)
    return _load(kernel, code)


def _log_missing(kernel: Lowered, kinds: tuple[Any, ...]) -> None:
    """Add a line with the kernel's name, the place of the call and the types, between tabs."""
    frames = reversed(traceback.extract_stack())
    call = next(each for each in frames if Path(each.filename).parent != Path(__file__).parent)
    name, types = f"{kernel.__module__}.{kernel.__name__}", [str(kind)[:30] for kind in kinds]
    with Path(os.environ[MISSING_LOG]).open("a", encoding="utf-8") as log:
        print(name, f"{call.filename}:{call.lineno}", ", ".join(types), sep="\t", file=log)


@cache
def _compiler() -> tuple[Any, ...]:
    """Numba's and LLVM's versions, and the code of our two modules that generate what is stored."""
    sources = (Path(__file__).with_name(name).read_bytes() for name in _GENERATORS)
    texts = [bare_text(ast.parse(source)) for source in sources]
    return numba.version_info.short, llvm.llvm_version_info, texts


def _python_abi() -> tuple[Any, ...]:
    """The sizes that Numba writes into code. They differ on Windows and in free-threaded Python."""
    return sorted(_dynfunc._impl_info.items()), ctypes.sizeof(ctypes.c_long)


def _load(kernel: Lowered, code: Code) -> Callable[..., Any]:
    # Numba declares some of its runtime only once it has loaded all its modules, which is slow.
    if not all(name.startswith("llvm.") or llvm.address_of_symbol(name) for name in code.imports):
        with our_settings():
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
        pickled, folder = pickle.dumps(code), BUILT if building else _cache()
        with suppress(GinError):
            write_atomically(folder / name, _checksum(name, pickled) + pickled)
