"""Muon for the hidden layers and Adam for the rest, on one flat gradient.

`torch.optim.Muon` takes matrices one at a time and always in bfloat16, which most CPUs emulate.
On matrices this small, its step takes longer than the backward pass.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

_MOMENTUM = 0.9
_SQUARE_MEMORY = 0.99
# A quintic whose repeated use pulls every singular value towards 1 (Jordan et al., 2024).
_QUINTIC = (3.4445, -4.7750, 2.0315)
_ROUNDS = 4


def orthogonalised(matrices: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
    """Muon's Newton-Schulz iteration, on (matrices, rows, columns) with rows <= columns.

    Columns of zeros change nothing, so matrices of unequal width can be padded and stacked.
    """
    wide = (matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)).to(dtype)
    a, b, c = _QUINTIC
    for _ in range(_ROUNDS):
        gram = wide @ wide.mT
        wide = wide.baddbmm(gram.baddbmm(gram, gram, beta=b, alpha=c), wide, beta=a)
    return wide


class Stopwatch:
    """Where an iteration's time goes, in seconds."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)
        self._last = time.perf_counter()

    def lap(self, part: str) -> None:
        """Charge `part` with the time since the last lap."""
        now = time.perf_counter()
        self.seconds[part] += now - self._last
        self._last = now


class Optimiser:
    def __init__(
        self,
        networks: nn.Module,
        dtype: torch.dtype = torch.float32,
        average: Callable[[Tensor], None] = lambda _: None,
        stopwatch: Stopwatch | None = None,
    ) -> None:
        """`dtype` is for the matrix products. Weights and momentum are always float32.

        `average` replaces a gradient with its mean over all the ranks.
        """
        self._average, self.stopwatch = average, stopwatch or Stopwatch()
        layers = {
            id(layer.weight)
            for name, layer in networks.named_modules()
            if isinstance(layer, nn.Linear) and "head" not in name
        }
        trained = [p for p in networks.parameters() if p.requires_grad]
        hidden = [p for p in trained if id(p) in layers]
        others = [p for p in trained if id(p) not in layers]
        names = {id(p): name for name, p in networks.named_parameters()}
        self.names = [names[id(p)] for p in hidden + others]
        """The parameters' names, in the order of the flat tensors. Adam's come last."""
        sizes = [p.numel() for p in hidden + others]
        self._split, self._dtype = sum(sizes[: len(hidden)]), dtype
        self.weights = torch.cat([p.detach().flatten() for p in hidden + others])
        self.gradient = torch.zeros_like(self.weights)
        """Every parameter's `.grad` is a view of this, so ranks can share it in one call."""
        self._direction = torch.zeros_like(self.weights)
        self.state = {
            "momentum": torch.zeros_like(self.weights),
            "square": torch.zeros_like(self.weights[self._split :]),
            "steps": torch.zeros(1, dtype=torch.int64),
        }
        by_height: defaultdict[int, list[Tensor]] = defaultdict(list)
        parts = (each.split(sizes) for each in (self.weights, self.gradient, self._direction))
        for p, weights, gradient, direction in zip(hidden + others, *parts, strict=True):
            p.data, p.grad = weights.view_as(p), gradient.view_as(p)
            if id(p) in layers:
                matrix = direction.view_as(p)
                by_height[min(p.shape)].append(matrix.T if len(p) > p.shape[1] else matrix)
        self._stacks = [
            (group, self.weights.new_zeros(len(group), height, max(m.shape[1] for m in group)))
            for height, group in by_height.items()
        ]

    def tensors(self, *arrays: np.ndarray) -> list[Tensor]:
        """The arrays as tensors on the networks' device."""
        return [torch.from_numpy(array).to(self.weights.device) for array in arrays]

    def rows(self, array: np.ndarray, decisions: np.ndarray) -> Tensor:
        """Pick rows of a (steps, games, ...) array. An index is `step * games + game`."""
        return self.tensors(array.reshape(-1, *array.shape[2:]).take(decisions, 0))[0]

    def autocast(self) -> torch.autocast:
        return torch.autocast(
            self.weights.device.type, torch.bfloat16, self._dtype == torch.bfloat16
        )

    def minimise(self, loss: Tensor, learning_rate: float, weight_decay: float) -> None:
        """Take one step on the gradient averaged over the ranks.

        A loss that is not finite makes the weights NaN on every rank, so that all stop together.
        """
        loss.backward()
        if not math.isfinite(loss.item()):
            self.gradient.fill_(math.nan)
        self.stopwatch.lap("gradients")
        self._average(self.gradient)
        self.stopwatch.lap("waiting")
        self.step(learning_rate, weight_decay)
        self.stopwatch.lap("optimiser")

    @torch.no_grad()
    def step(self, learning_rate: float, weight_decay: float) -> None:
        momentum, square, split = self.state["momentum"], self.state["square"], self._split
        steps = int(self.state["steps"].add_(1))
        momentum.lerp_(self.gradient, 1 - _MOMENTUM)
        torch.lerp(self.gradient, momentum, _MOMENTUM, out=self._direction)
        for group, stack in self._stacks:
            for matrix, padded in zip(group, stack, strict=True):
                padded[:, : matrix.shape[1]] = matrix
            for matrix, padded in zip(group, orthogonalised(stack, self._dtype), strict=True):
                # Scaled to the size of a typical Adam step, so that one learning rate serves both.
                matrix.copy_(padded[:, : matrix.shape[1]]).mul_(0.3 * matrix.shape[1] ** 0.5)
        square.lerp_(self.gradient[split:].square(), 1 - _SQUARE_MEMORY)
        spread = (square / (1 - _SQUARE_MEMORY**steps)).sqrt_().add_(1e-8)
        self._direction[split:] = momentum[split:] / spread / (1 - _MOMENTUM**steps)
        self.weights[:split].mul_(1 - learning_rate * weight_decay)
        self.weights.sub_(self._direction, alpha=learning_rate)
        self.gradient.zero_()
