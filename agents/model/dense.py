"""Dense layers for compiled code, on flat float32 arrays.

Plain loops run five times slower than PyTorch. Here a tile of the result is summed in registers,
with LLVM's portable vector types. Every target adds in the same order, so results differ only
where a processor fuses a multiply and an add.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import float32, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from gin_env.core.jit import cgutils, compiled
from gin_env.core.jit.targets import LANES

from .curves import Curves, new_curves, threads_curves

Floats = NDArray[np.float32]

# A layer's rows of output are padded to a multiple of this, which is also a cache line.
PADDING = 16
TILE_ROWS = 4
_START, _INPUTS, _OUTPUTS = range(3)
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(64)
_LISTED, _COPIED = 256, 8


class Network(NamedTuple):
    """Layers packed for `dense`, with room to run them. One thread may use it at a time."""

    weights: Floats
    """For each layer, its biases and then a row for each input."""
    layers: NDArray[np.int64]
    """For each layer, its start in `weights`, its inputs and its outputs."""
    work: Floats
    curves: Curves
    """A cache of the latest payoff curves."""

    def copy(self) -> "Network":
        """The same weights, with work space of their own, for use on this thread."""
        return Network(self.weights, self.layers, aligned_zeros(len(self.work)), threads_curves())


def aligned_zeros(size: int) -> Floats:
    """Zeros that begin on a cache line. A vector load across two lines takes twice as long."""
    spare = np.zeros(size + PADDING, np.float32)
    return spare[-spare.ctypes.data // 4 % PADDING :][:size]


def pack_layers(layers: Iterable[tuple[Floats, Floats]], work: int) -> Network:
    """Pack weights and biases shaped as in `torch.nn.Linear`, with `work` floats of work space."""
    pairs = list(layers)
    sizes = [(weight.shape[1] + 1) * (len(bias) + -len(bias) % PADDING) for weight, bias in pairs]
    weights, table, start = aligned_zeros(sum(sizes)), [], 0
    for (weight, bias), size in zip(pairs, sizes, strict=True):
        block = weights[start : start + size].reshape(weight.shape[1] + 1, -1)
        block[0, : len(bias)], block[1:, : len(bias)] = bias, weight.T
        table += [start, weight.shape[1], len(bias)]
        start += size
    return Network(weights, np.array(table, np.int64), aligned_zeros(work), new_curves())


@compiled
def layer_count(network: Network) -> int:
    return len(network.layers) // 3


@compiled
def width(network: Network, layer: int) -> int:
    return network.layers[3 * layer + _OUTPUTS]


@compiled
def pitch(network: Network, layer: int) -> int:
    """The distance, in floats, between rows of this layer's output."""
    return -(-width(network, layer) // PADDING) * PADDING


def _each_input(build: Any, x: Any, inputs: Any, sparse: bool) -> Iterator[Any]:
    """Emit a loop over the places of a row's inputs, or with `sparse` those that are not zero."""
    if not sparse:
        with cgutils.for_range(build, inputs) as loop:
            yield loop.index
        return
    # They are listed first, since a branch on each would be mispredicted half the time.
    listed = cgutils.alloca_once(build, _INDEX, size=_LISTED)
    with cgutils.for_range_slice(build, _INDEX(0), inputs, _INDEX(_LISTED)) as (first, _):
        found, end = cgutils.alloca_once_value(build, _INDEX(0)), build.add(first, _INDEX(_LISTED))
        end = build.select(build.icmp_signed("<", end, inputs), end, inputs)
        with cgutils.for_range(build, end, start=first) as loop:
            build.store(loop.index, build.gep(listed, [build.load(found)]))
            counts = build.fcmp_unordered("!=", build.load(build.gep(x, [loop.index])), _FLOAT(0))
            build.store(build.add(build.load(found), build.zext(counts, _INDEX)), found)
        with cgutils.for_range(build, build.load(found)) as loop:
            yield build.load(build.gep(listed, [loop.index]))


@intrinsic
def _lanes(_context: Any) -> Any:
    """The floats in one of the target's vectors. It is a constant, so unused tiles are dropped."""

    def emit(_context: Any, build: Any, *_: Any) -> Any:
        declared = build.module.globals.get(LANES)
        return build.load(declared or ir.GlobalVariable(build.module, _INDEX, LANES))

    return types.int64(), emit


def _emit_tile(build: Any, rows: int, lanes: int, vectors: int, *operands: Any) -> None:
    """Emit code for a tile of a layer's output, `rows` by `vectors` vectors, clamped at `floor`."""
    x, weights, out, x_pitch, inputs, out_pitch, floor = operands
    vector = ir.VectorType(_FLOAT, lanes)

    def at(data: Any, row: Any, step: Any, column: Any) -> Any:
        return build.gep(data, [build.add(build.mul(row, step), column)])

    def wide(data: Any, row: Any, place: int) -> Any:
        return build.bitcast(at(data, row, out_pitch, _INDEX(place * lanes)), vector.as_pointer())

    def spread(number: Any) -> Any:
        one = build.insert_element(vector(None), number, _INDEX(0))
        return build.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), lanes)(None))

    biases = [build.load(wide(weights, _INDEX(0), v), align=4) for v in range(vectors)]
    sums = [[cgutils.alloca_once_value(build, bias) for bias in biases] for _ in range(rows)]
    # One row waits for its weights to come from the cache, and most of its inputs are zero.
    for column in _each_input(build, x, inputs, sparse=rows == 1 and vectors > 3):
        below = build.add(column, _INDEX(1))
        factors = [build.load(wide(weights, below, v), align=4) for v in range(vectors)]
        for row in range(rows):
            value = spread(build.load(at(x, _INDEX(row), x_pitch, column)))
            for total, factor in zip(sums[row], factors, strict=True):
                term = build.fmul(value, factor, flags=["contract"])
                build.store(build.fadd(build.load(total), term, flags=["contract"]), total)
    lowest = spread(floor)
    for row in range(rows):
        for place, total in enumerate(map(build.load, sums[row])):
            kept = build.select(build.fcmp_ordered("<", total, lowest), lowest, total)
            build.store(kept, wide(out, _INDEX(row), place), align=4)


def _tile(rows: int, most_vectors: int) -> Any:
    """An intrinsic that runs a tile of `rows` rows, for any vector length and count of vectors."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        data = [
            context.make_array(kind)(context, build, array).data
            for kind, array in zip(signature.args[:3], args, strict=False)
        ]
        for shape in product((4, 8, 16), range(1, most_vectors + 1)):
            sizes = cgutils.unpack_tuple(build, args[-1])
            same = [
                build.icmp_signed("==", a, _INDEX(b)) for a, b in zip(sizes, shape, strict=True)
            ]
            with build.if_then(build.and_(*same)):
                _emit_tile(build, rows, *shape, *data, *args[3:-1])

    @intrinsic
    def tile(
        _: Any, x: Any, w: Any, out: Any, x_pitch: Any, inputs: Any, pitch: Any, floor: Any, n: Any
    ) -> Any:
        whole = types.int64
        return types.void(x, w, out, whole, whole, whole, float32, types.UniTuple(whole, 2)), emit

    return tile


# Twelve sums, three weights and one input fill sixteen registers.
_BLOCK_VECTORS, _ROW_VECTORS = 3, 12
_BLOCK, _ROW = _tile(TILE_ROWS, _BLOCK_VECTORS), _tile(1, _ROW_VECTORS)


@compiled
def dense(
    network: Network, layer: int, x: Floats, x_pitch: int, rows: int, out: Floats, relu: bool
) -> None:
    """Run a layer. With more than one row, both arrays need room for a multiple of `TILE_ROWS`."""
    start, inputs = network.layers[3 * layer + _START], network.layers[3 * layer + _INPUTS]
    step, floor = pitch(network, layer), float32(0 if relu else -np.inf)
    lanes = _lanes()
    left, column = -(-width(network, layer) // lanes), 0
    # Without a fused multiply and add, as in WebAssembly, the product needs a register too.
    most = _ROW_VECTORS if rows == 1 else _BLOCK_VECTORS - (lanes == 4)
    # Tiles of even widths, since a narrow one waits on its own last sum.
    for tiles in range(-(-left // most), 0, -1):
        weights, vectors = network.weights[start + column :], -(-left // tiles)
        if rows == 1:
            _ROW(x, weights, out[column:], x_pitch, inputs, step, floor, (lanes, vectors))
        else:
            for row in range(0, rows, TILE_ROWS):
                source, target = x[row * x_pitch :], out[row * step + column :]
                _BLOCK(source, weights, target, x_pitch, inputs, step, floor, (lanes, vectors))
        left, column = left - vectors, column + vectors * lanes


def _vectors(context: Any, build: Any, signature: Any, args: Any, lanes: int) -> Iterator[Any]:
    """Pointers into the first two arguments, at the place that the third gives."""
    for kind, array in zip(signature.args[:2], args, strict=False):
        start = build.gep(context.make_array(kind)(context, build, array).data, args[2:3])
        yield build.bitcast(start, ir.VectorType(_FLOAT, lanes).as_pointer())


@intrinsic
def _copy_vector(_: Any, source: Any, target: Any, place: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        read, written = _vectors(context, build, signature, args, _COPIED)
        build.store(build.load(read, align=4), written, align=4)

    return types.void(source, target, types.int64), emit


@intrinsic
def add_block(_: Any, source: Any, target: Any, place: Any, really: Any) -> Any:
    """Add `PADDING` numbers from `place` on, if `really`, with no branch to mispredict."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> None:
        read, written = _vectors(context, build, signature, args, PADDING)
        before = build.load(written, align=4)
        after = build.fadd(before, build.load(read, align=4))
        build.store(build.select(args[3], after, before), written, align=4)

    return types.void(source, target, types.int64, types.boolean), emit


@compiled
def copy(source: Floats, target: Floats, size: int) -> None:
    """Copy `size` floats between separate, contiguous arrays.

    A plain loop is slow on short rows.
    """
    for place in range(0, size - _COPIED + 1, _COPIED):
        _copy_vector(source, target, place)
    for place in range(size - size % _COPIED, size):
        target[place] = source[place]


@compiled
def add_relu(rows: Floats, count: int, shared: Floats, size: int) -> None:
    """Add `shared` to each row of `size` numbers, and keep what is above zero."""
    for row in range(count):
        target = rows[row * size :]
        for place in range(size):
            target[place] = max(target[place] + shared[place], float32(0))
