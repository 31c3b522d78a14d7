"""Training the hand model, on matches against the levels, the bots and styled rivals."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from gin_env.core.cards import BIT, CARDS, EVERY_SUIT, count, lowest_card, ranks_of
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import allocating, compiled
from gin_env.core.melds import best_sets, deadwood, run_cards
from gin_env.core.state import Games, Views, blank_views
from gin_env.core.stepping import TERMINATED, Schedule, blank_reports, play_moves
from gin_env.core.view import observe, observe_movers, unseen
from gin_env.observations import cards

from ...model.checkpoint import read_tensors
from ...model.dense import Floats
from ...model.hand_model import inputs
from ...model.hand_model.forward import DESIGN, FEATURES, FORMAT
from ...model.hand_model.inputs import ANYONE, DEADWOODS, MELDED_COUNTS, STYLES
from ...model.modules import Layers, with_neighbours
from ...model.neighbours import POOLING
from ...model.policy.agent import load_policy
from ...registry import load
from ..pool.pool import forget_each
from ..pool.styles import random_styles, styled_moves
from .fitting import RULES, Fit, fit, mixed_games

Integers = NDArray[np.int64]

# How often each style is the rival. The last is the trainer's styled rivals, who are `anyone`.
_SHARES = np.array([0.5, 0.045, 0.045, 0.045, 0.045, 0.045, 0.275])
_ON_THE_OTHER_SIDE = np.array([0.8, 0.04, 0.04, 0.04, 0.04, 0.04, 0])
# How often a named rival is called `anyone` too, and how often a rival's past is forgotten.
_UNNAMED, _FORGOTTEN_IF_NAMED, _FORGOTTEN_IF_NOT = 0.45, 0.7, 0.05
_OBSERVER, _RIVAL = range(2)
_GAMES, _MOVES_A_STEP, _POSITIONS_A_STEP, _PICKS_A_POSITION = 4096, 384, 192, 2
_WAITING_SHARE = 0.15
_NEVER = -1e9


class Examples(NamedTuple):
    """By position. From `stages` on, also by one of several partly built hands."""

    cards: Floats
    context: Floats
    unseen: Floats
    possible: Floats
    held: Floats
    melded: Integers
    deadwood: Integers
    stages: Floats
    picks: Floats
    free: Floats
    next_cards: Floats


class HandNetwork(Layers):
    """What `model/hand_model/forward.py` runs."""

    def __init__(self) -> None:
        super().__init__(DESIGN)

    def trunk(self, rows: Tensor, context: Tensor, possible: Tensor) -> tuple[Tensor, Tensor]:
        """Each card's numbers, by card and then position, and the whole hand's."""

        def shared(state: Tensor) -> Tensor:
            return torch.cat([context, (possible.T[..., None] * state).sum(0) * POOLING], 1)

        state = self["card"](rows.transpose(0, 1)).relu()
        for block in ("first", "second"):
            change = self[f"{block}_mix"](with_neighbours(state, state))
            state = state + (change + self[f"{block}_shared"](shared(state))).relu()
        return state, self["whole"](shared(state)).relu()

    def pick_logits(self, state: Tensor, stages: Tensor, picks: Tensor) -> Tensor:
        keys = self["key"](state).transpose(0, 1)[:, None]
        hidden = (self["pick"](picks) + keys + self["stage"](stages)[:, :, None]).relu()
        return self["choice_head"](self["choice"](hidden).relu())[..., 0]

    def losses(self, examples: Examples) -> dict[str, Tensor]:
        rows, context, hidden, possible, held, melded, left, *rest = map(torch.from_numpy, examples)
        stages, picks, free, next_cards = rest
        state, whole = self.trunk(rows, context, possible)
        held_logits = self["held_head"](state)[..., 0].T
        held_loss = functional.binary_cross_entropy_with_logits(held_logits, held, hidden)
        too_many = torch.arange(MELDED_COUNTS) > (held * hidden).sum(1, keepdim=True)
        given = self["given_melded"](torch.cat([whole, torch.eye(MELDED_COUNTS)[melded]], 1))
        logits = self.pick_logits(state, stages, picks) + _NEVER * (1 - free)
        return {
            "cards": 8 * held_loss / hidden.mean(),
            "melded": functional.cross_entropy(
                self["melded_head"](whole) + _NEVER * too_many, melded
            ),
            "deadwood": functional.cross_entropy(self["deadwood_head"](given.relu()), left),
            "picks": -4 * (logits.log_softmax(2) * next_cards).sum(2).mean(),
        }


@compiled
def _next_cards(hand: int, have: int) -> int:
    """The cards that may be picked next: of a meld that is begun, else of any, else loose ones."""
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
    games: Games,
    indices: Integers,
    seats: Integers,
    styles: Integers,
    views: Views,
    stream: Stream,
    out: Examples,
) -> None:
    view, work = views[0], np.zeros(cards.SIZE, np.float32)
    for place in range(len(indices)):
        observe(games[indices[place]], seats[place], view)
        hand, known = games[indices[place]].hands[1 - view.seat], view.table.known[1 - view.seat]
        cards.encode(view, work)
        inputs.write_cards(view, work, out.cards[place].ravel())
        inputs.write_context(view, work, styles[place], out.context[place])
        _spread(unseen(view), 1.0, out.unseen[place])
        _spread(unseen(view) | known, 1.0, out.possible[place])
        _spread(hand, 1.0, out.held[place])
        sets = best_sets(hand)
        in_melds = sets | run_cards(hand ^ sets)
        out.melded[place] = count(in_melds & ~known)
        wanted = out.deadwood[place] = min(deadwood(hand), DEADWOODS - 1)
        for each in range(out.stages.shape[1]):
            have, latest = known, 0
            for _ in range(random_below(stream, count(hand ^ known))):
                latest = BIT[random_card(stream, _next_cards(hand, have))]
                have |= latest
            free, coming = unseen(view) & ~have, _next_cards(hand, have)
            melded, loose = count(in_melds & ~have), count(hand & ~in_melds & ~have)
            _spread(free, 1.0, out.free[place, each])
            _spread(coming, 1 / max(count(coming), 1), out.next_cards[place, each])
            inputs.write_stage(have, free, melded, loose, wanted, out.stages[place, each])
            inputs.write_picks(have, latest, free, melded, loose, wanted, work)
            for row in range(count(free)):
                for column in range(inputs.PICK_INPUTS):
                    value = work[row * inputs.PICK_INPUTS + column]
                    out.picks[place, each, lowest_card(free), column] = value
                free &= free - 1


def make_examples(
    games: Games, indices: Integers, seats: Integers, styles: Integers, rng: np.random.Generator
) -> Examples:
    """What each of these seats sees, and the truth about its rival's hand."""
    size, picks = len(indices), _PICKS_A_POSITION

    def floats(*shape: int) -> Floats:
        return np.zeros((size, *shape), np.float32)

    examples = Examples(
        *(floats(CARDS, inputs.CARD_INPUTS), floats(inputs.CONTEXT_INPUTS)),
        *(floats(CARDS), floats(CARDS), floats(CARDS)),
        *(np.zeros(size, np.int64), np.zeros(size, np.int64)),
        *(floats(picks, inputs.STAGE_INPUTS), floats(picks, CARDS, inputs.PICK_INPUTS)),
        *(floats(picks, CARDS), floats(picks, CARDS)),
    )
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    _write_examples(games, indices, seats, styles, blank_views(1), stream, examples)
    return examples


class _Matches:
    """Many matches at once, each between two players picked at random."""

    def __init__(self, strongest: str, rng: np.random.Generator) -> None:
        self._policy = load_policy(strongest)
        self._agents = [self._policy, *map(load, STYLES[1:ANYONE])]
        self._games, self._rng = mixed_games(RULES, _GAMES, rng), rng
        self._styles, self._dials = np.zeros((_GAMES, 2), np.int64), random_styles(_GAMES, rng)
        self._pair(np.arange(_GAMES))
        self._views, self._reports = blank_views(_MOVES_A_STEP), blank_reports(_MOVES_A_STEP)

    def _pair(self, games: Integers) -> None:
        for seat, shares in ((_OBSERVER, _ON_THE_OTHER_SIDE), (_RIVAL, _SHARES)):
            self._styles[games, seat] = self._rng.choice(len(shares), len(games), p=shares)
        self._dials[games] = random_styles(len(games), self._rng)

    def play(self) -> None:
        views, rng = self._views, self._rng
        indices = rng.choice(_GAMES, _MOVES_A_STEP, replace=False)
        styles = self._styles[indices, self._games["table"]["to_move"][indices]]
        indices, actions = indices[styles.argsort()], np.zeros(_MOVES_A_STEP, np.int64)
        observe_movers(self._games, indices, views)
        forget_each(views, np.flatnonzero(views["seat"] == _RIVAL))
        ends = np.bincount(styles, minlength=len(_SHARES)).cumsum()
        for agent, start, end in zip(self._agents, [0, *ends], ends, strict=False):
            actions[start:end] = agent.act(views[start:end], rng)
        styled = slice(ends[ANYONE - 1], None)
        reading, dials = self._policy.read(views[styled]), self._dials[indices[styled]]
        stream = rng.integers(2**64, size=1, dtype=np.uint64)
        options = reading.probabilities, reading.slot_actions
        styled_moves(np.arange(len(dials)), dials, views[styled], *options, stream, actions[styled])
        play_moves(self._games, indices, actions, Schedule(restart=True), self._reports)
        self._pair(indices[self._reports["status"] >= TERMINATED])

    def examples(self) -> Examples:
        self.play()
        rng, size = self._rng, _POSITIONS_A_STEP
        likelihood = np.where(self._games["table"]["to_move"] == _OBSERVER, 1, _WAITING_SHARE)
        indices = rng.choice(_GAMES, size, replace=False, p=likelihood / likelihood.sum())
        games, styles = self._games[indices], self._styles[indices, _RIVAL]
        styles[rng.random(size) < _UNNAMED] = ANYONE
        forgotten = np.where(styles == ANYONE, _FORGOTTEN_IF_NOT, _FORGOTTEN_IF_NAMED)
        games["remembered"][rng.random(size) < forgotten] = 0
        return make_examples(games, np.arange(size), np.full(size, _OBSERVER), styles, rng)


def train_hands(settings: Fit, out: Path) -> None:
    torch.manual_seed(settings.seed)
    network = HandNetwork()
    if settings.init:
        read_tensors(Path(settings.init), FORMAT).fill(network, "network")
    matches = _Matches(settings.policy, np.random.default_rng(settings.seed))
    for _ in range(min(settings.steps, 2000)):  # Until the matches are at every stage.
        matches.play()
    losses = (network.losses(matches.examples()) for _ in range(settings.steps))
    fit(network, losses, settings, out, FORMAT, FEATURES)
