"""What a best response wins against an agent, exactly, in a game small enough to walk."""

import math
import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS
from gin_env.core.state import blank_views
from gin_env.core.stepping import Integers
from gin_env.errors import GinError
from gin_env.game.rules import Rules, RulesLike, resolve_rules
from gin_env.game.view import View

from ..agent import Agent
from ..faults import MoveError, ask
from ..registry import load
from .play.seating import Lineup, Seating
from .tree import NO_ACTION, Tree, grow_tree, size_after_upcard, write_views
from .workers import Scorer, play_jobs

FORMAT = "gin-exploitability/1"
MOST_HISTORIES = 10**9
_BATCH = 4096
# This many views of each batch are asked about twice, to see whether the agent leaves it to chance.
_REPEATED = 64

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Exploitability:
    best_response: tuple[float, float] = (0.0, 0.0)
    """The points that it wins in a round from 0 to 0, as the non-dealer and as the dealer."""
    information_states: int = 0
    exact: bool = True
    """False if the agent moved at random without giving its `chances`.

    The best response then knows how each of those draws fell, so the figure is too high.
    """

    @property
    def exploitability(self) -> float:
        return sum(self.best_response) / 2

    def __add__(self, other: "Exploitability") -> "Exploitability":
        """Join the parts for different upcards."""
        first, second = np.add(self.best_response, other.best_response).tolist()
        states = self.information_states + other.information_states
        return Exploitability((first, second), states, self.exact and other.exact)

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "exploitability": self.exploitability, **vars(self)}


def exploitability(
    agent: Agent | str | os.PathLike[str],
    rules: RulesLike = "tiny",
) -> Exploitability:
    """`agent` is an `Agent` or a spec. It is asked in this process."""
    in_force = walkable(resolve_rules(rules))
    with nullcontext(agent) if isinstance(agent, Agent) else load(agent) as loaded:
        parts = (exploit_upcard([loaded], in_force, upcard)[0] for upcard in in_force.deck)
        return sum(parts, Exploitability())


def exploitability_in_workers(
    spec: str, rules: Rules, workers: int, engine_timeout: float, progress: Callable[[int], None]
) -> Exploitability:
    """`progress` is told how many upcards are done."""
    jobs, parts = [_UpcardJob((spec, spec), rules, card) for card in rules.deck], _Parts(progress)
    # It is asked about every position in the game, so there is nothing to keep from it.
    play_jobs(jobs, workers, Lineup([spec], engine_timeout, trusted=[spec]), parts)
    return sum((parts.by_upcard[card] for card in rules.deck), Exploitability())


class _UpcardJob(NamedTuple):
    names: tuple[str, str]
    rules: Rules
    upcard: int
    pairing: int = 0

    def play(self, seating: Seating, report: Callable[[Any], None]) -> Exploitability:
        agent, _ = seating.agents(self.pairing, 0, self.names, self.names)
        return exploit_upcard([agent], self.rules, self.upcard)[0]


class _Parts(Scorer):
    def __init__(self, progress: Callable[[int], None]) -> None:
        self._progress = progress
        self.by_upcard: dict[int, Exploitability] = {}

    def note_result(self, job: _UpcardJob, played: Exploitability) -> None:
        self.by_upcard[job.upcard] = played
        self._progress(len(self.by_upcard))


def count_histories(rules: Rules) -> int:
    """An estimate, which is a little too high."""
    return len(rules.deck) * sum(size_after_upcard(rules))


def walkable(rules: Rules) -> Rules:
    if (histories := count_histories(rules)) > MOST_HISTORIES:
        power = math.log10(histories)
        raise GinError(
            f"{rules.describe()} has about {10 ** (power % 1):.1f}e{int(power)} histories, and at "
            f"most {MOST_HISTORIES:,} can be walked; start from the rules tiny"
        )
    return rules


def exploit_upcard(agents: Sequence[Agent], rules: Rules, upcard: int) -> list[Exploitability]:
    """For each agent, the part of the total that comes from the deals with this upcard."""
    tree = grow_tree(rules, upcard)
    moves = tree.states["moves"][tree.roots :]
    # A state's parent is in an earlier layer.
    layers = [tree.roots + np.flatnonzero(moves == count) for count in range(moves.max() + 1)]
    parts = []
    for agent in agents:
        questioner = _Questioner(agent, tree, rules, upcard)
        won = _best_response(tree, layers, questioner.reach(layers))
        parts.append(Exploitability(won, len(moves), questioner.exact))
    return parts


def _best_response(tree: Tree, layers: list[Integers], reach: Doubles) -> tuple[float, float]:
    points, (first, second) = tree.ends["points"], tree.ends["sequences"].T
    gains = np.zeros(reach.size)
    np.add.at(gains, first, points * reach[second])
    np.add.at(gains, second, -points * reach[first])
    by_state = gains.reshape(tree.actions.shape)
    for layer in reversed(layers):
        best = np.where(tree.actions[layer] == NO_ACTION, -np.inf, by_state[layer]).max(1)
        np.add.at(gains, tree.states["parent"][layer], best)
    as_first, as_second = by_state[: tree.roots, :2].sum(0).tolist()
    return as_first, as_second


class _Questioner:
    """Asks an agent about the states that its own play can reach, and where it has a choice."""

    def __init__(self, agent: Agent, tree: Tree, rules: Rules, seed: int) -> None:
        self._agent, self._tree, self._rules = agent, tree, rules
        self._views, self._rng = blank_views(_BATCH), np.random.default_rng(seed)
        self.exact = True

    def reach(self, layers: list[Integers]) -> Doubles:
        """By sequence: the chance that the agent makes all of its moves, given the rest."""
        tree = self._tree
        reach = np.zeros(tree.actions.shape)
        reach[: tree.roots] = 1
        for layer in layers:
            before = reach[layer, 0] = reach.ravel()[tree.states["parent"][layer]]
            asked = layer[(before > 0) & (tree.actions[layer, 1] != NO_ACTION)]
            for start in range(0, len(asked), _BATCH):
                states = asked[start : start + _BATCH]
                reach[states] = reach[states, :1] * self._slot_chances(states)
        return reach.ravel()

    def _slot_chances(self, states: Integers) -> Doubles:
        agent, views, legal = self._agent, self._views[: len(states)], self._tree.actions[states]
        write_views(self._tree, self._rules, states, views)
        if (given := agent.chances(views)) is not None:
            return self._among_legal(np.asarray(given), legal)
        actions, again = (ask(agent, each, self._rng) for each in (views, views[:_REPEATED]))
        self.exact &= np.array_equal(actions[:_REPEATED], again)
        chosen = legal == actions[:, None]
        if not (is_legal := chosen.any(1)).all():
            row = is_legal.argmin()
            objection = View(views[row : row + 1]).objection(actions[row])
            raise MoveError(agent.name, f"made an illegal move: {objection}")
        return chosen.astype(np.float64)

    def _among_legal(self, given: NDArray[Any], legal: NDArray[np.int8]) -> Doubles:
        if given.shape == (len(legal), ACTIONS):
            chances = np.take_along_axis(given, legal, 1).astype(np.float64) * (legal != NO_ACTION)
            totals = chances.sum(1, keepdims=True)
            if (chances >= 0).all() and np.allclose(totals, 1, atol=1e-3):
                return chances / totals
        wanted = f"{ACTIONS} chances for each view, of which the legal moves' add up to 1"
        raise MoveError(self._agent.name, f"must give {wanted}")
