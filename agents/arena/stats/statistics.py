"""Results and their 95% intervals.

The two matches on one deal are not independent, so the unit of every interval is the pair.
`MatchStats` holds only sums, so it stays one size.
"""

import math
from dataclasses import asdict, dataclass, field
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

DEALS, OWN_DRAWS, RIVAL_DRAWS, WHEN_AHEAD = range(4)
CONTROLS = 4
"""A match's luck, in wins, by its source. The last is all of it, weighted by the lead."""

_ONE, _HALF_WINS, _POINTS, _ROUNDS, _MARGIN = range(5)
_SCORE, _LUCK = 1, slice(2, None)
_SIDES = ("agent", "opponent")
_FOLDS = 8
# A few pairs' worth of the luck's variance, which keeps the slopes of a short run small.
_RIDGE = 0.05


def t_95(degrees: int) -> float:
    """Student's two-sided 95% point."""
    from scipy.special import stdtrit  # The library is built where SciPy is not installed.

    return float(stdtrit(degrees, 0.975))


def _within_95(centre: float, variance: float) -> Interval:
    margin = Z_95 * math.sqrt(variance)
    return max(0.0, min(centre - margin, 1.0)), min(1.0, max(centre + margin, 0.0))


def _smoothed(total: float, squares: float, pairs: int, extra: float) -> tuple[float, float]:
    count = pairs + 2 * extra
    mean = (total + extra) / count
    return float(mean), float(((squares + extra) / count - mean**2) / count)


@dataclass(frozen=True)
class LuckAdjusted:
    """The share of matches won, with the cards' luck taken out."""

    win_rate: float
    """Unbiased, so it is not held between 0 and 1."""
    win_rate_ci: Interval
    standard_error: float
    variance_ratio: float
    """How many times the matches the plain share needs, for an interval as narrow."""


@dataclass(frozen=True, eq=False)
class MatchStats:
    """An agent's results against one opponent. Add two to pool them."""

    moments: Counts = field(default_factory=lambda: np.zeros((5, 5), np.int64))
    """Over the pairs, the summed outer product of (1, half wins, net points, rounds, margin)."""
    results: Counts = field(default_factory=lambda: np.zeros(3, np.int64))
    """Matches lost, cut off and won."""
    endings: Counts = field(default_factory=lambda: np.zeros((2, ENDINGS), np.int64))
    """Rounds by who scored (agent, opponent) and how. Void ones are in the agent's row."""
    folds: NDArray[np.float64] = field(
        default_factory=lambda: np.zeros((_FOLDS, 2 + CONTROLS, 2 + CONTROLS))
    )
    """Like `moments`, of (1, share won, luck), for each of several sets of the pairs."""
    moves: Counts = field(default_factory=lambda: np.zeros(2, np.int64))
    """The decisions asked of the agent, and of the opponent."""
    illegal: Counts = field(default_factory=lambda: np.zeros(2, np.int64))
    """Those of `moves` that were forfeited or replaced."""

    @classmethod
    def from_matches(
        cls,
        results: Counts,
        points: Counts,
        rounds: Counts,
        endings: Counts,
        margins: Counts | None = None,
        luck: NDArray[np.float64] | None = None,
    ) -> "MatchStats":
        """Sum up matches, where 2i and 2i + 1 share their deals."""
        columns = (results, points, rounds, points if margins is None else margins)
        by_pair = [column.reshape(-1, 2).sum(1, np.int64) for column in columns]
        rows = np.stack([np.ones_like(by_pair[0]), *by_pair])
        stats = cls(rows @ rows.T, np.bincount(results, minlength=3), endings)
        if luck is not None:
            lucks = luck.reshape(-1, 2, CONTROLS).mean(1)
            pairs = np.column_stack([rows[_ONE], rows[_HALF_WINS] / 4, lucks])
            for fold in range(_FOLDS):
                stats.folds[fold] = np.einsum("pi,pj", pairs[fold::_FOLDS], pairs[fold::_FOLDS])
        return stats

    def __add__(self, other: "MatchStats") -> "MatchStats":
        return MatchStats(*(mine + vars(other)[name] for name, mine in vars(self).items()))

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
    def illegal_moves(self) -> int:
        return int(self.illegal.sum())

    @property
    def win_rate(self) -> float:
        return float(self.moments[_ONE, _HALF_WINS] / (2 * self.matches))

    def smoothed_win_rate(self, extra: float = 1.0) -> tuple[float, float]:
        """The rate and its variance after adding `extra` pairs won twice, and as many lost twice.

        Without them a clean sweep, or a run of split pairs, would claim to have no error at all.
        """
        total, squares = self.moments[_ONE, _HALF_WINS], self.moments[_HALF_WINS, _HALF_WINS]
        return _smoothed(total / 4, squares / 16, self.pairs, extra)

    @property
    def win_rate_ci(self) -> Interval:
        """Bonett and Price's adjusted Wald interval for paired outcomes."""
        return _within_95(*self.smoothed_win_rate())

    @property
    def luck_adjusted(self) -> LuckAdjusted | None:
        """None unless the luck of every match was measured."""
        if not self._has_luck:
            return None
        centre, variance = self.smoothed_without_luck()
        return LuckAdjusted(
            self._sums_without_luck()[0] / self.pairs,
            _within_95(centre, variance),
            math.sqrt(variance),
            self.smoothed_win_rate()[1] / variance,
        )

    def smoothed_without_luck(self) -> tuple[float, float]:
        """`smoothed_win_rate`, less the luck if that was measured."""
        if not self._has_luck:
            return self.smoothed_win_rate()
        return _smoothed(*self._sums_without_luck(), self.pairs, 1)

    @property
    def _has_luck(self) -> bool:
        return bool(0 < self.folds[:, _ONE, _ONE].sum() == self.pairs)

    def _sums_without_luck(self) -> tuple[float, float]:
        """The sum of the pairs' scores less their luck, and of the squares.

        How much the luck matters to these two agents is fitted for each fold on the other folds.
        A pair's slopes are thus independent of its luck, and what is taken off has a mean of zero.
        """
        others = self.folds.sum(0) - self.folds
        means = others[:, _ONE] / np.maximum(others[:, _ONE, _ONE, None], 1)
        centred = others - others[:, _ONE, :, None] * means[:, None]
        spreads = centred[:, _LUCK, _LUCK] + _RIDGE * np.eye(CONTROLS)
        weights = np.zeros(means.shape)
        weights[:, _SCORE] = 1
        weights[:, _LUCK] = -np.linalg.solve(spreads, centred[:, _LUCK, _SCORE, None])[..., 0]
        total = np.einsum("fi,fi", weights, self.folds[:, _ONE])
        return float(total), float(np.einsum("fi,fij,fj", weights, self.folds, weights))

    @property
    def points_per_round(self) -> float:
        """The agent's points less the opponent's, over all rounds, void ones included."""
        return int(self.moments[_ONE, _POINTS]) / self.rounds

    @property
    def points_per_round_ci(self) -> Interval:
        return self._ratio_ci(_POINTS, _ROUNDS)

    @property
    def final_margin(self) -> float:
        """The agent's final score less the opponent's in a match, with the tally's bonuses."""
        return int(self.moments[_ONE, _MARGIN]) / self.matches

    @property
    def final_margin_ci(self) -> Interval:
        low, high = self._ratio_ci(_MARGIN, _ONE)
        return low / 2, high / 2

    def _ratio_ci(self, top: int, bottom: int) -> Interval:
        """The delta method for a ratio of means. One pair gives no bounds."""
        if self.pairs < 2:
            return -math.inf, math.inf
        total = int(self.moments[_ONE, bottom])
        rate = int(self.moments[_ONE, top]) / total
        residual, both = np.array([1.0, -rate]), np.ix_([top, bottom], [top, bottom])
        squares = max(0.0, residual @ self.moments[both] @ residual)
        margin = t_95(self.pairs - 1) * math.sqrt(squares * self.pairs / (self.pairs - 1)) / total
        return rate - margin, rate + margin

    def to_json(self) -> dict[str, Any]:
        agent, opponent = (
            {kind.value: count for kind, count in zip(Ending, row[:VOID], strict=False)}
            for row in self.endings.tolist()
        )
        report = {
            "matches": self.matches,
            "wins": int(self.results[WON]),
            "losses": int(self.results[LOST]),
            "cut_off": self.cut_off,
            "win_rate": self.win_rate,
            "win_rate_ci": list(self.win_rate_ci),
            "points_per_round": self.points_per_round,
            "points_per_round_ci": interval_to_json(self.points_per_round_ci),
            "final_margin": self.final_margin,
            "final_margin_ci": interval_to_json(self.final_margin_ci),
            "rounds": self.rounds,
            "endings": {"agent": agent, "opponent": opponent, "void": int(self.endings[0, VOID])},
            "illegal_moves": self.illegal_moves,
            "illegal_moves_by": dict(zip(_SIDES, self.illegal.tolist(), strict=True)),
            "moves_by": dict(zip(_SIDES, self.moves.tolist(), strict=True)),
        }
        if adjusted := self.luck_adjusted:
            report["luck_adjusted"] = asdict(adjusted) | {"win_rate_ci": [*adjusted.win_rate_ci]}
        return report


def interval_to_json(interval: Interval) -> list[float | None]:
    """JSON has no infinity, so an open end is null."""
    return [end if math.isfinite(end) else None for end in interval]
