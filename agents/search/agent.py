"""`search:SPEC`: a policy with search. `grandmaster` is `search:champion`."""

import numpy as np

from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.state import Views
from gin_env.game.view import ViewsLike, as_views
from gin_env.observations.cards import EMPTY

from ..agent import Actions, Agent, AgentError
from .choice import grandmaster_move
from .searcher import CHAMPION, Searcher, new_searcher, say_if_borrowed, search_networks

# Compiled code cannot be interrupted by Ctrl-C, so it returns after this many moves.
_MOVES_A_CALL = 16


class SearchAgent(Agent):
    def __init__(self, policy: str, name: str) -> None:
        """The file is read now, so that a run which goes on training cannot change the agent."""
        self.policy, self.name, self._networks = policy, name, search_networks(policy)
        say_if_borrowed(policy)

    def act(self, views: ViewsLike, rng: np.random.Generator) -> Actions:
        records, networks = as_views(views), self._networks
        searcher = new_searcher(networks.policy, networks.hands, networks.value, CHAMPION)
        actions = np.empty(len(records), np.int64)
        stream = rng.integers(2**64, size=1, dtype=np.uint64)
        for start in range(0, len(records), _MOVES_A_CALL):
            part = slice(start, start + _MOVES_A_CALL)
            _choose_all(searcher, records[part], stream, actions[part])
        if EMPTY in actions.tolist():
            raise AgentError(f"{self.name} was asked to move for a seat that has no move")
        return actions


@compiled
def _choose_all(searcher: Searcher, views: Views, stream: Stream, actions: Actions) -> None:
    for index in range(len(views)):
        actions[index] = grandmaster_move(searcher, views[index], stream)
