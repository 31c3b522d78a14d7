"""Child processes that cannot outlive this one."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from multiprocessing import resource_tracker
from typing import IO, Any, cast

from .signals import STOP_SIGNALS, Signals, signals_held

START_METHOD = "spawn"
"""A fork is unsafe, since the caller may already hold threads or a GPU."""
GRACE_SECONDS = 3.0


class Child(ABC):
    """A running process. Making one starts it."""

    @abstractmethod
    def status(self, wait: float = 0) -> int | None:
        """Its exit status, or None if it still runs after `wait` seconds."""

    @abstractmethod
    def kill(self) -> None:
        """End it now, and wait until it has gone."""

    def fate(self, wait: float = 0) -> str:
        """How it ended, worded to follow its name. Empty while it runs."""
        if (status := self.status(wait)) is None:
            return ""
        return f"exited with status {status}" if status >= 0 else f"died of signal {-status}"


class Worker(Child):
    """`function(*arguments)` in a new Python process.

    There Ctrl-C is left to the parent, and any other stop signal raises `Stopped`, as does the
    parent's death. The function may watch `Signals` of its own instead.
    """

    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self._process = context.Process(target=_work, args=(function, arguments))
        with ExitStack() as cleanup:
            if sys.platform != "win32":
                # The child inherits the mask, so a Ctrl-C while it imports prints no traceback.
                resource_tracker.ensure_running()  # Starting it would undo the mask.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
                cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            self._process.start()

    def status(self, wait: float = 0) -> int | None:
        self._process.join(wait)
        return cast(int | None, self._process.exitcode)

    def terminate(self) -> None:
        """Raise `Stopped` in it, so that it can clean up."""
        self._process.terminate()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()


def _work(function: Callable[..., object], arguments: Sequence[object]) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with Signals().watched():
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            if sys.platform != "win32":
                signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
            function(*arguments)
    except KeyboardInterrupt:
        sys.exit(1)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(GRACE_SECONDS)
    os._exit(1)


class Program(Child):
    """A command, with unbuffered pipes, in a process group of its own that Ctrl-C does not reach.

    The whole group is killed when this object is dropped or Python exits, but never by a fork.
    """

    def __init__(self, command: Sequence[str], *, pipe_stderr: bool = False) -> None:
        with signals_held():  # Otherwise a signal could leave it started, with nobody to kill it.
            process = self._process = subprocess.Popen(
                command,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if pipe_stderr else None,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
            self._finalise = weakref.finalize(self, _kill_group, process, os.getpid())
        pipes = process.stdin, process.stdout, process.stderr
        self.stdin, self.stdout, self.stderr = cast(tuple[IO[bytes], ...], pipes)

    def status(self, wait: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(wait)
        return None

    def kill(self) -> None:
        with signals_held():
            self._finalise()


def _kill_group(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        with suppress(ProcessLookupError, PermissionError):
            process.kill() if sys.platform == "win32" else os.killpg(process.pid, signal.SIGKILL)
        process.wait()
    for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
        pipe.close()


def stop(children: Sequence[Child], patience: float = 0) -> None:
    """Allow `patience` seconds in all for the children to exit, and kill those that have not."""
    deadline = time.monotonic() + patience
    with ExitStack() as cleanup:  # A Ctrl-C cuts the wait short, but not the killing.
        for child in children:
            cleanup.callback(child.kill)
        for child in children:
            child.status(max(deadline - time.monotonic(), 0))


def count_cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
