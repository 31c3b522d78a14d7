"""A trained network as an `Agent`."""

import os

import numpy as np
from numpy.typing import ArrayLike

from gin_env.core.actions import ACTIONS
from gin_env.core.state import Views
from gin_env.observations import cards

from ..agent import Actions, Agent, AgentError
from .checkpoint import load_player, open_checkpoint
from .inference import Reading, input_buffers, read, sample_slots
from .inputs import HELD, WANTED, Floats
from .network import Player

# Positions a pass: enough to amortise the calls, and few enough to stay in the cache.
_CHUNK = 256


class PolicyAgent(Agent):
    """Plays its likeliest move, or with `sample` draws one from the policy."""

    def __init__(self, player: Player, name: str = "policy", sample: bool = False) -> None:
        self.player, self.name, self.sample = player, name, sample

    def act(self, views: Views, rng: np.random.Generator) -> Actions:
        return self._pick(self.read(views), rng)

    def act_on_observations(
        self, observations: ArrayLike, rng: np.random.Generator | None = None
    ) -> Actions:
        """Play from the environment's `cards` encoding: one observation, or a batch of them."""
        batch = np.array(observations, np.float32, order="C")
        if batch.shape[-1:] != (cards.SIZE,):
            raise AgentError(f"{self.name} reads the cards encoding, not shape {batch.shape}")
        flat = batch.reshape(-1, cards.SIZE)
        ids = flat[:, cards.IDS_START : cards.SLOTS_START]
        if not np.isfinite(flat).all() or not np.isin(ids, range(cards.EMPTY, 52)).all():
            raise AgentError(f"{self.name} needs cards observations as given, not rescaled")
        reading = read(self.player, flat, *input_buffers(len(flat)))
        return self._pick(reading, rng or np.random.default_rng()).reshape(batch.shape[:-1])[()]

    def probabilities(self, views: Views) -> Floats:
        """The policy's chance of each action id."""
        reading = self.read(views)
        by_action = np.zeros((len(views), ACTIONS), np.float32)
        positions, slots = np.nonzero(reading.slot_actions != cards.EMPTY)
        by_action[positions, reading.slot_actions[positions, slots]] = reading.chances[
            positions, slots
        ]
        return by_action

    def beliefs(self, views: Views) -> Floats:
        """For each card id, the chance that the rival holds it."""
        return self.read(views).beliefs[:, :, HELD]

    def danger(self, views: Views) -> Floats:
        """For each card id in the hand or unseen, the chance that the rival would meld it."""
        return self.read(views).beliefs[:, :, WANTED]

    def read(self, views: Views) -> Reading:
        size = min(len(views), _CHUNK)
        observations = np.empty((size, cards.SIZE), np.float32)
        rows, tables = input_buffers(size)
        parts = []
        for start in range(0, max(len(views), 1), _CHUNK):
            chunk = np.ascontiguousarray(views[start : start + _CHUNK])
            used = len(chunk)
            cards.encode_all(chunk, observations)
            parts.append(read(self.player, observations[:used], rows[:used], tables[:used]))
        return Reading(*map(np.concatenate, zip(*parts, strict=True)))

    def _pick(self, reading: Reading, rng: np.random.Generator) -> Actions:
        slots = sample_slots(reading.chances, rng) if self.sample else reading.chances.argmax(1)
        actions = reading.slot_actions[np.arange(len(slots)), slots].astype(np.int64)
        if (actions == cards.EMPTY).any():
            raise AgentError(f"{self.name} was asked to move for a seat that has no move")
        return actions


def load_policy(spec: str | os.PathLike[str], sample: bool = False) -> PolicyAgent:
    """Load a level by its name, or a checkpoint by its path."""
    return PolicyAgent(load_player(open_checkpoint(spec)), str(spec), sample)
