"""An agent's decisions as a Parquet file, played in blocks and written as they come."""

import json
import math
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gin_env import __version__
from gin_env.errors import GinError, whole_number
from gin_env.game.rules import RulesLike, resolve_rules
from gin_env.observations import resolve_encoding
from gin_env.storage.files import replacing

from ..arena.play.referee import Block
from ..arena.play.seating import Lineup
from ..arena.workers import Scorer, play_jobs
from ..registry import ENGINE_TIMEOUT, runs_code, searches
from .decisions import DecisionsJob

FORMAT = "gin-dataset/1"
MAX_DECISIONS = 10**10
# Large blocks give a quick agent large batches. Small ones spread a slow agent over the cores.
_ROWS_PER_BLOCK, _ROWS_PER_SLOW_BLOCK = 16_000, 500
_FEWEST_BLOCKS = 4
_ROWS_PER_CHUNK = 256
_OBSERVATION_BYTES_PER_BLOCK = 50 * 2**20
_MOST_JOBS_AT_ONCE = 10_000


class Written(NamedTuple):
    decisions: int
    matches: int


def write_dataset(
    path: str | os.PathLike[str],
    specs: Sequence[str],
    decisions: int,
    *,
    observation: str = "planes",
    rules: RulesLike = "standard",
    seed: int = 0,
    text: bool = True,
    workers: int = 1,
    engine_timeout: float = ENGINE_TIMEOUT,
    overwrite: bool = False,
    progress: Callable[[int], None] | None = None,
) -> Written:
    """Whole matches, until they hold `decisions` by `specs[0]`, against `specs[1]` or itself.

    The rows do not depend on `workers`. The file appears only once it is whole.
    """
    wanted = whole_number(decisions, "the number of decisions", 1, MAX_DECISIONS)
    workers, seed = whole_number(workers, "workers", 1), whole_number(seed, "a seed", 0)
    encoding, in_force = resolve_encoding(observation), resolve_rules(rules)
    _check_destination(Path(path), overwrite)
    space = encoding.space(in_force)
    details = {
        "format": FORMAT,
        "version": __version__,
        "agents": list(specs),
        "rules": in_force.to_json(),
        "seed": seed,
        "observation": str(encoding),
        "observation_shape": space.shape,
    }
    is_slow = any(runs_code(spec) or searches(spec) for spec in specs)
    rows_a_block = min(
        _ROWS_PER_SLOW_BLOCK if is_slow else _ROWS_PER_BLOCK,
        _OBSERVATION_BYTES_PER_BLOCK / space.low.nbytes,
        wanted / _FEWEST_BLOCKS,
    )
    # A user's network stays beside the referee, which also asks it for probabilities and values.
    programs = [spec for spec in specs if spec.strip().lower().startswith(("py:", "exec:"))]
    networks = [spec for spec in specs if runs_code(spec) and spec not in programs]
    lineup = Lineup(specs, engine_timeout, trusted=networks)
    with replacing(path) as file, ExitStack() as cleanup:
        sink = _Sink(file, cleanup, wanted, json.dumps(details), progress)
        # One pair of matches goes first, to show how many decisions a pair holds.
        pairs, count = 1, 1
        while sink.decisions < wanted:
            starts = range(sink.pairs, sink.pairs + pairs * count, pairs)
            blocks = (Block(in_force, seed, 0, range(start, start + pairs)) for start in starts)
            jobs = [DecisionsJob(tuple(specs), block, str(encoding), text) for block in blocks]
            play_jobs(jobs, workers, lineup, sink)
            rows_a_pair = max(sink.decisions / sink.pairs, 1)
            pairs = max(round(rows_a_block / rows_a_pair), 1)
            # Twice what should be enough, since a surplus job is never begun.
            enough = math.ceil((wanted - sink.decisions) / (rows_a_pair * pairs))
            count = min(2 * enough, _MOST_JOBS_AT_ONCE)
        _check_destination(Path(path), overwrite)  # Another run may have taken the name since.
    return Written(sink.decisions, sink.matches)


def _check_destination(path: Path, overwrite: bool) -> None:
    if path.is_dir():
        raise GinError(f"{path} is a folder; name a file, such as {path / 'moves.parquet'}")
    if path.is_file() and not overwrite:
        raise GinError(f"{path} exists; use --overwrite or another --out")


class _Sink(Scorer):
    """It writes the blocks in order, and ends with the match that brings enough decisions."""

    def __init__(
        self,
        file: BinaryIO,
        cleanup: ExitStack,
        wanted: int,
        details: str,
        progress: Callable[[int], None] | None,
    ) -> None:
        self._file, self._cleanup, self._details = file, cleanup, details
        self._wanted, self._progress = wanted, progress
        self.decisions = self.matches = self.pairs = 0
        self._writer: pq.ParquetWriter | None = None
        self._early: dict[int, tuple[int, pa.Table]] = {}

    def wants(self, job: DecisionsJob) -> bool:
        return self.decisions < self._wanted

    def note_result(self, job: DecisionsJob, played: pa.Table) -> None:
        self._early[job.block.pairs.start] = job.block.pairs.stop, played
        while self.wants(job) and self.pairs in self._early:
            self.pairs, table = self._early.pop(self.pairs)
            matches = table["match"].to_numpy()
            self.matches = int(matches[min(self._wanted - self.decisions, len(matches)) - 1])
            table = table.slice(0, np.searchsorted(matches, self.matches, "right"))
            if self._writer is None:
                schema = table.schema.with_metadata({"gin_rummy": self._details})
                # Dictionaries and statistics of every cell would double the time to write.
                writer = pq.ParquetWriter(
                    self._file,
                    schema,
                    compression="zstd",
                    use_dictionary=False,
                    write_statistics=["match"],
                )
                self._writer = self._cleanup.enter_context(writer)
            # The writer's own buffers grow with a chunk, and are quick while they fit the cache.
            self._writer.write_table(pa.Table.from_batches(table.to_batches(_ROWS_PER_CHUNK)))
            self.decisions += len(table)
            if self._progress:
                self._progress(self.decisions)
