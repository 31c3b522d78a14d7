"""`simple` against its definition, written out slowly."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from support.positions import mover_views, stacked_game

import gin_agents
from gin_env import PRESETS, deadwood
from gin_env.game.notation import MOVE_NAMES

RIVAL = "2c 4c 6c 2d 4d 6d 2h 4h 6h 8h"


def moves_the_definition_allows(view):
    legal = view.legal_moves()
    if view.phase != "discard":
        trios = [(*pair, view.top_discard) for pair in combinations(view.hand, 2)]
        melds = "take" in legal and any(deadwood(trio) == 0 for trio in trios)
        return {"take"} if melds else set(legal) - {"take"}
    if "big-gin" in legal:
        return {"big-gin"}
    own = [event for event in view.history if event.seat == view.seat and event.move != "pass"]
    pairs = [{got.card, threw.card} for got, threw in zip(own[::2], own[1::2], strict=False)]
    cards = [card for card in view.hand if f"discard {card}" in legal]
    fresh = [card for card in cards if {own[-1].card, card} not in pairs] or cards
    left = {card: deadwood(set(view.hand) - {card}) for card in fresh}
    least = min(left.values())
    verb = "knock" if least <= view.knock_limit else "discard"
    return {f"{verb} {card}" for card in fresh if left[card] == least}


def choices(view, times):
    actions = gin_agents.load("simple").act(view.data.repeat(times), np.random.default_rng(0))
    return Counter(MOVE_NAMES[action] for action in actions)


@pytest.mark.parametrize("rules", PRESETS)
def test_it_plays_every_move_that_the_definition_allows_and_no_other(rules):
    for view in mover_views(rules, 400):
        assert set(choices(view, 100)) == moves_the_definition_allows(view), view


def test_ties_fall_evenly():
    game = stacked_game("As 2s 3s 7c 8c 9c Jd Th Qs Kc", RIVAL, "5d 3h", "pass", "pass", "draw")
    counts = choices(game.view(0), 4000)
    assert len(counts) == 4
    assert all(900 < count < 1100 for count in counts.values())


def test_it_does_not_repeat_a_draw_and_discard_pair():
    game = stacked_game("As 2s 3s 7c 8c 9c 7d 5h 9s Kc", RIVAL, "5d 3h", "take")
    assert set(choices(game.view(0), 20)) == {"discard Kc"}
    for move in ("discard Kc", "take", "discard 2c", "draw", "discard 5d", "take", "discard Kc"):
        game.play(move)
    for move in ("take", "discard 3h", "take", "discard 5d", "take"):
        game.play(move)
    assert set(choices(game.view(0), 20)) == {"discard 9s"}
