"""A user's own network: building it, holding it to its contract, and playing it.

It takes a batch of observations, and gives a logit for each action id, or those and a value.
"""

import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gin_env.core.actions import ACTIONS
from gin_env.errors import GinError, quote
from gin_env.game.view import ViewsLike, as_views
from gin_env.observations import encode, resolve_encoding

from ...agent import Actions, Agent
from ...external.importing import import_attribute
from ...faults import describe
from ..checkpoint import TensorFile
from ..weights import CheckpointError
from .batch import sample_slots


class NetworkError(GinError):
    """A user's network that cannot be built, or that breaks the contract."""


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn whatever a user's code raises into one line."""
    try:
        yield
    except NetworkError:
        raise
    except (Exception, SystemExit) as error:
        raise NetworkError(f"{what}: {describe(error)}") from error


def check_arguments(arguments: Any, error: type[GinError] = NetworkError) -> None:
    if not isinstance(arguments, Mapping) or not all(
        isinstance(each, str | int | float)
        for value in arguments.values()
        for each in (value if isinstance(value, list) else [value])
    ):
        raise error("network_args must be a table of numbers, text or lists of them")


def build_network(target: str, arguments: Mapping[str, Any]) -> nn.Module:
    """`target` is imported, so it must come from the user and never from a checkpoint."""
    if ":" not in target:
        raise NetworkError(f"network must be file.py:Class or module:Class, not {quote(target)}")
    with blaming(f"cannot build the network {target}"):
        kind = import_attribute(target)
        if not (inspect.isclass(kind) and issubclass(kind, nn.Module)):
            raise NetworkError(f"the network {target} is not a subclass of torch.nn.Module")
        return kind(**arguments)


def run_network(network: nn.Module, observations: Tensor) -> tuple[Tensor, Tensor | None]:
    name, batch = type(network).__name__, len(observations)
    given = f"{observations.dtype} observations of shape {tuple(observations.shape)}"
    with blaming(f"the network {name} fails on {given}"):
        # A copy, since a network may work in place and training reads its inputs twice.
        outputs = network(observations.clone())
    paired = isinstance(outputs, tuple | list) and len(outputs) == 2
    logits, values = outputs if paired else (outputs, None)
    _expect(name, "logits", logits, (batch, ACTIONS))
    if values is None:
        return logits.float(), None
    _expect(name, "values", values, (batch,), (batch, 1))
    return logits.float(), values.float().reshape(batch)


def _expect(name: str, what: str, found: Any, *shapes: tuple[int, ...]) -> None:
    if not isinstance(found, Tensor):
        wrong = f"a {type(found).__name__}"
    elif found.shape not in shapes or not found.is_floating_point():
        wrong = f"{found.dtype} of shape {tuple(found.shape)}"
    else:
        return
    raise NetworkError(f"the network {name} must give {what} of shape {shapes[0]}, not {wrong}")


def _device_of(network: nn.Module) -> torch.device:
    return next(network.parameters(), torch.empty(0)).device


@torch.no_grad()
def move_probabilities(
    network: nn.Module, observations: np.ndarray, masks: np.ndarray
) -> np.ndarray:
    """(positions, 108) probabilities, exactly zero at illegal moves whatever the logits are."""
    logits, _ = run_network(network.eval(), torch.from_numpy(observations).to(_device_of(network)))
    illegal = torch.from_numpy(masks == 0)
    masked = logits.cpu().nan_to_num().masked_fill(illegal, -torch.inf)
    return masked.softmax(1).masked_fill(illegal, 0).numpy()


class CustomAgent(Agent):
    """Plays its likeliest legal move, or with `sample` draws one from the policy."""

    def __init__(
        self, network: nn.Module, observation: str, name: str = "policy", sample: bool = False
    ) -> None:
        self.network, self.observation, self.name, self.sample = network, observation, name, sample

    def probabilities(self, views: ViewsLike) -> np.ndarray:
        seen = encode(as_views(views), self.observation)
        return move_probabilities(self.network, seen["observation"], seen["action_mask"])

    def chances(self, views: ViewsLike) -> np.ndarray | None:
        return self.probabilities(views) if self.sample else None

    @torch.no_grad()
    def values(self, views: ViewsLike) -> np.ndarray | None:
        """(views,): its value head's output, or None if it has no such head."""
        seen = torch.from_numpy(encode(as_views(views), self.observation)["observation"])
        _, values = run_network(self.network.eval(), seen.to(_device_of(self.network)))
        return None if values is None else values.numpy(force=True)

    def act(self, views: ViewsLike, rng: np.random.Generator) -> Actions:
        probabilities = self.probabilities(views)
        return sample_slots(probabilities, rng) if self.sample else probabilities.argmax(1)


def without_folders(spec: str) -> str:
    """Checkpoints are passed around, so they must not say where their author keeps files."""
    return re.sub(r"(^|[\s'\"@]|\b(?:py|exec|sample):)(?:[A-Za-z]:)?[/\\][^@]*[/\\]", r"\1", spec)


def custom_details(
    target: str, arguments: Mapping[str, Any] | None, observation: str
) -> dict[str, Any]:
    """What a checkpoint says of its network. The class is there to be shown, never imported."""
    encoding = str(resolve_encoding(observation))
    return {
        "network": {
            "class": without_folders(target),
            "arguments": arguments,
            "observation": encoding,
        }
    }


def stored_settings(file: TensorFile) -> tuple[dict[str, Any] | None, str]:
    """The arguments of a checkpoint's network if it has them, and the encoding that it reads."""
    match file.details.get("network"):
        case {"arguments": dict() | None as arguments, "observation": str(observation)}:
            return arguments, str(resolve_encoding(observation))
        case None:
            raise CheckpointError(f"{file.path} holds the built-in network, so name no other")
    raise CheckpointError(f"{file.path} has damaged metadata: no valid network")


def load_custom(file: TensorFile, target: str, name: str, sample: bool) -> CustomAgent:
    arguments, observation = stored_settings(file)
    # Building a network draws initial weights, which must not disturb the caller's generator.
    with torch.random.fork_rng(devices=[]):
        network = build_network(target, arguments or {})
    file.fill(network, "player")
    return CustomAgent(network, observation, name, sample)
