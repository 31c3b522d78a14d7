"""What the page can call. Any `@compiled` function can be added, with example arguments."""

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np

from gin_env.core import actions, cards, chance, legal, melds, scoring, state, transition
from gin_env.core.table import advance_table
from gin_env.core.tally import tally
from gin_env.core.view import observe

from ....coach import advice, judging, records
from ....model.policy.forward import best_move
from ....search import grandmaster_move, hold_chances
from ..models import bots, models

RECORDS = {
    "GAME": state.GAME,
    "VIEW": state.VIEW,
    "TABLE": state.TABLE,
    "STEP": records.STEP,
    "SUMMARY": records.SUMMARY,
}
CONSTANTS = {
    name: value
    for module in (actions, cards, state, advice, judging, records)
    for name, value in vars(module).items()
    if name.isupper() and type(value) is int and abs(value) < 2**53
} | {"BIT_PLACES": [bit.bit_length() - 1 for bit in cards.BIT.tolist()]}


def entry_points() -> dict[Callable[..., Any], tuple[Any, ...]]:
    game, views = state.blank_games(1)[0], state.blank_views(1)
    table, view, stream = game["table"], views[0], np.zeros(1, np.uint64)
    small, whole = np.zeros(1, np.int8), np.zeros(1, np.int64)
    steps, summary = np.zeros(1, records.STEP), np.zeros(1, records.SUMMARY)[0]
    network, searcher, desk = itemgetter("champion", "searcher", "desk")(models())
    return {
        chance.random_below: (stream, 0),
        chance.shuffle: (stream, small),
        legal.is_legal: (table, 0, 0),
        legal.write_mask: (table, 0, small),
        melds.best_sets: (0,),
        melds.points: (0,),
        melds.run_cards: (0,),
        melds.set_cards: (0,),
        melds.unmelded_beside: (0, 0),
        scoring.layable: (0, 0, 0),
        scoring.multiplier: (table,),
        tally: (game, 0),
        transition.deal: (game, 0),
        transition.next_round: (game,),
        transition.start_match: (game, 0),
        transition.step: (game, 0),
        advance_table: (table, 0),
        observe: (game, 0, view),
        **dict.fromkeys(bots().values(), (views, stream, whole)),
        best_move: (network, view),
        grandmaster_move: (searcher, view, stream),
        hold_chances: (searcher, view, stream, np.zeros(1, np.float32)),
        advice.advise: (searcher, view, 0, 0, 0, 0, 0, desk),
        judging.review_step: (searcher, game, whole, 0, 0, 0, 0, 0, desk, steps),
        judging.sum_up: (steps, 0, summary),
    }
