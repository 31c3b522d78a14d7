"""Data-parallel processes. Each plays its own games; all apply the same averaged gradient."""

import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

from gin_env.errors import GinError

Result = TypeVar("Result")
_CPU = torch.device("cpu")
_POLL_SECONDS = 0.02


def _add_up(tensor: Tensor) -> None:
    """Poll before sleeping: waking an idle core takes longer than the exchange itself."""
    work = distributed.all_reduce(tensor, async_op=True)
    if sys.platform != "win32":
        deadline = time.monotonic() + _POLL_SECONDS
        while not work.is_completed() and time.monotonic() < deadline:
            os.sched_yield()
    work.wait()


@dataclass(frozen=True)
class Ranks:
    rank: int = 0
    count: int = 1
    device: torch.device = _CPU

    @property
    def leads(self) -> bool:
        """Only the leader reads or writes the run's folder, or prints."""
        return self.rank == 0

    def average(self, tensor: Tensor) -> None:
        self._together(_add_up, tensor)
        tensor.div_(self.count)

    def gather(self, tensor: Tensor) -> Tensor:
        """Every rank's tensor, stacked."""
        parts = [tensor.clone() for _ in range(self.count)]
        self._together(distributed.all_gather, parts, tensor)
        return torch.stack(parts)

    def share(self, value: Any) -> Any:
        """The leader's value, on every rank."""
        box = [value]
        self._together(distributed.broadcast_object_list, box, 0)
        return box[0]

    def from_leader(self, task: Callable[[], Result]) -> Result:
        """Run `task` on the leader alone. Every rank gets its result, or its error."""
        try:
            outcome = task() if self.leads else None
        except GinError as error:
            self.share(GinError(str(error)))
            raise
        shared = self.share(outcome)
        if isinstance(shared, GinError):
            raise shared
        return shared

    def _together(self, collective: Callable[..., Any], *arguments: Any) -> None:
        if self.count == 1:
            return
        try:
            collective(*arguments)
        except RuntimeError as error:
            raise GinError(
                "lost contact with another training process; --resume goes on from the last save"
            ) from error
