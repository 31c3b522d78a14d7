"""Ways to drive the environments and compare what they give."""

import copy
import pickle

from gymnasium.utils.env_checker import data_equivalence
from support.driving import NoisyPlayer, deck_starting

OBSERVATIONS = ("planes", "history", "cards")
CLONES = (copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing)))

# The non-dealer takes the jack of spades and knocks with Kc, to win 15 points.
QUICK_KNOCK = deck_starting("As 2s 3s 7c 8c 9c Jd Jh 5d Kc 4s 5s Jc Qd Qh Qs 2d 9h 6h 3c Js")


def same(one, other):
    return data_equivalence(one, other, exact=True)


def noisy_turns(env, seed, limit=2**63):
    """Play an AEC environment, stopping with `(agent, move)` before each step."""
    player = NoisyPlayer(seed)
    for agent in env.agent_iter(limit):
        done = env.terminations[agent] or env.truncations[agent]
        move = None if done else player.move(env.view(agent))
        yield agent, move
        env.step(move)


def trace(env, seed, limit):
    return [(*turn, env.last()) for turn in noisy_turns(env, seed, limit)]


def random_actions(masks, rng):
    return (rng.random(masks.shape) * masks).argmax(axis=-1)
