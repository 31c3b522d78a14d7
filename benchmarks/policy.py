"""Whole decisions of a policy on one core: compiled, beside PyTorch in the same run.

Both sides go from view records to action ids. The ratios are medians over interleaved trials.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from positions import self_play

from gin_agents.learn.parallel.launch import prepare_process
from gin_agents.model.policy.agent import PolicyAgent, load_policy
from gin_agents.model.policy.batch import input_buffers
from gin_agents.model.policy.inference import read
from gin_env.core.state import Views
from gin_env.observations import cards

# By the size of a batch, the least ratio that is wanted.
TARGETS = {1: 5.0, 1024: 1.5}
POSITIONS = 2048
# PyTorch is fastest on parts that stay in the cache.
CHUNK = 256


def act_with_torch(policy: PolicyAgent, views: Views) -> np.ndarray:
    size, actions = min(len(views), CHUNK), []
    observations, buffers = np.empty((size, cards.SIZE), np.float32), input_buffers(size)
    for start in range(0, len(views), size):
        cards.encode_all(views[start : start + size], observations)
        reading = read(policy.player, observations, *buffers)
        actions.append(reading.slot_actions[np.arange(size), reading.probabilities.argmax(1)])
    return np.concatenate(actions)


def microseconds(act: Callable[[Views], np.ndarray], views: Views, size: int) -> float:
    started = time.perf_counter()
    for start in range(0, len(views), size):
        act(views[start : start + size])
    return (time.perf_counter() - started) / len(views) * 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", nargs="?", default="champion")
    parser.add_argument("--trials", type=int, default=15)
    args = parser.parse_args()
    prepare_process()
    policy = load_policy(args.policy)
    _, views = next(self_play(policy, policy, POSITIONS, seed=0))
    sides = partial(policy.act, rng=np.random.default_rng(0)), partial(act_with_torch, policy)
    print(f"the same move in {(sides[0](views) == sides[1](views)).sum()} of {len(views)}")
    short = False
    for size, target in TARGETS.items():
        times = np.array(
            [[microseconds(side, views, size) for side in sides] for _ in range(args.trials)]
        )
        ours, torch = np.median(times, 0)
        low, ratio, high = np.quantile(times[:, 1] / times[:, 0], (0, 0.5, 1))
        print(
            f"batch of {size}: {ours:.1f} µs a decision, PyTorch {torch:.1f}; {ratio:.2f} times "
            f"as fast ({low:.2f} to {high:.2f} over {args.trials} trials; target {target})"
        )
        short |= ratio < target
    return int(short)


if __name__ == "__main__":
    sys.exit(main())
