"""Training the hand model, on matches against the levels, the bots and styled rivals."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from gin_env.core.cards import BIT, CARDS, EVERY_SUIT, HAND_SIZE, count, lowest_card, ranks_of
from gin_env.core.chance import Stream, random_below, random_card
from gin_env.core.jit import allocating, compiled
from gin_env.core.melds import best_sets, deadwood, run_cards, unmelded
from gin_env.core.outs import outs_among
from gin_env.core.state import Games, Views, blank_views
from gin_env.core.stepping import TERMINATED, Schedule, blank_reports, play_moves
from gin_env.core.view import observe, observe_movers, unseen
from gin_env.observations import cards

from ...model.checkpoint import read_tensors
from ...model.dense import Floats, copy
from ...model.hand_model import inputs
from ...model.hand_model.forward import DESIGN, FEATURES, FORMAT, MIXES, sized_for
from ...model.hand_model.inputs import ANYONE, DEADWOODS, MELDED_COUNTS, STYLES
from ...model.modules import Layers, with_neighbours
from ...model.neighbours import POOLING
from ...model.policy.agent import load_policy
from ...registry import load
from ..pool.pool import forget_each
from ..pool.styles import random_styles, styled_moves
from .fitting import RULES, Fit, fit, mixed_games

Integers = NDArray[np.int64]

_RIVALS = (*STYLES[1:ANYONE], "champion-1")
# How often the rival is the policy, each of those, or styled. The last two count as `anyone`.
_SHARES = np.array([0.36, 0.045, 0.045, 0.045, 0.045, 0.045, 0.17, 0.245])
_ON_THE_OTHER_SIDE = np.array([0.8, 0.04, 0.04, 0.04, 0.04, 0.04, 0, 0])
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
    own: Floats
    held: Floats
    dangers: Floats
    melded: Integers
    deadwood: Integers
    stages: Floats
    picks: Floats
    free: Floats
    have: Floats
    outs: Floats
    """By the card that might be picked, and the card that would then meld."""
    next_cards: Floats


def _by_card(by_position: Tensor) -> Tensor:
    """A mere transpose would make every later sum of two layouts several times slower."""
    return by_position.transpose(0, 1).contiguous()


class HandNetwork(Layers):
    """What `model/hand_model/forward.py` runs."""

    def __init__(self) -> None:
        super().__init__(DESIGN)

    def trunk(self, rows: Tensor, context: Tensor, possible: Tensor) -> tuple[Tensor, Tensor]:
        """Each card's numbers, by card and then position, and the whole hand's."""

        def shared(state: Tensor) -> Tensor:
            return torch.cat([context, (pooling * state).sum(0)], 1)

        state = self["card"](_by_card(rows)).relu()
        pooling = _by_card(possible)[..., None] * POOLING
        for block in MIXES:
            change = self[f"{block}_mix"](with_neighbours(state, state))
            state = state + (change + self[f"{block}_shared"](shared(state))).relu()
        return state, self["whole"](shared(state)).relu()

    def pick_logits(self, state: Tensor, examples: Examples) -> Tensor:
        parts = examples.stages, examples.picks, examples.have, examples.outs
        stages, picks, have, outs = map(torch.from_numpy, parts)
        # Contiguous in the backward pass too.
        by_position = torch.stack(state.unbind(), 1)
        keys, picked, as_out = (self[name](by_position) for name in ("key", "picked", "out"))
        stage = self["stage"](torch.cat([stages, have @ picked], 2))
        opened = (outs.flatten(1, 2) @ as_out).unflatten(1, outs.shape[1:3])
        hidden = self["pick"](torch.cat([picks, opened], 3)) + keys[:, None] + stage[:, :, None]
        return self["choice_head"](self["choice"](hidden.relu_()).relu())[..., 0]

    def losses(self, examples: Examples) -> dict[str, Tensor]:
        seen: Any = Examples._make(map(torch.from_numpy, examples))
        state, whole = self.trunk(seen.cards, seen.context, seen.possible)

        def card_loss(head: str, truths: Tensor, counted: Tensor) -> Tensor:
            logits = self[head](state)[..., 0].T
            loss = functional.binary_cross_entropy_with_logits(logits, truths, counted)
            return loss / counted.mean()

        too_many = torch.arange(MELDED_COUNTS) > (seen.held * seen.unseen).sum(1, keepdim=True)
        melded = self["melded_head"](whole) + _NEVER * too_many
        given = self["given_melded"](torch.cat([whole, torch.eye(MELDED_COUNTS)[seen.melded]], 1))
        logits = self.pick_logits(state, examples) + _NEVER * (1 - seen.free)
        return {
            "cards": 8 * card_loss("held_head", seen.held, seen.unseen),
            "dangers": 4 * card_loss("danger_head", seen.dangers, seen.own),
            "melded": functional.cross_entropy(melded, seen.melded),
            "deadwood": functional.cross_entropy(
                self["deadwood_head"](given.relu()), seen.deadwood
            ),
            "picks": -4 * (logits.log_softmax(2) * seen.next_cards).sum(2).mean(),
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
        own = view.hand * (count(hand) == HAND_SIZE)
        _spread(outs_among(hand, own, DEADWOODS), 1.0, out.dangers[place])
        _spread(own, 1.0, out.own[place])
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
    games: Games, indices: Integers, seats: Integers, styles: Integers, rng: np.random.Generator
) -> Examples:
    """What each of these seats sees, and the truth about its rival's hand."""
    size, picks = len(indices), _PICKS_A_POSITION

    def floats(*shape: int) -> Floats:
        return np.zeros((size, *shape), np.float32)

    examples = Examples(
        *(floats(CARDS, inputs.CARD_INPUTS), floats(inputs.CONTEXT_INPUTS)),
        *(floats(CARDS), floats(CARDS), floats(CARDS), floats(CARDS), floats(CARDS)),
        *(np.zeros(size, np.int64), np.zeros(size, np.int64)),
        *(floats(picks, inputs.STAGE_INPUTS), floats(picks, CARDS, inputs.PICK_INPUTS)),
        *(floats(picks, CARDS), floats(picks, CARDS), floats(picks, CARDS, CARDS)),
        floats(picks, CARDS),
    )
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    _write_examples(games, indices, seats, styles, blank_views(1), stream, examples)
    return examples


class _Matches:
    """Many matches at once, each between two players picked at random."""

    def __init__(self, strongest: str, rng: np.random.Generator) -> None:
        self._policy = load_policy(strongest)
        self._agents = [self._policy, *map(load, _RIVALS)]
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
        styled = slice(ends[-2], None)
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
        games, styles = self._games[indices], self._styles[indices, _RIVAL].clip(max=ANYONE)
        styles[rng.random(size) < _UNNAMED] = ANYONE
        forgotten = np.where(styles == ANYONE, _FORGOTTEN_IF_NOT, _FORGOTTEN_IF_NAMED)
        games["remembered"][rng.random(size) < forgotten] = 0
        return make_examples(games, np.arange(size), np.full(size, _OBSERVER), styles, rng)


def train_hands(settings: Fit, out: Path) -> None:
    torch.manual_seed(settings.seed)
    network = HandNetwork()
    if settings.init:
        file = read_tensors(Path(settings.init), FORMAT)
        # Layers that the file lacks would never learn if they started at zero.
        had = file.group("network")
        fresh = {key: each.clone() for key, each in network.state_dict().items() if key not in had}
        file.fill(network, "network", sized_for(file))
        network.load_state_dict(fresh, strict=False)
    matches = _Matches(settings.policy, np.random.default_rng(settings.seed))
    for _ in range(min(settings.steps, 2000)):  # Until the matches are at every stage.
        matches.play()
    losses = (network.losses(matches.examples()) for _ in range(settings.steps))
    fit(network, losses, settings, out, FORMAT, FEATURES)
