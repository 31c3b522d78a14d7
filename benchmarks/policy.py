"""A policy's time for one decision, and how well it predicts the rival's hidden cards.

The policy plays itself. Beliefs are scored at every decision, over the cards that the mover has
not seen, beside a uniform guess. Intervals are 95%, from resampling whole matches.
"""

import argparse
import sys
import time

import numpy as np
import torch

import gin_agents
from gin_agents.learn.monitor import log_loss
from gin_agents.model.agent import load_policy
from gin_env import Game, View
from gin_env.game.notation import parse_cards

BINS = 10
MOST_MILLISECONDS = 2.0


def ratio_with_interval(sums: np.ndarray, counts: np.ndarray) -> str:
    """Both arrays have one entry a match."""
    picks = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    resampled = sums[picks].sum(1) / counts[picks].sum(1).clip(1)
    low, high = np.quantile(resampled, (0.025, 0.975))
    return f"{sums.sum() / counts.sum():.3f} ({low:.3f} to {high:.3f})"


def milliseconds(agent: gin_agents.Agent, views: list[View]) -> np.ndarray:
    times = []
    for view in views:
        started = time.perf_counter()
        agent.choose(view)
        times.append(time.perf_counter() - started)
    return np.array(times[1:]) * 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", nargs="?", default="champion")
    parser.add_argument("--matches", type=int, default=300)
    args = parser.parse_args()
    torch.set_num_threads(1)
    policy, rng = load_policy(args.policy), np.random.default_rng(0)

    games = {seed: Game(seed=seed) for seed in range(args.matches)}
    model_loss, uniform_loss = np.zeros((2, args.matches))
    guesses, expected, held = np.zeros((3, args.matches, BINS))
    timed: list[View] = []
    while games := {seed: game for seed, game in games.items() if not game.is_over}:
        views = [game.view(game.to_move or 0) for game in games.values()]
        batch = np.concatenate([view.data for view in views])
        timed += views[:10]
        turns = zip(
            games.items(), views, policy.beliefs(batch), policy.act(batch, rng), strict=True
        )
        for (seed, game), view, beliefs, action in turns:
            unseen, rival = view.unseen, game.view(1 - view.seat).hand
            chances, truths = beliefs[parse_cards(unseen)], np.array([c in rival for c in unseen])
            model_loss[seed] += log_loss(chances, truths).sum()
            uniform_loss[seed] += log_loss(truths.mean(), truths).sum()
            bins = (chances * BINS).astype(int).clip(max=BINS - 1)
            for tally, weights in ((guesses, None), (expected, chances), (held, truths)):
                tally[seed] += np.bincount(bins, weights, BINS)
            game.play(action)

    print(f"{args.matches} matches, {guesses.sum():,.0f} guesses")
    print(f"log-loss a card: {ratio_with_interval(model_loss, guesses.sum(1))}")
    print(f"uniform guess:   {ratio_with_interval(uniform_loss, guesses.sum(1))}")
    for band in np.flatnonzero(guesses.sum(0)):
        count = guesses[:, band].sum()
        truth = ratio_with_interval(held[:, band], guesses[:, band])
        print(f"said {expected[:, band].sum() / count:.3f}, held {truth}, {count:,.0f} guesses")

    ours, peer = milliseconds(policy, timed), milliseconds(gin_agents.load("expert"), timed)
    median, slow = np.quantile(ours, (0.5, 0.99))
    print(
        f"one decision, of {len(ours):,}: median {median:.2f} ms, 99th percentile {slow:.2f} ms "
        f"(target {MOST_MILLISECONDS:g} ms); {median / np.median(peer):.1f} times expert's"
    )
    return int(median > MOST_MILLISECONDS)


if __name__ == "__main__":
    sys.exit(main())
