"""The compiled way from a view to an observation and its mask, for any encoding."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.jit import compiled
from ..core.legal import write_mask
from ..core.state import ViewRecord, Views
from . import cards, history, planes


@compiled
def write_observation(view: ViewRecord, out: NDArray[Any], mask: NDArray[np.int8]) -> None:
    """Overwrite both arrays. The mask is empty for a seat that waits, and once the round is over.

    Numba cannot cache code that takes a function, so the number of axes of `out` picks the encoder.
    It is part of the array's type, and the other branches are never compiled.
    """
    if out.ndim == 1:
        cards.encode(view, out)
    elif out.ndim == 2:
        history.encode(view, out)
    else:
        planes.encode(view, out)
    if view.table.to_move == view.seat:
        write_mask(view.table, view.hand, mask)
    else:
        mask.fill(0)


@compiled
def write_observations(views: Views, out: NDArray[Any], masks: NDArray[np.int8]) -> None:
    for index in range(len(views)):
        write_observation(views[index], out[index], masks[index])
