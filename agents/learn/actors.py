"""The built-in policy's forward pass over a batch of training games, in compiled code."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_env.core.cards import BIT, CARDS, FULL_DECK
from gin_env.core.jit import compiled
from gin_env.core.melds import MORE_THAN_ANY_DEADWOOD, best_sets, run_cards, unmelded
from gin_env.core.outs import outs_among
from gin_env.core.scoring import open_ends
from gin_env.core.state import GameRecord, Games, Views
from gin_env.core.stepping import Integers
from gin_env.observations.cards import CANDIDATES, MEMORY_START, SLOTS
from gin_env.observations.cards_deck import DECK_WIDTH

from ..model.dense import Floats, Network, copy
from ..model.policy import forward
from ..model.policy.batch import keep_inputs
from ..model.policy.design import CONTEXT_INPUTS, SUMMARY
from ..model.policy.inputs import DANGER_SCALE, EXTENDS, HELD, MELDED, WANTED, Row

# A hand changes slowly, so beliefs learn from only one decision in this many.
BELIEF_STRIDE = 16


class Options(NamedTuple):
    """A policy's output for each game. A choice is an index into its logits.

    The arrays are (games, choices), unless they say otherwise.
    """

    probabilities: Floats
    actions: NDArray[np.int8]
    """The action id of each choice, or EMPTY."""
    summaries: Floats
    """(games, units): the policy's last hidden layer, which the critic reads."""
    dangers: Floats
    """(games, discarding choices): the chance that the rival would meld the discarded card."""

    def actions_of(self, choices: Integers) -> Integers:
        return self.actions[np.arange(len(choices)), choices].astype(np.int64)


class BeliefSamples(NamedTuple):
    """The belief network's training examples, as (positions, 52 cards, columns)."""

    deck_rows: Floats
    contexts: Floats
    """(positions, columns): the memory and the payoff curve."""
    beliefs: Floats
    truths: Floats


@compiled
def write_belief_targets(game: GameRecord, out: Floats) -> None:
    """Fill (52 cards, kinds of belief) with the truth about the hand that the mover cannot see."""
    other = game.hands[1 - game.table.to_move]
    loose, sets = unmelded(other), best_sets(other)
    ends = open_ends(sets, run_cards(other ^ sets)) & ~other
    wanted = outs_among(other, FULL_DECK, MORE_THAN_ANY_DEADWOOD)
    for card in range(CARDS):
        bit = BIT[card]
        out[card, HELD], out[card, MELDED] = other & bit != 0, (other ^ loose) & bit != 0
        out[card, WANTED] = wanted & bit != 0
        out[card, EXTENDS] = ends & bit != 0


@compiled
def read_games(
    network: Network,
    games: Games,
    views: Views,
    step: int,
    options: Options,
    rows: Floats,
    tables: Floats,
    contexts: Floats,
    watched: BeliefSamples,
) -> None:
    """Run the policy on each game's view, and write its outputs to `options`.

    `rows`, `tables` and `contexts` keep its inputs for the update, and `watched` a sample of the
    belief network's. The networks read only `views`. `games` give the beliefs' training targets.
    """
    work = network.work
    for index in range(len(views)):
        forward.read_view(network, views[index], False)
        keep_inputs(network, rows[index], tables[index])
        copy(work[MEMORY_START:], contexts[index], CONTEXT_INPUTS)
        copy(work[forward.PROBABILITIES_AT :], options.probabilities[index], SLOTS)
        copy(work[forward.SUMMARY_AT :], options.summaries[index], SUMMARY)
        for slot in range(SLOTS):
            options.actions[index, slot] = forward.slot_action(network, slot)
        for slot in range(CANDIDATES):
            options.dangers[index, slot] = rows[index, slot, Row.DANGER] / DANGER_SCALE
        block = index // BELIEF_STRIDE
        if block < len(watched.truths) and index % BELIEF_STRIDE == (step + block) % BELIEF_STRIDE:
            for card in range(CARDS):
                copy(work[card * DECK_WIDTH :], watched.deck_rows[block, card], DECK_WIDTH)
            copy(contexts[index], watched.contexts[block], CONTEXT_INPUTS)
            forward.copy_beliefs(network, watched.beliefs[block])
            write_belief_targets(games[index], watched.truths[block])
