"""`gin-policy` and other files of weights, to and from PyTorch."""

import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.parameter import is_lazy

from .layers import Design, Groups
from .policy.network import Player
from .weights import (
    FORMAT,
    Weights,
    feature_versions,
    player_shape,
    policy_path,
    read_weights,
    write_weights,
)


@dataclass(frozen=True)
class TensorFile(Weights):
    @property
    def tensors(self) -> dict[str, Tensor]:
        return {name: torch.from_numpy(array) for name, array in self.arrays.items()}

    def group(self, prefix: str) -> dict[str, Tensor]:
        start = f"{prefix}."
        return {k.removeprefix(start): v for k, v in self.tensors.items() if k.startswith(start)}

    def fill(self, network: nn.Module, prefix: str, sized: Design | None = None) -> None:
        """Load the arrays under `prefix`. If `network` is wider, `sized` is the file's design."""
        if isinstance(design := getattr(network, "design", None), Design):
            fresh = {name: each.numpy(force=True) for name, each in network.state_dict().items()}
            arrays = self.layers(prefix, design, sized, fresh)
            network.load_state_dict({name: torch.from_numpy(each) for name, each in arrays.items()})
            return
        # Only weights must be finite: a buffer may be a mask of infinities.
        buffers = prefixed(prefix, dict(network.named_buffers())).keys() & self.arrays.keys()
        checked = replace(self, arrays=self.arrays | {k: self.arrays[k] > 0 for k in buffers})
        stored = self.group(prefix)
        # A lazy layer takes its shape from the file.
        shapes = {
            name: tuple(stored.get(name, torch.empty(0)).shape if is_lazy(each) else each.shape)
            for name, each in network.state_dict().items()
        }
        checked.fitting(prefix, shapes)
        network.load_state_dict(stored)


def prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def write_tensors(path: Path, label: str, tensors: dict[str, Tensor], details: Any) -> None:
    arrays = {name: tensor.contiguous().numpy(force=True) for name, tensor in tensors.items()}
    write_weights(path, label, arrays, details)


def read_tensors(path: Path, label: str) -> TensorFile:
    return TensorFile(**vars(read_weights(path, label)))


def save_checkpoint(
    path: Path,
    player: Player,
    extras: dict[str, Tensor],
    training: dict[str, Any],
    columns: Groups | None = None,
) -> None:
    """`extras` are the critic and the search's networks. `training` describes the run."""
    details = feature_versions() | {"shape": asdict(player.shape), "training": training}
    details["columns"] = {**player.design.groups, **(columns or {})}
    write_tensors(path, FORMAT, prefixed("player", player.state_dict()) | extras, details)


def open_checkpoint(spec: str | os.PathLike[str]) -> TensorFile:
    """Open a level by its name, a checkpoint by its path, or the policy in a run's folder."""
    return read_tensors(policy_path(spec), FORMAT)


def load_player(file: Weights) -> Player:
    # Building a network draws initial weights, which must not disturb the caller's generator.
    with torch.random.fork_rng(devices=[]):
        player = Player(player_shape(file))
    TensorFile(**vars(file)).fill(player, "player")
    return player
