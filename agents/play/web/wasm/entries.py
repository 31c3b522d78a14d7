"""What the page can call. Any `@compiled` function can be added, with example arguments."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gin_env.core import actions, cards, chance, legal, melds, scoring, state, transition
from gin_env.core.table import advance_table
from gin_env.core.tally import tally
from gin_env.core.view import observe

from ....coach.adviser import LADDER
from ....coach.kernels import advice, judging, positions, reading, records, skill
from ....model.policy.forward import best_move
from ....search import grandmaster_move, hold_chances, load_searcher
from ..models import bots

RECORDS = {
    "GAME": state.GAME,
    "VIEW": state.VIEW,
    "TABLE": state.TABLE,
    "SENTENCE": records.SENTENCE,
    "MOVE": records.MOVE,
    "STEP": records.STEP,
    "SUMMARY": records.SUMMARY,
    "SKILL": records.SKILL,
    "HABIT": records.HABIT,
    "READING": records.READING,
    "POSITION": records.POSITION,
}
CONSTANTS = {
    name: value
    for module in (actions, cards, state, advice, judging, records)
    for name, value in vars(module).items()
    if name.isupper() and type(value) is int and abs(value) < 2**53
} | {"BIT_PLACES": [bit.bit_length() - 1 for bit in cards.BIT.tolist()]}


def entry_points() -> dict[Callable[..., Any], tuple[Any, ...]]:
    """Each function that the page calls, with arguments of the types to compile it for."""
    game, views = state.blank_games(1)[0], state.blank_views(1)
    table, view, stream = game["table"], views[0], np.zeros(1, np.uint64)
    small, whole = np.zeros(1, np.int8), np.zeros(1, np.int64)
    steps = np.zeros(1, records.STEP)
    blank = {name: np.zeros(1, layout)[0] for name, layout in RECORDS.items()}
    searcher = load_searcher()
    network, work = searcher.policy, records.new_workspace(LADDER.values())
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
        advice.advise: (searcher, view, 0, 0, 0, 0, 0, work),
        judging.review_step: (searcher, game, whole, 0, 0, 0, 0, 0, work, steps),
        judging.sum_up: (steps, 0, blank["SUMMARY"]),
        judging.judge_move: (searcher, view, 0, 0, 0, 0, work, steps[0]),
        skill.add_skill: (steps, 0, blank["SKILL"]),
        skill.rate_skill: (blank["SKILL"], work),
        reading.read_rival: (searcher, view, 0, work),
        reading.follow_reading: (network, game, whole, 0, work, blank["READING"]),
        positions.build_position: (blank["POSITION"], game, view),
    }
