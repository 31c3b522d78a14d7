"""`gin-run/2`: all that a run needs to go on exactly, in one file."""

import hashlib
import json
import math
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
from ...model.weights import CheckpointError, Weights, write_weights
from ..ppo.learner import Learner

FORMAT = "gin-run/2"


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
    return {key: details[key] for key in ("config", "spent", "ranks")} | {"total": asdict(total)}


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
        for name, array in learner.lasting_arrays().items():
            if array.dtype == GAME:
                saved[name] = games_from_bytes(saved[name], state.details["layout"]).view(np.uint8)
            array.reshape(-1).view(np.uint8)[:] = saved[name]
        _set_generator(learner.rng, saved["generator"])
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
