"""How JavaScript calls a kernel in WebAssembly: with its arguments in a frame of 8-byte words.

A number is one word. A record is its address, an array its address and then its shape, and a tuple
its members in order. Results come back through Numba's own convention, as a struct.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array
from numba.np.numpy_support import as_dtype

from . import compiled

FRAME = types.CPointer(types.int64)


def word_kinds(kind: Any) -> str:
    """One letter for each word of a type's frame: `f` for a float64, and `i` for an int64."""
    if isinstance(kind, types.BaseTuple):
        return "".join(map(word_kinds, kind))
    if isinstance(kind, types.Array):
        return "i" * (1 + kind.ndim)
    return "f" if isinstance(kind, types.Float) else "i"


def result_dtype(kind: Any) -> np.dtype:
    members = [] if kind == types.none else kind if isinstance(kind, types.BaseTuple) else [kind]
    return np.dtype([(str(place), as_dtype(each)) for place, each in enumerate(members)], True)


def _unpack(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        members = [_unpack(context, builder, member, words) for member in kind]
        return context.make_tuple(builder, kind, members)
    word = next(words)
    if isinstance(kind, types.Record):
        return builder.inttoptr(word, context.get_value_type(kind))
    if isinstance(kind, types.Float):
        return context.cast(builder, builder.bitcast(word, ir.DoubleType()), types.float64, kind)
    if not isinstance(kind, types.Array):
        return context.cast(builder, word, types.int64, kind)
    assert kind.layout == "C", kind
    shape = [next(words) for _ in range(kind.ndim)]
    strides = [context.get_constant(types.intp, as_dtype(kind.dtype).itemsize)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    array = context.make_array(kind)(context, builder)
    data = builder.inttoptr(word, array.data.type)
    populate_array(array, data, shape, strides, strides[-1], meminfo=None)
    return array._getvalue()


def framed(function: Callable[..., Any], arguments: Any) -> Any:
    """`function`, compiled to read arguments of this tuple type from a frame."""

    @intrinsic
    def read(_context: Any, _frame: Any) -> Any:
        def generate(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            places = (context.get_constant(types.intp, n) for n, _ in enumerate(kinds))
            words = (builder.load(builder.gep(args[0], [place])) for place in places)
            return _unpack(context, builder, arguments, words)

        return arguments(FRAME), generate

    @compiled
    def entry(frame: Any) -> Any:
        return function(*read(frame))

    kinds = word_kinds(arguments)
    return cast(Any, entry).lowered((FRAME,))
