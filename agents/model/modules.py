"""A table of layers as a PyTorch module."""

from itertools import cycle

import numpy as np
import torch
from torch import Tensor, nn

from gin_env.core.cards import CARDS, RANKS

from .layers import Design
from .neighbours import BLOCK

_SUIT, _RANK = np.divmod(np.arange(CARDS), RANKS)
_AWAY, _SAME_SUIT = abs(_RANK - _RANK[:, None]), _SUIT[:, None] == _SUIT
_LINKS = np.stack([_SAME_SUIT & (_AWAY == 1), _SAME_SUIT & (_AWAY == 2), _AWAY == 0])


def with_neighbours(state: Tensor, spoken: Tensor) -> Tensor:
    """`neighbours.with_neighbours` in PyTorch, for tensors of (52 cards, positions, units)."""
    blocks = zip(cycle(torch.from_numpy(_LINKS).to(spoken)), spoken.split(BLOCK, 2))
    heard = [(links @ block.flatten(1)).view_as(block) for links, block in blocks]
    return torch.cat([state, *heard], 2)


def dense(inputs: int, outputs: int, gain: float = 1.0) -> nn.Linear:
    layer = nn.Linear(inputs, outputs)
    nn.init.normal_(layer.weight, std=gain / inputs**0.5)
    nn.init.zeros_(layer.bias)
    return layer


class Layers(nn.ModuleDict):
    """The layers of a design whose names begin with `prefix`."""

    def __init__(self, design: Design, prefix: str = "") -> None:
        super().__init__()
        self.design = design
        for name, layer in design.layers.items():
            if name.startswith(prefix):
                inputs = len(design.inputs(name))
                self[name.removeprefix(prefix)] = dense(inputs, layer.outputs, layer.gain)
