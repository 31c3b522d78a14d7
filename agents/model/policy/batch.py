"""Running the belief network and the policy on a batch of positions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_env.core.cards import CARDS
from gin_env.core.jit import compiled
from gin_env.core.state import Views
from gin_env.observations import cards
from gin_env.observations.cards import CANDIDATES, SLOTS

from ..dense import Floats, Network, copy
from . import forward
from .inputs import BELIEFS, ROW_INPUTS, TABLE_INPUTS


class Reading(NamedTuple):
    beliefs: Floats
    """(positions, 52 cards, kinds of belief)."""
    slot_actions: NDArray[np.int8]
    """(positions, slots): the action id in each slot, or EMPTY."""
    probabilities: Floats
    """(positions, slots)."""
    values: Floats
    """(positions,): the policy's guess at the round's reward."""

    @classmethod
    def empty(cls, size: int) -> "Reading":
        return cls(
            np.empty((size, CARDS, BELIEFS), np.float32),
            np.empty((size, SLOTS), np.int8),
            np.empty((size, SLOTS), np.float32),
            np.empty(size, np.float32),
        )


def input_buffers(*shape: int) -> tuple[Floats, Floats]:
    """Room for the candidate rows and the table rows of this many positions."""
    rows = np.zeros((*shape, CANDIDATES, ROW_INPUTS), np.float32)
    return rows, np.zeros((*shape, TABLE_INPUTS), np.float32)


@compiled
def keep_inputs(network: Network, rows: Floats, table: Floats) -> None:
    """Copy out the policy's inputs for the position last read."""
    for slot in range(CANDIDATES):
        copy(network.work[forward.ROWS_AT + slot * ROW_INPUTS :], rows[slot], ROW_INPUTS)
    copy(network.work[forward.TABLE_AT :], table, TABLE_INPUTS)


@compiled
def read_views(
    network: Network, views: Views, observations: Floats, all_cards: bool, reading: Reading
) -> None:
    """Fill `reading`. Buried cards get beliefs only with `all_cards`.

    `observations` has no rows, or a `cards-v3` row for each view. Then the views give only the
    stakes. One kernel serves both, since each that runs the policy is slow to compile.
    """
    for index in range(len(views)):
        if len(observations):
            copy(observations[index], network.work, cards.SIZE_V3)
        else:
            cards.encode_v3(views[index], network.work)
        forward.read_stakes(network, views[index])
        forward.run(network, all_cards)
        forward.copy_beliefs(network, reading.beliefs[index])
        for slot in range(SLOTS):
            reading.slot_actions[index, slot] = forward.slot_action(network, slot)
        copy(network.work[forward.PROBABILITIES_AT :], reading.probabilities[index], SLOTS)
        reading.values[index] = forward.own_value(network)


@compiled
def best_moves(network: Network, views: Views, actions: NDArray[np.int64]) -> None:
    for index in range(len(views)):
        actions[index] = forward.best_move(network, views[index])


def sample_slots(probabilities: Floats, rng: np.random.Generator) -> NDArray[np.int64]:
    """Sample an index from each row of (positions, slots), never one whose probability is zero."""
    running = probabilities.cumsum(1, dtype=np.float64)
    threshold = (1 - rng.random((len(probabilities), 1))) * running[:, -1:]
    return (running >= threshold).argmax(1)
