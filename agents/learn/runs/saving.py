"""`gin-run`: all that a run needs to go on exactly, in one file."""

import hashlib
import json
import math
from collections import Counter
from dataclasses import asdict, astuple, dataclass
from operator import add
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from gin_env.core.state import GAME
from gin_env.game.stored import FIRST_LAYOUT, LAYOUT, games_from_bytes

from ...model.checkpoint import TensorFile, prefixed, read_tensors
from ...model.layers import Design
from ...model.policy.custom import without_folders
from ...model.value.ppo_critic import critic_design
from ...model.weights import CheckpointError, Weights, player_shape, write_weights
from ..pool.pool import OPPONENT_COLUMNS
from ..ppo.learner import Learner
from ..ppo.policies import critic_width

FORMAT = "gin-run/3"


@dataclass(frozen=True)
class Spent:
    decisions: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0
    """Processor time, over all ranks."""

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(*map(add, astuple(self), astuple(other)))


def total_spent(checkpoint: Weights) -> Spent:
    """On these weights, in their own run and in every run that `init` led from."""
    try:
        training = checkpoint.details["training"]
        total = Spent(**training.get("total", training["spent"]))
        return total if all(map(math.isfinite, astuple(total))) else Spent()
    except (KeyError, TypeError, AttributeError, OverflowError):
        return Spent()


def training_of(details: dict[str, Any]) -> dict[str, Any]:
    """The part of a state's details that goes into a checkpoint."""
    total = Spent(**details["spent"]) + Spent(**details["inherited"])
    config = dict(details["config"])
    for name in config.keys() & {"network", "loss", "opponent", "init"}:
        config[name] = without_folders(config[name])
    if "opponents" in config:
        shares: Counter[str] = Counter()
        for spec, share in config["opponents"].items():
            shares[without_folders(spec)] += share
        config["opponents"] = dict(shares)
    kept = {key: details[key] for key in ("spent", "ranks", "sources") if key in details}
    return kept | {"config": config, "total": asdict(total)}


def gather_state(learner: Learner, spent: Spent) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Every rank must call this, since each holds its own games and generator."""
    own = learner.lasting_arrays() | {"generator": _generator_bytes(learner.rng)}
    by_rank = {
        name: learner.ranks.gather(torch.from_numpy(array.reshape(-1).view(np.uint8)))
        for name, array in own.items()
    }
    tensors: dict[str, Tensor] = (
        learner.networks.state_dict()
        | prefixed("optimiser", learner.optimiser.state)
        | prefixed("ranks", by_rank)
    )
    return {name: each.contiguous().numpy(force=True) for name, each in tensors.items()}, {
        "config": learner.config.to_json(),
        "spent": asdict(spent),
        "ranks": learner.ranks.count,
        "iterations": learner.iterations,
        "layout": LAYOUT,
        "columns": {k: v for each in _designs(learner).values() for k, v in each.groups.items()},
    }


def write_state(path: Path, arrays: dict[str, np.ndarray], details: dict[str, Any]) -> None:
    write_weights(path, FORMAT, arrays, details | {"digest": digest_of(arrays, details)})


def read_state(path: Path) -> TensorFile:
    state = read_tensors(path, FORMAT)
    # Compiled code trusts the games inside, so damage must be caught here.
    if state.details.pop("digest", None) != digest_of(state.arrays, state.details):
        raise CheckpointError(f"{path} is damaged; use --init to go on from the run's policy")
    if "layout" not in state.details:
        state.details.update(layout=FIRST_LAYOUT, inherited=asdict(Spent()), first_format=True)
    return state


def _designs(learner: Learner) -> dict[str, Design]:
    """Of the built-in networks."""
    found = {name: getattr(each, "design", None) for name, each in learner.networks.items()}
    return {name: design for name, design in found.items() if isinstance(design, Design)}


def restore_weights(learner: Learner, file: TensorFile) -> None:
    """From a checkpoint, whose networks may be narrower than the learner's."""
    sized = None if learner.config.network else player_shape(file).design()
    file.fill(learner.policy.network, "player", sized)
    if width := critic_width(file):
        file.fill(learner.critic, "critic", critic_design(width, OPPONENT_COLUMNS))


def _relaid_moments(learner: Learner, state: TensorFile, flat: np.ndarray, size: int) -> Tensor:
    """Flat numbers for the last of the saved run's parameters, laid into today's columns."""
    names = [name for name in learner.optimiser.names if name in state.arrays]
    ends = np.cumsum([state.arrays[name].size for name in names])
    parts = np.split(np.pad(flat, (ends[-1] - len(flat), 0)), ends[:-1])
    moments = {n: part.reshape(state.arrays[n].shape) for n, part in zip(names, parts, strict=True)}
    for network, design in _designs(learner).items():
        today = Weights(state.path, moments, state.details).layers(network, design)
        moments |= {f"{network}.{name}": array for name, array in today.items()}
    return torch.from_numpy(
        np.concatenate([moments[n].ravel() for n in learner.optimiser.names])[-size:]
    )


def restore_state(learner: Learner, state: TensorFile) -> Spent:
    """A rank that the saved run did not have keeps its fresh games."""
    for name, network in learner.networks.items():
        state.fill(network, name)
    for name, tensor in state.group("optimiser").items():
        own = learner.optimiser.state[name]
        own.copy_(
            tensor if name == "steps" else _relaid_moments(learner, state, tensor.numpy(), len(own))
        )
    learner.iterations = state.details["iterations"]
    if learner.ranks.rank < state.details["ranks"]:
        saved = {name: t[learner.ranks.rank].numpy() for name, t in state.group("ranks").items()}
        for name, array in learner.lasting_arrays().items():
            if array.dtype == GAME:
                saved[name] = games_from_bytes(saved[name], state.details["layout"]).view(np.uint8)
            if name in saved:  # Before `gin-run/3` there was no pool.
                array.reshape(-1).view(np.uint8)[:] = saved[name]
        _set_generator(learner.rng, saved["generator"])
    if learner.snapshots:
        for name in ("snapshots", "snapshots_taken"):  # All ranks hold the same.
            learner.lasting_arrays()[name].reshape(-1).view(np.uint8)[:] = state.arrays[
                f"ranks.{name}"
            ][0]
    learner.rebuild()
    return Spent(**state.details["spent"])


def digest_of(arrays: dict[str, np.ndarray], details: dict[str, Any] | None = None) -> str:
    digest = hashlib.sha256(json.dumps(details, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(name.encode())
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()


def _generator_bytes(rng: np.random.Generator) -> np.ndarray:
    state = rng.bit_generator.state
    numbers = (
        state["state"]["state"],
        state["state"]["inc"],
        state["has_uint32"],
        state["uinteger"],
    )
    return np.frombuffer(bytearray().join(n.to_bytes(16, "little") for n in numbers), np.uint8)


def _set_generator(rng: np.random.Generator, saved: np.ndarray) -> None:
    state, increment, has_spare, spare = (int.from_bytes(n, "little") for n in saved.reshape(4, 16))
    rng.bit_generator.state = {
        "bit_generator": "PCG64",
        "state": {"state": state, "inc": increment},
        "has_uint32": has_spare,
        "uinteger": spare,
    }
