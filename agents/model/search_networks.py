"""Finding the weights of the search's two networks for a policy."""

from pathlib import Path
from typing import NamedTuple

from ..levels import shipped_checkpoint
from .dense import Floats
from .hand_model import forward as hand_model
from .value import forward as value
from .weights import FORMAT, Weights, read_weights

Layers = dict[str, Floats]


class SearchWeights(NamedTuple):
    """Each field is named for the prefix of its arrays in a policy's file."""

    hands: Layers
    value: Layers


def read_hands(path: Path) -> Layers:
    """The hand model from a file of its own, as `train-search` wrote before version 0.4."""
    return hand_model.stored_layers(read_weights(path, "gin-hands/2"), "network")


def read_value(path: Path) -> Layers:
    """The value network from a file of its own. The format's name calls it a critic."""
    return value.stored_layers(read_weights(path, "gin-critic/2"), "network")


def own_search_weights(policy: Weights) -> SearchWeights | None:
    """The hand model and value network that were fitted to this policy, or None."""
    if any(name.startswith("hands.") for name in policy.arrays):
        hands = hand_model.stored_layers(policy, "hands")
        return SearchWeights(hands, value.stored_layers(policy, "value"))
    if policy.path == shipped_checkpoint("champion-2"):  # It keeps them in two other files.
        hands = read_hands(shipped_checkpoint("champion-2-hands"))
        return SearchWeights(hands, read_value(shipped_checkpoint("champion-2-critic")))
    return None


def shipped_search_weights() -> SearchWeights:
    """The champion's hand model and value network."""
    weights = own_search_weights(read_weights(shipped_checkpoint("champion"), FORMAT))
    assert weights is not None
    return weights
