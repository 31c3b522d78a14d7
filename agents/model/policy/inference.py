"""A `Reading` by PyTorch, on any device. The compiled networks are held to its results."""

import numpy as np
import torch

from gin_env.core.cards import CARDS
from gin_env.core.jit import allocating
from gin_env.observations.cards import HAND_START, MEMORY_START, SIZE, SLOTS_START
from gin_env.observations.cards_deck import DECK_WIDTH

from .batch import Reading as Reading
from .batch import input_buffers as input_buffers
from .forward import masked_softmax
from .inputs import BELIEFS, JOIN_WORK, Floats, join, reconcile
from .network import Player

# Positions whose 52 rows of activations fit in a core's own cache.
_CPU_BELIEF_CHUNK = 64


@torch.inference_mode()
def read(player: Player, observations: Floats, rows: Floats, tables: Floats) -> Reading:
    """Run both networks on `cards-v3`. The policy's inputs are left in `rows` and `tables`."""
    device, size = next(player.parameters()).device, len(observations)
    memory = torch.from_numpy(observations[:, MEMORY_START:]).to(device)
    beliefs = np.empty((size, BELIEFS, CARDS), np.float32)
    chunk = _CPU_BELIEF_CHUNK if device.type == "cpu" else size + 1
    for start in range(0, size, chunk):
        deck_rows = observations[start : start + chunk, :HAND_START].reshape(-1, CARDS, DECK_WIDTH)
        logits = player.belief(
            torch.from_numpy(deck_rows).to(device), memory[start : start + chunk]
        )
        raw = logits.sigmoid_().cpu().numpy()
        beliefs[start : start + chunk] = raw.reshape(-1, CARDS, BELIEFS).swapaxes(1, 2)
    _join_all(observations, beliefs, rows, tables)
    logits, summaries = player.policy(
        torch.from_numpy(rows).to(device), torch.from_numpy(tables).to(device), memory
    )
    probabilities = logits.cpu().numpy()
    _softmax_all(probabilities, observations)
    slot_actions = observations[:, SLOTS_START:SIZE].astype(np.int8)
    return Reading(beliefs.swapaxes(1, 2), slot_actions, probabilities, summaries.cpu().numpy())


@allocating
def _join_all(observations: Floats, beliefs: Floats, rows: Floats, tables: Floats) -> None:
    work = np.zeros(JOIN_WORK, np.float32)
    for index in range(len(observations)):
        reconcile(observations[index], beliefs[index].ravel())
        join(observations[index], beliefs[index].ravel(), rows[index].ravel(), tables[index], work)


@allocating
def _softmax_all(logits: Floats, observations: Floats) -> None:
    for index in range(len(logits)):
        masked_softmax(logits[index], observations[index][SLOTS_START:])
