"""A `Reading` by PyTorch. The compiled networks are held to its results."""

import numpy as np
import torch

import gin_env
from gin_agents.model.curves import new_curves, write_curve
from gin_agents.model.policy.batch import Reading, input_buffers
from gin_agents.model.policy.forward import masked_softmax
from gin_agents.model.policy.inputs import BELIEFS, JOIN_WORK, join, reconcile
from gin_agents.model.stakes import CURVE_WIDTH
from gin_env.observations.cards import HAND_START, MEMORY_START, SIZE, SLOTS_START


@torch.inference_mode()
def read(player, views):
    observations = gin_env.encode(views, "cards-v3")["observation"]
    curves, kept = np.zeros((len(views), CURVE_WIDTH), "f"), new_curves()
    for view, curve in zip(views, curves, strict=True):
        write_curve(kept, view, curve)
    context = torch.from_numpy(np.hstack([observations[:, MEMORY_START:], curves]))
    deck_rows = torch.from_numpy(observations[:, :HAND_START].reshape(len(views), 52, -1))
    raw = player.belief(deck_rows, context).sigmoid().numpy()
    beliefs = raw.reshape(-1, 52, BELIEFS).swapaxes(1, 2).copy()
    rows, tables = input_buffers(len(views))
    for observation, believed, row, table in zip(observations, beliefs, rows, tables, strict=True):
        reconcile(observation, believed.ravel())
        join(observation, believed.ravel(), row.ravel(), table, np.zeros(JOIN_WORK, "f"))
    logits, summaries = player.policy(torch.from_numpy(rows), torch.from_numpy(tables), context)
    probabilities = logits.numpy()
    for row, observation in zip(probabilities, observations, strict=True):
        masked_softmax(row, observation[SLOTS_START:])
    slot_actions = observations[:, SLOTS_START:SIZE].astype(np.int8)
    values = player.policy["value_head"](summaries)[:, 0].numpy()
    return Reading(beliefs.swapaxes(1, 2), slot_actions, probabilities, values)
