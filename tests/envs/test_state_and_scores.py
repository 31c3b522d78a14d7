"""The central critic's state, matches taken up at a score, and the house rules' rewards."""

import gymnasium
import numpy as np
import pytest
from pettingzoo.test.state_test import test_state_space as check_state_space
from support.environments import QUICK_KNOCK, noisy_turns, same

import gin_env
from gin_env import ENV_ID
from gin_env.core.actions import BIG_GIN, TAKE
from gin_env.game.notation import CARD_NAMES, parse_move

KNOCK = parse_move("knock Kc")
MATCH_POINT = {"decks": [QUICK_KNOCK], "first": 0, "scores": (90, 0)}


def cards_in(plane):
    return {CARD_NAMES[card] for card in np.flatnonzero(plane)}


def test_the_state_is_seat_0s_planes_the_other_hand_and_the_stock():
    env = gin_env.env({"spades_double": True}, observation="history")
    check_state_space(env)
    env.reset(seed=0)
    for _ in noisy_turns(env, seed=0, limit=150):
        state, view, other = env.state(), env.view("player_0"), env.view("player_1")
        assert state in env.state_space
        assert same(state[:10], gin_env.encode(view, "planes-v2")["observation"])
        assert cards_in(state[10]) == set(other.hand)
        assert cards_in(state[11]) == set(CARD_NAMES) - {*view.hand, *other.hand, *view.pile}


def test_every_environment_gives_the_same_state():
    envs = [gin_env.env(), gymnasium.make(ENV_ID), gin_env.Batch(2), gymnasium.make_vec(ENV_ID, 2)]
    for env in envs:
        env.reset(seed=0, options=MATCH_POINT)
    aec, single, batch, vector = (env.state() for env in envs)
    assert all(same(aec, other) for other in (single, *batch, *vector))
    assert aec.ravel()[9 * 52 + 12] == pytest.approx(0.9)
    assert vector in envs[3].state_space
    assert single in envs[1].state_space == envs[2].state_space


def test_scores_hold_for_one_reset_and_the_tally_is_in_the_infos():
    env = gin_env.env("classic", render_mode="ansi")
    env.reset(options=MATCH_POINT)
    env.step(TAKE), env.step(KNOCK)
    info = env.infos["player_1"]
    assert env.rewards == {"player_0": 1, "player_1": -1}
    assert (info["rival_score"], info["rival_final_score"], info["final_score"]) == (105, 335, 0)
    assert "335 to 0 in the final tally" in env.render()
    env.reset()
    assert env.view("player_0").scores == (0, 0)


def test_a_batch_and_a_vector_begin_every_episode_at_the_scores():
    batch = gin_env.Batch(2)
    envs = gymnasium.make_vec(ENV_ID, 2, opponent="random", autoreset_mode="SameStep")
    for each in (batch, envs):
        each.reset(options=MATCH_POINT)
        each.step([TAKE] * 2)
    assert batch.step([KNOCK] * 2).rewards.tolist() == [[1, -1]] * 2
    assert batch.views["table"]["scores"].tolist() == [[90, 0]] * 2
    infos = envs.step([KNOCK] * 2)[-1]
    assert (infos["final_info"]["score"].tolist(), infos["score"].tolist()) == ([105] * 2, [90] * 2)


@pytest.mark.parametrize(("action", "reward"), [(KNOCK, 30), (BIG_GIN, -262)])
def test_a_doubled_round_doubles_the_reward_and_the_forfeit(action, reward):
    env = gymnasium.make(ENV_ID, rules={"spades_double": True}, episode="round")
    env.reset(options={"decks": [QUICK_KNOCK], "first": 0})
    env.step(TAKE)
    assert env.step(action)[1] == reward
