"""Train sb3-contrib's MaskablePPO against `simple`, then enter it in the arena.

pip install -e '.[sb3]'
python examples/maskable_ppo.py --steps 100000
gin-rummy evaluate py:examples/maskable_ppo.py:Trained random
"""

import argparse
from pathlib import Path

import gymnasium
import numpy as np
from safetensors.torch import load_file, save
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from torch.utils.tensorboard import SummaryWriter

import gin_env
from gin_agents import Agent, load
from gin_agents.arena import play_matches
from gin_env.core.state import Views
from gin_env.storage.files import write_atomically

# Only the weights are kept, because loading sb3's own zip files runs pickle.
WEIGHTS = Path("runs/maskable_ppo.safetensors")
EVALUATIONS = 8


def new_model(seed: int | None = None) -> MaskablePPO:
    envs = make_vec_env(lambda: gymnasium.make(gin_env.ENV_ID, episode="round"), n_envs=8)
    scaled = VecNormalize(envs, norm_obs=False)  # A round pays tens of points.
    return MaskablePPO(
        "MultiInputPolicy", scaled, n_steps=128, batch_size=256, n_epochs=4, seed=seed
    )


class Trained(Agent):
    def __init__(self, model: MaskablePPO | None = None) -> None:
        self.policy = (model or new_model()).policy
        if model is None:
            self.policy.load_state_dict(load_file(WEIGHTS))

    def act(self, views: Views, rng: np.random.Generator) -> np.ndarray:
        seen = gin_env.encode(views, "planes")
        return self.policy.predict(seen, deterministic=True, action_masks=seen["action_mask"])[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Train MaskablePPO against the simple bot.")
    parser.add_argument("--steps", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    model = new_model(args.seed)
    with SummaryWriter(str(WEIGHTS.with_suffix(".logs")), purge_step=0) as writer:
        while model.num_timesteps < args.steps:
            model.learn(max(args.steps // EVALUATIONS, 1), reset_num_timesteps=False)
            write_atomically(WEIGHTS, save(model.policy.state_dict()))
            stats = play_matches(Trained(model), load("simple"), 200, seed=model.num_timesteps)
            writer.add_scalar("against_simple/win_rate", stats.win_rate, model.num_timesteps)
            won = (
                f"won {stats.win_rate:.0%} of 200, at {stats.points_per_round:+.1f} points a round"
            )
            print(f"{model.num_timesteps:9,} steps; {won}")
    print(f"Saved {WEIGHTS}")


if __name__ == "__main__":
    main()
