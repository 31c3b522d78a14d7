"""How much the cards favoured one side of a match: control variates, in the manner of MIVAT.

A small network reads each chance event's context, and gives the worth of each of its surprises. The
weights are fixed before the card is seen, so the sum has a mean of zero however poor they are.
`benchmarks/fit_luck.py` fits them.
"""

import json
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numba import int64
from numpy.typing import NDArray

from gin_env.core.jit import allocating, compiled
from gin_env.core.state import Games
from gin_env.core.stepping import Decks, Schedule
from gin_env.storage.jsontext import check_version

from .chance_events import FIRST_DRAW, SURPRISES, Events, Floats, blank_events, replay_round
from .statistics import CONTROLS, DEALS, OWN_DRAWS, RIVAL_DRAWS, WHEN_AHEAD

FORMAT = "gin-luck/1"
WEIGHTS_FILE = Path(__file__).with_name("luck.json")

# The variance that each point still to be scored adds to the lead, and the usual overshoot.
_SPREAD, _OVERSHOOT = 35, 30
_TYPICAL_POINTS = (4, 12, 25, 45)


class Weights(NamedTuple):
    """Two layers, each with a row for each input and then a row of biases."""

    hidden: Floats
    worth: Floats


@cache
def shipped_weights() -> Weights:
    stored = json.loads(WEIGHTS_FILE.read_bytes())
    check_version(stored, "format", FORMAT)
    return Weights(*(np.array(stored[layer], np.float32) for layer in Weights._fields))


def measure_luck(
    games: Games, trace: NDArray[np.int8], lengths: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Replay `trace[i, :lengths[i]]` in the fresh `games[i]`, and measure the luck of seat `i % 2`.

    The result has shape (games, CONTROLS), and its unit is one match won.
    """
    return _measure(games, trace, lengths, Schedule().decks, blank_events(), shipped_weights())


@compiled
def equity(own_need: int, rival_need: int) -> float:
    """Roughly, the chance of beating an equal, from the points that each still needs."""
    if min(own_need, rival_need) <= 0:
        return 1.0 if own_need <= 0 else 0.0
    spread = math.sqrt(2 * _SPREAD * (own_need + rival_need + _OVERSHOOT))
    return 0.5 + 0.5 * math.erf((rival_need - own_need) / spread)


@compiled
def stake(own_need: int, rival_need: int) -> float:
    """How much a typical round changes the chance of winning the match."""
    swing = 0.0
    for points in _TYPICAL_POINTS:
        swing += equity(own_need - points, rival_need) - equity(own_need, rival_need - points)
    return swing / (2 * len(_TYPICAL_POINTS))


@allocating
def _measure(
    games: Games,
    trace: NDArray[np.int8],
    lengths: NDArray[np.int64],
    decks: Decks,
    events: Events,
    weights: Weights,
) -> NDArray[np.float64]:
    luck, units = np.zeros((len(games), CONTROLS)), np.empty(len(weights.worth) - 1, np.float32)
    worths = np.empty(SURPRISES, np.float32)
    for index in range(len(games)):
        game, seat, played = games[index], index % 2, 0
        while played < lengths[index]:
            target, scores = int64(game.table.rules.target_score), game.table.scores
            needs = target - scores[seat], target - scores[1 - seat]
            at_stake, ahead = stake(*needs), 2 * equity(*needs) - 1
            rows, moves = replay_round(game, trace[index, played : lengths[index]], decks, events)
            played += moves
            for row in range(rows):
                own = events.seats[row] == seat
                worth = _worth(events.contexts[row], events.surprises[row], weights, units, worths)
                gain = at_stake * (worth if own else -worth)
                luck[index, DEALS if row < FIRST_DRAW else OWN_DRAWS if own else RIVAL_DRAWS] += (
                    gain
                )
                luck[index, WHEN_AHEAD] += gain * ahead
    return luck


@compiled
def _worth(
    context: Floats, surprise: Floats, weights: Weights, units: Floats, worths: Floats
) -> float:
    _layer(context, weights.hidden, units)
    for unit in range(len(units)):
        units[unit] = max(units[unit], np.float32(0))
    _layer(units, weights.worth, worths)
    total = 0.0
    for fact in range(SURPRISES):
        total += worths[fact] * surprise[fact]
    return total


@compiled
def _layer(inputs: Floats, layer: Floats, outputs: Floats) -> None:
    for column in range(len(outputs)):
        outputs[column] = layer[len(inputs), column]
    for row in range(len(inputs)):
        value = inputs[row]
        if value != 0:
            for column in range(len(outputs)):
                outputs[column] += value * layer[row, column]
