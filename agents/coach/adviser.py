"""Who advises: the coach, or any policy whose own moves the coach is to price."""

import threading
from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gin_env.core.cards import CARDS
from gin_env.core.state import Views
from gin_env.game.view import View, ViewsLike, as_views

from ..agent import Actions
from ..model.policy.agent import PolicyAgent
from ..model.weights import FORMAT, policy_path, read_weights
from ..search import Searcher, hold_chances, load_searcher, style_of
from .records import NO_ACTION, Desk, new_desk


class Adviser(Protocol):
    """`load_coach` and `gin_agents.model.policy.agent.load_policy` each return one."""

    def act(self, views: Views, rng: np.random.Generator) -> Actions: ...

    def probabilities(self, views: Views) -> NDArray[np.float32]:
        """By action id."""


class Coach(PolicyAgent):
    """The champion, with its advice found by search and its beliefs by the hand model."""

    def beliefs(self, views: ViewsLike, rival: str = "") -> NDArray[np.float32]:
        """For each card id, the chance that the rival holds it. `rival` is its name, if known."""
        records, (searcher, _) = as_views(views), bench(rival)
        chances = np.zeros((len(records), CARDS), np.float32)
        for index, row in enumerate(chances):
            hold_chances(searcher, records[index], np.zeros(1, np.uint64), row)
        return chances


@cache
def load_coach() -> Coach:
    return Coach(read_weights(policy_path("champion"), FORMAT), "champion")


_by_thread = threading.local()


def bench(rival: str) -> tuple[Searcher, Desk]:
    """This thread's work buffers, set to expect this rival's style of play."""
    if not hasattr(_by_thread, "bench"):
        _by_thread.bench = load_searcher(), new_desk()
    searcher, desk = _by_thread.bench
    searcher.rival[0] = style_of(rival)
    return searcher, desk


def own_choice(adviser: Adviser, view: View, desk: Desk) -> int:
    """A policy's move, with its preferences left on the desk. The coach leaves it to the search."""
    if isinstance(adviser, Coach):
        return NO_ACTION
    desk.probabilities[:] = adviser.probabilities(view.data)[0]
    return int(adviser.act(view.data, np.random.default_rng(0))[0])
