"""Reading weights without torch: safetensors, with their details as JSON in the metadata."""

import json
import os
from collections.abc import Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from gin_env import __version__
from gin_env.errors import GinError, quote
from gin_env.game.rules import Rules, resolve_rules
from gin_env.observations import cards
from gin_env.storage.files import write_atomically
from gin_env.storage.jsontext import check_version, parse_json

from ..levels import SHIPPED, shipped_checkpoint
from .dense import Floats, Network
from .layers import Design, relaid
from .policy import inputs
from .policy.design import Shape
from .policy.forward import pack_player

FORMAT = "gin-policy/3"
POLICY_FILE = "policy.safetensors"
MAX_WIDTH, MAX_DEPTH = 4096, 16
_MAX_METADATA = 2**20

# The input columns of `gin-policy/1`, `gin-hands/1` and `gin-critic/1`, whose files do not name
# them. It must never change.
_UNNAMED_COLUMNS = Path(__file__).with_name("unnamed_columns.json")


class CheckpointError(GinError):
    """A file of weights that is missing, damaged, or not ours."""


@dataclass(frozen=True)
class Weights:
    path: Path
    arrays: dict[str, np.ndarray]
    details: dict[str, Any]

    def fitting(self, prefix: str, shapes: Mapping[str, tuple[int, ...]]) -> dict[str, np.ndarray]:
        """The arrays under `prefix`, which must be finite and have exactly these shapes."""
        start = f"{prefix}."
        found = {k.removeprefix(start): v for k, v in self.arrays.items() if k.startswith(start)}
        for name in sorted(found.keys() | shapes.keys()):
            if name not in found or found[name].shape != shapes.get(name):
                raise CheckpointError(f"{self.path} does not fit the network at {start}{name}")
            if not np.isfinite(found[name]).all():
                raise CheckpointError(f"{self.path} has non-finite weights in {start}{name}")
        return found

    def stored_design(self, design: Design) -> Design:
        """`design`, with the columns that this file's weights are for."""
        named = self.details.get("columns") or json.loads(_UNNAMED_COLUMNS.read_bytes())
        try:
            groups = {group: tuple(named.get(group, ())) for group in design.groups}
            unknown = [n for g, names in groups.items() for n in names if n not in design.groups[g]]
        except (AttributeError, TypeError):
            raise CheckpointError(f"{self.path} has damaged metadata: no valid columns") from None
        if unknown:
            raise CheckpointError(
                f"{self.path} reads the unknown feature {quote(unknown[0])}; upgrade gin-rummy-rl"
            )
        return design._replace(groups=groups)

    def layers(
        self,
        prefix: str,
        design: Design,
        sized: Design | None = None,
        fresh: Mapping[str, Floats] | None = None,
    ) -> dict[str, Floats]:
        """The weights under `prefix`, fitted to `design`. `sized` is the file's, if narrower."""
        stored = self.stored_design(sized or design)
        return relaid(self.fitting(prefix, stored.shapes()), stored, design, fresh)


def write_weights(path: Path, label: str, arrays: dict[str, np.ndarray], details: Any) -> None:
    metadata = {"format": label, "version": __version__, "details": json.dumps(details)}
    write_atomically(path, safetensors.numpy.save(arrays, metadata))


def read_weights(path: Path, label: str) -> Weights:
    """Read a file in the format `label`, or an older version. Nothing is unpickled or run."""
    if not os.path.isfile(path):  # noqa: PTH113 (Path's own raises for a long name)
        raise CheckpointError(f"no checkpoint at {path}")
    try:
        with safetensors.safe_open(path, "np") as file:
            metadata = file.metadata() or {}
            check_version(metadata, "format", label)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        details = parse_json(metadata.get("details", ""), _MAX_METADATA)
    except safetensors.SafetensorError as error:
        raise CheckpointError(f"{path} is truncated or not a safetensors file ({error})") from None
    except (GinError, TypeError) as error:
        raise CheckpointError(f"{path} is not a {label} checkpoint: {error}") from None
    except OSError as error:
        raise CheckpointError(f"cannot read {path}: {error}") from None
    if not isinstance(details, dict):
        raise CheckpointError(f"{path} has damaged metadata")
    return Weights(path, arrays, details)


def policy_path(spec: str | os.PathLike[str]) -> Path:
    """The file that a level's name, a checkpoint's path or a run's folder stands for."""
    if isinstance(spec, str) and spec.strip().lower() in SHIPPED:
        return shipped_checkpoint(spec.strip().lower())
    path = os.path.expanduser(spec)  # noqa: PTH111 (Path's own raises for an unknown user)
    return Path(path, POLICY_FILE) if os.path.isdir(path) else Path(path)  # noqa: PTH112


def feature_versions() -> dict[str, int]:
    """The versions of the encoding and the inputs, which a new checkpoint records."""
    return {"encoding": cards.VERSION, "inputs": inputs.VERSION}


def check_features(file: Weights, versions: Mapping[str, int]) -> None:
    """Refuse a file that reads other versions of the features. A missing version means 1."""
    for name, version in versions.items():
        if file.details.get(name, 1) != version:
            raise CheckpointError(f"{file.path} reads other {name} features; upgrade gin-rummy-rl")


def player_shape(file: Weights) -> Shape:
    check_features(file, feature_versions())
    try:
        shape = Shape(**file.details["shape"])
        *widths, depth = sizes = astuple(shape)
        are_whole = all(type(size) is int for size in sizes)
        if are_whole and 2 <= min(widths) <= max(widths) <= MAX_WIDTH and 0 <= depth <= MAX_DEPTH:
            return shape
    except (KeyError, TypeError):
        pass
    raise CheckpointError(f"{file.path} has damaged metadata: no valid network shape")


def listed_rules(file: Weights) -> list[Rules]:
    """The rules in the config that trained these weights, or none if the file has no config."""
    try:
        return [resolve_rules(each) for each in file.details["training"]["config"]["rules"]]
    except (KeyError, TypeError, GinError):
        return []


def player_network(file: Weights) -> Network:
    design = player_shape(file).design()
    reads_payoffs = bool(file.stored_design(design).groups["payoffs"])
    return pack_player(file.layers("player", design), listed_rules(file), reads_payoffs)
