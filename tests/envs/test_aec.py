import random
import subprocess
import sys
from collections import Counter

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from support.driving import dense_deck
from support.environments import CLONES, OBSERVATIONS, QUICK_KNOCK, noisy_turns, same, trace
from support.reference import deck_of

import gin_env
from gin_env import Game, GinError, IllegalMoveError, Rules
from gin_env.core.actions import ACTIONS, TAKE
from gin_env.game.notation import MOVE_NAMES

# PettingZoo advises against dictionaries and empty masks except in its own card games.
conforming = pytest.mark.filterwarnings(
    "error",
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably",
    "ignore:Action mask numpy array is all zeros",
)


@conforming
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("episode", ["match", "round"])
def test_pettingzoo_api_and_seeding(observation, episode):
    def make():
        return gin_env.env(Rules(max_rounds=2), episode, observation)

    api_test(make(), num_cycles=200)
    seed_test(make, num_cycles=50)


def test_pettingzoo_rendering():
    render_test(gin_env.env)


def test_it_is_registered_and_takes_settings():
    env = pettingzoo.make("aec", "gin_env/GinRummy-v0", rules="oklahoma", observation="history")
    assert (env.rules.name, str(env.encoding)) == ("oklahoma", "history-v1")
    assert isinstance(gin_env.raw_env(), pettingzoo.AECEnv)


def test_no_environment_imports_torch():
    script = """
import sys, gin_env, gymnasium
assert "gin_agents" not in sys.modules
for env in gin_env.env(observation="cards"), gymnasium.make(gin_env.ENV_ID), gin_env.Batch(2):
    env.reset()
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("rules", gin_env.PRESETS)
def test_a_match_follows_game_and_pays_one_to_its_winner(rules):
    cards = deck_of(gin_env.PRESETS[rules])
    dense = (dense_deck(random.Random(seed)) for seed in range(2))
    decks = [[card for card in deck if card in cards] for deck in dense]
    env, game = gin_env.env(rules), Game(rules, seed=5, decks=decks, first=1)
    env.reset(seed=5, options={"decks": decks, "first": 1})
    from_last, from_rewards = Counter(), Counter()
    for agent, move in noisy_turns(env, seed=0):
        observation, reward, terminated, truncated, info = env.last()
        seat = env.possible_agents.index(agent)
        from_last[seat] += reward
        if not from_rewards:
            from_rewards.update({each: paid for each, paid in env.rewards.items() if paid})
        assert env.view(agent) == game.view(seat)
        legal = [MOVE_NAMES[action] for action in np.flatnonzero(observation["action_mask"])]
        assert legal == game.legal_moves()
        assert (terminated, truncated) == (game.is_over, False)
        assert (info["score"], info["rival_score"]) == (game.scores[seat], game.scores[1 - seat])
        assert info["rounds"] == len(game.results)
        if game.results:
            last = game.results[-1]
            assert list(gin_env.Ending)[info["last_ending"]] == last.kind
            assert info["last_points"] == (last.points if last.winner == seat else -last.points)
        if move:
            game.play(move)
    assert from_last == {game.winner: 1, 1 - game.winner: -1}
    assert list(from_rewards.values()) == [from_last[0], from_last[1]]


def test_a_round_pays_its_points():
    env = gin_env.env(episode="round")
    env.reset(options={"decks": [QUICK_KNOCK], "first": 1})
    env.step("take")
    assert (env.agent_selection, set(env.rewards.values())) == ("player_1", {0})
    env.step("knock Kc")
    assert env.rewards == {"player_0": -15, "player_1": 15}
    assert all(env.terminations.values())
    assert not any(env.observe(agent)["action_mask"].any() for agent in env.agents)


@pytest.mark.parametrize(("episode", "steps"), [("round", 400), ("match", 1200)])
def test_players_who_always_take_the_discard_reach_the_end(episode, steps):
    env = gin_env.env(Rules(max_rounds=3), episode)
    env.reset(seed=0)
    for _ in range(steps):
        mask = env.last()[0]["action_mask"]
        env.step(TAKE if mask[TAKE] else mask.argmax())
    assert env.last()[1:4] == (0, episode == "round", episode == "match")
    env.step(None), env.step(None)
    assert env.agents == []


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("observation", OBSERVATIONS)
def test_a_copy_made_in_mid_round_continues_identically(clone, observation):
    env = gin_env.env("eaai", observation=observation)
    env.reset(seed=1)
    trace(env, seed=0, limit=9)
    twin = clone(env)
    assert same(trace(twin, seed=1, limit=100), trace(env, seed=1, limit=100))
    assert env.infos["player_0"]["rounds"] > 0


def test_a_seeded_reset_keeps_the_settings_and_ignores_what_came_before():
    settings = ("oklahoma", "round", "history", "ansi")
    used, fresh = gin_env.env(*settings), gin_env.env(*settings)
    used.reset(seed=9, options={"decks": [QUICK_KNOCK], "first": 1})
    trace(used, seed=0, limit=200)
    traces = []
    for global_seed, env in enumerate((used, fresh)):
        random.seed(global_seed)
        np.random.seed(global_seed)  # noqa: NPY002
        env.reset(seed=4)
        traces.append(trace(env, seed=0, limit=200))
        env.reset()
        traces[-1] += [*trace(env, seed=0, limit=5), env.render()]
    assert same(*traces)
    assert used.view("player_0").rules.name == "oklahoma"


def test_a_reset_without_a_seed_deals_anew_and_swaps_the_roles():
    env, openings = gin_env.env(episode="round"), []
    for seed in (3, None, None):
        env.reset(seed=seed)
        openings.append((env.agent_selection, env.view(env.agent_selection).hand))
    agents, hands = zip(*openings, strict=True)
    assert (agents, len(set(hands))) == (("player_0", "player_1", "player_0"), 3)


def test_an_illegal_or_out_of_range_action_raises_and_changes_nothing():
    def everything():
        return env.episodes.games.tobytes(), env.agent_selection, env.last()

    env = gin_env.env()
    env.reset(seed=0)
    for _ in noisy_turns(env, seed=0, limit=8):
        before = everything()
        masked = np.flatnonzero(env.last()[0]["action_mask"] == 0)
        for action in [*masked, -1, ACTIONS, 2**70, 104.0, True, None, np.array([104, 105])]:
            with pytest.raises(IllegalMoveError):
                env.step(action)
        assert same(everything(), before)


@pytest.mark.parametrize("action", [np.uint8(TAKE), np.array(TAKE), np.array([TAKE]), "Take"])
def test_an_action_may_come_in_any_usual_form(action):
    env = gin_env.env()
    env.reset(seed=0)
    env.step(action)
    assert len(env.view("player_0").hand) == 11


def test_later_steps_leave_an_observation_alone():
    env = gin_env.env()
    env.reset(seed=0)
    kept = env.last()
    snapshot = CLONES[0](kept)
    trace(env, seed=0, limit=100)
    assert same(kept, snapshot)


def test_calls_out_of_order_say_so():
    env = gin_env.env(episode="round", render_mode="ansi")
    for call in (lambda: env.step(TAKE), lambda: env.observe("player_0"), env.render):
        with pytest.raises(GinError, match=r"reset\(\) first"):
            call()
    env.reset(options={"decks": [QUICK_KNOCK]})
    env.step("take"), env.step("knock Kc")
    with pytest.raises(IllegalMoveError, match="only action is None"):
        env.step("draw")
    env.step(None), env.step(None)
    with pytest.raises(GinError, match="the episode is over"):
        env.step(None)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"rules": "oklahome"}, "'oklahome'; did you mean 'oklahoma'"),
        ({"episode": "hand"}, "unknown episode 'hand'"),
        ({"observation": "plane"}, "did you mean 'planes'"),
        ({"observation": "planes-v9"}, "planes-v1, planes-v2 and planes-v3, not 'planes-v9'"),
        ({"render_mode": "rgb"}, "unknown render mode 'rgb'"),
    ],
)
def test_a_bad_setting_is_named(settings, named):
    with pytest.raises(GinError, match=named):
        gin_env.env(**settings)


@pytest.mark.parametrize(
    ("seed", "options", "named"),
    [
        (-1, None, "seed"),
        (0, {"scores": (100, 0)}, "scores"),
        (0, ["first"], "dictionary"),
        (0, {"first": 2}, "first seat"),
        (0, {"decks": " ".join(QUICK_KNOCK)}, "list of decks"),
        (0, {"decks": [["As", *QUICK_KNOCK[:-1]]]}, "duplicate card As"),
    ],
)
def test_a_bad_reset_is_named_and_keeps_the_game(seed, options, named):
    env = gin_env.env()
    env.reset(seed=1)
    before = env.episodes.games.tobytes()
    with pytest.raises(GinError, match=named):
        env.reset(seed=seed, options=options)
    assert env.episodes.games.tobytes() == before
