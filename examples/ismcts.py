"""Information set MCTS. Try it with: gin-rummy evaluate py:examples/ismcts.py:play simple"""

from collections import defaultdict

import numpy as np
from rollouts import play_out

from gin_agents.search import sample_games
from gin_env import View


def play(view: View, rng: np.random.Generator, simulations: int = 1000) -> int:
    # Each node is (2, 108): for each action id, its visits and the sum of its points.
    tree: dict[tuple, np.ndarray] = defaultdict(lambda: np.zeros((2, 108)))
    stream, work = rng.integers(2**63, size=1, dtype=np.uint64), view.data.copy()
    for game in sample_games(view, simulations, int(stream[0]), uniform=True):
        path, is_new = [], False
        while not (is_new or game.results):
            seen, legal = game.view(game.to_move or 0), game.legal_actions()
            node = tree[seen.hand, *game.rounds[0].moves]  # The key is what the mover knows.
            visits, points = node[:, legal] + [[1e-9], [0]]
            best = np.argmax(points / visits + 20 * np.sqrt(np.log(visits.sum() + 2) / visits))
            path.append((node, legal[best], 1 - 2 * seen.seat))
            is_new = visits[best] < 1
            game.play(legal[best])
        won = play_out(game.final_states[0] if game.results else game.state, work, stream)
        for node, action, sign in path:
            node[:, action] += 1, sign * won
    return int(tree[view.hand, *(event.move for event in view.history)][0].argmax())
