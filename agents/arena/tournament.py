"""Who plays whom: one agent against several, or everyone against everyone."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from gin_env.errors import GinError
from gin_env.game.rules import Rules, RulesLike, resolve_rules

from ..registry import ENGINE_TIMEOUT
from .matches import plan_blocks
from .ratings import Rating, fit_ratings
from .statistics import MatchStats, interval_to_json
from .workers import Job, Progress, play_jobs

FORMAT = "gin-evaluation/1"
PREFERRED_ANCHOR = "simple"


class Tournament:
    """The first spec against each of the others, or with `round_robin` every pair of them."""

    def __init__(
        self,
        specs: Sequence[str],
        matches: int,
        rules: RulesLike = "standard",
        seed: int = 0,
        round_robin: bool = False,
    ) -> None:
        if len(specs) < 2:
            raise GinError(f"a tournament needs two agents or more, not {len(specs)}")
        self.specs, self.rules, self.seed = list(specs), resolve_rules(rules), seed
        self.round_robin = round_robin
        self.names = _numbered_if_repeated(specs) if round_robin else self.specs
        everyone = combinations(range(len(specs)), 2)
        self.pairings = [pair for pair in everyone if round_robin or pair[0] == 0]
        # Ratings pool the pairings as independent samples, so each needs deals of its own.
        # Otherwise all get the same deals, which makes their rows easier to compare.
        self._blocks = [
            plan_blocks(matches, self.rules, seed, series=pairing if round_robin else 0)
            for pairing in range(len(self.pairings))
        ]
        self.matches = 2 * self._blocks[0][-1].pairs.stop
        """For each pairing: the number asked for, rounded up to whole pairs."""

    def title(self, pairing: int) -> str:
        return " vs ".join(self.names[agent] for agent in self.pairings[pairing])

    def play(
        self,
        workers: int = 1,
        records: str | os.PathLike[str] | None = None,
        engine_timeout: float = ENGINE_TIMEOUT,
        progress: Progress = lambda pairing, matches: None,
    ) -> "Standings":
        """`records` is a new or empty folder, to get every match as a record."""
        if workers < 1:
            raise GinError(f"workers must be 1 or more, not {workers}")
        if records is not None:
            _claim_folder(Path(records))
        jobs = []
        for pairing, (first, second) in enumerate(self.pairings):
            specs = self.specs[first], self.specs[second]
            names = self.names[first], self.names[second]
            slug = "-vs-".join(re.sub(r"\W+", "-", name)[-40:].strip("-") for name in names)
            folder = None if records is None else Path(records, f"{pairing + 1}-{slug}")
            jobs += [Job(pairing, specs, names, block, folder) for block in self._blocks[pairing]]
        totals = play_jobs(jobs, workers, engine_timeout, progress)
        results = dict(zip(self.pairings, totals, strict=True))
        anchor = _choose_anchor(self.names, results) if self.round_robin else None
        return Standings(self.names, self.rules, self.seed, results, anchor)


@dataclass(frozen=True)
class Standings:
    names: Sequence[str]
    rules: Rules
    seed: int
    results: dict[tuple[int, int], MatchStats]
    """By places in `names`: the first agent's record against the second."""
    anchor: int | None
    """The agent rated 0, after a round robin."""

    def win_rate(self, agent: int, opponent: int) -> float:
        return _win_rate(self.results, agent, opponent)

    def ranking(self) -> list[tuple[int, Rating]]:
        """Each agent with its rating, strongest first. Empty unless this was a round robin."""
        ratings = [] if self.anchor is None else fit_ratings(self.results, self.anchor)
        return sorted(enumerate(ratings), key=lambda row: -row[1].elo)

    def to_json(self) -> dict[str, Any]:
        report: dict[str, Any] = {
            "format": FORMAT,
            "rules": self.rules.to_json(),
            "seed": self.seed,
            "results": [
                {"agent": self.names[first], "opponent": self.names[second], **stats.to_json()}
                for (first, second), stats in self.results.items()
            ],
        }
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


def _win_rate(results: dict[tuple[int, int], MatchStats], agent: int, opponent: int) -> float:
    if agent < opponent:
        return results[agent, opponent].win_rate
    return 1 - results[opponent, agent].win_rate


def _choose_anchor(names: Sequence[str], results: dict[tuple[int, int], MatchStats]) -> int:
    """`simple`, so that tables compare. Else the middle agent, which has both wins and losses."""
    if PREFERRED_ANCHOR in names:
        return names.index(PREFERRED_ANCHOR)
    agents = range(len(names))
    won = [
        sum(_win_rate(results, one, other) for other in agents if other != one) for one in agents
    ]
    return sorted(agents, key=won.__getitem__)[(len(names) - 1) // 2]


def _numbered_if_repeated(specs: Sequence[str]) -> list[str]:
    earlier = [list(specs[:place]).count(spec) for place, spec in enumerate(specs)]
    return [f"{spec} #{n + 1}" if n else spec for spec, n in zip(specs, earlier, strict=True)]


def _claim_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        in_use = any(folder.iterdir())
    except OSError as error:
        raise GinError(f"cannot save records in {folder}: {error.strerror}") from None
    if in_use:
        raise GinError(f"{folder} is not empty; give a new folder for the records")
