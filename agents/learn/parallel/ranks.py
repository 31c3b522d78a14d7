"""Data-parallel processes. Each plays its own games; all apply the same averaged gradient.

Every wait is a loop in Python, so that signals are heard and a silent rank is noticed.
"""

import os
import pickle
import secrets
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from gin_env.errors import GinError, quote

from ...processes import Signals, say

Result = TypeVar("Result")

TIMEOUT = 300.0
_PATIENT_SECONDS = 15.0
_SPIN_SECONDS = 0.02
_NAP_SECONDS = 0.001
# Gloo's own limit would count the time for which a job is suspended.
_NEVER = timedelta(days=20)
CPU = torch.device("cpu")


def device_named(name: str, local_rank: int = 0) -> torch.device:
    try:
        device = torch.device(name.strip().lower())
        if device == torch.device("cuda") and torch.cuda.is_available():
            device = torch.device("cuda", local_rank % torch.cuda.device_count())
        if device.type == "cuda" and torch.cuda.is_available():
            torch.cuda.set_device(device)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0][:160]
        raise GinError(f"cannot use device {quote(name)}: {reason}") from None
    return device


def has_feature(device: torch.device, feature: str) -> bool:
    """Whether this is the CPU, and it has these instructions. An older torch cannot tell."""
    features: dict[str, bool] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and bool(features.get(feature))


class LostRankError(GinError):
    """Another rank failed, died or stalled."""


@dataclass
class Ranks:
    rank: int = 0
    count: int = 1
    device: torch.device = CPU
    signals: Signals = field(default_factory=Signals)
    timeout: float = TIMEOUT
    """The longest wait for another rank, in seconds."""
    find_death: Callable[[float], str] = lambda seconds: ""
    """Waits up to this many seconds for a child rank to die, and says how it did, or gives ""."""
    _spun: float = field(default=0.0, init=False)
    _store: distributed.Store | None = field(default=None, init=False)

    @property
    def leads(self) -> bool:
        """Only the leader reads or writes the run's folder, or shows progress."""
        return self.rank == 0

    def core_seconds(self) -> float:
        """This process's processor time, less what it used on waiting for others."""
        return time.process_time() - self._spun

    @contextmanager
    def joined(self, open_store: Callable[[], distributed.Store]) -> Iterator[None]:
        """Join the process group. This rank's error is left in the store for others to report."""
        try:
            shared = self._await(open_store)
            store = self._store = distributed.PrefixStore(self._name_attempt(shared), shared)
            place: dict[str, Any] = {"store": store, "rank": self.rank, "world_size": self.count}
            self._await(partial(distributed.init_process_group, "gloo", timeout=_NEVER, **place))
        except LostRankError:
            raise
        except (RuntimeError, ValueError) as error:
            raise self._lost(f"the ranks could not meet: {error}") from None
        try:
            yield
        except GinError as error:
            if not isinstance(error, LostRankError):
                with suppress(RuntimeError):
                    store.set("error", f"rank {self.rank}: {error}")
            raise
        finally:
            # It waits for any exchange that a stalled rank has left open.
            wait([_in_background(distributed.destroy_process_group)], timeout=2)

    def average(self, tensor: Tensor) -> None:
        if self.count > 1:
            total = tensor.cpu()  # Gloo serves few devices, and those by way of the CPU.
            self._finish(distributed.all_reduce(total, async_op=True))
            tensor.copy_(total.div_(self.count))

    def gather(self, tensor: Tensor) -> Tensor:
        """Every rank's tensor, stacked."""
        parts = [tensor.clone() for _ in range(self.count)]
        if self.count > 1:
            self._finish(distributed.all_gather(parts, tensor, async_op=True))
        return torch.stack(parts)

    def gather_objects(self, value: Result) -> list[Result]:
        """Every rank's value. Torch's own version cannot be interrupted."""
        if self.count == 1:
            return [value]
        packed = pickle.dumps(value)
        size = int(self.gather(torch.tensor([len(packed)])).max())
        rows = self.gather(torch.frombuffer(bytearray(packed.ljust(size)), dtype=torch.uint8))
        return [pickle.loads(row.numpy().tobytes()) for row in rows]

    def share(self, value: Any) -> Any:
        """The leader's value, on every rank."""
        return self.gather_objects(value if self.leads else None)[0]

    def _name_attempt(self, store: distributed.Store) -> str:
        """Agree on a new name, since `torchrun` keeps its store, stale keys and all, on a restart.

        A follower takes a name only once the leader has answered its own fresh token under it.
        """
        token, called = secrets.token_hex(8), set()
        if self.leads:
            store.set("attempt", token)
            calls = [f"{token}/call/{rank}" for rank in range(1, self.count)]
            self._wait(lambda: store.check(calls))
            for call in calls:
                store.set(store.get(call).decode(), token)
            return token

        def answered() -> bool:
            if store.check(["attempt"]) and (name := store.get("attempt").decode()) not in called:
                called.add(name)
                store.set(f"{name}/call/{self.rank}", token)
            return store.check([token])

        self._wait(answered)
        return store.get(token).decode()

    def _await(self, blocking: Callable[[], Result]) -> Result:
        outcome = _in_background(blocking)
        self._wait(outcome.done)
        return outcome.result()

    def _finish(self, work: Any) -> None:
        self._wait(work.is_completed)
        try:
            work.wait()
        except RuntimeError as error:
            raise self._lost("lost contact with another rank") from error

    def _wait(self, done: Callable[[], bool]) -> None:
        used, last, waited, warned = time.thread_time(), time.monotonic(), 0.0, False
        while not done():
            if waited > _SPIN_SECONDS and self.find_death(0):
                raise self._lost("lost contact with another rank")
            if waited > self.timeout:
                raise self._lost(f"another rank was silent for {self.timeout:g} s (--rank-timeout)")
            if waited > _PATIENT_SECONDS:
                self.signals.give_up_if_asked()
                if not warned:
                    say(f"Rank {self.rank} has waited {waited:.0f} s for another rank.")
                warned = True
            if waited < _SPIN_SECONDS and sys.platform != "win32":
                os.sched_yield()  # Waking an idle core takes longer than the exchange itself.
            else:
                time.sleep(_NAP_SECONDS)
            now = time.monotonic()
            waited, last = waited + min(now - last, 1), now  # A longer gap is a suspension.
        self._spun += time.thread_time() - used

    def _lost(self, symptom: str) -> LostRankError:
        with suppress(RuntimeError):
            if self._store is not None and self._store.check(["error"]):
                return LostRankError(self._store.get("error").decode())
        return LostRankError(f"{self.find_death(1) or symptom}; any earlier save is whole")


def _in_background(task: Callable[[], Result]) -> Future[Result]:
    """Run `task` on a daemon thread. An executor's thread would hold up the process's exit."""
    outcome: Future[Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(task())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
