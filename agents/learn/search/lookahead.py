"""Advantages for every likely move from the value network. PPO alone has one, for the move played.

The true hidden hand is a fair sample of what the mover might face, so these give a gradient with
far less noise than a played move does, at the price of the value network's error. Playouts suppose
that the rival plays like the policy, so they are used only where it does.
"""

import numpy as np

from gin_env.core.actions import KNOCK
from gin_env.core.jit import compiled
from gin_env.core.past import forget
from gin_env.core.state import Games, Rows
from gin_env.core.stepping import Integers

from ...model.dense import Floats, Network
from ...model.stakes import StakesRecord
from ...search.playouts import DEAL, feeding_luck, playout
from ...search.searcher import CHAMPION, Searcher, new_searcher
from ..actors import Options
from ..selfplay import SelfPlay

_LEAST_PROBABILITY = 0.004


class Lookahead:
    def __init__(self, selfplay: SelfPlay, policy: Network, value: Network, turns: int) -> None:
        self._selfplay, self._turns = selfplay, turns
        # No hand is sampled here, so any network can stand in for the hand model.
        self._searcher = new_searcher(policy, value, value, CHAMPION)

    def advantages(self, options: Options) -> Floats:
        """(games, choices): how far a likely move's payoff is above the policy's mean, or 0."""
        selfplay, found = self._selfplay, np.zeros_like(options.probabilities)
        eligible = selfplay.pool.plays_like_policy() & ~selfplay.pool.to_move(selfplay.views)
        is_open = (options.probabilities > _LEAST_PROBABILITY).sum(1) > 1
        games = selfplay.games, selfplay.stakes, np.flatnonzero(eligible & is_open)
        _weigh(self._searcher, *games, self._turns, options, found)
        return found


@compiled
def _weigh(
    searcher: Searcher,
    games: Games,
    stakes: Rows[StakesRecord],
    indices: Integers,
    turns: int,
    options: Options,
    out: Floats,
) -> None:
    for index in indices:
        probabilities, actions = options.probabilities[index], options.actions[index]
        searcher.games[DEAL], searcher.stakes[0] = games[index], stakes[index]
        forget(searcher.games[DEAL])
        total = mean = 0.0
        for choice in range(len(actions)):
            if probabilities[choice] > _LEAST_PROBABILITY:
                action = actions[choice] + 0
                out[index, choice] = playout(searcher, action, turns).payoff
                if action < KNOCK:
                    danger = options.dangers[index, choice]
                    out[index, choice] -= feeding_luck(games[index], action, danger)
                total += probabilities[choice]
                mean += probabilities[choice] * out[index, choice]
        for choice in range(len(actions)):
            out[index, choice] -= mean / total * (probabilities[choice] > _LEAST_PROBABILITY)
