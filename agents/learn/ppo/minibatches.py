"""From arrays that are by step and game to the tensors of each optimiser step."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor


@dataclass(frozen=True)
class Minibatches:
    count: int
    rng: np.random.Generator
    device: torch.device

    def picked(self, order: np.ndarray, *arrays: np.ndarray) -> Iterator[list[Tensor]]:
        """`order` indexes step and game at once."""
        flat = [array.reshape(-1, *array.shape[2:]) for array in arrays]
        for indices in np.array_split(order, self.count):
            yield [torch.from_numpy(array.take(indices, 0)).to(self.device) for array in flat]

    def shuffled(self, *arrays: np.ndarray) -> Iterator[list[Tensor]]:
        """Over the steps that all the arrays have."""
        steps, games = min(map(len, arrays)), arrays[0].shape[1]
        return self.picked(self.rng.permutation(steps * games), *arrays)
