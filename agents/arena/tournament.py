"""Who plays whom: one agent against several, or everyone against everyone."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import combinations
from operator import add
from pathlib import Path
from typing import TypeAlias

# The intervals need SciPy. If it is missing, that should be told before the matches and not after.
import scipy.special  # noqa: F401

from gin_env.errors import GinError, whole_number
from gin_env.game.rules import RulesLike, resolve_rules

from ..registry import ENGINE_TIMEOUT, MAX_CONCURRENCY
from .entrants import names_and_specs, numbered_if_repeated
from .play.jobs import Job, Judge, Played
from .play.matches import group_blocks, plan_blocks
from .play.seating import Lineup
from .stats.sprt import Sprt
from .stats.standings import Standings
from .stats.statistics import MatchStats
from .workers import play_jobs

Progress: TypeAlias = Callable[[int, float, MatchStats], None]
"""Gets a pairing, how many matches' worth of it is done, and its results so far."""


class Tournament:
    """The first agent against each of the others, or with `round_robin` every pair of them.

    Each agent is `[LABEL=]SPEC`. `scores` are the first's and the second's as each match begins.
    `judge` rates the moves of each pairing's first agent.
    """

    def __init__(
        self,
        specs: Sequence[str],
        matches: int,
        rules: RulesLike = "standard",
        seed: int = 0,
        round_robin: bool = False,
        *,
        scores: Sequence[int] | None = None,
        sprt: Sprt | None = None,
        luck: bool = True,
        episode: str = "match",
        on_illegal: str = "stop",
        judge: Judge | None = None,
    ) -> None:
        if len(specs) < 2:
            raise GinError(f"a tournament needs two agents or more, not {len(specs)}")
        self.names, self.specs = names_and_specs(specs)
        if round_robin:
            self.names = numbered_if_repeated(self.names)
        self.rules, self.seed, self.round_robin = resolve_rules(rules), seed, round_robin
        self.sprt, self._luck, self._judge = sprt, luck, judge
        everyone = combinations(range(len(specs)), 2)
        self.pairings = [pair for pair in everyone if round_robin or pair[0] == 0]
        # Ratings pool the pairings as independent samples, so each needs deals of its own.
        # Otherwise all get the same deals, which makes their rows easier to compare.
        terms = scores, bool(sprt), episode, on_illegal
        self._blocks = [
            plan_blocks(matches, self.rules, seed, pairing * round_robin, *terms)
            for pairing in range(len(self.pairings))
        ]
        self.scores, self.episode = self._blocks[0][0].scores, self._blocks[0][0].episode
        if round_robin and self.scores[0] != self.scores[1]:
            raise GinError(
                "a round robin needs level scores, or the order of the agents would count"
            )
        self.matches = 2 * self._blocks[0][-1].pairs.stop
        """For each pairing: the number asked for, rounded up to whole pairs."""
        self._sheet = _ScoreSheet(self)

    def title(self, pairing: int) -> str:
        return " vs ".join(self.names[agent] for agent in self.pairings[pairing])

    def play(
        self,
        workers: int = 1,
        records: str | os.PathLike[str] | None = None,
        engine_timeout: float = ENGINE_TIMEOUT,
        progress: Progress | None = None,
        engine_log: str | os.PathLike[str] | None = None,
        concurrency: int | None = None,
    ) -> Standings:
        """`records` is a new or empty folder. If this raises, `standings` has what was played.

        The workers share `concurrency` calls to each Python function, or else make one each.
        """
        if workers < 1:
            raise GinError(f"workers must be 1 or more, not {workers}")
        calls = workers if concurrency is None else concurrency
        workers = min(workers, whole_number(calls, "concurrency", 1, MAX_CONCURRENCY))
        lineup = Lineup(self.specs, engine_timeout, engine_log, calls // workers)
        # The first pairing's agents are loaded at once in any case.
        lineup.check([spec for spec in dict.fromkeys(self.specs) if spec not in self.specs[:2]])
        if records is not None:
            _claim_folder(Path(records))
        jobs = []
        for pairing, (first, second) in enumerate(self.pairings):
            specs = self.specs[first], self.specs[second]
            names = self.names[first], self.names[second]
            slug = "-vs-".join(re.sub(r"\W+", "-", name)[-30:].strip("-") for name in names)
            folder = None if records is None else Path(records, f"{pairing + 1}-{slug}")
            # A sequential test looks after every block.
            groups = group_blocks(self._blocks[pairing], 1 if self.sprt else lineup.concurrency)
            terms = self._luck, folder, self._judge, not self.sprt
            jobs += [Job(pairing, specs, names, blocks, *terms) for blocks in groups]
        self._sheet = _ScoreSheet(self, progress)
        try:
            play_jobs(jobs, workers, lineup, self._sheet)
        finally:
            self._sheet.remove_surplus_records()
        if self._sheet.unsaved:
            raise self._sheet.unsaved
        return self.standings()

    def standings(self) -> Standings:
        rows = [
            (pair, self._sheet.so_far(pairing), self._sheet.over[pairing])
            for pairing, pair in enumerate(self.pairings)
        ]
        return Standings(
            self.names,
            self.specs,
            self.rules,
            self.seed,
            self.scores,
            self.matches,
            self.round_robin,
            self.sprt,
            results={pair: each.stats for pair, each, over in rows if over},
            unfinished={
                pair: each.stats for pair, each, over in rows if each.stats.pairs and not over
            },
            episode=self.episode,
            skills={pair: each.skill for pair, each, _ in rows if each.skill is not None},
        )


class _ScoreSheet:
    """It counts each pairing's blocks in order, so that no result depends on the workers' speed."""

    def __init__(self, tournament: Tournament, progress: Progress | None = None) -> None:
        self._matches, self._sprt, self._progress = tournament.matches, tournament.sprt, progress
        self.over = [False for _ in tournament.pairings]
        self.unsaved: GinError | None = None
        self._counted = [Played(MatchStats()) for _ in tournament.pairings]
        self._uncounted: dict[Job, float] = {}
        """How many matches' worth is done of each job that has begun."""
        self._early: dict[tuple[int, int], tuple[Job, Played]] = {}
        """By pairing and first pair, the results that wait for an earlier job's."""
        self._partial: dict[Job, Played] = {}

    def so_far(self, pairing: int) -> Played:
        """Every pair that finished. A sequential test holds only for those that it has counted."""
        rest = {} if self._sprt else self._partial | dict(self._early.values())
        others = (played for job, played in rest.items() if job.pairing == pairing)
        return reduce(_pooled, others, self._counted[pairing])

    def wants(self, job: Job) -> bool:
        return not self.over[job.pairing]

    def take_up(self, job: Job) -> None:
        self._uncounted[job] = 0

    def note_progress(self, job: Job, progress: float | Played) -> None:
        if isinstance(progress, Played):
            self._partial[job] = progress
        else:
            self._uncounted[job] = progress
            self._report(job.pairing)

    def note_result(self, job: Job, played: Played) -> None:
        pairing, self.unsaved = job.pairing, self.unsaved or played.unsaved
        self._uncounted[job] = played.stats.matches
        self._early[pairing, job.first_pair] = job, played
        self._partial.pop(job, None)
        while self.wants(job) and (pairing, self._counted[pairing].stats.pairs) in self._early:
            next_job, results = self._early.pop((pairing, self._counted[pairing].stats.pairs))
            del self._uncounted[next_job]
            self._counted[pairing] = _pooled(self._counted[pairing], results)
            total = self._counted[pairing].stats
            decided = self._sprt is not None and self._sprt.decision(total) is not None
            self.over[pairing] = decided or total.matches == self._matches
        self._report(pairing)

    def remove_surplus_records(self) -> None:
        """Other workers may have played on past the block that decided a sequential test."""
        for job in self._uncounted:
            for path in [] if self.wants(job) else job.record_paths().values():
                with suppress(OSError):
                    path.unlink()

    def _report(self, pairing: int) -> None:
        if self._progress:
            total = self._counted[pairing].stats
            begun = sum(done for job, done in self._uncounted.items() if job.pairing == pairing)
            done = self._matches if self.over[pairing] else total.matches + begun
            self._progress(pairing, done, total)


def _pooled(one: Played, other: Played) -> Played:
    skills = [each.skill for each in (one, other) if each.skill is not None]
    return Played(one.stats + other.stats, skill=reduce(add, skills) if skills else None)


def _claim_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        in_use = any(folder.iterdir())
    except OSError as error:
        raise GinError(f"cannot save records in {folder}: {error.strerror}") from None
    if in_use:
        raise GinError(f"{folder} is not empty; give a new folder for the records")
