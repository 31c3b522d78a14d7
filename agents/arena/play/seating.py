"""Which copy of an agent plays where, so that no user's agent ever meets a deal twice.

A deal is played from both seats, and against each opponent. Code that remembers anything, such as
a chat history or a cache, would see there the cards that its rival holds elsewhere. So each side
of a pairing has one process for each seat, and they are all replaced before a deal comes again.
The built-in agents remember nothing, and one copy of each plays in the referee's own process.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import cast

import numpy as np

from gin_env.core.state import Views

from ...agent import Actions, Agent
from ...faults import MoveError, OutsideAgent, begin_asking
from ...processes import GRACE_SECONDS, stop
from ...registry import load_on_one_thread, runs_code, runs_python
from .host import Host, HostedAgent


class BySeat(OutsideAgent):
    """An agent made of two, each of which is shown the views of one seat only."""

    def __init__(self, seats: Sequence[Agent], concurrency: int = 1) -> None:
        self.name, self._seats, self.concurrency = seats[0].name, seats, concurrency

    def begin(self, views: Views, rng: np.random.Generator, lenient: bool) -> Callable[[], Actions]:
        actions = np.empty(len(views), np.int64)
        unanswered: list[tuple[Actions, Callable[[], Actions]]] = []
        # Whole rows of bytes copy faster than records, which NumPy copies field by field.
        rows = views.view(f"V{views.itemsize}")

        def collect() -> Actions:
            while unanswered:
                places, answer = unanswered.pop(0)
                with _renumbered(places):
                    actions[places] = answer()
            return actions

        # The referee's own generator would give away the seed, and so the deals.
        for seat, seed in enumerate(rng.integers(2**63, size=2)):
            if len(places := np.flatnonzero(views["seat"] == seat)):
                own = cast(Views, rows[places].view(views.dtype))
                own_rng = np.random.default_rng(seed)
                with _renumbered(places):
                    answer = begin_asking(self._seats[seat], own, own_rng, lenient)
                unanswered.append((places, answer))
            if self.concurrency == 1:
                collect()
        return collect


@contextmanager
def _renumbered(places: Actions) -> Iterator[None]:
    """Give a fault in a part of a batch its place in the whole batch."""
    try:
        yield
    except MoveError as error:
        raise MoveError(error.agent, error.reason, int(places[error.index])) from error.__cause__


@dataclass(frozen=True)
class Lineup:
    """The agents of a run, in a form that can be sent to a worker process."""

    specs: Sequence[str]
    engine_timeout: float
    engine_log: str | os.PathLike[str] | None = None
    concurrency: int = 1
    """The calls in flight to each Python function, over both its seats."""
    trusted: Sequence[str] = ()
    """Specs of users' code that is loaded like a built-in agent."""

    def is_kept_apart(self, spec: str) -> bool:
        return runs_code(spec) and spec not in self.trusted

    def load(self, spec: str) -> Agent:
        return load_on_one_thread(spec, self.engine_timeout, self.engine_log)

    def check(self, specs: Sequence[str]) -> None:
        """Load users' agents and drop them, so that a slip shows before anything is played."""
        with ExitStack() as cleanup:
            if hosted := list(filter(runs_python, specs)):
                (host,) = cleanup.enter_context(_hosts(1, self.engine_timeout))
                for spec in hosted:
                    host.request(f"loading {spec}", "load", spec)()
            for spec in specs:
                if runs_code(spec) and spec not in hosted:
                    self.load(spec).close()

    @contextmanager
    def seated(self) -> Iterator["Seating"]:
        with ExitStack() as cleanup:
            shared = (spec for spec in dict.fromkeys(self.specs) if not self.is_kept_apart(spec))
            agents = {spec: cleanup.enter_context(self.load(spec)) for spec in shared}
            yield Seating(self, agents, cleanup)


class Seating:
    """One referee's agents, for one pairing after another."""

    def __init__(self, lineup: Lineup, shared: dict[str, Agent], cleanup: ExitStack) -> None:
        self._lineup, self._shared = lineup, shared
        self._hosts: dict[int, list[Host]] = {}
        """By side, a host for each seat."""
        self._open_hosts = cleanup.enter_context(ExitStack())
        self._open_engines = cleanup.enter_context(ExitStack())
        self._series_met: set[int] = set()
        self._pairing: int | None = None
        self._agents: list[Agent] = []

    def agents(
        self, pairing: int, series: int, specs: Sequence[str], names: Sequence[str]
    ) -> list[Agent]:
        """The two sides of a pairing. Pairings with the same `series` have the same deals."""
        if pairing != self._pairing:
            self._open_engines.close()
            if series in self._series_met:
                self._hosts.clear()
                self._open_hosts.close()
            self._series_met.add(series)
            doing = f"playing {' against '.join(names)}"
            self._agents = [self._seat(side, spec, doing) for side, spec in enumerate(specs)]
            self._pairing = pairing
        return self._agents

    def _seat(self, side: int, spec: str, doing: str) -> Agent:
        lineup, calls = self._lineup, self._lineup.concurrency
        if spec in self._shared:
            return self._shared[spec]
        if not runs_python(spec):
            return BySeat([self._open_engines.enter_context(lineup.load(spec)) for _ in range(2)])
        if side not in self._hosts:
            self._hosts[side] = self._open_hosts.enter_context(_hosts(2, lineup.engine_timeout))
        hosts, shares = self._hosts[side], (calls - calls // 2, max(calls // 2, 1))
        loads = [
            host.request(f"loading {spec}", "load", spec, calls, share)
            for host, share in zip(hosts, shares, strict=True)
        ]
        overlaps = [loaded() for loaded in loads]
        seats = [HostedAgent(host, spec, doing) for host in hosts]
        return BySeat(seats, calls if all(overlaps) else 1)


@contextmanager
def _hosts(count: int, timeout: float) -> Iterator[list[Host]]:
    hosts: list[Host] = []
    try:
        hosts.extend(Host(timeout) for _ in range(count))
        yield hosts
        for closed in [host.request("closing it", "close") for host in hosts]:
            closed()
    except BaseException:
        for host in hosts:
            host.process.terminate()
        raise
    finally:
        stop([host.process for host in hosts], GRACE_SECONDS)
