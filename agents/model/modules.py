"""A table of layers as a PyTorch module."""

from torch import nn

from .layers import Design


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
