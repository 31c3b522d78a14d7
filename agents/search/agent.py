"""`search:SPEC`: a policy with search. `grandmaster` is `search:champion`."""

import numpy as np

from gin_env.core.actions import ACTIONS
from gin_env.core.chance import Stream
from gin_env.core.jit import compiled
from gin_env.core.state import Views
from gin_env.game.view import ViewsLike, as_views, require_full_games
from gin_env.observations.cards import EMPTY

from ..agent import Actions, Agent, AgentError
from ..model.dense import Floats
from .choice import grandmaster_move
from .playouts import consider, deal_again
from .prices import PRICING_TURNS, price, wins_for_sure
from .searcher import CHAMPION, Searcher, new_searcher, say_if_borrowed, search_networks

# Compiled code cannot be interrupted by Ctrl-C, so it returns after this many moves.
_MOVES_A_CALL = 16


class SearchAgent(Agent):
    def __init__(self, policy: str, name: str) -> None:
        """The file is read now, so that a run which goes on training cannot change the agent."""
        self.policy, self.name, self._networks = policy, name, search_networks(policy)
        say_if_borrowed(policy)

    def act(self, views: ViewsLike, rng: np.random.Generator) -> Actions:
        return self.moves_and_chances(views, rng, deals=0)[0]

    def moves_and_chances(
        self, views: ViewsLike, rng: np.random.Generator, deals: int = 32
    ) -> tuple[Actions, Floats]:
        """The moves as (views,), and each action's chance of winning the match as (views, 108).

        Only the moves that were raced have a chance, from this many fresh deals. The rest have NaN.
        """
        records, networks = as_views(views), self._networks
        require_full_games(records, f"{self.name}'s search")
        searcher = new_searcher(networks.policy, networks.hands, networks.value, CHAMPION)
        actions = np.empty(len(records), np.int64)
        chances = np.full((len(records), ACTIONS), np.nan, np.float32)
        stream = rng.integers(2**64, size=1, dtype=np.uint64)
        for start in range(0, len(records), _MOVES_A_CALL):
            part = slice(start, start + _MOVES_A_CALL)
            _choose_all(searcher, records[part], stream, deals, actions[part], chances[part])
        if EMPTY in actions.tolist():
            raise AgentError(f"{self.name} was asked to move for a seat that has no move")
        return actions, chances.clip(0, 1)


@compiled
def _choose_all(
    searcher: Searcher, views: Views, stream: Stream, deals: int, actions: Actions, chances: Floats
) -> None:
    for index in range(len(views)):
        view, row = views[index], chances[index]
        actions[index] = grandmaster_move(searcher, view, stream)
        if deals == 0 or actions[index] == EMPTY:
            continue
        row[actions[index]] = 0
        for entrant in searcher.entrants[: searcher.entered[0]]:
            row[entrant.action] = 0
        consider(searcher, view)
        for _ in range(deals):
            deal_again(searcher, view, stream)
            for action in range(ACTIONS):
                if not np.isnan(row[action]):
                    row[action] += price(searcher, action, PRICING_TURNS).chance / deals
        if wins_for_sure(view, actions[index]):
            row[actions[index]] = 1
