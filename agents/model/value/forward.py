"""The search's critic, in compiled code. `learn/search/` trains it on a frozen policy.

It values a game in which a seat is about to draw, from both hands, and needs no pass of the policy.
"""

from collections.abc import Mapping

from numba import float32

from gin_env.core.jit import compiled
from gin_env.core.state import NOBODY, GameRecord
from gin_env.observations.memory import MEMORY_COLUMNS, write_memory

from ..dense import PADDING, Floats, Network, dense, pack_layers
from ..layers import Design, Layer
from ..weights import Weights
from . import facts as hidden
from . import inputs as appraisal_inputs
from .equity import Doubles
from .facts import LUCK_FEATURES, write_luck
from .inputs import LOOSE_INPUTS, MOST_ROWS, TABLE_INPUTS, write_inputs

FORMAT = "gin-critic/2"
FEATURES = {"facts": hidden.VERSION, "appraisal_inputs": appraisal_inputs.VERSION}

# The outputs, all for the mover. Each value is followed by the weights of its luck's features.
REWARD, POINTS, TAKES = 0, 1 + LUCK_FEATURES, 2 + 2 * LUCK_FEATURES
"""`TAKES` is the logit that the policy takes the top discard."""
KNOCKS, KNOCK_CASES = TAKES + 1, 6
"""From `KNOCKS` on, how far a rival who is read departs from the policy, in each `knock_case`."""
POINTS_UNIT = 25
"""`POINTS` is in this many points, before any doubling."""
SURE = 6.0
"""The logit that a sound rival knocks when the policy would."""

CARD_WIDTH, POOLING = 48, 0.3
READING_COLUMNS = ("reader_moves", *MEMORY_COLUMNS)
READING_INPUTS = len(READING_COLUMNS)
LAYERS = {
    "card_first": Layer(("loose_card",), CARD_WIDTH),
    "card_second": Layer((CARD_WIDTH,), CARD_WIDTH),
    "first": Layer((CARD_WIDTH, CARD_WIDTH, "round", "reading"), 256),
    "second": Layer((256,), 96),
    "head": Layer((96,), KNOCKS + KNOCK_CASES, gain=0.1),
}
DESIGN = Design(LAYERS, appraisal_inputs.GROUPS | {"reading": READING_COLUMNS})
_CARD_FIRST, _CARD_SECOND, _FIRST, _SECOND, _HEAD = range(len(LAYERS))
# The outputs begin `Network.work`, and three scratches follow.
_ROOM = MOST_ROWS * CARD_WIDTH
_JOINED_AT, _ONE, _TWO, _END = range(3 * PADDING, 3 * PADDING + 4 * _ROOM, _ROOM)


def sized_for(file: Weights) -> Design:
    """`gin-critic/1` names no columns, and has no word on knocks."""
    first = DESIGN._replace(layers=LAYERS | {"head": Layer((96,), KNOCKS)})
    return DESIGN if "columns" in file.details else first


def pack_critic(tensors: Mapping[str, Floats]) -> Network:
    return pack_layers([(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in LAYERS], _END)


@compiled
def write_reading(game: GameRecord, reader: int, out: Floats) -> None:
    """What `reader` remembers of the other seat, negated while that one moves. Zero for NOBODY."""
    out[:READING_INPUTS] = 0
    if reader != NOBODY and game.remembered:
        out[0] = 1
        write_memory(game, reader, out, 1)
        if game.table.to_move != reader:
            for place in range(READING_INPUTS):
                out[place] = -out[place]


@compiled
def knock_case(left: int, policy_knocks: bool) -> int:
    """For a seat that may knock with this deadwood."""
    return 3 * policy_knocks + (left > 3) + (left > 6)


@compiled
def run_critic(network: Network, game: GameRecord, equity: Doubles) -> None:
    """Between two sound players. The outputs are left at the start of `network.work`."""
    run_reading_critic(network, game, equity, NOBODY)


@compiled
def run_reading_critic(network: Network, game: GameRecord, equity: Doubles, reader: int) -> None:
    """`run_critic`, where `reader` reads the other seat, who plays as it has done so far."""
    work = network.work
    joined, one, two = work[_JOINED_AT:], work[_ONE:], work[_TWO:]
    own, other = write_inputs(game, equity, one, joined[2 * CARD_WIDTH :])
    write_reading(game, reader, joined[2 * CARD_WIDTH + TABLE_INPUTS :])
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
