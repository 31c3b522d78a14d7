"""The search's value network, in compiled code. `network.py` is the same in PyTorch, for training.

It values a game in which a seat is about to draw, from both hands, and needs no pass of the policy.
"""

from collections.abc import Mapping

from numba import float32

from gin_env.core.jit import compiled
from gin_env.core.state import NOBODY, GameRecord, ViewRecord
from gin_env.observations.memory import MEMORY_COLUMNS, write_memory

from ..dense import PADDING, Floats, Network, dense, pack_layers
from ..layers import Design, Layer
from ..stakes import StakesRecord
from ..weights import Weights, check_features
from . import facts as hidden
from . import inputs as appraisal_inputs
from .inputs import LOOSE_INPUTS, MOST_ROWS, TABLE_INPUTS, write_inputs
from .luck import LUCK_FEATURES, write_luck

FEATURES = {"facts": hidden.VERSION, "appraisal_inputs": appraisal_inputs.VERSION}

# The outputs, all for the mover. Each of the three values is followed by the weights of its luck.
PAYOFF, POINTS, TAKES = 0, 1 + LUCK_FEATURES, 2 + 2 * LUCK_FEATURES
"""`TAKES` is the logit that the mover takes the top discard."""
KNOCKS, KNOCK_CASES = TAKES + 1, 6
"""From `KNOCKS` on, how far a rival's logit of knocking is from the policy's, by `knock_case`."""
CHANCE_PAYOFF = KNOCKS + KNOCK_CASES
VALUES = (PAYOFF, POINTS, CHANCE_PAYOFF)
POINTS_UNIT = 25
"""One unit of the `POINTS` output is this many points, before any doubling."""
SURE = 6.0
"""The logit that a rival who plays like the policy knocks when the policy would."""
MOST_EDGE = 0.4

CARD_WIDTH, POOLING = 48, 0.3
READING_COLUMNS = ("reader_moves", *MEMORY_COLUMNS)
READING_INPUTS = len(READING_COLUMNS)
LAYERS = {
    "card_first": Layer(("loose_card",), CARD_WIDTH),
    "card_second": Layer((CARD_WIDTH,), CARD_WIDTH),
    "first": Layer((CARD_WIDTH, CARD_WIDTH, "round", "reading"), 256),
    "second": Layer((256,), 96),
    "head": Layer((96,), CHANCE_PAYOFF + 1 + LUCK_FEATURES, gain=0.1),
    "edge_head": Layer(("memory",), 1, gain=0),
}
DESIGN = Design(
    LAYERS, appraisal_inputs.GROUPS | {"reading": READING_COLUMNS, "memory": MEMORY_COLUMNS}
)
_CARD_FIRST, _CARD_SECOND, _FIRST, _SECOND, _HEAD, _EDGE_HEAD = range(len(LAYERS))
# The outputs begin `Network.work`, and three scratch areas follow.
_ROOM = MOST_ROWS * CARD_WIDTH
_JOINED_AT, _ONE, _TWO, _END = range(4 * PADDING, 4 * PADDING + 4 * _ROOM, _ROOM)


def stored_layers(file: Weights, prefix: str) -> dict[str, Floats]:
    """A file's weights in today's design. `gin-critic/1` and `/2` have fewer outputs."""
    check_features(file, FEATURES)
    if f"{prefix}.edge_head.bias" in file.arrays:
        return file.layers(prefix, DESIGN)
    head = Layer((96,), CHANCE_PAYOFF if "columns" in file.details else KNOCKS)
    older = {name: layer for name, layer in LAYERS.items() if name != "edge_head"} | {"head": head}
    tensors = file.layers(prefix, DESIGN, DESIGN._replace(layers=older))
    for name in ("head.weight", "head.bias"):  # Their payoff was that of the chance.
        tensors[name][CHANCE_PAYOFF:] = tensors[name][PAYOFF:POINTS]
    return tensors


def pack_value(tensors: Mapping[str, Floats]) -> Network:
    return pack_layers([(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in LAYERS], _END)


@compiled
def write_reading(game: GameRecord, reader: int, out: Floats) -> None:
    """Write the seat `reader`'s memory of its rival, negated on the rival's turn. 0 for NOBODY."""
    out[:READING_INPUTS] = 0
    if reader != NOBODY and game.remembered:
        out[0] = 1
        write_memory(game, reader, out, 1)
        if game.table.to_move != reader:
            for place in range(READING_INPUTS):
                out[place] = -out[place]


@compiled
def knock_case(left: int, policy_knocks: bool) -> int:
    """Class a chance to knock, from 0 to 5, by the deadwood `left` and by the policy's choice."""
    return 3 * policy_knocks + (left > 3) + (left > 6)


@compiled
def run_value(network: Network, game: GameRecord, stakes: StakesRecord, reader: int) -> None:
    """Leave the outputs at the start of `network.work`.

    The other seat is taken to play as `reader` remembers it, or like the policy if that is NOBODY.
    """
    work = network.work
    joined, one, two = work[_JOINED_AT:], work[_ONE:], work[_TWO:]
    own, other = write_inputs(game, stakes, one, joined[2 * CARD_WIDTH :])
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
def draw_luck(
    network: Network, game: GameRecord, stakes: StakesRecord
) -> tuple[float, float, float]:
    """After `run_value`: how far the next card of the stock moves each of the `VALUES`."""
    work, features = network.work, network.work[_ONE:]
    write_luck(game, stakes, features)
    payoff = points = chance = 0.0
    for place in range(LUCK_FEATURES):
        payoff += work[PAYOFF + 1 + place] * features[place]
        points += work[POINTS + 1 + place] * features[place]
        chance += work[CHANCE_PAYOFF + 1 + place] * features[place]
    return payoff, points, chance


@compiled
def own_edge(network: Network, view: ViewRecord) -> float:
    """The seat's edge over its rival, as `stakes.solve` takes it, judged from earlier rounds."""
    if not view.remembered:
        return 0.0
    memory, out = network.work[_ONE:], network.work[_TWO:]
    write_memory(view, view.seat, memory, 0)
    dense(network, _EDGE_HEAD, memory, 0, 1, out, True)
    return min(out[0], MOST_EDGE)
