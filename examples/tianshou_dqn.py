"""Train Tianshou's DQN on the small game `tiny`, against `simple`.

pip install -e '.[tianshou]'
python examples/tianshou_dqn.py
"""

import argparse

import gymnasium
import torch
from tianshou.algorithm import DQN
from tianshou.algorithm.modelfree.dqn import DiscreteQLearningPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, CollectStats, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OffPolicyTrainerParams
from tianshou.utils.net.common import Net

import gin_env

GAMES = 16


def new_env() -> gymnasium.Env:
    return gymnasium.make(gin_env.ENV_ID, rules="tiny", episode="round", keys="tianshou")


def new_dqn() -> DQN:
    net = Net(state_shape=(10, 4, 13), action_shape=108, hidden_sizes=[128, 128])
    actions = gymnasium.spaces.Discrete(108)
    policy = DiscreteQLearningPolicy(model=net, action_space=actions, eps_training=0.1)
    optimiser = AdamOptimizerFactory(lr=1e-3)
    return DQN(policy=policy, optim=optimiser, gamma=1.0, target_update_freq=100)


def train(steps: int, seed: int) -> list[float]:
    """Return the points a round before and after."""
    torch.manual_seed(seed)
    dqn, envs = new_dqn(), DummyVectorEnv([new_env] * GAMES)
    envs.seed(seed)

    def points() -> float:
        tester = Collector[CollectStats](dqn, envs)
        returns = tester.collect(n_episode=1000, reset_before_collect=True).returns
        print(f"{returns.mean():+.2f} ± {1.96 * returns.std() / len(returns) ** 0.5:.2f} a round")
        return float(returns.mean())

    before, buffer = points(), VectorReplayBuffer(steps, GAMES)
    settings = OffPolicyTrainerParams(
        training_collector=Collector[CollectStats](dqn, envs, buffer, exploration_noise=True),
        max_epochs=1,
        epoch_num_steps=steps,
        collection_step_num_env_steps=10 * GAMES,
        update_step_num_gradient_steps_per_sample=0.1,
    )
    dqn.run_training(settings)
    return [before, points()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train Tianshou's DQN against the simple bot.")
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--seed", type=int, default=0)
    train(**vars(parser.parse_args()))
