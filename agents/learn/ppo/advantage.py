"""Advantages for a zero-sum game, and the choice of which decisions to learn from."""

import numpy as np
from numpy.typing import NDArray

from ...model.policy.inputs import Floats


def estimate_advantages(
    rewards: Floats, carries: Floats, values: Floats, luck: Floats, gae_lambda: float
) -> Floats:
    """GAE along both seats' decisions, with the luck of each draw taken out.

    Arrays are by step and game, from the mover's side; `values` has one more step. A carry is 1 if
    the same seat moves next, -1 if the other does, and 0 if the round ended.
    """
    advantages = rewards + carries * values[1:] - values[:-1] - luck
    for step in reversed(range(len(rewards) - 1)):
        advantages[step] += gae_lambda * carries[step] * advantages[step + 1]
    return advantages


def choose_samples(
    advantages: Floats,
    probabilities: Floats,
    eligible: NDArray[np.bool_],
    count: int,
    rng: np.random.Generator,
) -> tuple[NDArray[np.int64], Floats]:
    """Pick `count` decisions, in random order, with weights that keep the gradient unbiased.

    Most moves are obvious, and a move played with probability near 1 has almost no gradient. So
    each is picked in proportion to the size that its gradient is likely to have.
    """
    size = (np.abs(advantages) + 0.5) * (1.01 - probabilities.astype(np.float64))
    size *= eligible + 1e-9
    # The largest are certain to be picked; the rest share what remains of the count.
    ordered = np.sort(size)[::-1][:count]
    remaining = size.sum() - ordered.cumsum() + ordered
    scales = (count - np.arange(count)) / remaining
    scale = scales[np.argmax(scales * ordered <= 1 + 1e-9)]
    inclusion = np.minimum(size * scale, 1)
    running = inclusion.cumsum()
    marks = (np.arange(count) + rng.random()) * (running[-1] / count)
    picked = rng.permutation(np.searchsorted(running, marks).clip(max=len(size) - 1))
    weights = eligible[picked] * count / (inclusion[picked] * max(eligible.sum(), 1))
    return picked, weights.astype(np.float32)
