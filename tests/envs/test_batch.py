from unittest.mock import Mock

import numpy as np
import pytest
from support.environments import CLONES, OBSERVATIONS, random_actions, same

import gin_agents
import gin_env
from gin_env import Batch, GinError, IllegalMoveError, Rules
from gin_env.core.actions import DRAW, PASS, TAKE
from gin_env.envs import streaming


def noisy_actions(batch, step, rng):
    good = gin_agents.load("simple").act(batch.views, rng)
    return np.where(rng.random(len(batch)) < 0.1, random_actions(step.action_mask, rng), good)


@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("episode", ["match", "round"])
def test_each_game_is_the_aec_environment(observation, episode):
    settings = (Rules(target_score=30, max_rounds=2), episode, observation)
    batch, envs = Batch(4, *settings), [gin_env.env(*settings) for _ in range(4)]
    step, rng, ends = batch.reset(seed=3), np.random.default_rng(0), set()
    for index, env in enumerate(envs):
        env.reset(seed=3)
        if index:  # Only the first game's deals are those of the seed alone.
            env.episodes.games[0] = batch.episodes.games[index]
    for _ in range(200):
        for index, env in enumerate(envs):
            assert env.agent_selection == f"player_{step.to_move[index]}"
            shown = {"observation": step.observation[index], "action_mask": step.action_mask[index]}
            assert same(env.last()[0], shown)
        actions = noisy_actions(batch, step, rng)
        step = batch.step(actions)
        for index, env in enumerate(envs):
            env.step(actions[index])
            assert step.rewards[index].tolist() == list(env.rewards.values())
            flags = env.last(observe=False)[2:4]
            assert (step.terminated[index], step.truncated[index]) == flags
            if any(flags):
                ends.add(flags)
                env.reset()
    assert len(ends) == (2 if episode == "match" else 1)


def test_thousands_of_games_get_their_own_deals():
    batch = Batch(3000)
    batch.reset(seed=0)
    step = batch.step([TAKE, PASS] * 1500)
    assert same(step[:2], tuple(gin_env.encode(batch.views).values()))
    assert len(np.unique(step.observation[:, 0], axis=0)) == 3000


def test_a_large_batch_streams_the_same_rows(monkeypatch):
    monkeypatch.setattr(streaming, "_streaming", spy := Mock(wraps=streaming._streaming))
    batch = Batch(3000)
    step = batch.reset(seed=0)
    for _ in range(9):
        step = batch.step(step.action_mask.argmax(1))
        assert same(step[:2], tuple(gin_env.encode(batch.views).values()))
    assert spy.call_count == 10


@pytest.mark.parametrize(
    ("actions", "named"),
    [
        ([TAKE, TAKE, DRAW], "game 2: cannot play 'draw'"),
        ([TAKE, 108, TAKE], "108 is not an action"),
        ([TAKE, TAKE, -1], "-1 is not an action"),
        ([TAKE, TAKE], "expected 3"),
        ([TAKE, [TAKE], TAKE], "expected 3"),
        ([[TAKE]] * 3, "expected 3"),
        ([105.0] * 3, "integer"),
    ],
)
def test_one_bad_action_leaves_every_game_as_it_was(actions, named):
    batch = Batch(3)
    batch.reset(seed=0)
    before = batch.episodes.games.tobytes()
    with pytest.raises(IllegalMoveError, match=named):
        batch.step(actions)
    assert batch.episodes.games.tobytes() == before


@pytest.mark.parametrize("clone", CLONES)
def test_a_copy_continues_identically(clone):
    batch, rng = Batch(8, episode="round"), np.random.default_rng(0)
    step = batch.step(noisy_actions(batch, batch.reset(seed=0), rng))
    twin = clone(batch)
    for _ in range(60):
        actions = noisy_actions(batch, step, rng)
        assert same(batch.step(actions), twin.step(actions.astype(np.uint8)))


@pytest.mark.parametrize("size", [True, 2.5, "8", None, 2**50, 2**63, 10**30])
def test_an_impossible_size_is_named(size):
    with pytest.raises(GinError, match="games"):
        Batch(size)


def test_a_batch_needs_games_and_a_reset():
    with pytest.raises(GinError, match="1 or more, not 0"):
        Batch(0)
    with pytest.raises(GinError, match=r"reset\(\) first"):
        Batch(1).step([TAKE])
