"""The cost of moves in expected points, from a fixed budget of rollouts.

A small first stage finds how noisy and how costly each move looks, and only sets the sample sizes
of the second. The figures come from the second stage alone, so choosing where to look cannot bias
them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from gin_env.view import View

from .adviser import Adviser
from .rollouts import play_out
from .worlds import WorldSampler

BUDGET = 160_000
"""Decisions of the policy for one round."""
ERROR_RATE = 0.05
"""The chance that any of a review's intervals misses."""
PILOT_SHARE = 0.15
FEWEST_SAMPLES, MOST_SAMPLES = 48, 4096
FEWEST_PILOTS, MOST_PILOTS = 8, 96
FINEST_MARGIN = 0.5
"""In points. No work goes into an interval narrower than plus or minus this."""
WORLDS_AT_ONCE = 512
TYPICAL_WORK = 40
"""Decisions to play out both moves in one world, as guessed before the first stage."""


@dataclass(frozen=True)
class Question:
    """What did `played` cost beside `advised`? It holds a view, and so no hidden card."""

    view: View
    played: int
    advised: int


@dataclass(frozen=True)
class Cost:
    mean: float
    low: float
    high: float
    samples: int


def estimate_costs(
    policy: Adviser,
    questions: Sequence[Question],
    rng: np.random.Generator,
    budget: int = BUDGET,
    progress: Callable[[float], None] | None = None,
) -> list[Cost]:
    report = progress or (lambda _share: None)
    report(0.0)
    if not questions:
        report(1.0)
        return []
    samplers = [
        WorldSampler(each.view, policy.beliefs(each.view.data)[0], rng) for each in questions
    ]
    moves = np.array([(each.advised, each.played) for each in questions])
    seats = np.array([each.view.seat for each in questions])

    def run(
        sizes: NDArray[np.int64], start: float, end: float
    ) -> tuple[list[NDArray[np.float64]], NDArray[np.float64]]:
        """Each question's differences in points, and the decisions that one of them took."""
        # Interleaved, so that every batch is a like share of the work.
        order = np.argsort(
            np.concatenate([np.arange(size) / size for size in sizes]), kind="stable"
        )
        asked = np.repeat(np.arange(len(sizes)), sizes)[order]
        batches = np.array_split(np.arange(len(asked)), -(-len(asked) // WORLDS_AT_ONCE))
        differences, work = np.zeros(len(asked)), np.zeros(len(asked))
        for number, batch in enumerate(batches):
            batch = batch[np.argsort(asked[batch], kind="stable")]
            which = asked[batch]
            counts = np.bincount(which, minlength=len(sizes))
            worlds = np.concatenate([s.sample(n) for s, n in zip(samplers, counts, strict=True)])

            def on_step(share: float, number: int = number) -> None:
                report(start + (end - start) * (number + share) / len(batches))

            points, decisions = play_out(policy, worlds, moves[which], seats[which], rng, on_step)
            differences[batch], work[batch] = points[:, 0] - points[:, 1], decisions
        return [differences[asked == each] for each in range(len(sizes))], np.bincount(
            asked, work
        ) / sizes

    pilots = np.clip(
        PILOT_SHARE * budget / TYPICAL_WORK / len(questions), FEWEST_PILOTS, MOST_PILOTS
    )
    first, work = run(np.full(len(questions), int(pilots)), 0.0, PILOT_SHARE)
    z = NormalDist().inv_cdf(1 - ERROR_RATE / 2 / len(questions))
    sizes = share_out(budget - int(pilots) * work.sum(), _samples_wanted(first, z), work)
    second, _ = run(sizes, PILOT_SHARE, 1.0)
    report(1.0)
    return [_summarise(differences, z) for differences in second]


def _samples_wanted(pilots: list[NDArray[np.float64]], z: float) -> NDArray[np.float64]:
    means, spreads = np.mean(pilots, axis=1), np.std(pilots, axis=1, ddof=1)
    surely = np.abs(means) - spreads / np.sqrt(len(pilots[0]))
    margins = np.maximum(surely / 3, FINEST_MARGIN)
    return np.clip((z * spreads / margins) ** 2, 4 * FEWEST_SAMPLES, MOST_SAMPLES)


def share_out(
    budget: float, wanted: NDArray[np.float64], work: NDArray[np.float64]
) -> NDArray[np.int64]:
    """Sample sizes within the budget: all that is wanted, or else an equal cap for everyone."""
    caps = np.arange(FEWEST_SAMPLES, MOST_SAMPLES + 1)
    affordable = caps[np.minimum(caps[:, None], wanted) @ work <= budget]
    return np.minimum(wanted, affordable.max(initial=FEWEST_SAMPLES)).astype(np.int64)


def _summarise(differences: NDArray[np.float64], z: float) -> Cost:
    samples, mean = len(differences), float(differences.mean())
    student = z + (z**3 + z) / (4 * (samples - 1))  # Fisher's expansion of the t quantile
    margin = student * float(differences.std(ddof=1)) / samples**0.5
    return Cost(mean, mean - margin, mean + margin, samples)
