"""Writing a batch of observations that is too large for the processor's caches.

An ordinary store first fetches the memory that it overwrites, which can take most of a step's
time. A streaming store does not, so each row is encoded in the cache and streamed out from there.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from llvmlite import ir
from numba import int64, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from ..core.jit import compiled
from ..core.state import Games, Views
from ..observations.encoding import MOVER, Encoding, Masks

_BLOCK = 32
_CACHED_BYTES = 4 * 2**20


def aligned_rows(count: int, space: Box) -> NDArray[Any]:
    size = count * space.low.nbytes
    memory = np.zeros(size + _BLOCK, np.uint8)
    return memory[-memory.ctypes.data % _BLOCK :][:size].view(space.dtype).reshape(-1, *space.shape)


def show_movers(
    encoding: Encoding, games: Games, views: Views, rows: NDArray[Any], masks: Masks
) -> None:
    # Only aligned rows can be streamed, and a copy of an aligned array may not be one.
    if rows.nbytes > _CACHED_BYTES and math.gcd(rows.ctypes.data, rows[0].nbytes) % _BLOCK == 0:
        _streaming(encoding)(games, views, np.empty_like(rows[0]), rows, masks)
    else:
        encoding.show(games, MOVER, views, rows, masks)


@intrinsic
def _stream_block(_context: Any, target: Any, source: Any, _index: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        def block(kind: Any, array: Any) -> Any:
            data = context.make_array(kind)(context, builder, array).data
            pointer = ir.VectorType(ir.IntType(32), _BLOCK // 4).as_pointer()
            return builder.gep(builder.bitcast(data, pointer), [args[2]])

        content = builder.load(block(source, args[1]), align=1)
        store = builder.store(content, block(target, args[0]), align=_BLOCK)
        store.set_metadata("nontemporal", builder.module.add_metadata([ir.IntType(32)(1)]))

    return types.void(target, source, types.int64), generate


@intrinsic
def _finish_streaming(_context: Any) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, _args: Any) -> None:
        builder.fence("seq_cst")  # Other threads may read the rows next.

    return types.void(), generate


@cache
def _streaming(encoding: Encoding) -> Callable[..., None]:
    """`encoding.show` for the seats to move, which encodes into `row` and streams that out."""
    show_one = encoding.show_one

    @compiled
    def show(
        games: Games, views: Views, row: NDArray[Any], out: NDArray[Any], masks: Masks
    ) -> None:
        for index in range(len(games)):
            show_one(games[index:], int64(games[index].table.to_move), views, row, masks[index])
            for block in range(row.nbytes // _BLOCK):
                _stream_block(out[index], row, block)
        _finish_streaming()

    return show
