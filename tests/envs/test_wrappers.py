"""The conventions that PettingZoo's and Gymnasium's own wrappers rely on."""

import gymnasium
import numpy as np
import pettingzoo
import pytest
from gymnasium import wrappers
from pettingzoo.test import api_test
from pettingzoo.utils import wrappers as aec_wrappers
from support.environments import QUICK_KNOCK, random_actions, same, trace

import gin_env
from gin_env import ENV_ID, GinError, IllegalMoveError
from gin_env.core.actions import BIG_GIN, PASS, TAKE


def make(count, **settings):
    if count:
        return gymnasium.make_vec(ENV_ID, count, **settings)
    return gymnasium.make(ENV_ID, **settings)


def classic_stack():
    """As PettingZoo wraps its own card games."""
    env = aec_wrappers.TerminateIllegalWrapper(gin_env.env({"max_rounds": 2}), illegal_reward=-1)
    return aec_wrappers.OrderEnforcingWrapper(aec_wrappers.AssertOutOfBoundsWrapper(env))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_classic_wrappers_end_an_episode_at_an_illegal_move():
    env = classic_stack()
    api_test(env, num_cycles=100)
    for _ in range(2):
        env.reset(seed=0)
        env.step(BIG_GIN)
        paid = {agent: last[1] for agent, _, last in trace(env, seed=0, limit=9)}
        assert (paid, env.agents) == ({"player_0": -1, "player_1": 0}, [])


@pytest.mark.parametrize("flags", ["terminations", "truncations"])
@pytest.mark.parametrize("agents", [["player_0", "player_1"], ["player_0"], ["player_1"]])
def test_flags_that_a_wrapper_sets_end_the_episode(flags, agents):
    env = aec_wrappers.OrderEnforcingWrapper(gin_env.env())
    env.reset(options={"decks": [QUICK_KNOCK]})
    env.step("take")
    getattr(env.unwrapped, flags).update(dict.fromkeys(agents, True))
    if agents == ["player_1"]:
        env.step("knock Kc")  # The flag outlasts the new deal.
    assert not env.last()[0]["action_mask"].any()
    with pytest.raises(IllegalMoveError, match="only action is None"):
        env.step(TAKE)
    assert [move for _, move, _ in trace(env, seed=0, limit=9)] == [None, None]


def test_a_reward_that_a_wrapper_adds_is_paid_once():
    env = gin_env.env()
    env.reset(seed=0)
    env.rewards["player_0"] = env._cumulative_rewards["player_0"] = 0.5
    env.step(TAKE)
    assert (env.last()[1], env.rewards["player_0"]) == (0, 0)


def test_max_cycles_truncates_each_of_several_episodes():
    env = aec_wrappers.MultiEpisodeEnv(pettingzoo.make("aec", ENV_ID, max_cycles=3), 2)
    env.reset(seed=0)
    flags = [last[2:4] for *_, last in trace(env, seed=0, limit=99)]
    assert flags == 2 * (6 * [(False, False)] + 2 * [(False, True)])
    with pytest.raises(GinError, match="max_cycles"):
        gin_env.env(max_cycles=0)


@pytest.mark.parametrize("count", [None, 3])
def test_np_random_decides_the_deals(count):
    def play(env, seed=None):
        rng, seen = np.random.default_rng(0), [env.reset(seed=seed)]
        return seen + [env.step(random_actions(env.action_masks(), rng)) for _ in range(6)]

    env = make(count, opponent="random")
    unseeded = play(env)
    assert same(unseeded, play(env, env.np_random_seed))
    plays = []
    for seed in (1, 1, 2):
        env.np_random = np.random.default_rng(seed)
        plays.append(play(env))
    assert same(plays[0], plays[1])
    assert not same(plays[0][0], plays[2][0])


def test_the_vector_environment_answers_calls_and_seeds_as_the_sync_one_does():
    native = gymnasium.make_vec(ENV_ID, 2, render_mode="ansi")
    sync = gymnasium.make_vec(ENV_ID, 2, "sync", render_mode="ansi")
    for envs in (native, sync):
        envs.reset(seed=[7, 3], options={"first": 0})
        envs.set_attr("label", ["a", "b"])
    for name in ("action_masks", "state", "render", "render_mode", "label"):
        assert same(native.call(name), sync.call(name))
    for name in ("view", "action_space", "observation_space", "state_space"):
        assert native.get_attr(name) == sync.get_attr(name)
    with pytest.raises(GinError, match="call it directly"):
        native.call("reset")


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_time_limit_under_the_vector_wrappers(mode):
    envs = gymnasium.make_vec(ENV_ID, 2, mode, max_episode_steps=3, opponent="random")
    envs = wrappers.vector.RecordEpisodeStatistics(wrappers.vector.FlattenObservation(envs))
    rng, lengths = np.random.default_rng(0), []
    envs.reset(seed=0)
    for _ in range(7):
        masks = np.stack(envs.unwrapped.call("action_masks"))
        *_, truncated, infos = envs.step(random_actions(masks, rng))
        lengths += infos["episode"]["l"].tolist() if truncated.all() else [0]
    assert lengths == [0, 0, 3, 3, 0, 0, 0, 3, 3]


def test_the_single_environment_under_wrappers():
    env = wrappers.RecordEpisodeStatistics(gymnasium.make(ENV_ID, max_episode_steps=50))
    env = wrappers.FrameStackObservation(wrappers.Autoreset(env), 2)
    env.reset(seed=0, options={"first": 0})
    observation, reward, terminated, _, info = env.step(BIG_GIN)
    assert (reward, terminated, info["episode"]["l"]) == (-1, True, 1)
    assert observation in env.observation_space
    assert env.step(PASS)[1:4] == (0, False, False)
