"""`numba.njit` with a disk cache that cannot go stale.

Numba's own cache misses an edit to a function or constant in another file. Here each module's
cache folder is named for a hash of its source and of every project module that it imports. The
folders are in the user's cache directory, so a read-only install works.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

_GIN_ENV = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from (\.+|gin_env\b\.?)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def compiled(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk where that is possible.

    The function cannot allocate, copy between slices or return an array. In return it counts no
    references, which is faster, and it can become WebAssembly.
    """
    return _cached(function, _nrt=False)


def allocating(function: Function) -> Function:
    """`compiled`, for a function that makes arrays. No `compiled` function can call it."""
    return _cached(function, _nrt=True)


def _cached(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if numba.config.DISABLE_JIT:
        return function
    source = Path(function.__code__.co_filename)
    shared_folder = numba.config.CACHE_DIR
    try:
        numba.config.CACHE_DIR = str(_cache_folder(source))
        dispatcher.enable_caching()
    except (OSError, RuntimeError):
        pass  # With nowhere to write, each process compiles for itself.
    finally:
        numba.config.CACHE_DIR = shared_folder
    return cast(Function, dispatcher)


@cache
def _cache_folder(source: Path) -> Path:
    root = os.environ.get("GIN_RUMMY_CACHE") or user_cache_path("gin-rummy-rl")
    folder = Path(root) / f"{source.stem}-{fingerprint(source)}"
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(folder)
    return folder


def fingerprint(source: Path) -> str:
    """A hash of everything that can change the machine code of this file's functions."""
    found, waiting = {source}, [source]
    while waiting:
        fresh = _imported_files(waiting.pop()) - found
        found |= fresh
        waiting += fresh
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(found):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _imported_files(source: Path) -> frozenset[Path]:
    candidates = []
    for start, module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        package = source.parents[len(start) - 1] if start[0] == "." else _GIN_ENV
        target = package.joinpath(*module.split("."))
        candidates += [target.with_suffix(".py"), target / "__init__.py"]
        candidates += [target / f"{name}.py" for name in re.findall(r"\w+", names)]
    return frozenset(path for path in candidates if path.is_file())


class _CompileNotice(event.Listener):
    def __init__(self) -> None:
        self.said = False

    def on_start(self, compiling: event.Event) -> None:
        module = compiling.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith(("gin_env.", "gin_agents.")):
            self.said = True
            print("Compiling the engine; later runs start at once.", file=sys.stderr, flush=True)

    def on_end(self, _: event.Event) -> None:
        pass


@cache
def announce_compilation() -> None:
    """Say so on standard error if this process has to compile any of the project's code."""
    event.register("numba:compile", _CompileNotice())
