"""The single and the vector environment against a fixed opponent."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from support.driving import NoisyPlayer
from support.environments import CLONES, OBSERVATIONS, QUICK_KNOCK, random_actions, same

import gin_agents
import gin_env
from gin_env import ENV_ID, GinError, IllegalMoveError
from gin_env.core.actions import DRAW, PASS, TAKE


class Steady(gin_agents.Agent):
    """`simple`, with a choice that depends on the view alone and not on the rest of the batch."""

    bot = gin_agents.load("simple")

    def act(self, views, rng):
        chosen = [self.bot.act(one, np.random.default_rng(0)) for one in views[:, None]]
        return np.concatenate(chosen)


class Stubborn(gin_agents.Agent):
    def __init__(self, action):
        self.action, self.closed = action, False

    def act(self, views, rng):
        return np.full(len(views), self.action)

    def close(self):
        self.closed = True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", OBSERVATIONS)
@pytest.mark.parametrize("episode", ["match", "round"])
def test_check_env(observation, episode):
    check_env(gymnasium.make(ENV_ID, observation=observation, episode=episode))


def test_a_match_follows_game():
    env, player, rival = gymnasium.make(ENV_ID, opponent=Steady()), NoisyPlayer(0), Steady()
    observation, info = env.reset(seed=6)
    game, rewards = gin_env.Game(seed=6, first=env.view().first), []
    while True:
        while game.to_move == 1:
            game.play(rival.choose(game.view(1)))
        assert same(observation, gin_env.encode(game.view(0)))
        assert np.flatnonzero(env.action_masks()).tolist() == game.view(0).legal_actions()
        assert (info["score"], info["rival_score"], info["illegal_action"]) == (*game.scores, False)
        if game.is_over:
            break
        move = player.move(env.view())
        game.play(move)
        observation, reward, terminated, truncated, info = env.step(move)
        rewards.append(reward)
    assert (terminated, truncated) == (True, False)
    assert rewards == [0] * (len(rewards) - 1) + [1 if game.winner == 0 else -1]


def test_the_learner_deals_in_half_of_the_seeded_episodes():
    env, firsts = gymnasium.make(ENV_ID), []
    for seed in range(200):
        env.reset(seed=seed)
        firsts.append(env.view().first)
    assert 75 < sum(firsts) < 125


@pytest.mark.parametrize(("episode", "loss"), [("match", -1), ("round", -131)])
def test_an_illegal_action_loses_and_says_so(episode, loss):
    env = gymnasium.make(ENV_ID, episode=episode)
    env.reset(seed=0, options={"first": 0})
    with pytest.raises(IllegalMoveError, match="108 is not an action"):
        env.step(108)
    observation, *results, info = env.step(DRAW)
    assert (results, info["illegal_action"]) == ([loss, True, False], True)
    assert not observation["action_mask"].any()
    with pytest.raises(GinError, match="the episode is over"):
        env.step(TAKE)
    assert env.reset()[1]["illegal_action"] is False


def test_a_round_lost_before_the_first_move_still_counts():
    env = gymnasium.make(ENV_ID, episode="round")
    observation, _ = env.reset(options={"decks": [QUICK_KNOCK], "first": 1})
    assert np.flatnonzero(observation["action_mask"]).tolist() == [PASS]
    _, *results, info = env.step(PASS)
    assert (results, info["illegal_action"]) == ([-15, True, False], False)


def test_a_match_that_is_cut_off_is_truncated():
    env = gymnasium.make(ENV_ID, rules={"max_rounds": 1})
    env.reset(options={"decks": [QUICK_KNOCK], "first": 0})
    env.step("take")
    assert env.step("knock Kc")[1:4] == (0, False, True)


@pytest.mark.parametrize("clone", CLONES)
@pytest.mark.parametrize("count", [None, 5])
def test_a_copy_continues_identically(clone, count):
    settings = {"opponent": "random", "rules": {"max_turns": 6}}
    env = (
        gymnasium.make_vec(ENV_ID, count, **settings)
        if count
        else gymnasium.make(ENV_ID, **settings)
    )
    rng = np.random.default_rng(0)
    env.reset(seed=0)
    env.step(random_actions(env.action_masks(), rng))
    twin = clone(env)
    for _ in range(40):
        actions = random_actions(env.action_masks(), rng)
        assert same(env.step(actions), twin.step(actions))


@pytest.mark.parametrize(("action", "named"), [(DRAW, "cannot play 'draw'"), (500, "500 is not")])
def test_an_opponent_that_errs_is_blamed_and_stops_the_episode(action, named):
    opponent = Stubborn(action)
    env = gymnasium.make(ENV_ID, opponent=opponent)
    env.reset(options={"first": 0})
    with pytest.raises(IllegalMoveError, match=f"the opponent: {named}"):
        env.step(PASS)
    with pytest.raises(GinError, match=r"reset\(\) first"):
        env.step(PASS)
    env.close()
    assert not opponent.closed


@pytest.mark.parametrize(("opponent", "named"), [("simpel", "'simple'"), (7, "not 7")])
def test_a_bad_opponent_is_refused_at_once(opponent, named):
    with pytest.raises(GinError, match=named):
        gymnasium.make(ENV_ID, opponent=opponent)


@pytest.mark.parametrize("episode", ["match", "round"])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_native_vector_environment_equals_the_sync_one(episode, mode):
    rules = {"target_score": 20, "max_rounds": 2, "max_turns": 12, "knock_limit": 35}
    settings = {"opponent": Steady(), "episode": episode, "rules": rules}
    native = gymnasium.make_vec(ENV_ID, 4, autoreset_mode=mode, **settings)
    sync = gymnasium.make_vec(ENV_ID, 4, "sync", {"autoreset_mode": mode}, **settings)
    assert isinstance(native, gin_env.GinRummyVectorEnv)
    assert native.metadata["autoreset_mode"] == mode
    assert native.observation_space == sync.observation_space
    assert native.action_space == sync.action_space

    native.reset(seed=0, options={"first": 0}), sync.reset(options={"first": 0})
    for index, env in enumerate(
        sync.envs
    ):  # Gymnasium gives each its own seed, so match the deals.
        env.versus.episodes.games[0] = native.versus.episodes.games[index]
    rng, seen = np.random.default_rng(0), set()
    for _ in range(120):
        actions = random_actions(native.action_masks(), rng)
        actions[0] = DRAW if rng.random() < 0.1 else actions[0]
        *ours, our_infos = native.step(actions)
        *theirs, their_infos = sync.step(actions)
        assert same(ours, theirs)
        assert ours[0] in native.observation_space
        as_lists = DictInfoToList(native)._convert_info_to_list
        assert same(as_lists(our_infos), as_lists(their_infos))
        seen |= set(zip(np.sign(ours[1]), *ours[2:], strict=True))
    assert {
        (1, True, False),
        (-1, True, False),
        (0, episode == "round", episode == "match"),
    } <= seen


def test_a_list_of_seeds_gives_the_sync_environments_games():
    native, sync = (
        gymnasium.make_vec(ENV_ID, 16, mode, opponent=Steady())
        for mode in ("vector_entry_point", "sync")
    )
    assert same(native.reset(seed=list(range(5, 21)))[0], sync.reset(seed=5)[0])
    assert {view.first for view in native.call("view")} == {0, 1}


def test_gymnasiums_episode_statistics_count_the_rounds():
    envs = RecordEpisodeStatistics(gymnasium.make_vec(ENV_ID, 2, episode="round"))
    envs.reset(options={"decks": [QUICK_KNOCK], "first": 0})
    envs.step([TAKE, TAKE])
    infos = envs.step([gin_env.notation.parse_move("knock Kc"), DRAW])[-1]
    assert infos["episode"]["r"].tolist() == [15, -131]
    assert infos["illegal_action"].tolist() == [False, True]


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_reset_mask_does_what_it_does_in_the_sync_environment(mode):
    settings = {"opponent": Steady(), "episode": "round", "rules": "tiny"}
    native = gymnasium.make_vec(ENV_ID, 6, autoreset_mode=mode, **settings)
    sync = gymnasium.make_vec(ENV_ID, 6, "sync", {"autoreset_mode": mode}, **settings)
    native.reset(seed=list(range(6))), sync.reset(seed=0)
    rng, as_lists = np.random.default_rng(0), DictInfoToList(native)._convert_info_to_list
    for step in range(60):
        actions = random_actions(native.action_masks(), rng)
        ours, theirs = (env.step(actions)[:4] for env in (native, sync))
        assert same(ours, theirs)
        mask = ours[2] | ours[3] | (np.arange(6) == step % 6)
        seeds = list(range(step, step + 6)) if step % 3 == 0 else None
        ours, theirs = (
            env.reset(seed=seeds, options={"reset_mask": mask}) for env in (native, sync)
        )
        assert same(ours[0], theirs[0])
        assert same(as_lists(ours[1]), as_lists(theirs[1]))


def test_a_reset_mask_that_cannot_be_followed_is_refused():
    envs, mask = gymnasium.make_vec(ENV_ID, 2, autoreset_mode="Disabled"), np.array([True, False])
    with pytest.raises(GinError, match=r"reset\(\) first"):
        envs.reset(options={"reset_mask": mask})
    envs.reset(options={"first": 0})
    for wrong in [True, False], mask[:1], mask.astype(int), mask & False:
        with pytest.raises(GinError, match="reset_mask must be an array of 2 booleans"):
            envs.reset(options={"reset_mask": wrong})
    with pytest.raises(GinError, match="reset them all"):
        envs.reset(options={"reset_mask": mask, "scores": (1, 2)})
    envs.step([TAKE, DRAW])
    with pytest.raises(GinError, match="game 1 is over"):
        envs.step([0, 0])


@pytest.mark.filterwarnings("error")
def test_tianshous_keys_hold_the_same_observation():
    env, plain = gymnasium.make(ENV_ID, keys="tianshou"), gymnasium.make(ENV_ID)
    check_env(env)
    ours, usual = env.reset(seed=0)[0], plain.reset(seed=0)[0]
    assert same(ours, {"obs": usual["observation"], "mask": usual["action_mask"] > 0})
