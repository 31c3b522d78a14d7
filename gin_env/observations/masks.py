"""Action masks from views."""

import numpy as np
from numpy.typing import NDArray

from ..core.jit import compiled
from ..core.legal import write_mask
from ..core.state import ViewRecord, Views


@compiled
def write_view_mask(view: ViewRecord, mask: NDArray[np.int8]) -> None:
    """All zeros for a seat that waits, and once the round is over."""
    if view.table.to_move == view.seat:
        write_mask(view.table, view.hand, mask)
    else:
        mask.fill(0)


@compiled
def write_masks(views: Views, masks: NDArray[np.int8]) -> None:
    for index in range(len(views)):
        write_view_mask(views[index], masks[index])
