"""Results and their 95% intervals.

The two matches on one deal are not independent, so the unit of every interval is the pair.
`MatchStats` holds whole-number sums: it stays one size, and adds up the same in any order.
"""

import math
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gin_env.core.state import ENDINGS, VOID
from gin_env.game.outcome import Ending

Interval: TypeAlias = tuple[float, float]
Counts: TypeAlias = NDArray[np.int64]

Z_95 = 1.959964
LOST, CUT_OFF, WON = range(3)
"""A match's result for the agent, which is also its worth in half wins."""

_ONE, _HALF_WINS, _POINTS, _ROUNDS = range(4)
_SMALL_SAMPLE_T_95 = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764, 5: 2.5706}


def t_95(degrees: int) -> float:
    """Student's two-sided 95% point. From 6 degrees on, the series is right to 0.1%."""
    if degrees in _SMALL_SAMPLE_T_95:
        return _SMALL_SAMPLE_T_95[degrees]
    return Z_95 + 2.37227 / degrees + 2.82250 / degrees**2 + 2.55585 / degrees**3


@dataclass(frozen=True, eq=False)
class MatchStats:
    """An agent's results against one opponent. Add two to pool them."""

    moments: Counts = field(default_factory=lambda: np.zeros((4, 4), np.int64))
    """Over the pairs, the summed outer product of (1, half wins, net points, rounds)."""
    results: Counts = field(default_factory=lambda: np.zeros(3, np.int64))
    """Matches lost, cut off and won."""
    endings: Counts = field(default_factory=lambda: np.zeros((2, ENDINGS), np.int64))
    """Rounds by who scored (agent, opponent) and how. Void ones are in the agent's row."""

    @classmethod
    def from_matches(
        cls, results: Counts, points: Counts, rounds: Counts, endings: Counts
    ) -> "MatchStats":
        """Sum up matches, where 2i and 2i + 1 share their deals."""
        by_pair = [column.reshape(-1, 2).sum(1, np.int64) for column in (results, points, rounds)]
        rows = np.stack([np.ones_like(by_pair[0]), *by_pair])
        return cls(rows @ rows.T, np.bincount(results, minlength=3), endings)

    def __add__(self, other: "MatchStats") -> "MatchStats":
        return MatchStats(
            self.moments + other.moments, self.results + other.results, self.endings + other.endings
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MatchStats) and all(
            np.array_equal(mine, vars(other)[name]) for name, mine in vars(self).items()
        )

    def __repr__(self) -> str:
        lost, cut_off, won = self.results
        return f"MatchStats(wins={won}, losses={lost}, cut_off={cut_off})"

    @property
    def pairs(self) -> int:
        return int(self.moments[_ONE, _ONE])

    @property
    def matches(self) -> int:
        return 2 * self.pairs

    @property
    def cut_off(self) -> int:
        """Matches that reached `max_rounds`. Each counts as half a win."""
        return int(self.results[CUT_OFF])

    @property
    def rounds(self) -> int:
        return int(self.moments[_ONE, _ROUNDS])

    @property
    def win_rate(self) -> float:
        return float(self.moments[_ONE, _HALF_WINS] / (2 * self.matches))

    def smoothed_win_rate(self, extra: float = 1.0) -> tuple[float, float]:
        """The rate and its variance after adding `extra` pairs won twice, and as many lost twice.

        Without them a clean sweep, or a run of split pairs, would claim to have no error at all.
        """
        pairs = self.pairs + 2 * extra
        mean = (self.moments[_ONE, _HALF_WINS] / 4 + extra) / pairs
        mean_square = (self.moments[_HALF_WINS, _HALF_WINS] / 16 + extra) / pairs
        return float(mean), float((mean_square - mean**2) / pairs)

    @property
    def win_rate_ci(self) -> Interval:
        """Bonett and Price's adjusted Wald interval for paired outcomes."""
        centre, variance = self.smoothed_win_rate()
        margin = Z_95 * math.sqrt(variance)
        return max(0.0, centre - margin), min(1.0, centre + margin)

    @property
    def points_per_round(self) -> float:
        """The agent's points less the opponent's, over all rounds, void ones included."""
        return int(self.moments[_ONE, _POINTS]) / self.rounds

    @property
    def points_per_round_ci(self) -> Interval:
        """The delta method for a ratio of means. One pair gives no bounds."""
        if self.pairs < 2:
            return -math.inf, math.inf
        rate = self.points_per_round
        residual = np.array([1.0, -rate])
        squares = max(0.0, residual @ self.moments[_POINTS:, _POINTS:] @ residual)
        error = math.sqrt(squares * self.pairs / (self.pairs - 1)) / self.rounds
        margin = t_95(self.pairs - 1) * error
        return rate - margin, rate + margin

    def to_json(self) -> dict[str, Any]:
        agent, opponent = (
            {kind.value: count for kind, count in zip(Ending, row[:VOID], strict=False)}
            for row in self.endings.tolist()
        )
        return {
            "matches": self.matches,
            "wins": int(self.results[WON]),
            "losses": int(self.results[LOST]),
            "cut_off": self.cut_off,
            "win_rate": self.win_rate,
            "win_rate_ci": list(self.win_rate_ci),
            "points_per_round": self.points_per_round,
            "points_per_round_ci": interval_to_json(self.points_per_round_ci),
            "rounds": self.rounds,
            "endings": {"agent": agent, "opponent": opponent, "void": int(self.endings[0, VOID])},
        }


def interval_to_json(interval: Interval) -> list[float | None]:
    """JSON has no infinity, so an open end is null."""
    return [end if math.isfinite(end) else None for end in interval]
