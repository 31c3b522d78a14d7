"""Saving a module that was trained elsewhere, as a checkpoint to play or to go on from."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch import nn

from gin_env.errors import quote
from gin_env.game.match import Game
from gin_env.observations import encode

from ..checkpoint import prefixed, save_checkpoint, write_tensors
from ..weights import FORMAT
from .custom import NetworkError, check_arguments, custom_details, move_probabilities
from .network import Player


def save_policy(
    module: nn.Module,
    path: str | os.PathLike[str],
    observation: str = "planes",
    network_args: Mapping[str, Any] | None = None,
) -> None:
    """`module` gives a logit for each action id, from a batch of this encoding.

    `network_args` are what its class was called with, if not its defaults.
    """
    if not isinstance(module, nn.Module):
        raise NetworkError(f"save_policy takes a torch.nn.Module, not {quote(module)}")
    if not isinstance(path, str | os.PathLike):
        raise NetworkError(f"save_policy takes a path, not {quote(path)}")
    if isinstance(module, Player):
        return save_checkpoint(Path(path), module, {}, {})
    check_arguments(network_args or {})
    kind, was_training = type(module), module.training
    seen = encode([Game(seed=0).view(0)], observation)
    try:
        move_probabilities(module, seen["observation"], seen["action_mask"])
    finally:
        module.train(was_training)
    home = getattr(sys.modules.get(kind.__module__), "__file__", None) or kind.__module__
    details = custom_details(f"{home}:{kind.__qualname__}", network_args, observation)
    return write_tensors(Path(path), FORMAT, prefixed("player", module.state_dict()), details)
