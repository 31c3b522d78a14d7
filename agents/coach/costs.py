"""The cost of moves in expected points, from a fixed budget of rollouts.

A small first stage finds how noisy and how costly each move looks, and only sets the sample sizes
of the second. The figures come from the second stage alone, so choosing where to look cannot bias
them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from gin_env.game.view import View

from .adviser import Adviser
from .rollouts import Progress, play_out
from .worlds import WorldSampler

BUDGET = 150_000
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
    progress: Progress | None = None,
) -> list[Cost]:
    report = progress or (lambda _share: None)
    if not questions:
        report(1.0)
        return []
    trials = _Trials(policy, rng)
    for question in questions:
        report(0.0)  # Fitting a sampler takes a moment, and the caller may want to cancel.
        trials.add(question)
    affordable = PILOT_SHARE * budget / TYPICAL_WORK / len(questions)
    pilots = np.full(len(questions), np.clip(affordable, FEWEST_PILOTS, MOST_PILOTS), np.int64)
    first, work = trials.run(pilots, _part_of(report, 0, PILOT_SHARE))
    # Bonferroni: each comparison gets an equal share of the error rate.
    z = NormalDist().inv_cdf(1 - ERROR_RATE / 2 / len(questions))
    sizes = _share_out(budget - float(pilots @ work), _samples_wanted(first, z), work)
    second, _ = trials.run(sizes, _part_of(report, PILOT_SHARE, 1))
    report(1.0)
    return [_summarise(differences, z) for differences in second]


def _part_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda share: progress(start + (end - start) * share)


class _Trials:
    def __init__(self, policy: Adviser, rng: np.random.Generator) -> None:
        self._policy, self._rng = policy, rng
        self._samplers: list[WorldSampler] = []
        self._moves: list[tuple[int, int]] = []

    def add(self, question: Question) -> None:
        self._samplers.append(WorldSampler(self._policy, question.view, self._rng))
        self._moves.append((question.advised, question.played))

    def run(
        self, sizes: NDArray[np.int64], progress: Progress
    ) -> tuple[list[NDArray[np.float64]], NDArray[np.float64]]:
        """For each question, its cost in this many new worlds, and the mean decisions a world."""
        asked = np.repeat(np.arange(len(sizes)), sizes)
        costs, decisions = np.zeros(len(asked)), np.zeros(len(asked))
        batches = -(-len(asked) // WORLDS_AT_ONCE)
        for number in range(batches):
            # Strided, so that every batch is a like share of the work.
            batch = slice(number, None, batches)
            counts = zip(self._samplers, np.bincount(asked[batch]).tolist(), strict=False)
            worlds = np.concatenate([sampler.sample(count) for sampler, count in counts])
            part = _part_of(progress, number / batches, (number + 1) / batches)
            moves = np.array(self._moves)[asked[batch]]
            points, decisions[batch] = play_out(self._policy, worlds, moves, self._rng, part)
            costs[batch] = points[:, 0] - points[:, 1]
        return np.split(costs, sizes.cumsum()[:-1]), np.bincount(asked, decisions) / sizes


def _samples_wanted(pilots: list[NDArray[np.float64]], z: float) -> NDArray[np.float64]:
    """Enough for a margin of a third of the cost, so that an obvious blunder takes few."""
    means, spreads = np.mean(pilots, axis=1), np.std(pilots, axis=1, ddof=1)
    surely = np.abs(means) - spreads / np.sqrt(len(pilots[0]))
    margins = np.maximum(surely / 3, FINEST_MARGIN)
    return np.clip((z * spreads / margins) ** 2, 4 * FEWEST_SAMPLES, MOST_SAMPLES)


def _share_out(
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
