"""The two decorators that make kernels: Python functions that run as machine code.

Numba only lowers each kernel to LLVM's IR (`lowering`). One that Python calls is an entry, and is
optimised as a whole with all that it calls (`targets`). Entries are kept by their `fingerprint`,
and those that the project needs are built when it is installed (`library`).
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler_lock import global_compiler_lock

from .library import entry
from .lowering import Lowered
from .progress import announce_compilation

__all__ = ["allocating", "announce_compilation", "compiled"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba's table of signatures holds no reference to what it calls.
_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}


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
    """The function cannot allocate, copy between slices or return a new array.

    In return it counts no references, which is faster, and it can become WebAssembly.
    """
    return _kernel(function, _nrt=False)


def allocating(function: Function) -> Function:
    """`compiled`, for a function that makes arrays. No `compiled` function can call it."""
    return _kernel(function, _nrt=True)


def _kernel(function: Function, **options: Any) -> Function:
    options |= {"nopython": True, "error_model": "numpy"}
    if inspect.isgeneratorfunction(function):  # It is several functions to Python, not one entry.
        return cast(Function, numba.jit(**options)(function))
    return cast(Function, Kernel(function, {}, options))
