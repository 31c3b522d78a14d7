"""From `cards` observations to the chances of each move. Play and self-play both run this."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from gin_env.core.cards import CARDS
from gin_env.core.jit import allocating
from gin_env.observations.cards import CANDIDATES, EMPTY, HAND_START, SLOTS, SLOTS_START
from gin_env.observations.cards_deck import DECK_WIDTH

from .inputs import BELIEFS, ROW_INPUTS, TABLE_INPUTS, Floats, join_all
from .network import Player

_LOGIT_LIMIT = 1e30
# Positions whose 52 rows of activations fit in a core's own cache.
_CPU_BELIEF_CHUNK = 64


class Reading(NamedTuple):
    beliefs: Floats
    """By position, card and kind of belief."""
    slot_actions: NDArray[np.int8]
    """The action id in each slot, or EMPTY."""
    chances: Floats
    """By position and slot."""
    summaries: Floats


def input_buffers(*shape: int) -> tuple[Floats, Floats]:
    """Room for the candidate rows and the table rows of this many positions."""
    rows = np.zeros((*shape, CANDIDATES, ROW_INPUTS), np.float32)
    return rows, np.zeros((*shape, TABLE_INPUTS), np.float32)


@torch.inference_mode()
def read(player: Player, observations: Floats, rows: Floats, tables: Floats) -> Reading:
    """Run both networks. The policy's inputs are left in `rows` and `tables`."""
    device = player.belief.head.bias.device
    beliefs = np.empty((len(observations), CARDS, BELIEFS), np.float32)
    chunk = _CPU_BELIEF_CHUNK if device.type == "cpu" else len(observations) + 1
    for start in range(0, len(observations), chunk):
        deck_rows = observations[start : start + chunk, :HAND_START].reshape(-1, DECK_WIDTH)
        chances = player.belief(torch.from_numpy(deck_rows).to(device)).sigmoid_()
        beliefs[start : start + chunk] = chances.cpu().numpy().reshape(-1, CARDS, BELIEFS)
    join_all(observations, beliefs, rows, tables)
    logits, summaries = player.policy(
        torch.from_numpy(rows).to(device), torch.from_numpy(tables).to(device)
    )
    slot_actions = observations[:, SLOTS_START:].astype(np.int8)
    chances = masked_softmax(logits.cpu().numpy(), slot_actions)
    return Reading(beliefs, slot_actions, chances, summaries.cpu().numpy())


@allocating
def masked_softmax(logits: Floats, slot_actions: NDArray[np.int8]) -> Floats:
    """Exactly zero at every empty slot, even if the logits are huge, infinite or NaN."""
    chances = np.zeros(logits.shape, np.float32)
    for index in range(len(logits)):
        highest, total = -np.inf, 0.0
        for slot in range(SLOTS):
            if slot_actions[index, slot] != EMPTY:
                logit = logits[index, slot]
                bounded = min(logit, _LOGIT_LIMIT) if logit > -_LOGIT_LIMIT else -_LOGIT_LIMIT
                chances[index, slot] = bounded
                highest = max(highest, chances[index, slot])
        for slot in range(SLOTS):
            if slot_actions[index, slot] != EMPTY:
                chances[index, slot] = np.exp(chances[index, slot] - highest)
                total += chances[index, slot]
        for slot in range(SLOTS):
            chances[index, slot] /= max(total, 1.0)
    return chances


def sample_slots(chances: Floats, rng: np.random.Generator) -> NDArray[np.int64]:
    """One slot a position, never one whose chance is zero."""
    running = chances.cumsum(1, dtype=np.float64)
    threshold = (1 - rng.random((len(chances), 1))) * running[:, -1:]
    return (running >= threshold).argmax(1)
