"""A disk cache of machine code that is never stale, and never trusted when damaged.

Numba's own misses an edit to a function or constant in another file, and runs whatever it reads.
Here each folder is named for a hash of the source and of every project module that it imports, and
each file carries a checksum. Whatever cannot be read or written is simply compiled again.
"""

import hashlib
import os
import pickle
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import IndexDataCacheFile, NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

_GIN_ENV = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from (\.+|gin_env\b\.?)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_CHECKSUM_BYTES = hashlib.sha256().digest_size


class DiskCache(NullCache):
    """Stands in for the cache of one Numba dispatcher."""

    def __init__(self, name: str, sources: tuple[Path, ...]) -> None:
        self._folder = _cache_folder(sources)
        self._files = _CheckedFiles(str(self._folder), f"{name}.{sys.implementation.cache_tag}", "")

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        key = signature, context.codegen().magic_tuple()
        # Processes that save at the same moment can point the index at each other's files.
        saved_key, code = self._files.load(key) or (None, ())
        return CompileResult._rebuild(context, *code) if saved_key == key else None

    def save_overload(self, signature: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # They are addresses in this process.
            key = signature, result.codegen.magic_tuple()
            with suppress(OSError):
                self._folder.mkdir(parents=True, exist_ok=True)
                self._files.save(key, (key, result._reduce()))


class _CheckedFiles(IndexDataCacheFile):
    def _load_data(self, name: str) -> Any:
        with suppress(OSError, ImportError, AttributeError):  # A saved type may have moved.
            content = Path(self._data_path(name)).read_bytes()
            checksum, pickled = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == hashlib.sha256(name.encode() + pickled).digest():
                return pickle.loads(pickled)
        return None

    def _save_data(self, name: str, data: Any) -> None:
        pickled = self._dump(data)
        with self._open_for_write(self._data_path(name)) as file:
            file.write(hashlib.sha256(name.encode() + pickled).digest() + pickled)

    def _load_index(self) -> Any:
        return self._load_data(self._index_name) or {}

    def _save_index(self, overloads: Any) -> None:
        self._save_data(self._index_name, overloads)


@cache
def _cache_folder(sources: tuple[Path, ...]) -> Path:
    shared = numba.config.CACHE_DIR and Path(numba.config.CACHE_DIR, "gin-rummy-rl")
    root = os.environ.get("GIN_RUMMY_CACHE") or shared or user_cache_path("gin-rummy-rl")
    return Path(root, f"{sources[0].stem}-{fingerprint(*sources)}")


def fingerprint(*sources: Path) -> str:
    """A hash of everything that can change the machine code of these files' functions."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for content in sorted(path.read_bytes() for path in source_files(*sources)):
        digest.update(content)
    return digest.hexdigest()[:16]


def source_files(*sources: Path) -> set[Path]:
    """These files, and every project file that they import, however indirectly."""
    found, waiting = set(sources), list(sources)
    while waiting:
        fresh = _imported_files(waiting.pop()) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def _imported_files(source: Path) -> frozenset[Path]:
    candidates = []
    for start, module, names in _IMPORT.findall(source.read_text(encoding="utf-8")):
        package = source.parents[len(start) - 1] if start[0] == "." else _GIN_ENV
        target = package.joinpath(*module.split("."))
        candidates += [target.with_suffix(".py"), target / "__init__.py"]
        candidates += [target / f"{name}.py" for name in re.findall(r"\w+", names)]
    return frozenset(path for path in candidates if path.is_file())
