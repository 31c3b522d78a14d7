"""A view's payoff curve (see `stakes.py`), for two players of equal strength.

Solving takes about as long as a pass of the policy, and the curve is the same for a whole round, so
the latest curves are kept in a hash table.
"""

import threading
from typing import Annotated, cast

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.jit import compiled
from gin_env.core.scoring import multiplier
from gin_env.core.state import Fields, Rows, ViewRecord

from .stakes import CURVE_WIDTH, SolverRecord, StakesRecord, solve

_SLOT_BITS = 12
_GOLDEN = -0x61C8864680B583EB  # 2^64 over the golden ratio, as an int64


class CurvesRecord(Fields):
    stakes: Annotated[StakesRecord, StakesRecord.layout()]
    solver: Annotated[SolverRecord, SolverRecord.layout()]
    keys: Annotated[NDArray[np.int64], (np.int64, 1 << _SLOT_BITS)]
    curves: Annotated[NDArray[np.float32], (np.float32, (1 << _SLOT_BITS, 2, CURVE_WIDTH))]


Curves = Rows[CurvesRecord]
"""A cache of curves, as an array of one record. One thread may use it at a time."""
_LAYOUT = CurvesRecord.layout()
_thread = threading.local()


def new_curves() -> Curves:
    return cast(Curves, np.zeros(_LAYOUT.itemsize, np.uint8).view(_LAYOUT))


def threads_curves() -> Curves:
    """This thread's own cache, which lasts between calls."""
    if not hasattr(_thread, "curves"):
        _thread.curves = new_curves()
    return cast(Curves, _thread.curves)


@compiled
def _key(view: ViewRecord) -> int:
    """A hash of all that `solve` reads. It is never 0, which marks an empty slot."""
    table, rules, key = view.table, view.table.rules, int64(0)
    switches = rules.big_gin + 2 * rules.upcard_sets_limit + 4 * rules.spades_double
    for number in (
        int64(table.scores[0]) << 32 | table.scores[1],
        int64(rules.target_score) << 32 | rules.max_rounds - view.rounds,
        int64(rules.gin_bonus) << 32 | int64(rules.big_gin_bonus) << 16 | rules.undercut_bonus,
        int64(rules.box_bonus) << 32 | int64(rules.game_bonus) << 16 | rules.shutout_doubles,
        int64(rules.knock_limit) << 32 | int64(table.knock_limit) << 16 | switches,
        int64(multiplier(table)),
    ):
        key = (key ^ number) * _GOLDEN
        key ^= key >> 29 & (1 << 35) - 1
    return key | 1


@compiled
def write_curve(curves: Curves, view: ViewRecord, out: NDArray[np.float32]) -> None:
    """Write the curve to `out`, as (`CURVE_WIDTH`,), from the side of the view's seat."""
    kept, key = curves[0], _key(view)
    slot = key >> 64 - _SLOT_BITS & (1 << _SLOT_BITS) - 1
    if kept.keys[slot] != key:
        solve(kept.stakes, view.table, int64(view.rounds), 0.0, kept.solver)
        kept.keys[slot] = key
        for seat in range(2):
            for column in range(CURVE_WIDTH):
                kept.curves[slot, seat, column] = kept.stakes.curves[seat, column]
    for column in range(CURVE_WIDTH):
        out[column] = kept.curves[slot, view.seat, column]
