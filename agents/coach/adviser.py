"""Who advises: the coach, or any policy whose own moves the coach is to price."""

import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import wait
from functools import cache
from pathlib import Path
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from gin_env.core.cards import CARDS
from gin_env.core.state import Views
from gin_env.errors import GinError, quote, suggest
from gin_env.game.rules import RULE_FIELDS, Rules
from gin_env.game.view import View, ViewsLike, as_views, require_full_games

from ..agent import Actions
from ..external.limit import in_a_thread
from ..levels import SHIPPED
from ..model.house_rules import trained_ranges, untrained_rules
from ..model.policy.agent import PolicyAgent
from ..model.weights import FORMAT, policy_path, read_weights
from ..registry import BUILT_IN, SEARCH, runs_code, split_prefix
from ..search import Searcher, hold_chances, style_of
from ..search.prices import NO_ACTION
from ..search.searcher import CHAMPION, new_searcher, say_if_borrowed, search_networks
from .kernels.records import Workspace, new_workspace
from .text.words import phrase

COACH = "the coach"
LADDER_FILE = Path(__file__).with_name("ladder.json")
LADDER: dict[str, float] = json.loads(LADDER_FILE.read_bytes())
"""Each level's error rate, weakest first. `make ladder` measures and writes it."""

Result = TypeVar("Result")


class Adviser(Protocol):
    """`load_coach` and `gin_agents.model.policy.agent.load_policy` each return one."""

    def act(self, views: Views, rng: np.random.Generator) -> Actions: ...

    def probabilities(self, views: Views) -> NDArray[np.float32]:
        """Shape (views, actions): how strongly the policy prefers each action id."""


class Coach(PolicyAgent):
    """A policy, with its advice found by search and its beliefs by the hand model."""

    def __init__(self, spec: str) -> None:
        self.networks = search_networks(spec)
        self.weights = read_weights(policy_path(spec), FORMAT)
        super().__init__(self.weights, spec)

    def caution(self, rules: Rules) -> str:
        """A sentence that names the rules which lie outside its training, or else nothing."""
        if rules.is_small:  # It gives no advice on these at all.
            return ""
        ranges, untrained = trained_ranges(self.weights), untrained_rules(self.weights, rules)
        named = []
        for rule in (rule for rule in RULE_FIELDS if rule.name in untrained):
            least, most = ranges[rule.name]
            known = phrase("untrained_range", least=least, most=most) if least < most else least
            known = ("it off", "it on")[least] if rule.is_switch else known
            in_force = rule.describe(getattr(rules, rule.name))
            named.append(phrase("untrained_rule", rule=in_force, known=known))
        return phrase("untrained", count=len(named), rules="; ".join(named)) if named else ""

    def beliefs(self, views: ViewsLike, rival: str = "") -> NDArray[np.float32]:
        """For each card id, the chance that the rival holds it. `rival` is its name, if known."""
        records, (searcher, _) = as_views(views), buffers_for(rival, self)
        require_full_games(records, COACH)
        chances = np.zeros((len(records), CARDS), np.float32)
        for index, row in enumerate(chances):
            hold_chances(searcher, records[index], np.zeros(1, np.uint64), row)
        return chances


def load_coach(spec: str | os.PathLike[str] = "champion") -> Coach:
    """The coach that a level, a checkpoint or a run's folder makes, with or without `search:`.

    A file that has no search networks of its own borrows the champion's, and that is said once.
    """
    prefix, spec = split_prefix(os.fspath(spec))
    name = spec.strip().lower().replace("grandmaster", "champion")
    if runs_code(spec):
        raise GinError(f"the coach cannot run a program or a user's own network: {quote(spec)}")
    if prefix not in ("", SEARCH) or (name in BUILT_IN and name not in SHIPPED):
        choices = suggest(name, SHIPPED)
        raise GinError(
            f"the coach needs a checkpoint or a level, not {quote(prefix + spec)}; {choices}"
        )
    spec = name if name in SHIPPED else spec
    say_if_borrowed(spec)
    return _coach(spec, id(search_networks(spec)))


@cache
def _coach(spec: str, _reading: int) -> Coach:
    """`_reading` tells one reading of the file from the next, as a run may go on training."""
    return Coach(spec)


_champion = cache(load_coach)
_by_thread = threading.local()


def buffers_for(rival: str, adviser: Adviser | None = None) -> tuple[Searcher, Workspace]:
    """This thread's work buffers, set to expect this rival's style of play.

    A coach searches with its own networks. For any other adviser, the champion's do the pricing.
    """
    coach = adviser if isinstance(adviser, Coach) else _champion()
    by_coach = vars(_by_thread).setdefault("buffers", {})
    if coach not in by_coach:
        policy, hands, value, _ = coach.networks
        searcher = new_searcher(policy, hands, value, CHAMPION)
        by_coach[coach] = searcher, new_workspace(LADDER.values())
    searcher, work = by_coach[coach]
    searcher.rival[0], work.box_lead[0] = style_of(rival), 0
    return searcher, work


def interruptibly(searcher: Searcher, call: Callable[[], Result]) -> Result:
    """Run compiled code in another thread, so that this one can hear Ctrl-C and stop it."""
    try:
        answer = in_a_thread(call)
        while not answer.done():
            wait([answer], 0.1)  # On Windows, a wait with no limit cannot be interrupted.
    except BaseException:
        searcher.stopped[0] = True
        del _by_thread.buffers  # The other thread may go on writing in them for a moment.
        raise
    return answer.result()


def own_choice(adviser: Adviser, view: View, work: Workspace) -> int:
    """A policy's move, with its preferences left in `work`. The coach leaves it to the search."""
    if isinstance(adviser, Coach):
        return NO_ACTION
    work.probabilities[:] = adviser.probabilities(view.data)[0]
    return int(adviser.act(view.data, np.random.default_rng(0))[0])
