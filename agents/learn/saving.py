"""`gin-run/1`: all that a run needs to go on exactly, and the checkpoints it leaves for play."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..model.checkpoint import (
    CheckpointError,
    TensorFile,
    prefixed,
    read_tensors,
    save_checkpoint,
    write_tensors,
)
from .learner import Learner

FORMAT = "gin-run/1"


@dataclass
class Spent:
    decisions: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0


def gather_state(learner: Learner) -> dict[str, Tensor]:
    """Every rank must call this, since each holds its own games and generator."""
    own = learner.tables.lasting_arrays() | {"generator": _generator_bytes(learner.rng)}
    by_rank = {
        name: learner.ranks.gather(torch.from_numpy(array.reshape(-1).view(np.uint8)))
        for name, array in own.items()
    }
    return (
        learner.networks.state_dict()
        | prefixed("optimiser", learner.optimiser.state)
        | prefixed("ranks", by_rank)
    )


def save_state(path: Path, tensors: dict[str, Tensor], learner: Learner, spent: Spent) -> None:
    details = _history(learner, spent) | {"iterations": learner.iterations}
    write_tensors(path, FORMAT, tensors, details | {"digest": _digest(tensors, details)})


def save_policy(path: Path, learner: Learner, spent: Spent) -> None:
    critic = prefixed("critic", learner.critic.state_dict())
    save_checkpoint(path, learner.player, critic, _history(learner, spent))


def read_state(path: Path) -> TensorFile:
    state = read_tensors(path, FORMAT)
    # Compiled code trusts the games inside, so damage must be caught here.
    if state.details.pop("digest", None) != _digest(state.tensors, state.details):
        raise CheckpointError(f"{path} is damaged; use --init to go on from the run's policy")
    return state


def restore_weights(learner: Learner, file: TensorFile) -> None:
    for name, network in learner.networks.items():
        file.fill(network, name)


def restore_state(learner: Learner, state: TensorFile) -> Spent:
    """A rank that the saved run did not have keeps its fresh games."""
    restore_weights(learner, state)
    for name, tensor in state.group("optimiser").items():
        learner.optimiser.state[name].copy_(tensor)
    learner.iterations = state.details["iterations"]
    if learner.ranks.rank < state.details["ranks"]:
        saved = {name: t[learner.ranks.rank].numpy() for name, t in state.group("ranks").items()}
        for name, array in learner.tables.lasting_arrays().items():
            array.reshape(-1).view(np.uint8)[:] = saved[name]
        _set_generator(learner.rng, saved["generator"])
    return Spent(**state.details["spent"])


def _history(learner: Learner, spent: Spent) -> dict[str, Any]:
    config = learner.config.to_json()
    return {"config": config, "spent": asdict(spent), "ranks": learner.ranks.count}


def _digest(tensors: dict[str, Tensor], details: dict[str, Any]) -> str:
    digest = hashlib.sha256(json.dumps(details, sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(name.encode())
        digest.update(tensors[name].cpu().contiguous().numpy().tobytes())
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
