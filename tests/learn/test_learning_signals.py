"""The learning signal: rewards, advantages, luck, and which decisions are learnt from."""

import numpy as np
import pytest
import torch
from support.driving import noisy_positions
from support.stakes import solved

import gin_agents
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.learn.optimiser import Optimiser
from gin_agents.learn.parallel.ranks import Ranks
from gin_agents.learn.ppo import choose_samples, estimate_advantages
from gin_agents.model.stakes import payoff
from gin_agents.model.value.facts import FACTS, write_facts
from gin_agents.model.value.luck import LUCK_FEATURES, write_luck
from gin_env import PRESETS, Game, Phase, Rules


def test_rewards_are_zero_sum_and_points_past_the_target_are_worth_almost_nothing():
    def reward(scores, points):
        return payoff(solved(Rules(), scores)[0], 0, float(points))

    assert reward((20, 70), 30) == pytest.approx(-reward((70, 20), -30))
    assert reward((95, 40), 5) == pytest.approx(reward((95, 40), 60), rel=0.01)
    assert reward((0, 0), 60) > reward((0, 0), 5) > 0


def test_a_result_reaches_both_seats_with_opposite_signs_and_not_the_next_round():
    # One seat draws and discards; the other draws and knocks; then a new round begins.
    rewards = np.float32([[0], [0], [0], [2], [0]])
    carries = np.float32([[1], [-1], [1], [0], [1]])
    values, luck = np.zeros((6, 1), np.float32), np.zeros((5, 1), np.float32)
    assert estimate_advantages(rewards, carries, values, luck, 1).ravel().tolist() == [
        -2,
        -2,
        2,
        2,
        0,
    ]
    luck[2] = 1.5
    halved = estimate_advantages(rewards, carries, values, luck, 0.5).ravel()
    assert halved.tolist() == [0.125, 0.25, -0.5, 2, 0]


def test_luck_averages_to_zero_and_the_critic_ignores_the_order_of_the_stock():
    game, draws, stakes = Game(seed=3), 0, solved(Rules())[0]
    for _ in noisy_positions(game, 3, 60):
        view = game.view(game.to_move)
        if view.phase != Phase.DRAW:
            continue
        copy, size = game.state.copy()[0], view.stock_size
        luck = np.zeros((size, LUCK_FEATURES), np.float32)
        facts = np.zeros((size, FACTS), np.float32)
        for turn in range(size):
            copy["deck"][-size:] = np.roll(copy["deck"][-size:], 1)
            write_luck(copy, stakes, luck[turn])
            write_facts(copy, stakes, facts[turn])
        assert np.abs(luck.mean(0)).max() < 1e-5 < np.abs(luck).max()
        assert (facts == facts[0]).all()
        draws += 1
    assert draws > 20


def test_weighted_samples_estimate_the_mean_over_all_eligible_decisions():
    rng = np.random.default_rng(0)
    advantages, probabilities = rng.normal(size=400), rng.random(400) ** 0.3
    eligible = rng.random(400) < 0.7
    gradient = (1 + advantages) * (1 - probabilities)
    estimates = []
    for _ in range(400):
        picked, weights = choose_samples(advantages, probabilities, eligible, 100, rng)
        assert eligible[picked].all()
        estimates.append((weights * gradient[picked]).mean())
    assert np.mean(estimates) == pytest.approx(gradient[eligible].mean(), rel=0.01)


def test_a_share_of_one_learns_from_every_decision_once():
    rng = np.random.default_rng(0)
    picked, weights = choose_samples(
        rng.normal(size=50), rng.random(50), np.ones(50, bool), 50, rng
    )
    assert sorted(picked) == list(range(50))
    assert weights == pytest.approx(1)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_each_hidden_layers_step_is_its_own_gradient_orthogonalised(dtype):
    layers = torch.nn.ModuleList(torch.nn.Linear(*shape) for shape in [(8, 24), (40, 8), (30, 5)])
    optimiser, generator = Optimiser(layers, dtype), torch.Generator().manual_seed(0)
    gradients = [
        size * torch.randn(each.weight.shape, generator=generator)
        for size, each in zip([1, 100, 0.01], layers, strict=True)
    ]
    optimiser.weights.zero_()
    for layer, gradient in zip(layers, gradients, strict=True):
        layer.weight.grad.copy_(gradient)
    optimiser.step(learning_rate=1, weight_decay=0)
    for layer, gradient in zip(layers, gradients, strict=True):
        left, _, right = torch.linalg.svd(gradient, full_matrices=False)
        step = layer.weight / (0.3 * max(gradient.shape) ** 0.5)
        assert torch.linalg.matrix_norm(step + left @ right, 2) < 0.35


def test_every_preset_and_short_matches_train_together():
    rules = [*PRESETS, {"target_score": 5, "stock_reserve": 0, "knock_limit": 60}]
    learner = Learner(Config().updated({"games": 32, "horizon": 192, "rules": rules}), Ranks())
    assert np.isfinite(list(learner.iterate(0).values())).all()
    assert learner.selfplay.endings.sum() >= 32
    assert np.abs(learner.ppo.rollout.rewards).max() > 0


def test_lookahead_values_only_the_policys_own_moves_against_sound_rivals():
    pool = {"champion-1": 1, "styles": 1}
    config = Config(games=64, horizon=8, lookahead=1.0, opponents=pool)
    learner = Learner(config, Ranks(), gin_agents.load("champion-1"))
    rollout, sound = learner.ppo.rollout, learner.pool.plays("champion-1")
    learner.iterate(0)
    weighed = rollout.lookahead_advantages.any(2)
    assert weighed[rollout.is_learner & sound].mean() > 0.5
    assert not weighed[~(rollout.is_learner & sound)].any()
    assert (rollout.lookahead_advantages * rollout.probabilities).sum(2) == pytest.approx(
        0, abs=1e-5
    )


def test_each_reward_pays_for_the_same_rounds_in_its_own_way():
    simple = gin_agents.load("simple")

    def play(reward):
        learner = Learner(Config(games=16, reward=reward, opponent="simple"), Ranks(), simple)
        selfplay, (paid, points) = learner.selfplay, np.zeros((2, 60, 16), np.float32)
        for step in range(60):
            selfplay.observe()
            options, movers = learner.policy.read(0, selfplay), selfplay.views["seat"].copy()
            done = selfplay.step(options, simple.act(selfplay.views, np.random.default_rng(0)))
            result = selfplay.games["result"]
            won = np.where(result["winner"] == movers, 1, -1) * result["points"]
            paid[step], points[step] = done.rewards, won * (done.carries == 0)
        return paid, points

    paid, points = play("points")
    assert np.count_nonzero(points) > 16
    assert paid == pytest.approx(points / 25)
    assert (play("round")[0] == np.sign(points)).all()
    assert (np.sign(play("match")[0]) == np.sign(points)).all()


def test_random_rules_take_their_share_of_matches_and_never_change_within_one():
    settings = {"rules": [{"target_score": 5}], "random_rules": 0.5, "opponent": "simple"}
    config = Config(games=256, horizon=1, minibatches=1, card_width=4).updated(settings)
    learner = Learner(config, Ranks(), gin_agents.load("simple"))
    games, changes = learner.selfplay.games, 0
    listed = games["table"]["rules"] == config.rules[0].to_record()
    assert listed.mean() == pytest.approx(0.5, abs=0.1)
    for _ in range(60):
        before = games["table"]["rules"].copy()
        learner.ppo.collect()
        changed = games["table"]["rules"] != before
        assert not (games["rounds"] | games["table"]["moves"])[changed].any()
        assert (learner.selfplay.stakes["target"] == games["table"]["rules"]["target_score"]).all()
        changes += changed.sum()
    assert changes > 20
