"""The search critic's value of every likely move, where PPO learns of the played one alone.

The true hidden hand is a fair sample of what the mover might face, so these values give a gradient
with far less noise than a played move does, at the price of the critic's error. The critic
supposes a match between equals, so against a weak rival it would teach a favourite to gamble.
"""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import KNOCK
from gin_env.core.jit import compiled
from gin_env.core.past import forget
from gin_env.core.state import Games
from gin_env.core.stepping import Integers

from ...model.dense import Floats, Network
from ...search.searcher import Searcher, adopt_rules, load_searcher
from ...search.values import DEAL, feeding_luck, follow
from .actors import Options
from .selfplay import SelfPlay

_LEAST_PROBABILITY = 0.004


class Lookahead:
    def __init__(self, selfplay: SelfPlay, turns: int) -> None:
        self._selfplay, self._turns = selfplay, turns
        # Each holds its own rules' table of the chances of winning.
        self._searchers = [load_searcher() for _ in selfplay.rules]

    def weigh(
        self, policy: Network, eligible: NDArray[np.bool_], options: Options, gains: Floats
    ) -> None:
        """Write how far each likely move's value lies above the policy's mean, and 0 elsewhere."""
        gains[:] = 0
        for variant, searcher in enumerate(self._searchers):
            indices = np.flatnonzero(eligible & (self._selfplay.variants == variant))
            playing = searcher._replace(policy=policy)
            _weigh(playing, self._selfplay.games, indices, self._turns, options, gains)


@compiled
def _weigh(
    searcher: Searcher, games: Games, indices: Integers, turns: int, options: Options, gains: Floats
) -> None:
    for index in indices:
        probabilities, actions = options.probabilities[index], options.actions[index]
        likely = 0
        for choice in range(len(actions)):
            likely += probabilities[choice] > _LEAST_PROBABILITY
        if likely < 2:
            continue
        game = games[index]
        adopt_rules(searcher, game.table.rules)
        searcher.games[DEAL] = game
        forget(searcher.games[DEAL])
        total = mean = 0.0
        for choice in range(len(actions)):
            if probabilities[choice] > _LEAST_PROBABILITY:
                action = actions[choice] + 0
                follow(searcher, action, turns, searcher.scratch)
                gains[index, choice] = searcher.scratch[2 * (turns - 1)]
                if action < KNOCK:
                    danger = options.dangers[index, choice]
                    gains[index, choice] -= feeding_luck(game, action, danger)
                total += probabilities[choice]
                mean += probabilities[choice] * gains[index, choice]
        for choice in range(len(actions)):
            gains[index, choice] -= mean / total * (probabilities[choice] > _LEAST_PROBABILITY)
