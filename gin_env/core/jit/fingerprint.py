"""A hash of all that a kernel's machine code depends on, the same on every system and Python.

It covers the kernel's source, the value of each name that it reads, and so on through all that it
calls. Comments, docstrings, annotations and the rest of its file play no part.
"""

import ast
import hashlib
import linecache
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumType
from functools import cache
from inspect import CO_OPTIMIZED
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

_LIBRARIES = {"builtins", "itertools", "llvmlite", "math", "numba", "numpy", "operator"}
_PLAIN: Any = (int, float, complex, str, bytes, type(None), range, np.dtype, ir.Type)
_PLAIN += (types.Number, types.Boolean, types.Array, types.Record, types.NoneType)
_as_lowered: dict[Any, Any] = {}


class _UnknownError(Exception):
    """A kernel depends on something that cannot be hashed, so its code must not be stored."""


def fingerprint(*values: Any) -> str | None:
    """Hash kernels, Numba's types and plain data, or give None if a change could go unseen."""
    functions: list[Any] = []
    try:
        texts = [_describe(values, functions)]
        for function in functions:  # The list grows meanwhile.
            own, callees = now = _describe_function(function)
            if _as_lowered.get(function, now) != now:
                return None
            texts.append((own, _describe(callees, functions)))
    except _UnknownError:
        return None
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:32]


def note_lowering(kernel: Any) -> None:
    """Remember the globals that a kernel was lowered with, which a program may patch later."""
    with suppress(_UnknownError):
        now = _describe_function(kernel)
        if _as_lowered.setdefault(kernel, now) != now:
            _as_lowered[kernel] = None


def _describe(value: Any, functions: list[Any]) -> Any:
    """Plain data that stands for a value. A function joins `functions`, and is its index there."""
    if isinstance(value, tuple | list | types.BaseTuple):
        kind = getattr(value, "instance_class", type(value))
        return [_describe(each, functions) for each in (kind, *value)]
    if isinstance(value, types.Omitted):
        return "omitted"  # The function's own description has its defaults.
    if isinstance(value, _PLAIN):
        return type(value).__name__, str(value)
    if isinstance(value, np.ndarray | np.generic):
        layout = str(value.dtype), value.shape, value.strides
        return layout, hashlib.sha256(value.tobytes()).hexdigest()
    if isinstance(value, EnumType):
        return value.__name__, repr(value.__members__)
    if isinstance(value, type) and hasattr(value, "_fields"):
        return str(value), value._fields, _describe(value.__new__.__defaults__, functions)
    if isinstance(value, ModuleType | type | np.ufunc) or not _is_function(value):
        if _package(value) in _LIBRARIES and hasattr(value, "__name__"):
            return _package(value), value.__name__
        raise _UnknownError
    if value not in functions:
        functions.append(value)
    return functions.index(value)


def _is_function(value: Any) -> bool:
    inner = getattr(value, "__wrapped__", value)
    return isinstance(inner, FunctionType) and _package(inner) not in _LIBRARIES


def _package(value: Any) -> str:
    owner = type(value) if isinstance(value, np.ufunc) else value
    name = value.__name__ if isinstance(value, ModuleType) else getattr(owner, "__module__", "")
    return str(name).partition(".")[0]


def _describe_function(wrapper: Any) -> tuple[Any, list[Any]]:
    """The description of a function without its callees, and a list of those callees."""
    function = getattr(wrapper, "__wrapped__", wrapper)
    # Numba clears this flag of a kernel that is called under a profiler.
    code = function.__code__.replace(co_flags=function.__code__.co_flags | CO_OPTIMIZED)
    text, paths = _source(code, code.co_filename)
    used = [function.__defaults__, *(cell.cell_contents for cell in function.__closure__ or ())]
    for first, *rest in paths:
        value = function.__globals__.get(first)
        while rest and isinstance(value, ModuleType) and _package(value) not in _LIBRARIES:
            value = getattr(value, rest.pop(0), None)
        used.append(value)
    # A plain function that a kernel calls stands for an `@overload`, whose code is elsewhere.
    options = getattr(wrapper, "targetoptions", None)
    if options and any(isinstance(each, FunctionType) and _is_function(each) for each in used):
        raise _UnknownError
    callees: list[Any] = []
    return (text, str(options), _describe(used, callees)), callees


def bare_text(tree: ast.AST) -> str:
    """Source without comments, docstrings or functions' annotations. The tree is changed."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    # Unparsed, a docstring is now a line that says only `None`.
    return re.sub(r"(?m)^ *None\n", "", ast.unparse(tree))


@cache
def _source(code: CodeType, filename: str) -> tuple[str, list[list[str]]]:
    """The statement that defines this code, and the dotted global names in it."""
    if code not in _statements(filename):  # The file is missing, or was edited since its import.
        raise _UnknownError
    statement, ordinal = _statements(filename)[code]
    text = bare_text(statement)
    names = {name for each in (code, *_nested(code)) for name in each.co_names}
    paths = (path.split(".") for path in sorted(set(re.findall(r"(?<![\w.])\w[\w.]*", text))))
    return f"{code.co_qualname} {ordinal} {text}", [path for path in paths if path[0] in names]


@cache
def _statements(filename: str) -> dict[CodeType, tuple[ast.stmt, int]]:
    """Each function's top-level statement, and its place among those of the same name."""
    try:
        tree = ast.parse("".join(linecache.getlines(filename)))
        whole = compile(tree, filename, "exec", dont_inherit=True)
    except SyntaxError:
        return {}
    found, seen = {}, Counter[str]()
    for code in _nested(whole):
        seen[code.co_qualname] += 1
        around = (each for each in tree.body if (each.end_lineno or 0) >= code.co_firstlineno)
        found[code] = next(around), seen[code.co_qualname]
    return found


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)
