"""What a tournament has shown: its pairings' results, and after a round robin the ratings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from gin_env import __version__
from gin_env.game.rules import Rules

from .ratings import Rating, fit_ratings
from .sprt import Sprt
from .statistics import MatchStats, interval_to_json

FORMAT = "gin-evaluation/1"
PREFERRED_ANCHOR = "simple"

Results = dict[tuple[int, int], MatchStats]
"""For two indices into `names`, the first agent's results against the second."""


class Skill(Protocol):
    """A judgement of an agent's moves. Two add up to that of all their moves."""

    @property
    def text(self) -> str: ...
    def to_json(self) -> dict[str, Any]: ...
    def __add__(self, other: Self, /) -> Self: ...


@dataclass(frozen=True)
class Standings:
    names: Sequence[str]
    specs: Sequence[str]
    rules: Rules
    seed: int
    scores: tuple[int, int]
    matches: int
    """The most matches in each pairing."""
    round_robin: bool
    sprt: Sprt | None
    results: Results
    unfinished: Results
    """What was played of the other pairings, if the run was cut short."""
    episode: str = "match"
    skills: dict[tuple[int, int], Skill] = field(default_factory=dict)
    """The coach's rating of each pairing's first agent, if its moves were judged."""

    @property
    def episodes(self) -> str:
        return "matches" if self.episode == "match" else "rounds"

    @property
    def anchor(self) -> int | None:
        """The agent rated 0, after a whole round robin.

        It is `simple`, so that tables compare, or else the middle agent, which has wins and losses.
        """
        agents = range(len(self.names))
        if not self.round_robin or len(self.results) < math.comb(len(agents), 2):
            return None
        if PREFERRED_ANCHOR in (specs := [spec.strip().lower() for spec in self.specs]):
            return specs.index(PREFERRED_ANCHOR)
        won = [sum(self.win_rate(one, other) for other in agents if other != one) for one in agents]
        return sorted(agents, key=won.__getitem__)[(len(agents) - 1) // 2]

    def win_rate(self, agent: int, opponent: int) -> float:
        if agent < opponent:
            return self.results[agent, opponent].win_rate
        return 1 - self.results[opponent, agent].win_rate

    def ranking(self) -> list[tuple[int, Rating]]:
        """Each agent with its rating, strongest first. Empty unless there is an anchor."""
        ratings = [] if self.anchor is None else fit_ratings(self.results, self.anchor)
        return sorted(enumerate(ratings), key=lambda row: -row[1].elo)

    def conditions(self) -> str:
        start = ", from {} to {}".format(*self.scores) if any(self.scores) else ""
        most = f"{'at most ' if self.sprt else ''}{self.matches:,} {self.episodes} a pairing"
        preset, but, changes = self.rules.describe().partition(" with ")
        return f"{most}, {preset} rules{but}{changes}{start}, seed {self.seed}"

    def to_json(self) -> dict[str, Any]:
        report: dict[str, Any] = {
            "format": FORMAT,
            "version": __version__,
            "rules": self.rules.to_json(),
            "seed": self.seed,
        }
        if self.episode != "match":
            report["episode"] = self.episode
        if any(self.scores):
            report["scores"] = list(self.scores)
        if list(self.names) != list(self.specs):
            report["specs"] = dict(zip(self.names, self.specs, strict=True))
        report["results"] = self._rows(self.results)
        if self.unfinished:
            report["unfinished"] = self._rows(self.unfinished)
        if self.anchor is not None:
            report["anchor"] = self.names[self.anchor]
            report["ratings"] = [
                {
                    "agent": self.names[agent],
                    "rating": rating.elo,
                    "rating_ci": interval_to_json(rating.interval),
                }
                for agent, rating in self.ranking()
            ]
        return report

    def _rows(self, results: Results) -> list[dict[str, Any]]:
        return [
            {"agent": self.names[first], "opponent": self.names[second]}
            | stats.to_json()
            | ({"sprt": self.sprt.to_json(stats)} if self.sprt else {})
            | ({"skill": skill.to_json()} if (skill := self.skills.get((first, second))) else {})
            for (first, second), stats in results.items()
        ]
