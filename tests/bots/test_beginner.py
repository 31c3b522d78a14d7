import numpy as np
from support.positions import mover_views

import gin_agents
from gin_agents.arena import play_matches
from gin_env import deadwood


def test_it_wins_a_fifth_to_a_third_of_its_matches_against_easy():
    stats = play_matches(gin_agents.load("beginner"), gin_agents.load("easy"), 1000, seed=5)
    assert 0.2 < stats.win_rate < 0.35


def test_it_overlooks_pickups_but_never_a_knock_and_throws_no_melded_card():
    beginner, simple, rng = (
        gin_agents.load("beginner"),
        gin_agents.load("simple"),
        np.random.default_rng(0),
    )
    taken = []
    for view in mover_views(count=1500):
        verb, _, card = beginner.choose(view, rng).partition(" ")
        assert f"{verb} {card}".strip() in view.legal_moves()
        loose = set(view.arrangement.unmelded) - {view.just_taken}
        if verb == "discard":
            assert not any(move.startswith("knock") for move in view.legal_moves())
            assert card in loose or not loose
        elif verb == "knock":
            throws = set(view.hand) - {view.just_taken}
            assert deadwood(set(view.hand) - {card}) == min(
                deadwood(set(view.hand) - {each}) for each in throws
            )
        elif simple.choose(view, rng) == "take":
            taken.append(verb == "take")
    assert 0.4 < np.mean(taken) < 0.85
