import copy
import io
import random

import gymnasium
import numpy as np
import pytest
from PIL import Image
from support.driving import noisy_positions, reshuffle_hidden
from support.environments import QUICK_KNOCK, noisy_turns

import gin_env


def stacked(render_mode, **settings):
    env = gin_env.env(render_mode=render_mode, **settings)
    env.reset(seed=0, options={"decks": [QUICK_KNOCK]})
    return env


def test_text_shows_the_table():
    assert stacked("ansi").render().splitlines() == [
        "Round 1, knock limit 10",
        "player_1: score 0, deadwood 39",
        "  [Qd Qh Qs] 2d 3c 4s 5s 6h 9h Jc",
        "stock 31, pile Js",
        "player_0: score 0, deadwood 35",
        "  [7c 8c 9c] [As 2s 3s] 5d Jd Jh Kc",
        "player_0 to take the upcard or pass",
    ]


@pytest.mark.parametrize(
    ("settings", "last_line"),
    [
        ({}, "player_1 to take the upcard or pass"),
        ({"episode": "round"}, "The round is over"),
        ({"rules": {"target_score": 15}}, "player_0 wins the match"),
        ({"rules": {"max_rounds": 1}}, "The match is cut off with no winner"),
    ],
)
def test_human_mode_prints_each_step_and_how_the_round_ended(capsys, settings, last_line):
    env = stacked("human", **settings)
    env.step("take"), env.step("knock Kc")
    frames = capsys.readouterr().out.strip().split("\n\n")
    assert len(frames) == 3
    assert "Round 1 ended: knock, 15 to player_0" in frames[-1]
    assert frames[-1].endswith(last_line)


def test_every_move_changes_the_picture_and_nothing_runs_off_it():
    env = stacked("rgb_array", episode="round")
    frames = [env.render() for _, move in noisy_turns(env, seed=2) if move]
    assert len({frame.tobytes() for frame in frames}) == len(frames) > 4
    for frame in frames:
        assert (frame.shape, frame.dtype) == ((480, 768, 3), np.uint8)
        assert (frame[:, -1] == frame[0, 0]).all()


def test_a_vector_environment_gives_a_frame_for_each_game():
    envs = gymnasium.make_vec(gin_env.ENV_ID, 3, render_mode="ansi")
    envs.reset(seed=0)
    assert len(set(envs.render())) == 3


def test_a_notebook_draws_a_view_without_the_hidden_cards_and_a_game_with_them():
    game, rng, pictures = gin_env.Game(seed=0), random.Random(0), set()
    for _ in noisy_positions(game, 0, limit=6):
        twin = copy.copy(game)
        reshuffle_hidden(twin.state[0], 1, rng)
        assert twin.view(1)._repr_png_() == game.view(1)._repr_png_()
        assert twin._repr_png_() != game._repr_png_()
        pictures.add(game.view(1)._repr_png_())
    assert len(pictures) == 6
    assert Image.open(io.BytesIO(pictures.pop())).size == (768, 480)
