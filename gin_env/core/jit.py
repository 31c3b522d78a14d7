"""The two decorators that compile the project's code."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from .cache import DiskCache
from .cache import fingerprint as fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])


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
    if numba.config.DISABLE_JIT:
        return function
    # A closure is other code for each thing that it encloses, so it needs a name for each.
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    callees = [each.py_func for each in enclosed if hasattr(each, "py_func")]
    if enclosed:
        names = [f"{each.__module__}.{each.__qualname__}" for each in callees]
        values = [each for each in enclosed if not hasattr(each, "py_func")]
        digest = hashlib.sha256(numba.core.serialize.dumps((names, values))).hexdigest()
        function.__qualname__ = f"{function.__name__.strip('<>')}_{digest[:12]}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    _once_for_all_constants(dispatcher)
    name = f"{function.__module__}.{function.__qualname__}-{function.__code__.co_firstlineno}"
    with suppress(OSError):  # Code with no source file is compiled by each process.
        dispatcher._cache = DiskCache(name, _sources(function))
    return cast(Function, dispatcher)


def _once_for_all_constants(dispatcher: Any) -> None:
    """Numba would compile a function again for each constant that compiled code passes to it."""
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: template(
        tuple(map(numba.types.unliteral, kinds)), named
    )


def _sources(function: Callable[..., Any]) -> tuple[Path, ...]:
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    inner = [_sources(each.py_func) for each in enclosed if hasattr(each, "py_func")]
    return sum(inner, (Path(function.__code__.co_filename),))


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
