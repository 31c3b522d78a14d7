"""Jobs played here or in worker processes, none of which can outlive the run."""

import math
import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from pickle import UnpicklingError
from typing import Any, NamedTuple, Protocol

from gin_env.core.jit import announce_compilation
from gin_env.errors import GinError

from ..agent import AgentError
from ..processes import GRACE_SECONDS, Worker, stop
from .play.host import share_the_machine
from .play.seating import Lineup, Seating

_POLL_SECONDS = 0.25
_READY, _CLOSED = "ready", "closed"


class Job(Protocol):
    @property
    def pairing(self) -> int: ...
    @property
    def names(self) -> tuple[str, str]: ...
    def play(self, seating: Seating, report: Callable[[Any], None]) -> Any: ...


class Scorer(Protocol):
    """It takes one kind of `Job`, what that kind's `play` reports, and what it returns."""

    def take_up(self, job: Any) -> None:
        return

    def wants(self, job: Any) -> bool:
        return True

    def note_progress(self, job: Any, progress: Any) -> None:
        return

    def note_result(self, job: Any, played: Any) -> None: ...


class _Progress(NamedTuple):
    reported: Any


def play_jobs(jobs: Sequence[Job], workers: int, lineup: Lineup, scorer: Scorer) -> None:
    """Play the jobs in order. A failure is raised once the pairings before its own are over."""
    workers = min(workers, len(jobs))
    # Even trusted code stays out of this process, since it may print, exit or crash.
    if workers == 1 and not lineup.trusted:
        with lineup.seated() as seating:
            for job in filter(scorer.wants, jobs):
                scorer.take_up(job)
                scorer.note_result(job, job.play(seating, partial(scorer.note_progress, job)))
        return
    crew: list[_Worker] = []
    try:
        crew.extend(_Worker(rank, lineup) for rank in range(workers))
        _share_out(deque(jobs), crew, scorer)
    finally:
        _dismiss(crew, scorer)


class _Worker:
    def __init__(self, rank: int, lineup: Lineup) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self.process = Worker(_work, theirs, rank, lineup)
        theirs.close()
        self.is_active = True
        self.job: Job | None = None
        self.place: float = -1
        """The pairing in play: before them all while it loads, and after them all as it closes."""

    def give(self, job: Job | None) -> None:
        self.job, self.place = job, job.pairing if job else math.inf
        with suppress(ConnectionError):  # A worker's death shows at the next receive.
            self.pipe.send(job)

    def receive(self) -> Any:
        """Its next message, an error if it has died, or else None."""
        alive = not self.process.fate()  # Asked first, so that its last words are still read.
        # A Ctrl-C may have left a message half read.
        with suppress(EOFError, OSError, UnpicklingError):
            if self.pipe.poll():
                return self.pipe.recv()
            if alive:
                return None
        fate = self.process.fate(GRACE_SECONDS) or "closed its pipe"
        if self.job:
            return AgentError(f"a worker {fate} while playing {' against '.join(self.job.names)}")
        doing = "loading" if self.place < 0 else "closing"
        return AgentError(f"a worker {fate} while {doing} the agents")

    def pass_on(self, scorer: Scorer) -> Any:
        """Give the scorer the next message, if it is about a job, and return it."""
        message = self.receive()
        if isinstance(message, Exception) or (isinstance(message, str) and message == _CLOSED):
            self.is_active = False
        elif isinstance(message, _Progress):
            scorer.note_progress(self.job, message.reported)
        elif self.job and message is not None:
            scorer.note_result(self.job, message)
        return message


def _active(crew: Sequence[_Worker]) -> list[_Worker]:
    """Wait a moment for a message, and list the workers that have neither failed nor closed."""
    active = [worker for worker in crew if worker.is_active]
    wait([worker.pipe for worker in active], _POLL_SECONDS)
    return active


def _share_out(queue: deque[Job], crew: Sequence[_Worker], scorer: Scorer) -> None:
    failures: dict[float, Exception] = {}

    def matters(worker: _Worker) -> bool:
        if worker.job is None:
            return not failures
        return scorer.wants(worker.job) and worker.place < min(failures, default=math.inf)

    while queue or any(worker.is_active and matters(worker) for worker in crew):
        for worker in _active(crew):
            message = worker.pass_on(scorer)
            if isinstance(message, Exception):
                failures.setdefault(worker.place, message)
                queue.clear()
            elif worker.is_active and not isinstance(message, _Progress | None):
                while queue and not scorer.wants(queue[0]):
                    queue.popleft()
                if queue:
                    scorer.take_up(queue[0])
                worker.give(queue.popleft() if queue else None)
    if failures:
        raise failures[min(failures)]


def _dismiss(crew: Sequence[_Worker], scorer: Scorer) -> None:
    """Stop those still at work, and hear what they had finished."""
    # A worker allows its agents' processes `GRACE_SECONDS` of their own.
    deadline = time.monotonic() + 2 * GRACE_SECONDS
    try:
        for worker in crew:
            if worker.is_active:
                worker.process.terminate()
        while any(worker.is_active for worker in crew) and time.monotonic() < deadline:
            for worker in _active(crew):
                worker.pass_on(scorer)
    finally:
        stop([worker.process for worker in crew], deadline - time.monotonic())
        for worker in crew:
            worker.pipe.close()


def _work(pipe: Connection, rank: int, lineup: Lineup) -> None:
    """Send `_READY`; for each job, its progress and its result; then `_CLOSED` or an error."""
    share_the_machine()
    if rank == 0:
        announce_compilation()
    with suppress(EOFError, ConnectionError):
        try:
            with lineup.seated() as seating:
                pipe.send(_READY)
                while job := pipe.recv():
                    pipe.send(job.play(seating, lambda reported: pipe.send(_Progress(reported))))
        except (GinError, OSError, MemoryError) as error:
            pipe.send(error)
        else:
            pipe.send(_CLOSED)
