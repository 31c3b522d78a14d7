"""Child processes that cannot outlive us, the signals that end a command, and printed commands."""

import multiprocessing
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
import time
import weakref
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import IO, Any, cast

START_METHOD = "spawn"
"""Not fork: a caller may already hold threads or a GPU."""
GRACE_SECONDS = 3.0

# Ctrl-C, a closed terminal, and what schedulers send as a job's time runs out.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU")
STOP_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
ECHO_SECONDS = 1.0
"""A second Ctrl-C within this time is a launcher passing on the first, and does not count."""


class Stopped(KeyboardInterrupt):
    """A signal ended the work at once."""

    def __init__(self, number: int) -> None:
        self.number = number


def say(text: str) -> None:
    """Write to standard error. A closed terminal or a full log must not stop the work."""
    with suppress(OSError, RuntimeError):
        print(text, file=sys.stderr, flush=True)


@dataclass
class Signals:
    """The first signal raises `Stopped`, unless `deferring`. A second Ctrl-C always does."""

    notice: str = ""
    """What to say when a Ctrl-C has to wait."""
    deferring: bool = False
    received: int = 0
    _received_at: float = 0.0
    _raised: bool = False

    @contextmanager
    def watched(self) -> Iterator["Signals"]:
        numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
        previous = {
            number: signal.signal(number, self._note)
            for number in numbers
            if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN  # As by nohup.
        }
        try:
            yield self
        except Exception:
            if self._raised:  # Inside native code, such as the compiler, it becomes another error.
                raise Stopped(self.received) from None
            raise
        finally:
            self.deferring = False
            for number, handler in previous.items():
                signal.signal(number, handler)

    def give_up_if_asked(self) -> None:
        if self.received:
            self._raised = True
            raise Stopped(self.received)

    def _note(self, number: int, _frame: object) -> None:
        if not self.received:
            self.received, self._received_at = number, time.monotonic()
            if not self.deferring:
                self.give_up_if_asked()
            if number == signal.SIGINT and self.notice:
                say(self.notice)
        elif number == signal.SIGINT and time.monotonic() > self._received_at + ECHO_SECONDS:
            self.give_up_if_asked()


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
        process = self._process = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if pipe_stderr else None,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        pipes = process.stdin, process.stdout, process.stderr
        self.stdin, self.stdout, self.stderr = cast(tuple[IO[bytes], ...], pipes)
        self._finalise = weakref.finalize(self, _kill_group, process, os.getpid())

    def status(self, wait: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(wait)
        return None

    def kill(self) -> None:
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
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def shell_command(words: Iterable[object]) -> str:
    """A command as the user would type it, in a POSIX shell, or in cmd or PowerShell on Windows."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    return " ".join(_quoted_for_windows(str(word)) for word in words)


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # `list2cmdline` quotes only for spaces, but the shells also split at marks like & and (.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]
