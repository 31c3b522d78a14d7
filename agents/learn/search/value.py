"""Training the search's critic: TD(λ) on the turns of a frozen policy, with luck taken out."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numba import int64
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from gin_env.core.actions import DRAW, KNOCK, PASS, TAKE
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import allocating, compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import best_discards
from gin_env.core.past import forget
from gin_env.core.scoring import multiplier
from gin_env.core.state import (
    DISCARDING,
    MUST_DRAW,
    VOID,
    Games,
    ViewRecord,
    Views,
    blank_views,
)
from gin_env.core.stepping import RUNNING, TERMINATED, Reports, Schedule, blank_reports, play_moves
from gin_env.core.transition import step
from gin_env.core.view import observe
from gin_env.game.rules import PRESETS, Rules
from gin_env.observations.cards import KNOCK_SLOTS, SLOTS

from ...model.checkpoint import read_tensors
from ...model.dense import Floats, Network
from ...model.modules import Layers
from ...model.policy import forward
from ...model.policy.agent import load_policy
from ...model.value.equity import MOST_POINTS, Doubles, reward, solve_match
from ...model.value.facts import LUCK_FEATURES, write_luck
from ...model.value.forward import (
    CARD_WIDTH,
    DESIGN,
    FEATURES,
    FORMAT,
    KNOCK_CASES,
    KNOCKS,
    POINTS,
    POINTS_UNIT,
    POOLING,
    READING_INPUTS,
    REWARD,
    SURE,
    TAKES,
    knock_case,
    sized_for,
    write_reading,
)
from ...model.value.inputs import LOOSE_INPUTS, MOST_ROWS, TABLE_INPUTS, write_inputs
from ..pool.styles import preferences, random_styles, sound_styles, styled_move
from .fitting import RULES, Fit, fit, mixed_games

Integers = NDArray[np.int64]

# Some house rules stand in for the many that tables play.
_RULES = (
    *RULES[2:],
    Rules(gin_bonus=20, undercut_bonus=10, tie_undercuts=False, target_score=150),
    Rules(upcard_sets_limit=True, ace_limit=1, spades_double=True, target_score=250),
)
_GAMES, _TURNS, _MINIBATCH, _EPOCHS = 4096, 8, 2048, 2
_LAMBDA = 0.7
# In a thousand: the search asks about moves that the policy would not make.
_OTHER_DISCARDS, _OTHER_DRAWS = 100, 15
# In one game of three, both seats are sound and remember nothing, as the coach supposes. In the
# rest the first seat reads the second, which is sound or styled.
_READER, _FORGETFUL_EVERY = 0, 3
_SOUND_STYLES, _OTHER_STYLES = 4000, 6000


class Rivals(NamedTuple):
    dials: Floats
    """The sound styles come first."""
    by_game: Integers
    choices: NDArray[np.int8]
    """Work space."""


class Turns(NamedTuple):
    """By turn and game, from the mover's side. The last turn is there to bootstrap from."""

    rows: Floats
    counts: Integers
    table: Floats
    luck: Floats
    takes: Floats
    knock_cases: Integers
    """Of a rival who is read and could knock, or -1."""
    knocks: Floats
    outcomes: Floats
    """The reward and the points, if the turn ended the round."""
    goes_on: Floats
    greedy: Floats
    """Whether the turn was the policy's own."""


class CriticNetwork(Layers):
    """What `model/value/forward.py` runs."""

    def __init__(self) -> None:
        super().__init__(DESIGN)

    def forward(self, rows: Floats, counts: Integers, table: Floats, picked: Integers) -> Tensor:
        """The outputs for the `picked` positions."""
        own, both = counts[picked, 0], counts[picked].sum(1)
        position, row = np.nonzero(np.arange(MOST_ROWS) < both[:, None])
        loose = rows.reshape(-1, LOOSE_INPUTS).take(picked[position] * MOST_ROWS + row, 0)
        cards = self["card_second"](self["card_first"](torch.from_numpy(loose)).relu_()).relu_()
        owners = torch.from_numpy(2 * position + (row >= own[position]))
        pooled = torch.zeros(2 * len(picked), CARD_WIDTH).index_add_(0, owners, cards) * POOLING
        joined = torch.cat([pooled.view(len(picked), -1), torch.from_numpy(table[picked])], 1)
        return self["head"](self["second"](self["first"](joined).relu_()).relu_())


def _values_and_luck(outputs: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
    both = torch.stack([outputs[:, REWARD:POINTS], outputs[:, POINTS:TAKES]], 1)
    return both[..., 0], (both[..., 1:] * features[:, None]).sum(2)


@compiled
def _other_discard(policy: Network, greedy: int, stream: Stream) -> int:
    """Mostly the policy's second or third choice, but any at times."""
    best, highest = greedy, -1.0
    for slot in range(KNOCK_SLOTS):
        action = forward.slot_action(policy, slot)
        liking = (policy.work[forward.PROBABILITIES_AT + slot] + 1e-7) ** 0.3
        liking /= -np.log((random_below(stream, 2**20) + 0.5) / 2**20)
        if 0 <= action != greedy and liking > highest:
            best, highest = action, liking
    return best


@compiled
def _explore(policy: Network, view: ViewRecord, best: int, stream: Stream) -> int:
    chance = random_below(stream, 1000)
    if view.table.phase != DISCARDING:
        return TAKE if view.table.phase != MUST_DRAW and chance < _OTHER_DRAWS else best
    is_other = chance < _OTHER_DISCARDS * (1 if best < KNOCK else 3)
    return _other_discard(policy, best, stream) if is_other else best


@compiled
def _rivals_move(
    policy: Network, view: ViewRecord, rivals: Rivals, index: int, stream: Stream
) -> tuple[int, int]:
    """Its move, and its `knock_case` or -1. The policy has just read the view."""
    for slot in range(SLOTS):
        rivals.choices[slot] = forward.slot_action(policy, slot)
    liked, thrown = preferences(policy.work[forward.PROBABILITIES_AT :], rivals.choices)
    move = styled_move(rivals.dials[rivals.by_game[index]], view, liked, thrown, stream)
    if view.table.phase == DISCARDING:
        left = best_discards(view.hand, discardable(view.table, view.hand))[0]
        if 0 < left <= view.table.knock_limit:
            return move, knock_case(left, liked >= KNOCK)
    return move, -1


@allocating
def _play_turns(
    games: Games,
    variants: Integers,
    equities: Doubles,
    policy: Network,
    rivals: Rivals,
    schedule: Schedule,
    views: Views,
    reports: Reports,
    stream: Stream,
    out: Turns,
) -> None:
    which, actions, report, view = (
        np.zeros(1, np.int64),
        np.zeros(1, np.int64),
        reports[0],
        views[0],
    )
    for index in range(len(games)):
        game, equity, which[0] = games[index], equities[variants[index]], index
        for turn in range(len(out.takes)):
            if index % _FORGETFUL_EVERY == 0:
                forget(game)
            at, seat, times = (turn, index), int64(game.table.to_move), multiplier(game.table)
            counts = write_inputs(game, equity, out.rows[at], out.table[at])
            write_reading(game, _READER, out.table[at][TABLE_INPUTS:])
            out.counts[at][0], out.counts[at][1] = counts
            if turn == len(out.takes) - 1:
                break
            is_styled = index % _FORGETFUL_EVERY > 0 and rivals.by_game[index] >= _SOUND_STYLES
            # With nothing to read, the rival is taken to be sound, so this turn would mislead.
            out.greedy[at] = game.remembered > 0 or not is_styled
            out.luck[at], out.outcomes[at], out.goes_on[at], out.knock_cases[at] = 0, 0, 1, -1
            while True:
                observe(game, seat, view)
                if seat != _READER:
                    forget(view)
                best = forward.best_move(policy, view)
                if seat != _READER and (is_styled or game.remembered > 0):
                    best, out.knock_cases[at] = _rivals_move(policy, view, rivals, index, stream)
                    actions[0], out.knocks[at] = best, best >= KNOCK
                else:
                    actions[0] = _explore(policy, view, best, stream)
                if game.table.phase != DISCARDING:
                    out.takes[at] = best == TAKE
                out.greedy[at] *= actions[0] == best
                if actions[0] == DRAW:
                    write_luck(game, equity, out.luck[at])
                play_moves(games, which, actions, schedule, reports)
                if report.status != RUNNING or actions[0] < KNOCK or actions[0] == PASS:
                    break
            if report.status != RUNNING:
                won = report.points * (1 if report.scorer == seat else -1)
                scores = int64(report.scores[seat]), int64(report.scores[1 - seat])
                target = int64(game.table.rules.target_score)
                out.outcomes[at][0] = reward(equity, target, scores[0], scores[1], won)
                out.outcomes[at][1], out.goes_on[at] = won / (times * POINTS_UNIT), 0
            if report.status >= TERMINATED:
                rivals.by_game[index] = random_below(stream, len(rivals.dials))


@allocating
def _count_margins(games: Games, policy: Network, views: Views, margins: Doubles) -> None:
    for index in range(len(games)):
        game = games[index]
        while game.table.phase <= DISCARDING:
            observe(game, int64(game.table.to_move), views[0])
            step(game, forward.best_move(policy, views[0]))
        if game.result.kind != VOID:
            margin = abs(game.result.defender_deadwood - game.result.knocker_deadwood)
            margins[game.result.kind, margin] += 1


@allocating
def _solve_matches(games: Games, margins: Doubles, equities: Doubles) -> None:
    for variant in range(len(equities)):
        rules = games[variant * len(games) // len(equities)].table.rules
        solve_match(margins, rules, np.zeros(MOST_POINTS + 1), equities[variant])


def _empty_turns() -> Turns:
    def floats(*shape: int) -> Floats:
        return np.zeros((_TURNS + 1, _GAMES, *shape), np.float32)

    counts = np.zeros((_TURNS + 1, _GAMES, 2), np.int64)
    inputs = floats(MOST_ROWS * LOOSE_INPUTS), counts, floats(TABLE_INPUTS + READING_INPUTS)
    knocks = counts[..., 0].copy(), floats()
    return Turns(*inputs, floats(LUCK_FEATURES), floats(), *knocks, floats(2), floats(), floats())


@torch.no_grad()
def _returns(network: CriticNetwork, flat: Turns, turns: Turns) -> Tensor:
    """λ-returns, with each turn's own luck left in so that it is learnt too."""
    chunks = np.arange(len(flat.takes)).reshape(-1, _MINIBATCH)
    outputs = torch.cat([network(flat.rows, flat.counts, flat.table, each) for each in chunks])
    parts = _values_and_luck(outputs, torch.from_numpy(flat.luck))
    values, luck = (each.numpy().reshape(turns.outcomes.shape) for each in parts)
    returns, later = np.zeros_like(values), values[-1]
    for turn in reversed(range(_TURNS)):
        returns[turn] = turns.outcomes[turn] - turns.goes_on[turn, :, None] * later
        surprise = returns[turn] - luck[turn] - values[turn]
        later = values[turn] + _LAMBDA * turns.greedy[turn, :, None] * surprise
    return torch.from_numpy(returns).flatten(0, 1)


def _losses(
    network: CriticNetwork, policy: Network, margins: Doubles, rng: np.random.Generator
) -> Iterator[dict[str, Tensor]]:
    games, turns = mixed_games(_RULES, _GAMES, rng), _empty_turns()
    variants = np.arange(_GAMES) * len(_RULES) // _GAMES
    equities = np.zeros((len(_RULES), MOST_POINTS, MOST_POINTS, 2))
    _solve_matches(games, margins, equities)
    flat = Turns._make(array.reshape(-1, *array.shape[2:]) for array in turns)
    stream = rng.integers(2**64, size=1, dtype=np.uint64)
    dials = np.concatenate([sound_styles(_SOUND_STYLES), random_styles(_OTHER_STYLES, rng)])
    rivals = Rivals(dials, rng.integers(len(dials), size=_GAMES), np.zeros(SLOTS, np.int8))
    buffers = rivals, Schedule(restart=True), blank_views(1), blank_reports(1), stream, turns
    while True:
        _play_turns(games, variants, equities, policy, *buffers)
        returns, usable = _returns(network, flat, turns), np.flatnonzero(flat.greedy)
        order = np.concatenate([rng.permutation(usable) for _ in range(_EPOCHS)])
        for picked in np.array_split(order, len(order) // _MINIBATCH):
            outputs = network(flat.rows, flat.counts, flat.table, picked)
            values, luck = _values_and_luck(outputs, torch.from_numpy(flat.luck[picked]))
            errors = (values + luck - returns[picked]).square().mean(0)
            takes = torch.from_numpy(flat.takes[picked])
            take_loss = functional.binary_cross_entropy_with_logits(outputs[:, TAKES], takes)
            moves = 0.05 * (take_loss + _knock_loss(outputs, flat, picked))
            yield {"reward": errors[0], "points": 0.3 * errors[1], "moves": moves}


def _knock_loss(outputs: Tensor, flat: Turns, picked: Integers) -> Tensor:
    cases, knocks = (torch.from_numpy(each[picked]) for each in (flat.knock_cases, flat.knocks))
    departures = outputs.gather(1, KNOCKS + cases.clamp(min=0)[:, None])[:, 0]
    logits = departures + torch.where(cases < KNOCK_CASES // 2, -SURE, SURE)
    return functional.binary_cross_entropy_with_logits(logits, knocks, 4.0 * (cases >= 0))


def train_critic(settings: Fit, out: Path) -> None:
    torch.manual_seed(settings.seed)
    rng, policy = np.random.default_rng(settings.seed), load_policy(settings.policy).network
    network, margins = CriticNetwork(), np.zeros((VOID, MOST_POINTS))
    if settings.init:
        file = read_tensors(Path(settings.init), FORMAT)
        file.fill(network, "network", sized_for(file))
    rounds = mixed_games([PRESETS["standard"]], min(16 * settings.steps, 20_000), rng)
    _count_margins(rounds, policy, blank_views(1), margins)
    details = FEATURES | {"margins": margins.astype(int).tolist()}
    fit(network, _losses(network, policy, margins, rng), settings, out, FORMAT, details)
