"""What a run shows: a progress bar on standard error, and TensorBoard. Neither can end it."""

import math
import os
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.summary.writer.record_writer import RecordWriter

from ..parallel.stopping import say
from .folder import EVENTS_SUFFIX
from .saving import Spent

_SECONDS_BETWEEN_LINES = 15


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


class Monitor:
    """`SummaryWriter` writes an event for each figure on a thread, which holds up every rank."""

    def __init__(self, folder: Path, spent: Spent) -> None:
        self._path = folder / f"events.out.tfevents.{time.time():.6f}.{os.getpid()}{EVENTS_SUFFIX}"
        self._resumed_at = spent.decisions
        self._writer: Any = None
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
        values = [{"tag": name, "simple_value": value} for name, value in figures.items()]
        try:
            if self._logging:
                self._writer = self._writer or self._open()
                _write(self._writer, step=spent.decisions, summary={"value": values})
        except OSError as error:
            self._logging = False
            say(f"Cannot write to {self._path.parent} ({error.strerror}), so the curves end here.")

    def show(self, progress: float, spent: Spent, seconds_left: float) -> None:
        rate = spent.decisions / max(spent.seconds, 1e-9)
        text = f"{spent.decisions:,} decisions, {rate:,.0f}/s, {clock_time(seconds_left)} left"
        self._bar.update(self._task, completed=progress, description=text)
        if self._bar.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            say(f"{progress:4.0%} {text}")

    def _open(self) -> Any:
        self._path.parent.mkdir(exist_ok=True)
        writer = RecordWriter(self._cleanup.enter_context(self._path.open("xb")))
        _write(writer, file_version="brain.Event:2")
        # Readers drop whatever was logged after the save that this run goes on from.
        _write(writer, step=self._resumed_at + 1, session_log={"status": SessionLog.START})
        return writer


def _write(writer: Any, **event: Any) -> None:
    writer.write(Event(wall_time=time.time(), **event).SerializeToString())
    writer.flush()
