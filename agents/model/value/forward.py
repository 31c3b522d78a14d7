"""The search's critic, in compiled code. `learn/appraisal.py` trains it on a frozen policy.

It values a game in which a seat is about to draw, from both hands, and needs no pass of the policy.
"""

from collections.abc import Mapping

from numba import float32

from gin_env.core.jit import compiled
from gin_env.core.state import GameRecord

from ..dense import PADDING, Floats, Network, dense, pack_layers
from . import facts as hidden
from . import inputs as appraisal_inputs
from .equity import Doubles
from .facts import LUCK_FEATURES, write_luck
from .inputs import LOOSE_INPUTS, MOST_ROWS, TABLE_INPUTS, write_inputs

FORMAT = "gin-critic/1"
FEATURES = {"facts": hidden.VERSION, "appraisal_inputs": appraisal_inputs.VERSION}

# The outputs, all for the mover. Each value is followed by the weights of its luck's features.
REWARD, POINTS, TAKES = 0, 1 + LUCK_FEATURES, 2 + 2 * LUCK_FEATURES
"""`TAKES` is the logit that the policy takes the top discard."""
POINTS_UNIT = 25
"""`POINTS` is in this many points, before any doubling."""

CARD_WIDTH, POOLING = 48, 0.3
LAYERS = {
    "card_first": (LOOSE_INPUTS, CARD_WIDTH),
    "card_second": (CARD_WIDTH, CARD_WIDTH),
    "first": (2 * CARD_WIDTH + TABLE_INPUTS, 256),
    "second": (256, 96),
    "head": (96, TAKES + 1),
}
_CARD_FIRST, _CARD_SECOND, _FIRST, _SECOND, _HEAD = range(5)
# The outputs begin `Network.work`, and three scratches follow.
_ROOM = MOST_ROWS * CARD_WIDTH
_JOINED_AT, _ONE, _TWO, _END = range(3 * PADDING, 3 * PADDING + 4 * _ROOM, _ROOM)


def pack_critic(tensors: Mapping[str, Floats]) -> Network:
    return pack_layers([(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in LAYERS], _END)


@compiled
def run_critic(network: Network, game: GameRecord, equity: Doubles) -> None:
    """Leave the outputs at the start of `network.work`."""
    work = network.work
    joined, one, two = work[_JOINED_AT:], work[_ONE:], work[_TWO:]
    own, other = write_inputs(game, equity, one, joined[2 * CARD_WIDTH :])
    dense(network, _CARD_FIRST, one, LOOSE_INPUTS, own + other, two, True)
    dense(network, _CARD_SECOND, two, CARD_WIDTH, own + other, one, True)
    joined[: 2 * CARD_WIDTH] = 0
    for row in range(own + other):
        pooled, card = joined[CARD_WIDTH * (row >= own) :], one[row * CARD_WIDTH :]
        for place in range(CARD_WIDTH):
            pooled[place] += float32(POOLING) * card[place]
    dense(network, _FIRST, joined, 0, 1, one, True)
    dense(network, _SECOND, one, 0, 1, two, True)
    dense(network, _HEAD, two, 0, 1, work, False)


@compiled
def draw_luck(network: Network, game: GameRecord, equity: Doubles) -> tuple[float, float]:
    """After `run_critic`: how far the next card of the stock moves `REWARD` and `POINTS`."""
    work, features = network.work, network.work[_ONE:]
    write_luck(game, equity, features)
    reward = points = 0.0
    for place in range(LUCK_FEATURES):
        reward += work[REWARD + 1 + place] * features[place]
        points += work[POINTS + 1 + place] * features[place]
    return reward, points
