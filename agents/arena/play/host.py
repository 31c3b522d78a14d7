"""A process that holds users' Python agents, and is shown nothing but their views.

The code in it may exit, crash or never return, and the referee still reports what was played.
"""

import multiprocessing
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from multiprocessing.connection import Connection
from typing import Any

import numpy as np

from gin_env.core.state import VIEW, Views
from gin_env.errors import GinError

from ...agent import Actions, Agent, AgentError
from ...external.adapters import FunctionAgent
from ...external.limit import is_overdue
from ...faults import OutsideAgent, begin_asking
from ...processes import GRACE_SECONDS, Worker
from ...registry import load_on_one_thread

_BEAT_SECONDS = 0.25
_START_SECONDS = 120.0


class Host:
    """The referee's end. It calls the methods of a `_Guests` in the other process."""

    def __init__(self, timeout: float) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        self._beats = multiprocessing.RawValue("q", 0)
        self.process = Worker(_serve, theirs, self._beats, timeout)
        theirs.close()
        self._patience = timeout + GRACE_SECONDS

    def request(self, doing: str, method: str, *arguments: Any) -> Callable[[], Any]:
        """Start a call, and return a function that waits for its result. One runs at a time.

        `doing` completes "while ...", for the message if the process is lost.
        """
        with suppress(ConnectionError):  # Its death shows in the wait.
            self._pipe.send((method, arguments))
        return partial(self._result, doing)

    def _result(self, doing: str) -> Any:
        try:
            fault = self._wait()
            result = None if fault else self._pipe.recv()
        except (EOFError, ConnectionError):
            fault = self.process.fate(GRACE_SECONDS) or "closed its pipe"
        if fault:
            raise AgentError(f"an agent's process {fault} while {doing}")
        if isinstance(result, Exception):
            raise result
        return result

    def _wait(self) -> str:
        """Wait for a reply. If none will come, say why."""
        heard, quiet = self._beats.value, 0.0
        while not self._pipe.poll(_BEAT_SECONDS):
            if (fate := self.process.fate()) and not self._pipe.poll():
                return fate
            # Silence is counted in polls, so that time spent suspended (Ctrl-Z) does not count.
            beats = self._beats.value
            heard, quiet = beats, quiet + _BEAT_SECONDS if beats == heard else 0
            if quiet > (self._patience if beats else _START_SECONDS):
                self.process.kill()
                return f"timed out with no reply in {quiet:.0f} seconds"
        return ""


class HostedAgent(OutsideAgent):
    """An agent that `host` has loaded."""

    def __init__(self, host: Host, spec: str, doing: str) -> None:
        self.name, self._request = spec, partial(host.request, doing)

    def begin(self, views: Views, rng: np.random.Generator, lenient: bool) -> Callable[[], Actions]:
        ticket = self._request("begin", self.name, views.tobytes(), rng, lenient)()
        return lambda: self._request("finish", ticket)()


class _Guests:
    def __init__(self, timeout: float, cleanup: ExitStack) -> None:
        self._timeout, self.close = timeout, cleanup.close
        self._keep = cleanup.enter_context
        self._agents: dict[str, Agent] = {}
        self._tickets = count()
        self._begun: dict[int, Callable[[], Actions]] = {}

    def load(self, spec: str, concurrency: int = 1, share: int = 1) -> bool:
        """Whether the agent's calls can overlap. If so, this process makes `share` at a time."""
        if spec not in self._agents:
            agent = load_on_one_thread(spec, self._timeout, None, concurrency)
            self._agents[spec] = self._keep(agent)
        if isinstance(agent := self._agents[spec], FunctionAgent):
            agent.concurrency = share
        return isinstance(agent, FunctionAgent)

    def begin(self, spec: str, content: bytes, rng: np.random.Generator, lenient: bool) -> int:
        views: Any = np.frombuffer(bytearray(content), VIEW)
        ticket = next(self._tickets)
        self._begun[ticket] = begin_asking(self._agents[spec], views, rng, lenient)
        return ticket

    def finish(self, ticket: int) -> Actions:
        return self._begun.pop(ticket)()


def share_the_machine() -> None:
    """Set up a child process: one thread for its arithmetic, and no writing among the results."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    sys.stdout = sys.stderr


def _serve(pipe: Connection, beats: Any, timeout: float) -> None:
    share_the_machine()
    threading.Thread(target=_beat, args=(beats,), daemon=True).start()
    with suppress(EOFError, ConnectionError), ExitStack() as cleanup:
        guests, method = _Guests(timeout, cleanup), ""
        while method != "close":
            method, arguments = pipe.recv()
            try:
                result = getattr(guests, method)(*arguments)
            except (GinError, OSError, MemoryError) as error:
                result = error
            pipe.send(result)


def _beat(beats: Any) -> None:
    """Show the referee that this process is well. A call that cannot be interrupted stops this."""
    while True:
        beats.value += not is_overdue()
        time.sleep(_BEAT_SECONDS)
