"""The latest snapshots of a policy, as agents and as numbers that a run can save."""

from collections.abc import Callable
from copy import deepcopy

import numpy as np
import torch
from torch import nn

from ...agent import Agent

KEPT = 4


class Snapshots:
    def __init__(self, network: nn.Module, as_agent: Callable[[nn.Module], Agent]) -> None:
        self._network, self._as_agent = network, as_agent
        self._sizes = [each.numel() for each in network.state_dict().values()]
        self.weights = np.zeros((KEPT, sum(self._sizes)), np.float32)
        self.taken = np.zeros(1, np.int64)

    def state_dict(self) -> dict[str, np.ndarray]:
        return {"snapshots": self.weights, "snapshots_taken": self.taken}

    def take(self) -> int:
        """Keep the network as it is now in the oldest one's place, and return that place."""
        place = int(self.taken[0] % KEPT)
        flat = [each.flatten().float() for each in self._network.state_dict().values()]
        self.weights[place] = torch.cat(flat).numpy(force=True)
        self.taken += 1
        return place

    def agents(self) -> list[Agent]:
        return [self._agent(flat) for flat in self.weights[: self.taken[0]]]

    def _agent(self, flat: np.ndarray) -> Agent:
        network = deepcopy(self._network)
        parts = torch.from_numpy(flat).split(self._sizes)
        for tensor, part in zip(network.state_dict().values(), parts, strict=True):
            tensor.copy_(part.view(tensor.shape))
        return self._as_agent(network)
