"""Recording the trainer's games for the value network, which learns from them by TD(λ)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import KNOCK, TAKE
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable
from gin_env.core.melds import best_discards
from gin_env.core.state import DISCARDING, NOBODY, Games, Rows
from gin_env.core.stepping import Integers
from gin_env.observations.cards import EMPTY, KNOCK_SLOTS, TAKE_SLOT

from ...model.dense import Floats
from ...model.stakes import StakesRecord
from ...model.value.forward import READING_INPUTS, knock_case, write_reading
from ...model.value.inputs import LOOSE_INPUTS, MOST_ROWS, TABLE_INPUTS, write_inputs
from ...model.value.luck import LUCK_FEATURES
from ..actors import Options
from ..pool.pool import OPPONENT_SEAT
from ..pool.styles import preferences
from ..selfplay import SelfPlay, StepResult

Flags = NDArray[np.bool_]

# The search asks about moves that the policy would not make, so the first seat makes some. These
# are the shares of its discards, knocks and draws that are replaced.
_OTHER_DISCARDS, _OTHER_THAN_KNOCKS, _OTHER_TAKES = 0.12, 0.35, 0.02
# The reader is the seat whose memory of its rival the value network is given.
_READER = 1 - OPPONENT_SEAT


class Turns(NamedTuple):
    """(steps + 1, games, ...), from the mover's side. The last step is there to bootstrap from."""

    asked: Flags
    """Whether the mover was about to draw, which is when the value network is asked."""
    is_fair: Flags
    """False where the rival is unlike the policy, and nothing that the network reads shows it."""
    on_policy: Flags
    """False for an exploratory move."""
    rows: Floats
    """The inputs for each loose card of both hands, flattened, with the mover's cards first."""
    counts: Integers
    """How many rows the mover has, and how many the other seat."""
    table: Floats
    luck_features: Floats
    takes: Floats
    knock_cases: Integers
    """The `knock_case` of a turn in which the reader's rival could knock. Otherwise -1."""
    knocks: Floats
    edges: Floats
    outcomes: Floats
    carries: Floats

    def returns(self, values: Floats, luck: Floats, td_lambda: float) -> tuple[Floats, Flags]:
        """λ-returns for the three values, and which of them are fit to learn from.

        A turn's own luck is left in its return, so that it is learnt too.
        """
        returns, usable = np.zeros_like(values), np.zeros_like(self.asked)
        later, is_sound = values[-1], self.asked[-1]
        for step in reversed(range(len(values) - 1)):
            asked, carries = self.asked[step], self.carries[step]
            returns[step] = self.outcomes[step] + carries[:, None] * later
            is_sound = self.on_policy[step] & (is_sound | (carries == 0))
            usable[step] = asked & is_sound & self.is_fair[step]
            surprise = usable[step, :, None] * (returns[step] - luck[step] - values[step])
            later = np.where(asked[:, None], values[step] + td_lambda * surprise, returns[step])
            is_sound = is_sound | asked
        return returns, usable


class TurnRecorder:
    def __init__(self, selfplay: SelfPlay, steps: int) -> None:
        games = len(selfplay.games)

        def zeros(*shape: int, kind: type = np.float32) -> np.ndarray:
            return np.zeros((steps + 1, games, *shape), kind)

        self.buffers = Turns(
            asked=zeros(kind=np.bool_),
            is_fair=zeros(kind=np.bool_),
            on_policy=~zeros(kind=np.bool_),
            rows=zeros(MOST_ROWS * LOOSE_INPUTS),
            counts=zeros(2, kind=np.int64),
            table=zeros(TABLE_INPUTS + READING_INPUTS),
            luck_features=zeros(LUCK_FEATURES),
            takes=zeros(),
            knock_cases=zeros(kind=np.int64),
            knocks=zeros(),
            edges=zeros(),
            outcomes=zeros(3),
            carries=zeros(),
        )
        self._selfplay, self._step = selfplay, 0
        self._is_even = np.arange(games) % 2 == 0

    def explore(self, options: Options, actions: Integers, rng: np.random.Generator) -> None:
        """Replace some of the first seat's moves, mostly by its second or third choice."""
        discards = options.actions[:, :KNOCK_SLOTS]
        is_other = (discards != EMPTY) & (discards != actions[:, None])
        weights = is_other * (options.probabilities[:, :KNOCK_SLOTS] + 1e-7) ** 0.3
        others = options.actions_of((weights / rng.exponential(size=weights.shape)).argmax(1))
        shares = np.where(actions < KNOCK, _OTHER_DISCARDS, _OTHER_THAN_KNOCKS) * is_other.any(1)
        may_take = options.actions[:, TAKE_SLOT] == TAKE
        others[may_take], shares[may_take] = TAKE, _OTHER_TAKES
        explores = (rng.random(len(actions)) < shares) & (others != actions)
        explores &= self._selfplay.views["seat"] == _READER
        actions[explores] = others[explores]
        self.buffers.on_policy[self._step] = ~explores

    def before_step(self, options: Options, actions: Integers) -> None:
        is_read, games = self._write_inputs(), self._selfplay.games
        choices = options.probabilities, options.actions
        _write_moves(games, is_read, *choices, actions, self._step, self.buffers)

    def after_step(self, result: StepResult) -> None:
        turns, step = self.buffers, self._step
        turns.luck_features[step], turns.carries[step] = result.luck_features, result.carries
        turns.outcomes[step] = result.outcomes
        self._step += 1

    def finish(self) -> Turns:
        """End a rollout. The next move is the first of another."""
        self._write_inputs()
        self._step = 0
        return self.buffers

    def loose_cards(self, decisions: Integers) -> tuple[Floats, Integers]:
        """These decisions' loose cards as (cards, columns), and each card's owner.

        An owner is twice the decision's index, plus 1 if the card is not the mover's.
        """
        counts = self.buffers.counts.reshape(-1, 2)[decisions]
        place, row = np.nonzero(np.arange(MOST_ROWS) < counts.sum(1, keepdims=True))
        rows = self.buffers.rows.reshape(-1, LOOSE_INPUTS)
        return rows.take(decisions[place] * MOST_ROWS + row, 0), 2 * place + (
            row >= counts[place, 0]
        )

    def _write_inputs(self) -> Flags:
        """Record the value network's inputs. Return which games include the reader's memory."""
        selfplay, turns, step = self._selfplay, self.buffers, self._step
        like_policy = selfplay.pool.plays_like_policy()
        # Half of those games are shown with no memory, since the coach and lookahead give none.
        is_read = (selfplay.games["remembered"] > 0) & ~(like_policy & self._is_even)
        turns.is_fair[step], turns.edges[step] = is_read | like_policy, selfplay.edges
        _write_inputs(selfplay.games, selfplay.stakes, is_read, step, turns)
        return is_read


@compiled
def _write_inputs(
    games: Games, stakes: Rows[StakesRecord], is_read: Flags, step: int, out: Turns
) -> None:
    for index in range(len(games)):
        game, at = games[index], (step, index)
        out.asked[at], out.knock_cases[at] = game.table.phase != DISCARDING, -1
        if out.asked[at]:
            own, other = write_inputs(game, stakes[index], out.rows[at], out.table[at])
            out.counts[at][0], out.counts[at][1] = own, other
            write_reading(game, _READER if is_read[index] else NOBODY, out.table[at][TABLE_INPUTS:])


@compiled
def _write_moves(
    games: Games,
    is_read: Flags,
    probabilities: Floats,
    choices: NDArray[np.int8],
    actions: Integers,
    step: int,
    out: Turns,
) -> None:
    for index in range(len(games)):
        table, hand = games[index].table, games[index].hands[OPPONENT_SEAT]
        out.takes[step, index] = actions[index] == TAKE
        if step and is_read[index] and table.phase == DISCARDING and table.to_move != _READER:
            left = best_discards(hand, discardable(table, hand))[0]
            if 0 < left <= table.knock_limit:  # The turn began with the draw, one step before.
                likeliest = preferences(probabilities[index], choices[index])[0]
                out.knock_cases[step - 1, index] = knock_case(left, likeliest >= KNOCK)
                out.knocks[step - 1, index] = actions[index] >= KNOCK
