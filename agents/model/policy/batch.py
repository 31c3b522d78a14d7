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
from .design import SUMMARY
from .inputs import BELIEFS, ROW_INPUTS, TABLE_INPUTS


class Reading(NamedTuple):
    beliefs: Floats
    """(positions, 52 cards, kinds of belief)."""
    slot_actions: NDArray[np.int8]
    """(positions, slots): the action id in each slot, or EMPTY."""
    probabilities: Floats
    """(positions, slots)."""
    summaries: Floats
    """(positions, `SUMMARY`): the policy's last hidden layer."""

    @classmethod
    def empty(cls, size: int) -> "Reading":
        return cls(
            np.empty((size, CARDS, BELIEFS), np.float32),
            np.empty((size, SLOTS), np.int8),
            np.empty((size, SLOTS), np.float32),
            np.empty((size, SUMMARY), np.float32),
        )


def input_buffers(*shape: int) -> tuple[Floats, Floats]:
    """Room for the candidate rows and the table rows of this many positions."""
    rows = np.zeros((*shape, CANDIDATES, ROW_INPUTS), np.float32)
    return rows, np.zeros((*shape, TABLE_INPUTS), np.float32)


@compiled
def keep_reading(network: Network, reading: Reading, index: int) -> None:
    """Copy out the results for the position last read."""
    forward.copy_beliefs(network, reading.beliefs[index])
    for slot in range(SLOTS):
        reading.slot_actions[index, slot] = forward.slot_action(network, slot)
    copy(network.work[forward.PROBABILITIES_AT :], reading.probabilities[index], SLOTS)
    copy(network.work[forward.SUMMARY_AT :], reading.summaries[index], SUMMARY)


@compiled
def keep_inputs(network: Network, rows: Floats, table: Floats) -> None:
    """Copy out the policy's inputs for the position last read."""
    for slot in range(CANDIDATES):
        copy(network.work[forward.ROWS_AT + slot * ROW_INPUTS :], rows[slot], ROW_INPUTS)
    copy(network.work[forward.TABLE_AT :], table, TABLE_INPUTS)


@compiled
def read_views(network: Network, views: Views, reading: Reading) -> None:
    for index in range(len(views)):
        forward.read_view(network, views[index], True)
        keep_reading(network, reading, index)


@compiled
def read_observations(
    network: Network, observations: Floats, views: Views, reading: Reading
) -> None:
    """Run on `cards-v3` observations. `views` give the stakes. Buried cards get no beliefs."""
    for index in range(len(observations)):
        copy(observations[index], network.work, cards.SIZE_V3)
        forward.read_stakes(network, views[index])
        forward.run(network, False)
        keep_reading(network, reading, index)


@compiled
def best_moves(network: Network, views: Views, actions: NDArray[np.int64]) -> None:
    for index in range(len(views)):
        actions[index] = forward.best_move(network, views[index])


@compiled
def weigh_views(network: Network, views: Views, by_action: Floats, values: Floats) -> None:
    for index in range(len(views)):
        forward.write_probabilities(network, views[index], by_action[index])
        values[index] = forward.own_value(network)


def sample_slots(probabilities: Floats, rng: np.random.Generator) -> NDArray[np.int64]:
    """Sample an index from each row of (positions, slots), never one whose probability is zero."""
    running = probabilities.cumsum(1, dtype=np.float64)
    threshold = (1 - rng.random((len(probabilities), 1))) * running[:, -1:]
    return (running >= threshold).argmax(1)
