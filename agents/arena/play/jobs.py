"""Blocks of matches as a piece of work, which any process can play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from pathlib import Path
from typing import NamedTuple

from gin_env.errors import GinError
from gin_env.game.record import Record

from ..stats.standings import Skill
from ..stats.statistics import MatchStats
from .referee import Block, Referee, play_together
from .seating import Seating

Judge = Callable[[Record, int], Skill]
"""Rates one seat's play in a match."""


class Played(NamedTuple):
    stats: MatchStats
    unsaved: GinError | None = None
    """Why a record could not be saved. The results stand all the same."""
    skill: Skill | None = None


@dataclass(frozen=True)
class Job:
    pairing: int
    specs: tuple[str, str]
    names: tuple[str, str]
    blocks: tuple[Block, ...]
    luck: bool
    records: Path | None
    judge: Judge | None = None
    counts_in_part: bool = True
    """Whether the pairs that finished are reported if the job is cut short."""

    @property
    def first_pair(self) -> int:
        return self.blocks[0].pairs.start

    def record_paths(self) -> dict[int, Path]:
        """By the number of the match. Empty if no records are kept."""
        if self.records is None:
            return {}
        numbers = (number for block in self.blocks for number in block.match_numbers)
        return {number: self.records / f"{number:06}.json" for number in numbers}

    def play(self, seating: Seating, report: Callable[[float | Played], None]) -> Played:
        """`report` gets how many matches' worth is done, and the finished pairs if it fails."""
        agents = seating.agents(self.pairing, self.blocks[0].series, self.specs, self.names)
        referees = [Referee(block, agents, self.names) for block in self.blocks]
        try:
            play_together(referees, report)
        except BaseException as error:
            if self.counts_in_part and (stats := self._stats(referees)).pairs:
                report(Played(stats))  # At once, since there may be no time for the rest.
                judge = None if isinstance(error, KeyboardInterrupt) else self.judge
                report(self._wrap_up(referees, stats, judge))
            raise
        stats = self._stats(referees)
        if self.counts_in_part and (self.judge or self.records):
            report(Played(stats))
        return self._wrap_up(referees, stats, self.judge)

    def _stats(self, referees: Sequence[Referee]) -> MatchStats:
        return sum((referee.stats(self.luck) for referee in referees), MatchStats())

    def _wrap_up(
        self, referees: Sequence[Referee], stats: MatchStats, judge: Judge | None
    ) -> Played:
        """Judge and save the finished pairs. The agent has seat 0 in matches of odd number."""
        skill, paths = None, self.record_paths()
        if judge:
            skills = (judge(record, 1 - number % 2) for number, record in _records(referees))
            skill = reduce(add, skills)
        try:
            for number, record in _records(referees) if paths else ():
                record.save(paths[number])
        except GinError as error:
            return Played(stats, error, skill)
        return Played(stats, None, skill)


def _records(referees: Sequence[Referee]) -> Iterator[tuple[int, Record]]:
    """Each match of a finished pair, with its number."""
    for referee in referees:
        for index in referee.finished().tolist():
            yield referee.block.match_numbers[index], referee.record(index)
