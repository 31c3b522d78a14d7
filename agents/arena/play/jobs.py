"""Blocks of matches as a piece of work, and the agents that a process needs for it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import reduce
from operator import add
from pathlib import Path
from typing import NamedTuple

from gin_env.errors import GinError
from gin_env.game.record import Record

from ...agent import Agent
from ...registry import load_on_one_thread
from ..stats.standings import Skill
from ..stats.statistics import MatchStats
from .referee import Block, Referee, play_together

Judge = Callable[[Record, int], Skill]
"""Rates one seat's play in a match."""


@dataclass(frozen=True)
class Lineup:
    specs: Sequence[str]
    engine_timeout: float
    engine_log: str | os.PathLike[str] | None
    concurrency: int = 1

    @contextmanager
    def loaded(self) -> Iterator[dict[str, Agent]]:
        with ExitStack() as stack:
            options = self.engine_timeout, self.engine_log, self.concurrency
            yield {
                spec: stack.enter_context(load_on_one_thread(spec, *options))
                for spec in dict.fromkeys(self.specs)
            }


class Played(NamedTuple):
    stats: MatchStats
    unsaved: GinError | None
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

    @property
    def first_pair(self) -> int:
        return self.blocks[0].pairs.start

    def record_paths(self) -> list[Path]:
        if self.records is None:
            return []
        numbers = (number for block in self.blocks for number in block.match_numbers)
        return [self.records / f"{number:06}.json" for number in numbers]

    def play(self, agents: dict[str, Agent], progress: Callable[[float], None]) -> Played:
        seated = [agents[spec] for spec in self.specs]
        referees = [Referee(block, seated, self.names) for block in self.blocks]
        play_together(referees, progress)
        stats, skill = sum((each.stats(self.luck) for each in referees), MatchStats()), None
        if self.judge:
            records = enumerate(_records(referees))
            skill = reduce(add, (self.judge(record, index % 2) for index, record in records))
        try:
            for path, record in zip(self.record_paths(), _records(referees), strict=False):
                record.save(path)
        except GinError as error:
            return Played(stats, error, skill)
        return Played(stats, None, skill)


def _records(referees: Sequence[Referee]) -> Iterator[Record]:
    return (referee.record(index) for referee in referees for index in range(len(referee)))
