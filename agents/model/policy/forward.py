"""The player's two networks in compiled code. `network.py` is the same in PyTorch, for training.

One position runs at a time. Its rows of cards fill the processor's vector units, and its
activations stay in the nearest cache, so a larger batch would gain nothing.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from numba import float32, int64
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS, BIG_GIN
from gin_env.core.cards import BIT, CARDS, FULL_DECK, count, lowest_card
from gin_env.core.jit import compiled
from gin_env.core.legal import best_gin
from gin_env.core.state import ViewRecord
from gin_env.game.rules import FULL_PRESETS, Rules
from gin_env.observations import cards
from gin_env.observations.cards import CANDIDATES, EMPTY, MEMORY_START, SLOTS, SLOTS_START
from gin_env.observations.cards_deck import CARD_RANK, CARD_VALUE, DECK_WIDTH, KNOCK_LIMIT
from gin_env.observations.cards_hand import GIN_BONUS, IS_FOCUS, LIMIT, ROW_LIMIT, UNDERCUT_BONUS

from ..curves import write_curve
from ..dense import (
    PADDING,
    Floats,
    Network,
    add_relu,
    copy,
    dense,
    layer_count,
    pack_layers,
    pitch,
    width,
)
from ..functions import exp, sigmoid
from ..neighbours import pool, with_neighbours
from .design import CONTEXT_INPUTS, SUMMARY, Shape
from .inputs import BELIEFS, JOIN_WORK, ROW_INPUTS, TABLE_INPUTS, join, reconcile

LAYERS = tuple(Shape(2, 2, 2).design().layers)
_BELIEF_FIRST, _BELIEF_MEMORY, _BELIEF_SECOND, _BELIEF_HEAD, *_POLICY = range(len(LAYERS))
_CARD_FIRST, _CARD_SECOND, _TABLE_FIRST, _MEMORY, _TABLE_SECOND, *_OUTPUTS = _POLICY
_CHOICE, _CONTEXT, _SUMMARY, _CARD_HEAD, _TABLE_HEAD, _VALUE_HEAD = _OUTPUTS
_FIRST_MIX = len(LAYERS)
# The last layer is never run. Each of its units holds the range of one input in training.
_LIMITS, _GIN_BONUSES, _UNDERCUT_BONUSES, _READS_PAYOFFS = range(4)

# Where each result lies in `Network.work`.
_ROWS = CANDIDATES + 1  # a whole number of tiles
CURVE_AT = cards.SIZE_V3  # It follows the memory, since the two are read as one row.
_SIZES = (
    MEMORY_START + CONTEXT_INPUTS,
    BELIEFS * CARDS,
    _ROWS * ROW_INPUTS,
    SLOTS,
    SUMMARY,
    JOIN_WORK,
)
OBSERVATION_AT, BELIEFS_AT, ROWS_AT, PROBABILITIES_AT, SUMMARY_AT, _JOIN_AT, TABLE_AT = np.cumsum(
    [0, *(size + -size % PADDING for size in _SIZES)]
).tolist()
_LOGIT_LIMIT = 1e30


def pack_player(
    tensors: Mapping[str, Floats], trained_on: Iterable[Rules] = (), reads_payoffs: bool = True
) -> Network:
    """Pack a `Player`'s `state_dict` for compiled code. `trained_on` are its config's rules.

    The encoding's knock limit and bonuses are held within those of these rules and the presets,
    since weights mean nothing beyond the values that training gave them. Any other rules reach the
    networks through the payoff curve. Files from before `gin-policy/3` do not read that.
    """
    depth = len(tensors.keys() & {f"belief.mix_{level}.bias" for level in range(len(tensors))})
    names = Shape(2, 2, 2, depth).design().layers
    layers = [(tensors[f"{name}.weight"], tensors[f"{name}.bias"]) for name in names]
    values = np.array(
        [
            (rules.knock_limit / 10, rules.gin_bonus / 25, rules.undercut_bonus / 25, reads_payoffs)
            for rules in (*trained_on, *FULL_PRESETS.values())
        ],
        np.float32,
    )
    # Stored as one more layer: the least values as its biases, and the most as its weights.
    least, most = values.min(0), values.max(0)
    # The beliefs need five rows for each card, and the policy two for each candidate and four more.
    belief, widest = len(layers[_BELIEF_FIRST][1]), max(len(bias) for _, bias in layers)
    scratch = max(
        5 * CARDS * (max(DECK_WIDTH, belief) + PADDING), (2 * _ROWS + 4) * (widest + PADDING)
    )
    return pack_layers([*layers, (most[:, None], least)], TABLE_AT + TABLE_INPUTS + scratch)


@compiled
def _within_training(network: Network, which: int, value: float) -> float:
    """Clamp `value` to the range that this input had in training."""
    ranges = network.weights[len(network.weights) - 2 * PADDING :]
    return min(max(value, ranges[which]), ranges[PADDING + which])


@compiled
def _mix(network: Network, layer: int, wanted: int, described: int, state: Floats) -> None:
    """One layer of message passing. `state` has a row for each `wanted` card, then work space."""
    size, rows = pitch(network, layer), count(wanted)
    change, heard = state[CARDS * size :], state[2 * CARDS * size :]
    with_neighbours(state, width(network, layer), wanted, described, heard)
    dense(network, layer, heard, 2 * size, rows, change, False)
    pool(state, size, wanted, described, heard)
    dense(network, layer + 1, heard, 0, 1, heard[size:], False)
    for place in range(rows * size):
        state[place] += change[place]
    add_relu(state, rows, heard[size:], size)


@compiled
def _run_beliefs(network: Network, wanted: int, described: int) -> None:
    work, rows = network.work, count(wanted)
    size = pitch(network, _BELIEF_FIRST)
    one = work[TABLE_AT:]
    other = one[CARDS * max(size, DECK_WIDTH) :]
    left = wanted
    for row in range(rows):
        target = one[row * DECK_WIDTH :]
        copy(work[lowest_card(left) * DECK_WIDTH :], target, DECK_WIDTH)
        target[KNOCK_LIMIT] = _within_training(network, _LIMITS, target[KNOCK_LIMIT])
        left &= left - 1
    dense(network, _BELIEF_FIRST, one, DECK_WIDTH, rows, other, False)
    dense(network, _BELIEF_MEMORY, work[MEMORY_START:], 0, 1, one, False)
    add_relu(other, rows, one, size)
    for layer in range(_FIRST_MIX, layer_count(network) - 1, 2):
        _mix(network, layer, wanted, described, other)
    dense(network, _BELIEF_SECOND, other, size, rows, one, True)
    dense(network, _BELIEF_HEAD, one, size, rows, other, False)
    beliefs = work[BELIEFS_AT:]
    beliefs[: BELIEFS * CARDS] = 0
    for row in range(rows):
        card = lowest_card(wanted)
        wanted &= wanted - 1
        for kind in range(BELIEFS):
            beliefs[kind * CARDS + card] = other[row * PADDING + kind]
    for place in range(BELIEFS * CARDS):
        beliefs[place] = sigmoid(beliefs[place])
    reconcile(work, beliefs)


@compiled
def _run_policy(network: Network) -> None:
    work = network.work
    rows, table, logits = work[ROWS_AT:], work[TABLE_AT:], work[PROBABILITIES_AT:]
    card_size, table_size = pitch(network, _CARD_FIRST), pitch(network, _TABLE_FIRST)
    card_width, choice_size = width(network, _CARD_FIRST), pitch(network, _CHOICE)
    first = table[TABLE_INPUTS + 2 * card_size :]
    second = first[_ROWS * card_size :]
    state = second[_ROWS * card_size :]
    spare = state[table_size:]

    table[LIMIT] = _within_training(network, _LIMITS, table[LIMIT])
    table[GIN_BONUS] = _within_training(network, _GIN_BONUSES, table[GIN_BONUS])
    table[UNDERCUT_BONUS] = _within_training(network, _UNDERCUT_BONUSES, table[UNDERCUT_BONUS])
    for slot in range(CANDIDATES):
        place = slot * ROW_INPUTS + ROW_LIMIT
        rows[place] = _within_training(network, _LIMITS, rows[place])
    dense(network, _CARD_FIRST, rows, ROW_INPUTS, CANDIDATES, first, True)
    dense(network, _CARD_SECOND, first, card_size, CANDIDATES, second, True)

    pooled, focused = table[TABLE_INPUTS:], table[TABLE_INPUTS + card_width :]
    pooled[: 2 * card_width] = 0
    for slot in range(CANDIDATES):
        row = second[slot * card_size :]
        for place in range(card_width):
            pooled[place] += float32(0.25) * row[place]
        if rows[slot * ROW_INPUTS + IS_FOCUS]:
            copy(row, focused, card_width)
    dense(network, _TABLE_FIRST, table, 0, 1, state, False)
    dense(network, _MEMORY, work[MEMORY_START:], 0, 1, spare, False)
    add_relu(state, 1, spare, table_size)
    dense(network, _TABLE_SECOND, state, 0, 1, spare, True)
    for place in range(table_size):
        state[place] += spare[place]
    dense(network, _SUMMARY, state, 0, 1, work[SUMMARY_AT:], True)

    dense(network, _TABLE_HEAD, state, 0, 1, spare, False)
    any_knock, logits[cards.TAKE_SLOT], logits[cards.LEAVE_SLOT] = spare[0], spare[1], 0
    if work[SLOTS_START + cards.LEAVE_SLOT] == EMPTY:
        dense(network, _CHOICE, second, card_size, CANDIDATES, first, False)
        dense(network, _CONTEXT, state, 0, 1, spare, False)
        add_relu(first, CANDIDATES, spare, choice_size)
        dense(network, _CARD_HEAD, first, choice_size, CANDIDATES, second, False)
        for slot in range(CANDIDATES):
            logits[slot] = second[slot * PADDING]
            logits[cards.KNOCK_SLOTS + slot] = second[slot * PADDING + 1] + any_knock
    masked_softmax(logits, work[SLOTS_START:])


@compiled
def masked_softmax(logits: Floats, slot_actions: Floats) -> None:
    """A softmax in place.

    Empty slots get exactly zero, even if the logits are huge, infinite or NaN.
    """
    limit, highest, total = float32(_LOGIT_LIMIT), float32(-np.inf), float32(0)
    for slot in range(SLOTS):
        logits[slot] = min(logits[slot], limit) if logits[slot] > -limit else -limit
        highest = max(highest, logits[slot] if slot_actions[slot] != EMPTY else highest)
    for slot in range(SLOTS):
        logits[slot] = exp(logits[slot] - highest) * (slot_actions[slot] != EMPTY)
    for slot in range(SLOTS):
        total += logits[slot]
    for slot in range(SLOTS):
        logits[slot] /= max(total, float32(1))


@compiled
def run(network: Network, all_cards: bool) -> None:
    """Run both networks on the `cards-v3` observation and the curve that begin `network.work`.

    No move depends on beliefs about buried cards, which are worked out only with `all_cards`.
    """
    work = network.work
    described = FULL_DECK
    for card in range(CARDS):
        # A buried card's row is blank here, and no real card has both of these at zero.
        row = work[card * DECK_WIDTH :]
        described ^= BIT[card] * ((row[CARD_RANK] == 0) & (row[CARD_VALUE] == 0))
    _run_beliefs(network, FULL_DECK if all_cards else described, described)
    join(work, work[BELIEFS_AT:], work[ROWS_AT:], work[TABLE_AT:], work[_JOIN_AT:])
    _run_policy(network)


@compiled
def read_stakes(network: Network, view: ViewRecord) -> None:
    """Add what the encoding lacks: the payoff curve, and gin where it pays more than big gin."""
    work = network.work
    if _within_training(network, _READS_PAYOFFS, 0.0):
        write_curve(network.curves, view, work[CURVE_AT:])
        if work[SLOTS_START + cards.LEAVE_SLOT] == BIG_GIN:
            work[SLOTS_START + cards.LEAVE_SLOT] = best_gin(view.table, view.hand)


@compiled
def read_view(network: Network, view: ViewRecord, all_cards: bool) -> None:
    cards.encode_v3(view, network.work)
    read_stakes(network, view)
    run(network, all_cards)


@compiled
def slot_action(network: Network, slot: int) -> int:
    """The action id in a slot of the position last read, or EMPTY."""
    return int64(network.work[SLOTS_START + slot])


@compiled
def likeliest_action(network: Network) -> int:
    """The likeliest action id in the position last read, or EMPTY if its seat has no move."""
    probabilities, best = network.work[PROBABILITIES_AT:], 0
    for slot in range(1, SLOTS):
        if probabilities[slot] > probabilities[best]:
            best = slot
    return slot_action(network, best)


@compiled
def best_move(network: Network, view: ViewRecord) -> int:
    read_view(network, view, False)
    return likeliest_action(network)


@compiled
def write_probabilities(network: Network, view: ViewRecord, out: Floats) -> None:
    """Run the policy on a view, and write its probability of each action id to `out`."""
    read_view(network, view, False)
    out[:ACTIONS] = 0
    for slot in range(SLOTS):
        if slot_action(network, slot) != EMPTY:
            out[slot_action(network, slot)] = network.work[PROBABILITIES_AT + slot]


@compiled
def own_value(network: Network) -> float:
    """The policy's guess at the round's reward, for the position last read."""
    dense(network, _VALUE_HEAD, network.work[SUMMARY_AT:], 0, 1, network.work[_JOIN_AT:], False)
    return network.work[_JOIN_AT]


@compiled
def copy_beliefs(network: Network, out: NDArray[np.float32]) -> None:
    """Copy the beliefs of the position last read to `out`, as (52 cards, kinds of belief)."""
    for card in range(CARDS):
        for kind in range(BELIEFS):
            out[card, kind] = network.work[BELIEFS_AT + kind * CARDS + card]


@compiled
def write_beliefs(network: Network, view: ViewRecord, out: NDArray[np.float32]) -> None:
    """Run the networks on a view, and write the beliefs as (52 cards, kinds of belief)."""
    read_view(network, view, True)
    copy_beliefs(network, out)
