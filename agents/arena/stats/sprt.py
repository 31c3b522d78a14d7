"""Wald's sequential test between two Elo differences, with the pair of matches as its unit."""

import math
from dataclasses import dataclass
from typing import Any, Literal

from gin_env.errors import GinError

from .ratings import ELO_PER_LOGIT
from .statistics import MatchStats

MAX_ELO = 1000


@dataclass(frozen=True)
class Sprt:
    """H0 says that the agent is `elo0` stronger than its opponent, and H1 says `elo1`."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    """The most that H1 may be accepted, of the runs in which H0 holds."""
    beta: float = 0.05
    """Likewise for accepting H0 when H1 holds."""

    def __post_init__(self) -> None:
        if not -MAX_ELO <= self.elo0 < self.elo1 <= MAX_ELO:
            raise GinError(
                f"--sprt needs ELO0 below ELO1, both from -{MAX_ELO} to {MAX_ELO}, "
                f"not {self.elo0:g} and {self.elo1:g}"
            )
        for name, rate in (("alpha", self.alpha), ("beta", self.beta)):
            if not 0 < rate < 0.5:
                raise GinError(f"--{name} must be above 0 and below 0.5, not {rate:g}")

    @property
    def bounds(self) -> tuple[float, float]:
        return math.log(self.beta / (1 - self.alpha)), math.log((1 - self.beta) / self.alpha)

    def log_likelihood_ratio(self, stats: MatchStats) -> float:
        """For pair scores that are about normal, with the likeliest variance under each side."""
        mean, variance = stats.smoothed_without_luck()
        spread = variance * (stats.pairs + 2)
        scores = (1 / (1 + math.exp(-elo / ELO_PER_LOGIT)) for elo in (self.elo0, self.elo1))
        null, other = (spread + (mean - score) ** 2 for score in scores)
        return stats.pairs / 2 * math.log(null / other)

    def decision(self, stats: MatchStats) -> Literal["H0", "H1"] | None:
        ratio, (low, high) = self.log_likelihood_ratio(stats), self.bounds
        return "H0" if ratio <= low else "H1" if ratio >= high else None

    def to_json(self, stats: MatchStats) -> dict[str, Any]:
        ratio = self.log_likelihood_ratio(stats)
        verdict = {"decision": self.decision(stats), "llr": ratio, "bounds": list(self.bounds)}
        return verdict | vars(self)
