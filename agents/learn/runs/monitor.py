"""What a run shows: a progress bar on standard error, and TensorBoard.

Their failures never stop it.
"""

import math
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from torch.utils.tensorboard import SummaryWriter

from ...processes import say
from .folder import EVENTS_SUFFIX
from .saving import Spent

_SECONDS_BETWEEN_LINES = 15


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


class Monitor:
    def __init__(self, folder: Path, spent: Spent) -> None:
        self._folder, self._resumed_at = folder, spent.decisions
        self._writer: SummaryWriter | None = None
        self._logging = True
        self._cleanup = ExitStack()
        console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        columns = (BarColumn(bar_width=20), TaskProgressColumn(), TextColumn("{task.description}"))
        quiet = not console.is_terminal
        self._bar = Progress(*columns, console=console, disable=quiet, refresh_per_second=2)
        self._task = self._bar.add_task("starting", total=1)
        self._last_line = -math.inf

    def __enter__(self) -> Self:
        if not self._bar.disable:
            self._cleanup.enter_context(self._bar)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._cleanup.close()

    def log(self, figures: dict[str, float], spent: Spent) -> None:
        try:
            if self._logging:
                self._writer = self._writer or self._open()
                for name, value in figures.items():
                    self._writer.add_scalar(name, value, spent.decisions)
                self._writer.flush()
        except OSError as error:
            self._logging = False
            say(f"Cannot write to {self._folder} ({error.strerror}), so the curves end here.")

    def show(self, progress: float, spent: Spent, seconds_left: float) -> None:
        rate = spent.decisions / max(spent.seconds, 1e-9)
        text = f"{spent.decisions:,} decisions, {rate:,.0f}/s, {clock_time(seconds_left)} left"
        self._bar.update(self._task, completed=progress, description=text)
        if self._bar.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{progress:4.0%} {text}")

    def _open(self) -> SummaryWriter:
        # TensorBoard drops whatever was logged after the save that this run goes on from.
        purged = self._resumed_at + 1
        writer = SummaryWriter(str(self._folder), purge_step=purged, filename_suffix=EVENTS_SUFFIX)
        self._cleanup.callback(writer.close)
        return writer
