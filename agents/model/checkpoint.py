"""`gin-policy/1`: weights in safetensors, with their config as JSON in the file's metadata."""

import json
import os
import re
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn

from gin_env.errors import GinError
from gin_env.observations import cards
from gin_env.storage.files import write_atomically
from gin_env.storage.jsontext import parse_json

from ..levels import LEVELS, shipped_checkpoint
from .network import Player, Shape

FORMAT = "gin-policy/1"
POLICY_FILE = "policy.safetensors"
MAX_WIDTH = 4096
_MAX_METADATA = 2**20


class CheckpointError(GinError):
    """A file of weights that is missing, damaged, or not ours."""


@dataclass(frozen=True)
class TensorFile:
    path: Path
    tensors: dict[str, Tensor]
    details: dict[str, Any]

    def group(self, prefix: str) -> dict[str, Tensor]:
        start = f"{prefix}."
        return {k.removeprefix(start): v for k, v in self.tensors.items() if k.startswith(start)}

    def fill(self, network: nn.Module, prefix: str) -> None:
        weights, expected = self.group(prefix), network.state_dict()
        for name in sorted(weights.keys() | expected.keys()):
            if name not in weights.keys() & expected or weights[name].shape != expected[name].shape:
                raise CheckpointError(f"{self.path} does not fit the network at {prefix}.{name}")
            if not weights[name].float().isfinite().all():
                raise CheckpointError(f"{self.path} has non-finite weights in {prefix}.{name}")
        network.load_state_dict(weights)


def prefixed(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def write_tensors(path: Path, label: str, tensors: dict[str, Tensor], details: Any) -> None:
    on_cpu = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    metadata = {"format": label, "details": json.dumps(details)}
    write_atomically(path, safetensors.torch.save(on_cpu, metadata))


def read_tensors(path: Path, label: str) -> TensorFile:
    """Read a file in the format `label`. Nothing in it is ever unpickled or run."""
    if not path.is_file():
        raise CheckpointError(f"no checkpoint at {path}")
    try:
        with safetensors.safe_open(path, "pt") as file:
            metadata = file.metadata() or {}
            _check_label(path, metadata.get("format", ""), label)
            # Copies, so that nothing stays mapped to a file that may be replaced.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except safetensors.SafetensorError as error:
        raise CheckpointError(f"{path} is truncated or not a safetensors file ({error})") from None
    except OSError as error:
        raise CheckpointError(f"cannot read {path}: {error}") from None
    try:
        details = parse_json(metadata.get("details", ""), _MAX_METADATA)
    except GinError as error:
        raise CheckpointError(f"{path} has damaged metadata: {error}") from None
    if not isinstance(details, dict):
        raise CheckpointError(f"{path} has damaged metadata")
    return TensorFile(path, tensors, details)


def _check_label(path: Path, found: str, label: str) -> None:
    kind, version = label.split("/")
    parsed = re.fullmatch(rf"{kind}/(\d{{1,6}})", found)
    if parsed and int(parsed[1]) > int(version):
        raise CheckpointError(f"{path} is {found}, newer than {label}; upgrade gin-rummy-rl")
    if found != label:
        raise CheckpointError(f"{path} is not a {label} checkpoint")


def save_checkpoint(
    path: Path, player: Player, extras: dict[str, Tensor], training: dict[str, Any]
) -> None:
    """`extras` are what only training needs, such as the critic; `training` says how it went."""
    details = {"encoding": cards.VERSION, "shape": asdict(player.shape), "training": training}
    write_tensors(path, FORMAT, prefixed("player", player.state_dict()) | extras, details)


def open_checkpoint(spec: str | os.PathLike[str]) -> TensorFile:
    """Open a level by its name, a checkpoint by its path, or the policy in a run's folder."""
    path = shipped_checkpoint(str(spec)) if spec in LEVELS else Path(spec).expanduser()
    return read_tensors(path / POLICY_FILE if path.is_dir() else path, FORMAT)


def checkpoint_shape(file: TensorFile) -> Shape:
    if file.details.get("encoding") != cards.VERSION:
        raise CheckpointError(f"{file.path} reads another cards encoding; upgrade gin-rummy-rl")
    try:
        shape = Shape(**file.details["shape"])
        if all(type(width) is int and 2 <= width <= MAX_WIDTH for width in vars(shape).values()):
            return shape
    except (KeyError, TypeError):
        pass
    raise CheckpointError(f"{file.path} has damaged metadata: no valid network shape")


def load_player(file: TensorFile) -> Player:
    # Building a network draws initial weights, which must not disturb the caller's generator.
    with torch.random.fork_rng(devices=[]):
        player = Player(checkpoint_shape(file))
    file.fill(player, "player")
    return player
