"""A block of matches as a piece of work, and the agents that a process needs for it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gin_env.errors import GinError

from ...agent import Agent
from ...registry import load_on_one_thread
from ..stats.statistics import MatchStats
from .referee import Block, Referee


@dataclass(frozen=True)
class Lineup:
    specs: Sequence[str]
    engine_timeout: float
    engine_log: str | os.PathLike[str] | None

    @contextmanager
    def loaded(self) -> Iterator[dict[str, Agent]]:
        with ExitStack() as stack:
            options = self.engine_timeout, self.engine_log
            yield {
                spec: stack.enter_context(load_on_one_thread(spec, *options))
                for spec in dict.fromkeys(self.specs)
            }


class Played(NamedTuple):
    stats: MatchStats
    unsaved: GinError | None
    """Why a record could not be saved. The results stand all the same."""


@dataclass(frozen=True)
class Job:
    pairing: int
    specs: tuple[str, str]
    names: tuple[str, str]
    block: Block
    luck: bool
    records: Path | None

    def record_paths(self) -> list[Path]:
        if self.records is None:
            return []
        return [self.records / f"{number:06}.json" for number in self.block.match_numbers]

    def play(self, agents: dict[str, Agent], progress: Callable[[float], None]) -> Played:
        referee = Referee(self.block, [agents[spec] for spec in self.specs], self.names)
        stats = referee.play(self.luck, progress)
        try:
            for index, path in enumerate(self.record_paths()):
                referee.record(index).save(path)
        except GinError as error:
            return Played(stats, error)
        return Played(stats, None)
