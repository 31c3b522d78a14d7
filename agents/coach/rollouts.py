"""Playing two moves out to the end of the round, on the same hidden cards."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import PASS, TAKE
from gin_env.core.cards import CARDS
from gin_env.core.jit import compiled
from gin_env.core.state import ROUND_OVER, VIEW, Games
from gin_env.core.transition import step
from gin_env.core.view import observe_movers

from ..agent import Actions
from .adviser import Adviser

Progress: TypeAlias = Callable[[float], None]
"""Takes the share done, from 0 to 1."""


@compiled
def _advance(games: Games, indices: NDArray[np.int64], actions: Actions) -> None:
    for place in range(len(indices)):
        game, action = games[indices[place]], actions[place]
        if action in (TAKE, PASS):
            # The card not drawn goes under the stock. The order was random, so no odds change, and
            # both branches go on drawing the same cards on the same turns, which cancels more luck.
            top = CARDS - game.table.stock
            skipped = game.deck[top]
            for card in range(top, CARDS - 1):
                game.deck[card] = game.deck[card + 1]
            game.deck[CARDS - 1] = skipped
        step(game, action)


def play_out(
    policy: Adviser,
    worlds: Games,
    moves: NDArray[np.int64],
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Make each of `moves[i]` in a copy of `worlds[i]`, and let the policy finish for both seats.

    Returns the round's points for the mover after each move, and each world's decisions.
    """
    games = np.repeat(worlds, moves.shape[1])
    views = np.zeros(len(games), VIEW)
    playing, decisions = np.arange(len(games)), np.ones(len(games), np.int64)
    _advance(games, playing, moves.ravel())
    while len(playing := playing[games["table"]["phase"][playing] < ROUND_OVER]):
        progress(1 - len(playing) / len(games))
        observe_movers(games, playing, views)
        _advance(games, playing, policy.act(views[: len(playing)], rng))
        decisions[playing] += 1
    results = games["result"].reshape(moves.shape)
    signs = np.where(results["winner"] == worlds["table"]["to_move"][:, None], 1, -1)
    return signs * results["points"], decisions.reshape(moves.shape).sum(axis=1)
