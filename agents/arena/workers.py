"""Jobs played here or in worker processes, none of which can hang the run or outlive it."""

import math
import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from typing import Any, Protocol

from gin_env.core.jit import announce_compilation
from gin_env.errors import GinError

from ..agent import Agent, AgentError
from ..external.limit import is_overdue
from ..processes import GRACE_SECONDS, Worker, stop
from ..registry import runs_python
from .play.jobs import Lineup

_BEAT_SECONDS = 0.25
_START_SECONDS = 120.0
_READY, _CLOSED = "ready", "closed"


class Job(Protocol):
    @property
    def pairing(self) -> int: ...
    @property
    def names(self) -> tuple[str, str]: ...
    def play(self, agents: dict[str, Agent], progress: Callable[[float], None]) -> Any: ...


class Scorer(Protocol):
    """It takes one kind of `Job`, and what that kind's `play` returns."""

    def take_up(self, job: Any) -> None: ...
    def wants(self, job: Any) -> bool: ...
    def note_progress(self, job: Any, matches: float) -> None: ...
    def note_result(self, job: Any, played: Any) -> None: ...


def play_jobs(jobs: Sequence[Job], workers: int, lineup: Lineup, scorer: Scorer) -> None:
    """Play the jobs in order. A failure is raised once the pairings before its own are over."""
    workers = min(workers, len(jobs))
    # A user's code gets a process of its own, since it may exit, crash or never return.
    if workers > 1 or any(map(runs_python, lineup.specs)):
        with _started(workers, lineup) as crew:
            _share_out(deque(jobs), crew, scorer)
        return
    with lineup.loaded() as agents:
        for job in filter(scorer.wants, jobs):
            scorer.take_up(job)
            scorer.note_result(job, job.play(agents, partial(scorer.note_progress, job)))


class _Worker:
    def __init__(self, rank: int, lineup: Lineup) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self._beats = multiprocessing.RawValue("q", 0)
        self.process = Worker(_work, theirs, self._beats, rank, lineup)
        theirs.close()
        self.job: Job | None = None
        self.place: float = -1
        """The pairing in play: before them all while it loads, and after them all as it closes."""
        self._patience = lineup.engine_timeout + GRACE_SECONDS
        self._heard, self._looked, self._quiet = 0, time.monotonic(), 0.0

    def give(self, job: Job | None) -> None:
        self.job, self.place = job, job.pairing if job else math.inf
        with suppress(ConnectionError):  # A worker's death shows at the next receive.
            self.pipe.send(job)

    def receive(self) -> Any:
        """Its next message, an error if it has died or stalled, or else None."""
        alive = not self.process.fate()  # Asked first, so that its last words are still read.
        with suppress(EOFError, ConnectionError):
            if self.pipe.poll():
                return self.pipe.recv()
            if alive and not self._has_stalled():
                return None
            if alive:
                self.process.kill()
                return self._fault(f"timed out with no reply in {self._quiet:.0f} seconds")
        return self._fault(self.process.fate(GRACE_SECONDS) or "closed its pipe")

    def _has_stalled(self) -> bool:
        beats, now = self._beats.value, time.monotonic()
        # A long gap between two looks means that we were suspended too.
        self._quiet = self._quiet + min(now - self._looked, 1) if beats == self._heard else 0
        self._heard, self._looked = beats, now
        return self._quiet > (self._patience if beats else _START_SECONDS)

    def _fault(self, what: str) -> AgentError:
        if self.job:
            return AgentError(f"a worker {what} while playing {' against '.join(self.job.names)}")
        doing = "loading" if self.place < 0 else "closing"
        return AgentError(f"a worker {what} while {doing} the agents")


def _share_out(queue: deque[Job], crew: Sequence[_Worker], scorer: Scorer) -> None:
    failures: dict[float, Exception] = {}
    active = list(crew)

    def matters(worker: _Worker) -> bool:
        if worker.job is None:
            return not failures
        return scorer.wants(worker.job) and worker.place < min(failures, default=math.inf)

    while queue or any(map(matters, active)):
        wait([worker.pipe for worker in active], _BEAT_SECONDS)
        for worker in list(active):
            message = worker.receive()
            if isinstance(message, Exception):
                failures.setdefault(worker.place, message)
                queue.clear()
                active.remove(worker)
            elif message == _CLOSED:
                active.remove(worker)
            elif worker.job and isinstance(message, float):
                scorer.note_progress(worker.job, message)
            elif message is not None:
                if worker.job:
                    scorer.note_result(worker.job, message)
                while queue and not scorer.wants(queue[0]):
                    queue.popleft()
                if queue:
                    scorer.take_up(queue[0])
                worker.give(queue.popleft() if queue else None)
    for worker in active:
        worker.process.terminate()
    if failures:
        raise failures[min(failures)]


@contextmanager
def _started(count: int, lineup: Lineup) -> Iterator[list[_Worker]]:
    crew: list[_Worker] = []
    try:
        for rank in range(count):
            crew.append(_Worker(rank, lineup))
        yield crew
    except BaseException:
        for worker in crew:
            worker.process.terminate()
        raise
    finally:
        stop([worker.process for worker in crew], GRACE_SECONDS)
        for worker in crew:
            worker.pipe.close()


def _work(pipe: Connection, beats: Any, rank: int, lineup: Lineup) -> None:
    """Send `_READY`; for each job, its progress and its result; then `_CLOSED` or an error."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Standard output is the parent's results.
    sys.stdout = sys.stderr
    threading.Thread(target=_beat, args=(beats,), daemon=True).start()
    if rank == 0:
        announce_compilation()
    with suppress(EOFError, ConnectionError):
        try:
            with lineup.loaded() as agents:
                pipe.send(_READY)
                while job := pipe.recv():
                    pipe.send(job.play(agents, pipe.send))
        except (GinError, OSError, MemoryError) as error:
            pipe.send(error)
        else:
            pipe.send(_CLOSED)


def _beat(beats: Any) -> None:
    """Show the parent that this process is well."""
    while True:
        beats.value += not is_overdue()
        time.sleep(_BEAT_SECONDS)
