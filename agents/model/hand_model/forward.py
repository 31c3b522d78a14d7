"""A model of the rival's whole hand, in compiled code. `network.py` is the same in PyTorch.

Card-by-card chances ignore that a hand is made of melds. Here a trunk reads the round once, and a
small head then picks each card in the light of those already picked. A judge has the last word.
"""

from collections.abc import Mapping

import numpy as np
from numba import float32, int64

from gin_env.core.cards import BIT, CARDS, FULL_DECK, HAND_SIZE, count, lowest_card
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import compiled
from gin_env.core.melds import deadwood, unmelded
from gin_env.core.state import ViewRecord
from gin_env.core.view import unseen
from gin_env.observations import cards

from ..dense import PADDING, Floats, Network, add_relu, copy, dense, pack_layers
from ..functions import exp, sigmoid
from ..layers import Design, Layer
from ..neighbours import pool, with_neighbours
from ..policy.inputs import scale_odds
from ..weights import Weights, check_features
from . import inputs as hand_inputs
from .inputs import (
    CARD_INPUTS,
    CONTEXT_INPUTS,
    DEADWOODS,
    MELDED_COUNTS,
    PICK_INPUTS,
    STAGE_INPUTS,
    hidden_count,
)
from .judge import COLUMNS, JUDGE_INPUTS, write_whole

FEATURES = {"encoding": cards.VERSION, "hand_inputs": hand_inputs.VERSION}

WIDTH, WHOLE, OUT_UNITS = 48, 96, 4
"""The widths for one card, for the whole hand, and for a card as an out of the rival's."""
MIXES = ("first", "second", "third")
LAYERS = {
    "card": Layer(("hand_card",), WIDTH, 0.7),
    "held_head": Layer((WIDTH,), 1, 0.1),
    "danger_head": Layer((WIDTH,), 1, 0.1),
    "whole": Layer(("hand_context", WIDTH), WHOLE, 0.7),
    "melded_head": Layer((WHOLE,), MELDED_COUNTS, 0.1),
    "given_melded": Layer((WHOLE, MELDED_COUNTS), WHOLE, 0.7),
    "deadwood_head": Layer((WHOLE,), DEADWOODS, 0.1),
    "key": Layer((WIDTH,), WIDTH, 0.7),
    "picked": Layer((WIDTH,), PADDING, 0.7),
    "out": Layer((WIDTH,), OUT_UNITS, 0.7),
    "stage": Layer(("hand_stage", PADDING), WIDTH, 0.7),
    "pick": Layer(("hand_pick", OUT_UNITS), WIDTH, 0.7),
    "choice": Layer((WIDTH,), PADDING, 0.7),
    "choice_head": Layer((PADDING,), 1, 0.1),
    "judge": Layer(("hand_whole", "hand_context", WHOLE), WIDTH, 0.7),
    "judge_head": Layer((WIDTH,), 1, 0.1),
}
_CARD, _HELD, _DANGER, _WHOLE, _MELDED, _GIVEN, _DEADWOOD, *_PICKING = range(len(LAYERS) + 1)
_KEY, _PICKED, _OUT, _STAGE, _PICK, _CHOICE, _CHOICE_HEAD, _JUDGE, _VERDICT, _FIRST_MIX = _PICKING
for _name in MIXES:
    LAYERS[f"{_name}_mix"] = Layer((WIDTH, WIDTH), WIDTH, 0.7)
    LAYERS[f"{_name}_shared"] = Layer(("hand_context", WIDTH), WIDTH, 0.7)
DESIGN = Design(LAYERS, hand_inputs.GROUPS | {"hand_whole": COLUMNS})

# Where each result lies in `Network.work`. The first five have a row for each card, and the last
# three are scratch space.
_BY_CARD = [CARDS * size for size in (WIDTH, PADDING, PADDING, PADDING, PADDING)]
_JUDGED = -(-len(DESIGN.inputs("judge")) // PADDING) * PADDING
_SIZES = *_BY_CARD, PADDING, MELDED_COUNTS * DEADWOODS, 2 * WHOLE, _JUDGED, *[CARDS * 2 * WIDTH] * 3
_KEYS_AT, _HELD_AT, _DANGERS_AT, _PICKED_AT, _OUTS_AT, *_REST = np.cumsum([0, *_SIZES]).tolist()
_MELDED_AT, _DEADWOODS_AT, _SHARED_AT, _JUDGED_AT, _ONE, _TWO, _THREE, _END = _REST
_LAST_LAYER, _PICK_ROW = len(LAYERS), PICK_INPUTS + OUT_UNITS
_USUAL_TRIES, _MOST_TRIES, _MOST_VERDICTS = 3, 30, 16
_WORST_MISS = 200


def stored_layers(file: Weights, prefix: str) -> dict[str, Floats]:
    """A file's weights in today's design. `gin-hands/2` has no judge, and `/1` lacks more."""
    check_features(file, FEATURES)
    if f"{prefix}.judge.bias" in file.arrays:
        return file.layers(prefix, DESIGN)
    older = {name: layer for name, layer in LAYERS.items() if not name.startswith("judge")}
    if f"{prefix}.out.bias" not in file.arrays:
        later = "danger", "picked", "out", *MIXES[2:]
        older = {name: layer for name, layer in older.items() if not name.startswith(later)}
        for name in ("stage", "pick"):
            older[name] = older[name]._replace(inputs=older[name].inputs[:1])
    return file.layers(prefix, DESIGN, DESIGN._replace(layers=older))


def pack_hands(tensors: Mapping[str, Floats]) -> Network:
    return pack_layers([(tensors[f"{n}.weight"], tensors[f"{n}.bias"]) for n in LAYERS], _END)


@compiled
def _mix(network: Network, layer: int, possible: int) -> None:
    """Mix each card's units with its neighbours' in suit and rank, and with the whole deck's."""
    work = network.work
    rows, heard, change, shared = work[_ONE:], work[_TWO:], work[_THREE:], work[_SHARED_AT:]
    with_neighbours(rows, WIDTH, FULL_DECK, FULL_DECK, heard)
    dense(network, layer, heard, 2 * WIDTH, CARDS, change, False)
    pool(rows, WIDTH, FULL_DECK, possible, shared[CONTEXT_INPUTS:])
    dense(network, layer + 1, shared, 0, 1, heard, False)
    add_relu(change, CARDS, heard, WIDTH)
    for place in range(CARDS * WIDTH):
        rows[place] += change[place]


@compiled
def read_round(network: Network, view: ViewRecord, style: int) -> None:
    """Run the trunk. `sample_hand` and `write_held` then answer for this view."""
    work = network.work
    one, two, three, shared = work[_ONE:], work[_TWO:], work[_THREE:], work[_SHARED_AT:]
    possible = unseen(view) | view.table.known[1 - view.seat]
    cards.encode(view, three)
    hand_inputs.write_cards(view, three, two)
    hand_inputs.write_context(view, three, style, network.curves, shared)
    dense(network, _CARD, two, CARD_INPUTS, CARDS, one, True)
    for layer in range(_FIRST_MIX, _LAST_LAYER, 2):
        _mix(network, layer, possible)
    dense(network, _KEY, one, WIDTH, CARDS, work[_KEYS_AT:], False)
    dense(network, _HELD, one, WIDTH, CARDS, work[_HELD_AT:], False)
    dense(network, _DANGER, one, WIDTH, CARDS, work[_DANGERS_AT:], False)
    dense(network, _PICKED, one, WIDTH, CARDS, work[_PICKED_AT:], False)
    dense(network, _OUT, one, WIDTH, CARDS, work[_OUTS_AT:], False)

    pool(one, WIDTH, FULL_DECK, possible, shared[CONTEXT_INPUTS:])
    dense(network, _WHOLE, shared, 0, 1, two, True)
    copy(shared, work[_JUDGED_AT + JUDGE_INPUTS :], CONTEXT_INPUTS)
    copy(two, work[_JUDGED_AT + JUDGE_INPUTS + CONTEXT_INPUTS :], WHOLE)
    dense(network, _MELDED, two, 0, 1, work[_MELDED_AT:], False)
    _to_odds(work[_MELDED_AT:], hidden_count(view) + 1)
    for melded in range(MELDED_COUNTS):
        for each in range(MELDED_COUNTS):
            two[WHOLE + each] = each == melded
        deadwoods = work[_DEADWOODS_AT + melded * DEADWOODS :]
        dense(network, _GIVEN, two, 0, 1, three, True)
        dense(network, _DEADWOOD, three, 0, 1, deadwoods, False)
        _to_odds(deadwoods, DEADWOODS)


@compiled
def write_held(network: Network, view: ViewRecord, out: Floats) -> None:
    """For each card id, the chance that the rival holds it."""
    hidden, hiding = unseen(view), hidden_count(view)
    for card in range(CARDS):
        chance = min(max(sigmoid(network.work[_HELD_AT + card * PADDING]), 1e-4), 1 - 1e-4)
        out[card] = (chance if view.table.stock else 1) * (hiding > 0 and hidden & BIT[card] != 0)
    scale_odds(out, hiding)
    for card in range(CARDS):
        out[card] += view.table.known[1 - view.seat] & BIT[card] != 0


@compiled
def danger(network: Network, card: int) -> float:
    """The chance that the rival would meld one of the seat's cards, or 0 from `gin-hands/1`."""
    logit = network.work[_DANGERS_AT + card * PADDING]
    return sigmoid(logit) if logit else float32(0)


@compiled
def _to_odds(logits: Floats, size: int) -> None:
    highest = logits[0]
    for place in range(size):
        highest = max(highest, logits[place])
    for place in range(size):
        logits[place] = exp(logits[place] - highest)


@compiled
def _draw(odds: Floats, size: int, stream: Stream) -> int:
    total = float32(0)
    for place in range(size):
        total += odds[place]
    left = total * float32(random_below(stream, 2**24) / 2**24)
    for place in range(size - 1):
        left -= odds[place]
        if left < 0:
            return place
    return size - 1


@compiled
def _sum_rows(by_card: Floats, cards: int, size: int, out: Floats) -> None:
    for place in range(size):
        out[place] = 0
    while cards:
        row = by_card[lowest_card(cards) * PADDING :]
        cards &= cards - 1
        for place in range(size):
            out[place] += row[place]


@compiled
def write_pick_logits(
    network: Network, have: int, latest: int, free: int, melded: int, loose: int, wanted: int
) -> None:
    """Write a logit for each `free` card, lowest first, to `network.work[_ONE:]`.

    `have`, `latest` and `free` are bitboards: the hand so far, its last pick, and the cards left to
    pick from. `melded` and `loose` cards are still to come, for `wanted` deadwood in the end.
    """
    work, choices = network.work, count(free)
    one, two, three = work[_ONE:], work[_TWO:], work[_THREE:]
    hand_inputs.write_stage(have, free, melded, loose, wanted, one)
    _sum_rows(work[_PICKED_AT:], have, PADDING, one[STAGE_INPUTS:])
    dense(network, _STAGE, one, 0, 1, three, False)
    hand_inputs.write_picks(have, latest, free, melded, loose, wanted, two)
    apart, left = unmelded(have), free
    for row in range(choices):
        target, outs = one[row * _PICK_ROW :], hand_inputs.new_outs(apart, lowest_card(left))
        left &= left - 1
        copy(two[row * PICK_INPUTS :], target, PICK_INPUTS)
        _sum_rows(work[_OUTS_AT:], outs, OUT_UNITS, target[PICK_INPUTS:])
    dense(network, _PICK, one, _PICK_ROW, choices, two, False)
    for row in range(choices):
        key, out = work[_KEYS_AT + lowest_card(free) * WIDTH :], two[row * WIDTH :]
        free &= free - 1
        for place in range(WIDTH):
            out[place] = max(out[place] + key[place] + three[place], float32(0))
    dense(network, _CHOICE, two, WIDTH, choices, three, True)
    dense(network, _CHOICE_HEAD, three, PADDING, choices, two, False)
    for row in range(choices):
        one[row] = two[row * PADDING]


@compiled
def _build(network: Network, view: ViewRecord, melded: int, wanted: int, stream: Stream) -> int:
    have, free, latest = view.table.known[1 - view.seat], unseen(view), 0
    odds = network.work[_ONE:]
    for to_come in range(hidden_count(view), 0, -1):
        write_pick_logits(network, have, latest, free, melded, to_come - melded, wanted)
        _to_odds(odds, count(free))
        latest = free
        for _ in range(_draw(odds, count(free), stream)):
            latest &= latest - 1
        latest &= -latest
        have, free, melded = have | latest, free ^ latest, max(melded - 1, 0)
    return have


@compiled
def propose_hand(network: Network, view: ViewRecord, stream: Stream) -> int:
    """Build a hand for the judge. One that misses its chosen deadwood is built again.

    So is one that is gin after a discard, since its holder would have gone out.
    """
    melded = _draw(network.work[_MELDED_AT:], hidden_count(view) + 1, stream)
    wanted = _draw(network.work[_DEADWOODS_AT + melded * DEADWOODS :], DEADWOODS, stream)
    would_be_out = view.table.discarded[1 - view.seat] != 0
    nearest, least_miss, wanted = 0, 1000, max(wanted, int64(would_be_out))
    for tries in range(1, _MOST_TRIES + 1):
        hand = _build(network, view, melded, wanted, stream)
        is_gin = would_be_out and count(hand) == HAND_SIZE and deadwood(hand) == 0
        miss = _WORST_MISS if is_gin else abs(deadwood(hand) - wanted)
        if miss < least_miss:
            nearest, least_miss = hand, miss
        if miss <= 1 + wanted // 16 or (tries >= _USUAL_TRIES and least_miss < _WORST_MISS):
            break
    return nearest


@compiled
def describe_hand(network: Network, view: ViewRecord, hand: int, out: Floats) -> None:
    """Write the judge's inputs for this hand."""
    _sum_rows(network.work[_HELD_AT:], hand & unseen(view), 1, out)
    write_whole(view, hand, out[0], out)


@compiled
def keep_chance(network: Network, view: ViewRecord, hand: int) -> float:
    """The chance that the judge keeps a hand. With no judge, it is 1."""
    work = network.work
    describe_hand(network, view, hand, work[_JUDGED_AT:])
    dense(network, _JUDGE, work[_JUDGED_AT:], 0, 1, work[_ONE:], True)
    dense(network, _VERDICT, work[_ONE:], 0, 1, work[_TWO:], False)
    return exp(min(work[_TWO], float32(0)))


@compiled
def sample_hand(network: Network, view: ViewRecord, stream: Stream) -> int:
    """Sample the rival's hand as a bitboard: the first proposed one that the judge keeps."""
    for _ in range(_MOST_VERDICTS):
        hand = propose_hand(network, view, stream)
        chance = keep_chance(network, view, hand)
        if chance >= 1 or random_below(stream, 2**24) < chance * 2**24:
            break
    return hand
