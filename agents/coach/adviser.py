"""Who advises: the coach, or any policy whose own moves the coach is to price."""

import json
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
from gin_env.game.view import View, ViewsLike, as_views

from ..agent import Actions
from ..external.limit import in_a_thread
from ..model.policy.agent import PolicyAgent
from ..model.weights import FORMAT, policy_path, read_weights
from ..search import Searcher, hold_chances, load_searcher, style_of
from ..search.prices import NO_ACTION
from .kernels.records import Workspace, new_workspace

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
    """The champion, with its advice found by search and its beliefs by the hand model."""

    def beliefs(self, views: ViewsLike, rival: str = "") -> NDArray[np.float32]:
        """For each card id, the chance that the rival holds it. `rival` is its name, if known."""
        records, (searcher, _) = as_views(views), buffers_for(rival)
        chances = np.zeros((len(records), CARDS), np.float32)
        for index, row in enumerate(chances):
            hold_chances(searcher, records[index], np.zeros(1, np.uint64), row)
        return chances


@cache
def load_coach() -> Coach:
    return Coach(read_weights(policy_path("champion"), FORMAT), "champion")


_by_thread = threading.local()


def buffers_for(rival: str) -> tuple[Searcher, Workspace]:
    """This thread's work buffers, set to expect this rival's style of play."""
    if not hasattr(_by_thread, "buffers"):
        _by_thread.buffers = load_searcher(), new_workspace(LADDER.values())
    searcher, work = _by_thread.buffers
    searcher.rival[0] = style_of(rival)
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
