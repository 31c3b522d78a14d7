"""Numba as a front end alone: it types and lowers each function, and goes no further.

Left to itself, it links every function with all that it calls, optimises that and compiles it for
this processor. For a module that is optimised once as a whole, that is most of the time wasted.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

import llvmlite.binding as llvm
import numba
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.cpu import CPUContext

from gin_env.core.cache import DiskCache


def _skip(*_arguments: Any, **_options: Any) -> None:
    pass


def _leave_unlinked(library: Any) -> None:
    library._finalized = True


@contextmanager
def lowering_only() -> Iterator[None]:
    """What is compiled in here cannot be called, so it is kept out of the cache."""
    numba.njit(lambda: 0)()  # Numba's own runtime does have to be compiled.
    with (
        mock.patch.multiple(JITCodeLibrary, _optimize_functions=_skip, finalize=_leave_unlinked),
        mock.patch.multiple(JITCodeLibrary, get_pointer_to_function=lambda *_: 0),
        mock.patch.multiple(JITCPUCodegen, set_env=_skip),
        mock.patch.multiple(CPUContext, create_cpython_wrapper=_skip, create_cfunc_wrapper=_skip),
        mock.patch.multiple(DiskCache, load_overload=_skip, save_overload=_skip),
    ):
        yield


def linked(libraries: Iterable[Any]) -> Any:
    """One LLVM module with these libraries and all that they call, each once."""
    module, waiting, seen = llvm.parse_assembly(""), list(libraries), set()
    while waiting:
        library = waiting.pop()
        if library not in seen:
            seen.add(library)
            module.link_in(library._final_module, preserve=True)
            waiting += library._linking_libraries
    return module
