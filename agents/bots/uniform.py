"""`random`: every legal move is as likely as the next."""

import numpy as np
from numpy.typing import NDArray

from gin_env.core.actions import ACTIONS, DISCARD, DRAW, KNOCK
from gin_env.core.cards import lowest_card
from gin_env.core.chance import Stream, random_below
from gin_env.core.jit import compiled
from gin_env.core.legal import discardable, is_legal, knockable, write_mask
from gin_env.core.state import DISCARDING, ViewRecord, Views


@compiled
def random_move(view: ViewRecord, stream: Stream) -> int:
    """Reservoir sampling: the nth legal action replaces the choice so far one time in n."""
    table, hand = view.table, view.hand
    chosen = options = 0
    if table.phase == DISCARDING:
        for verb, cards in ((DISCARD, discardable(table, hand)), (KNOCK, knockable(table, hand))):
            while cards:
                options += 1
                if random_below(stream, options) == 0:
                    chosen = verb + lowest_card(cards)
                cards &= cards - 1
    for action in range(DRAW, ACTIONS):
        if is_legal(table, hand, action):
            options += 1
            if random_below(stream, options) == 0:
                chosen = action
    return chosen


@compiled
def random_moves(views: Views, stream: Stream, actions: NDArray[np.int64]) -> None:
    for index in range(len(views)):
        actions[index] = random_move(views[index], stream)


@compiled
def random_options(views: Views, marks: NDArray[np.int8]) -> None:
    for index in range(len(views)):
        write_mask(views[index].table, views[index].hand, marks[index])
