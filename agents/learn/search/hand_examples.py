"""What the hand model learns from: a seat's view, and the truth about its rival's hand."""

from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from gin_env.core.cards import BIT, CARDS, EVERY_SUIT, HAND_SIZE, count, lowest_card, ranks_of
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import allocating, compiled
from gin_env.core.melds import best_sets, deadwood, run_cards, unmelded
from gin_env.core.outs import outs_among
from gin_env.core.state import Games, Views, blank_games, blank_views
from gin_env.core.stepping import Integers
from gin_env.core.view import observe, unseen
from gin_env.observations import cards

from ...model.dense import Floats, Network, copy
from ...model.hand_model import inputs
from ...model.hand_model.forward import describe_hand, propose_hand, read_round
from ...model.hand_model.inputs import ANYONE, DEADWOODS
from ...model.hand_model.judge import JUDGE_INPUTS
from ..pool.pool import OPPONENT_SEAT
from ..selfplay import SelfPlay

Array = TypeVar("Array")

# The share of examples whose rival is relabelled `anyone`, and the shares that lose their memory of
# earlier rounds, if the rival is named and if it is not.
_UNNAMED, _FORGOTTEN_IF_NAMED, _FORGOTTEN_IF_NOT = 0.45, 0.7, 0.05
_MOST_POSITIONS, _HANDS_A_POSITION = 2**14, 2
# A position in which the rival is to move has this sampling weight. The others have 1.
_WAITING_SHARE = 0.15


class HandExamples(NamedTuple, Generic[Array]):
    """Examples for the hand model, as (positions, ...).

    From `stages` on, the arrays are (positions, partly built hands, ...). A set of cards is 52
    zeros and ones.
    """

    cards: Array
    context: Array
    unseen: Array
    possible: Array
    """The cards that the rival may hold, or is known to."""
    own: Array
    held: Array
    dangers: Array
    """Those of the seat's own cards that the rival would meld."""
    melded: Array
    """How many of the rival's hidden cards are in melds."""
    deadwood: Array
    finished: Array
    """The judge's inputs for the real hand, and then for some that the model has built."""
    stages: Array
    picks: Array
    free: Array
    """The cards that may still be picked."""
    have: Array
    """The cards that are in the partly built hand."""
    outs: Array
    """For each card that might be picked, the cards that would then meld."""
    next_cards: Array
    """The target for the next pick: equal probabilities over the cards that would be right."""


@compiled
def _next_cards(hand: int, have: int) -> int:
    """The cards to pick next: from a meld already begun, else from any meld, else loose ones."""
    sets = best_sets(hand)
    runs = run_cards(hand ^ sets)
    begun = (have & runs) << 1 & runs | (have & runs) >> 1 & runs
    begun |= ranks_of(have & sets) * EVERY_SUIT & sets
    return begun & ~have or (sets | runs) & ~have or hand & ~have


@compiled
def _spread(cards: int, amount: float, out: Floats) -> None:
    for card in range(CARDS):
        out[card] = amount * (cards & BIT[card] != 0)


@allocating
def _write_examples(
    model: Network,
    games: Games,
    indices: Integers,
    seats: Integers,
    styles: Integers,
    views: Views,
    stream: Stream,
    out: HandExamples[np.ndarray],
) -> None:
    view, work = views[0], np.zeros(cards.SIZE, np.float32)
    for place in range(len(indices)):
        observe(games[indices[place]], seats[place], view)
        hand, known = games[indices[place]].hands[1 - view.seat], view.table.known[1 - view.seat]
        cards.encode(view, work)
        inputs.write_cards(view, work, out.cards[place].ravel())
        inputs.write_context(view, work, styles[place], model.curves, out.context[place])
        _spread(unseen(view), 1.0, out.unseen[place])
        _spread(unseen(view) | known, 1.0, out.possible[place])
        _spread(hand, 1.0, out.held[place])
        own = view.hand * (count(hand) == HAND_SIZE)
        _spread(outs_among(hand, own, DEADWOODS), 1.0, out.dangers[place])
        _spread(own, 1.0, out.own[place])
        sets = best_sets(hand)
        in_melds = sets | run_cards(hand ^ sets)
        out.melded[place] = count(in_melds & ~known)
        wanted = out.deadwood[place] = min(deadwood(hand), DEADWOODS - 1)
        read_round(model, view, styles[place])
        for each in range(out.finished.shape[1]):
            judged = propose_hand(model, view, stream) if each else hand
            describe_hand(model, view, judged, out.finished[place, each])
        for each in range(out.stages.shape[1]):
            have, latest = known, 0
            for _ in range(random_below(stream, count(hand ^ known))):
                latest = BIT[random_card(stream, _next_cards(hand, have))]
                have |= latest
            free, coming = unseen(view) & ~have, _next_cards(hand, have)
            melded, loose = count(in_melds & ~have), count(hand & ~in_melds & ~have)
            _spread(free, 1.0, out.free[place, each])
            _spread(have, 1.0, out.have[place, each])
            _spread(coming, 1 / max(count(coming), 1), out.next_cards[place, each])
            inputs.write_stage(have, free, melded, loose, wanted, out.stages[place, each])
            inputs.write_picks(have, latest, free, melded, loose, wanted, work)
            apart = unmelded(have)
            for row in range(count(free)):
                at = place, each, lowest_card(free)
                copy(work[row * inputs.PICK_INPUTS :], out.picks[at], inputs.PICK_INPUTS)
                _spread(inputs.new_outs(apart, at[2]), 1.0, out.outs[at])
                free &= free - 1


def make_examples(
    model: Network,
    games: Games,
    indices: Integers,
    seats: Integers,
    styles: Integers,
    rng: np.random.Generator,
) -> HandExamples[np.ndarray]:
    """What each of these seats sees, and the truth about its rival's hand."""
    size, hands = len(indices), _HANDS_A_POSITION

    def floats(*shape: int) -> Floats:
        return np.zeros((size, *shape), np.float32)

    examples: HandExamples[np.ndarray] = HandExamples(
        cards=floats(CARDS, inputs.CARD_INPUTS),
        context=floats(inputs.CONTEXT_INPUTS),
        unseen=floats(CARDS),
        possible=floats(CARDS),
        own=floats(CARDS),
        held=floats(CARDS),
        dangers=floats(CARDS),
        melded=np.zeros(size, np.int64),
        deadwood=np.zeros(size, np.int64),
        finished=floats(1 + hands, JUDGE_INPUTS),
        stages=floats(hands, inputs.STAGE_INPUTS),
        picks=floats(hands, CARDS, inputs.PICK_INPUTS),
        free=floats(hands, CARDS),
        have=floats(hands, CARDS),
        outs=floats(hands, CARDS, CARDS),
        next_cards=floats(hands, CARDS),
    )
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    _write_examples(model, games, indices, seats, styles, blank_views(1), stream, examples)
    return examples


class Positions:
    """Games as they stood during one rollout, from which the first seat's examples are made."""

    def __init__(self, selfplay: SelfPlay, steps: int, rng: np.random.Generator) -> None:
        self._selfplay, self._rng = selfplay, rng
        self._each_step = max(min(len(selfplay.games) // 4, _MOST_POSITIONS // steps), 1)
        self._games, self._kept = blank_games(steps * self._each_step), 0
        self._styles = np.zeros(len(self._games), np.int64)

    def sample(self) -> None:
        """Keep some of the games as they stand, mostly those in which the first seat is to move."""
        games, pool = self._selfplay.games, self._selfplay.pool
        odds = np.where(games["table"]["to_move"] == OPPONENT_SEAT, _WAITING_SHARE, 1)
        chosen = self._rng.choice(len(games), self._each_step, replace=False, p=odds / odds.sum())
        places = slice(self._kept, self._kept + self._each_step)
        self._games[places], self._styles[places] = games[chosen], pool.styles()[chosen]
        self._kept = places.stop

    def minibatches(self, model: Network, size: int) -> Iterator[HandExamples[np.ndarray]]:
        games, styles, rng = self._games, self._styles, self._rng
        styles[rng.random(len(games)) < _UNNAMED] = ANYONE
        forgotten = np.where(styles == ANYONE, _FORGOTTEN_IF_NOT, _FORGOTTEN_IF_NAMED)
        games["remembered"][rng.random(len(games)) < forgotten] = 0
        for part in np.array_split(rng.permutation(len(games)), -(-len(games) // size)):
            seats = np.full(len(part), 1 - OPPONENT_SEAT)
            yield make_examples(model, games, part, seats, styles[part], rng)
