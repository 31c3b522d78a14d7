"""`gin-run`: all that a run needs to go on exactly, in one file."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Sequence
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
from ...model.policy.custom import without_folders
from ...model.search_networks import own_search_weights
from ...model.value.ppo_critic import critic_design
from ...model.weights import CheckpointError, Weights, player_shape, write_weights
from ..learner import Learner
from ..policies import critic_width
from ..pool.pool import OPPONENT_COLUMNS

FORMAT = "gin-run/4"


@dataclass(frozen=True)
class Spent:
    decisions: int = 0
    seconds: float = 0.0
    core_seconds: float = 0.0
    """Processor time, over all ranks."""

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(*map(add, astuple(self), astuple(other)))


def total_spent(checkpoint: Weights) -> Spent:
    """The training spent on these weights, with that of the runs that they were started from."""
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
    own = learner.state_dict() | {"generator": _generator_bytes(learner.rng)}
    by_rank = {
        name: learner.ranks.gather(torch.from_numpy(array.reshape(-1).view(np.uint8)))
        for name, array in own.items()
    }
    tensors: dict[str, Tensor] = learner.networks.state_dict() | prefixed("ranks", by_rank)
    for prefix, optimiser in learner.optimisers.items():
        tensors |= prefixed(prefix, optimiser.state)
    return {name: each.contiguous().numpy(force=True) for name, each in tensors.items()}, {
        "config": learner.config.to_json(),
        "spent": asdict(spent),
        "ranks": learner.ranks.count,
        "iterations": learner.iterations,
        "layout": LAYOUT,
        "columns": learner.columns(),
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
    """Load a checkpoint's weights. Its networks may be narrower than the learner's."""
    sized = None if learner.config.network else player_shape(file).design()
    file.fill(learner.policy.network, "player", sized)
    if width := critic_width(file):
        file.fill(learner.critic, "critic", critic_design(width, OPPONENT_COLUMNS))
    if learner.search and (weights := own_search_weights(file)):
        learner.search.start_from(weights)


def _in_todays_columns(
    learner: Learner, state: TensorFile, names: Sequence[str], flat: np.ndarray
) -> np.ndarray:
    """Convert a saved flat vector, such as a momentum, to the networks' current input columns.

    `flat` has a number for each weight of the saved parameters in `names`, end to end. A shorter
    one covers only the last of them, as Adam's squared gradients do.
    """
    saved = [name for name in names if name in state.arrays]
    ends = np.cumsum([state.arrays[name].size for name in saved])
    parts = np.split(np.pad(flat, (ends[-1] - len(flat), 0)), ends[:-1])
    arrays = {n: part.reshape(state.arrays[n].shape) for n, part in zip(saved, parts, strict=True)}
    for prefix, design in learner.designs().items():
        if any(name.startswith(f"{prefix}.") for name in saved):
            today = Weights(state.path, arrays, state.details).layers(prefix, design)
            arrays |= {f"{prefix}.{name}": array for name, array in today.items()}
    return np.concatenate([arrays[name].ravel() for name in names])


def restore_state(learner: Learner, state: TensorFile) -> Spent:
    """Load a saved run. What it lacks, such as an added rank's games, stays as initialised."""
    for name, network in learner.networks.items():
        if state.group(name):
            state.fill(network, name)
    for prefix, optimiser in learner.optimisers.items():
        for name, tensor in state.group(prefix).items():
            own = optimiser.state[name]
            if name != "steps":
                flat = _in_todays_columns(learner, state, optimiser.names, tensor.numpy())
                tensor = torch.from_numpy(flat[-len(own) :])
            own.copy_(tensor)
    learner.iterations = state.details["iterations"]
    if learner.ranks.rank < state.details["ranks"]:
        saved = {name: t[learner.ranks.rank].numpy() for name, t in state.group("ranks").items()}
        for name, array in learner.selfplay.state_dict().items():
            if array.dtype == GAME:
                saved[name] = games_from_bytes(saved[name], state.details["layout"]).view(np.uint8)
            if name in saved:
                array.reshape(-1).view(np.uint8)[:] = saved[name]
        _set_generator(learner.rng, saved["generator"])
    if snapshots := learner.snapshots:  # All ranks hold the same, so the first rank's will do.
        names = list(prefixed("player", learner.policy.network.state_dict()))
        stored = state.arrays["ranks.snapshots"][0].view(np.float32)
        for place, flat in enumerate(stored.reshape(len(snapshots.weights), -1)):
            snapshots.weights[place] = _in_todays_columns(learner, state, names, flat)
        snapshots.taken[:] = state.arrays["ranks.snapshots_taken"][0].view(np.int64)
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
