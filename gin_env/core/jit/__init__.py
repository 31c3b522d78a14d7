"""The two decorators that make kernels: Python functions that run as machine code.

Numba only translates each kernel to LLVM's IR (`lowering`). A kernel that Python calls, with the
types of its arguments, is an entry, and is optimised as a whole with all that it calls (`targets`).
Entries are stored under their `fingerprint`, and those that the project needs are built when it is
installed (`library`).

Only this package may import Numba's private modules, so it is all there is to check when Numba is
upgraded. It passes on `cgutils`, Numba's helpers for writing intrinsics.
"""

import inspect
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite.binding import ffi
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock

from .library import entry
from .lowering import Lowered
from .progress import announce_compilation, is_compiling

__all__ = ["allocating", "announce_compilation", "cgutils", "compiled", "is_compiling"]

Function = TypeVar("Function", bound=Callable[..., Any])

# This keeps each entry alive, because Numba's table of signatures holds no reference to it.
_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}

# A child forked in mid-compilation would inherit locks that no thread of its own can release, so a
# fork waits for both. Hooks run in reverse before a fork, which is the order that compiling uses.
if sys.platform != "win32":
    for _lock in (ffi.lib._lock._lock, global_compiler_lock._lock):
        os.register_at_fork(
            before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
        )


class Kernel(Lowered):
    """Numba's dispatcher still checks the types of each call, and asks here when they are new."""

    def _compile_for_args(self, *args: Any) -> Callable[..., Any]:
        kinds = tuple(map(self.typeof_pyval, args))
        with global_compiler_lock:
            if (self, kinds) not in _entries:
                _entries[self, kinds] = entry(self, kinds)
                self._insert([kind._code for kind in kinds], _entries[self, kinds], False)
        return _entries[self, kinds]


def compiled(function: Function) -> Function:
    """Make a kernel that cannot allocate, copy between slices or return a new array.

    In return it counts no references, which is faster, and it can become WebAssembly.
    """
    return _kernel(function, _nrt=False)


def allocating(function: Function) -> Function:
    """Make a kernel that may create arrays. No `compiled` kernel can call it."""
    return _kernel(function, _nrt=True)


def _kernel(function: Function, **options: Any) -> Function:
    options |= {"nopython": True, "error_model": "numpy"}
    # Python calls a generator through several functions, so it cannot be one entry.
    if inspect.isgeneratorfunction(function):
        return cast(Function, numba.jit(**options)(function))
    return cast(Function, Kernel(function, {}, options))
