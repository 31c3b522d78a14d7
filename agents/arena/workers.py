"""Blocks of matches played here or in worker processes, none of which outlives the run."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, TypeAlias, cast

from gin_env.core.jit import announce_compilation
from gin_env.errors import GinError

from ..agent import Agent, AgentError
from ..registry import load_on_one_thread
from .referee import Block, Referee
from .signals import ctrl_c_ignored, termination_as_ctrl_c
from .statistics import MatchStats

_GRACE_SECONDS = 5.0


@dataclass(frozen=True)
class Job:
    pairing: int
    specs: tuple[str, str]
    names: tuple[str, str]
    block: Block
    records: Path | None

    def play(self, agents: dict[str, Agent], progress: Callable[[int], None]) -> MatchStats:
        referee = Referee(self.block, [agents[spec] for spec in self.specs], self.names)
        stats = referee.play(progress)
        if self.records:
            for index in range(stats.matches):
                path = self.records / f"{referee.match_number(index):06}.json"
                referee.record(index).save(path)
        return stats


Progress: TypeAlias = Callable[[int, int], None]
"""Gets a pairing, and how many more of its matches have finished."""


def play_jobs(
    jobs: Sequence[Job], workers: int, engine_timeout: float, progress: Progress
) -> list[MatchStats]:
    """The pooled results of each pairing."""
    totals = [MatchStats()] * (jobs[-1].pairing + 1)
    specs = list(dict.fromkeys(spec for job in jobs for spec in job.specs))
    if workers == 1 or len(jobs) == 1:
        with _loaded(specs, engine_timeout) as agents:
            for job in jobs:
                totals[job.pairing] += job.play(agents, partial(progress, job.pairing))
        return totals

    queue = iter(jobs)
    with _started(min(workers, len(jobs)), specs, engine_timeout) as processes:
        playing: dict[Connection, Job] = {}
        listening = list(processes)
        while listening:
            for pipe in cast(list[Connection], wait(listening)):
                message = _receive(pipe, processes[pipe], playing.get(pipe))
                if isinstance(message, int):
                    progress(playing[pipe].pairing, message)
                    continue
                if isinstance(message, MatchStats):
                    totals[playing[pipe].pairing] += message
                following = next(queue, None)
                with suppress(ConnectionError):  # A worker's death shows at the next receive.
                    pipe.send(following)
                if following:
                    playing[pipe] = following
                else:
                    listening.remove(pipe)
    return totals


@contextmanager
def _loaded(specs: Sequence[str], engine_timeout: float) -> Iterator[dict[str, Agent]]:
    with ExitStack() as stack:
        yield {
            spec: stack.enter_context(load_on_one_thread(spec, engine_timeout)) for spec in specs
        }


def _receive(pipe: Connection, process: BaseProcess, job: Job | None) -> Any:
    try:
        message = pipe.recv()
    except (EOFError, ConnectionError):
        process.join(_GRACE_SECONDS)
        doing = f"playing {job.names[0]} against {job.names[1]}" if job else "loading the agents"
        raise AgentError(f"a worker died with status {process.exitcode} while {doing}") from None
    if isinstance(message, GinError):
        raise message
    return message


@contextmanager
def _started(
    count: int, specs: Sequence[str], engine_timeout: float
) -> Iterator[dict[Connection, BaseProcess]]:
    # Not fork: a caller may already hold threads or a GPU.
    context = multiprocessing.get_context("spawn")
    processes: dict[Connection, BaseProcess] = {}
    try:
        for rank in range(count):
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(theirs, rank, specs, engine_timeout))
            # Workers inherit this, so Ctrl-C is the parent's to handle, even as they start.
            with ctrl_c_ignored():
                process.start()
                processes[ours] = process
            theirs.close()
        yield processes
    except BaseException:
        for worker in processes.values():
            worker.terminate()
        raise
    finally:
        for pipe, worker in processes.items():
            worker.join(_GRACE_SECONDS)
            worker.kill()
            worker.join()
            pipe.close()


def _work(pipe: Connection, rank: int, specs: Sequence[str], engine_timeout: float) -> None:
    """Send None when ready, then counts of finished matches and a `MatchStats` for each job."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Standard output is the parent's results.
    if rank == 0:
        announce_compilation()
    with suppress(KeyboardInterrupt, EOFError, ConnectionError), termination_as_ctrl_c():
        try:
            with _loaded(specs, engine_timeout) as agents:
                pipe.send(None)
                while job := pipe.recv():
                    pipe.send(job.play(agents, pipe.send))
        except GinError as error:
            pipe.send(error)
