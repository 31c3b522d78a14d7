"""Nothing that a seat is given depends on a card that it cannot see."""

import copy
import random

import gymnasium
import numpy as np
import pytest
from support.driving import NoisyPlayer, noisy_positions, reshuffle_hidden
from support.environments import OBSERVATIONS, noisy_turns, same

import gin_agents
import gin_env
from gin_agents.registry import NAMES
from gin_env.core.stepping import RUNNING
from gin_env.game.rules import FULL_PRESETS


@pytest.fixture(scope="module")
def view_pairs():
    """Each seat's view of a position, and of that position with the hidden cards reshuffled."""
    pairs, rng = [], random.Random(0)
    for seed, rules in enumerate(FULL_PRESETS):
        game = gin_env.Game(rules, seed)
        for _ in noisy_positions(game, seed, limit=100):
            for seat in (0, 1):
                twin = copy.copy(game)
                twin.state = game.state.copy()
                reshuffle_hidden(twin.state[0], seat, rng)
                assert twin.view(1 - seat).hand != game.view(1 - seat).hand
                pairs.append((game.view(seat), twin.view(seat)))
    return pairs


def test_views(view_pairs):
    assert all(one == other for one, other in view_pairs)


@pytest.mark.parametrize("name", NAMES)
def test_the_choices_of_every_built_in_agent(view_pairs, name):
    if name == "openspiel":
        pytest.importorskip("pyspiel")
    moving = [pair for pair in view_pairs if pair[0].to_move == pair[0].seat]
    with gin_agents.load(name) as agent:
        one, other = (
            agent.act(np.concatenate([view.data for view in views]), np.random.default_rng(0))
            for views in zip(*moving, strict=True)
        )
    assert one.tolist() == other.tolist()


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_observations_and_infos_moving_or_waiting(observation):
    env, twin = (gin_env.env(observation=observation) for _ in range(2))
    env.reset(seed=0), twin.reset(seed=0)
    rng, games = random.Random(0), twin.episodes.games
    for _ in noisy_turns(env, seed=0, limit=150):
        for seat, agent in enumerate(env.possible_agents):
            games[:] = env.episodes.games
            reshuffle_hidden(games[0], seat, rng)
            twin._report(RUNNING)  # Infos are otherwise worked out only when a round ends.
            assert same(twin.observe(agent), env.observe(agent))
            assert twin.infos[agent] == env.infos[agent]
    assert env.infos["player_0"]["rounds"] > 1


@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_observations_and_infos_against_a_fixed_opponent(observation):
    env = gymnasium.make(gin_env.ENV_ID, observation=observation)
    env.reset(seed=0)
    rng, player = random.Random(0), NoisyPlayer(0)
    for _ in range(60):
        twin = copy.deepcopy(env.versus)
        reshuffle_hidden(twin.episodes.games[0], 0, rng)
        assert same(twin.observe(), env.versus.observe())
        env.step(player.move(env.view()))
