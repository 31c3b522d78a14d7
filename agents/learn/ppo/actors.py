"""The built-in policy reading a batch of games, in compiled code."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_env.core.cards import CARDS
from gin_env.core.jit import compiled
from gin_env.core.state import Games, Views
from gin_env.observations.cards import CANDIDATES, MEMORY_START, SLOTS
from gin_env.observations.cards_deck import DECK_WIDTH
from gin_env.observations.memory import MEMORY_WIDTH

from ...model.dense import Floats, Network, copy
from ...model.policy import forward
from ...model.policy.batch import keep_inputs
from ...model.policy.inputs import DANGER_SCALE, Row
from ...model.value.facts import write_belief_targets

# A hand changes slowly, so beliefs learn from only one decision in this many.
BELIEF_STRIDE = 16


class Options(NamedTuple):
    """What a policy makes of each game's position. A choice is a place among its logits."""

    probabilities: Floats
    actions: NDArray[np.int8]
    """The action id of each choice, or EMPTY."""
    summaries: Floats
    """For the critic."""
    dangers: Floats
    """For a choice that discards, the chance that the rival would meld the card."""


class BeliefSamples(NamedTuple):
    """By watched position and card."""

    deck_rows: Floats
    memories: Floats
    """By watched position alone."""
    beliefs: Floats
    truths: Floats


@compiled
def read_games(
    network: Network,
    games: Games,
    views: Views,
    step: int,
    options: Options,
    rows: Floats,
    tables: Floats,
    memories: Floats,
    watched: BeliefSamples,
) -> None:
    """The network reads only `views`. The games give the truth that its beliefs are taught."""
    work = network.work
    for index in range(len(views)):
        forward.read_view(network, views[index], False)
        keep_inputs(network, rows[index], tables[index])
        copy(work[MEMORY_START:], memories[index], MEMORY_WIDTH)
        copy(work[forward.PROBABILITIES_AT :], options.probabilities[index], SLOTS)
        copy(work[forward.SUMMARY_AT :], options.summaries[index], forward.SUMMARY)
        for slot in range(SLOTS):
            options.actions[index, slot] = forward.slot_action(network, slot)
        for slot in range(CANDIDATES):
            options.dangers[index, slot] = rows[index, slot, Row.DANGER] / DANGER_SCALE
        block = index // BELIEF_STRIDE
        if block < len(watched.truths) and index % BELIEF_STRIDE == (step + block) % BELIEF_STRIDE:
            for card in range(CARDS):
                copy(work[card * DECK_WIDTH :], watched.deck_rows[block, card], DECK_WIDTH)
            copy(memories[index], watched.memories[block], MEMORY_WIDTH)
            forward.copy_beliefs(network, watched.beliefs[block])
            write_belief_targets(games[index], watched.truths[block])
