"""What a round is worth against an opponent who is not the policy's equal.

A favourite has more to lose than to gain. Paid as if between equals, it learns to win more points a
round by gambling for gin, and no more matches.
"""

import numpy as np
from numba import int64

from gin_env.core.jit import compiled
from gin_env.core.state import NOBODY
from gin_env.core.stepping import Integers, Reports

from ...model.dense import Floats
from ...model.value.equity import (
    MOST_POINTS,
    SCALE,
    Doubles,
    fill_uneven_equity,
    first_guess,
    reward,
)

EQUAL = -1
_FADE = 0.8


class Stakes:
    """A table of the chances of winning for each set of rules and each kind of opponent."""

    def __init__(self, targets: list[int], kinds: int) -> None:
        self._targets = np.array(targets)
        self._rounds, self._solved = np.zeros((2, len(targets), kinds, 2, MOST_POINTS + 1))
        """By rules, kind, winning seat and points: as they are now, and as last solved."""
        self._equity = np.zeros((len(targets), kinds, max(targets), max(targets), 2))
        self.solve()

    def lasting_arrays(self) -> dict[str, np.ndarray]:
        return {"stakes_rounds": self._rounds, "stakes_solved": self._solved}

    def update(self) -> None:
        self._solved[:] = self._rounds
        self._rounds *= _FADE
        self.solve()

    def solve(self) -> None:
        for variant, kind in np.ndindex(self._solved.shape[:2]):
            wins, losses = self._solved[variant, kind] + first_guess()
            fill_uneven_equity(
                wins, losses, int(self._targets[variant]), self._equity[variant, kind]
            )

    def pay(
        self, reports: Reports, variants: Integers, kinds: Integers, even: Doubles, rewards: Floats
    ) -> None:
        """Replace the rewards of the rounds that these moves ended. `even` is between equals."""
        _pay(reports, variants, kinds, self._targets, even, self._equity, self._rounds, rewards)


@compiled
def _pay(
    reports: Reports,
    variants: Integers,
    kinds: Integers,
    targets: Integers,
    even: Doubles,
    equities: Doubles,
    rounds: Doubles,
    rewards: Floats,
) -> None:
    for index in range(len(reports)):
        report, variant, kind = reports[index], variants[index], kinds[index]
        if kind == EQUAL or report.scorer == NOBODY:
            continue
        rounds[variant, kind, report.scorer, min(report.points, MOST_POINTS)] += 1
        equity, won = equities[variant, kind], report.points * (1 - 2 * report.scorer)
        own, other = int64(report.scores[0]), int64(report.scores[1])
        # Less is at stake in a lopsided pairing, so it counts for less.
        weight = equity[0, 0, SCALE] / even[variant, 0, 0, SCALE]
        paid = weight * reward(equity, targets[variant], own, other, won)
        rewards[index] = paid * (1 - 2 * report.mover)
