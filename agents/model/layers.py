"""A network's design as a table of dense layers, and fitting older files' weights to it.

A file names the columns of each group of inputs. A column, a unit or a layer that the file lacks
gets zero weight, so it plays as it did however many features have been added since.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gin_env.observations.columns import Names

from .dense import Floats

Groups = Mapping[str, Names]


class Layer(NamedTuple):
    inputs: tuple[str | int, ...]
    """The blocks that are concatenated: a group of named columns, or a count of hidden units."""
    outputs: int
    gain: float = 1.0
    """The standard deviation of its initial weights, times the square root of its inputs."""


class Design(NamedTuple):
    layers: Mapping[str, Layer]
    groups: Groups

    def inputs(self, layer: str) -> list[tuple[int, str | int]]:
        """A key for each input that is the same in every design of this network."""
        return [
            (block, column)
            for block, each in enumerate(self.layers[layer].inputs)
            for column in (range(each) if isinstance(each, int) else self.groups.get(each, ()))
        ]

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Each tensor's shape, as in `torch.nn.Linear`. A layer with no inputs has no tensors."""
        shapes: dict[str, tuple[int, ...]] = {}
        for name, layer in self.layers.items():
            if inputs := len(self.inputs(name)):
                shapes[f"{name}.weight"] = (layer.outputs, inputs)
                shapes[f"{name}.bias"] = (layer.outputs,)
        return shapes


def relaid(
    tensors: Mapping[str, Floats],
    stored: Design,
    wanted: Design,
    fresh: Mapping[str, Floats] | None = None,
) -> dict[str, Floats]:
    """Copy `tensors` from the design `stored` into `wanted`, which has all of its parts.

    New units start as in `fresh`, or at zero. No old unit reads them, so the outputs are unchanged.
    """
    result = {
        name: np.array(fresh[name]) if fresh else np.zeros(shape, np.float32)
        for name, shape in wanted.shapes().items()
    }
    for name in wanted.layers:
        weight, bias = result[f"{name}.weight"], result[f"{name}.bias"]
        units = stored.layers.get(name, wanted.layers[name]).outputs
        weight[:units] = bias[:units] = 0
        if name in stored.layers and (had := stored.inputs(name)):
            places = {key: place for place, key in enumerate(wanted.inputs(name))}
            weight[:units, [places[key] for key in had]] = tensors[f"{name}.weight"]
            bias[:units] = tensors[f"{name}.bias"]
    return result
