"""Elementary functions for compiled code, which give the same result on every target."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import float32, float64, int32
from numba.extending import intrinsic

from gin_env.core.jit import compiled


@intrinsic
def _as_float(_context: Any, _bits: Any) -> Any:
    return float32(int32), lambda _c, build, _s, args: build.bitcast(args[0], ir.FloatType())


@compiled
def exp(x: float) -> float:
    """e^x to a few parts in 10^7. Unlike libm's, it vectorises and is the same on every target."""
    bounded = min(max(float32(x), float32(-87)), float32(87))
    twos = np.floor(bounded * float32(1.442695) + float32(0.5))
    # The logarithm of two in two parts, of which the first multiplies exactly.
    rest = bounded - twos * float32(0.693359375) + twos * float32(2.1219444e-4)
    series = float32(1 / 24) + rest * (float32(1 / 120) + rest * float32(1 / 720))
    series = float32(1 / 2) + rest * (float32(1 / 6) + rest * series)
    series = float32(1) + rest * (float32(1) + rest * series)
    return series * _as_float(int32(int32(twos) + 127 << 23))


@compiled
def log(x: float) -> float:
    """The natural logarithm of a positive number. Like `exp`, it is the same on every target."""
    twos, rest = 0, float64(x)
    while rest < 0.75:
        twos, rest = twos - 1, rest * 2
    while rest > 1.5:
        twos, rest = twos + 1, rest / 2
    ratio = (rest - 1) / (rest + 1)
    square = ratio * ratio
    return twos * 0.69314718056 + 2 * ratio * (1 + square * (1 / 3 + square * (0.2 + square / 7)))


@compiled
def sigmoid(x: float) -> float:
    return float32(1) / (float32(1) + exp(-x))
