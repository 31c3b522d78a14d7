"""What a run shows: a progress bar on standard error, and TensorBoard."""

import time
from pathlib import Path
from typing import Self

import numpy as np
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from torch.utils.tensorboard import SummaryWriter

from gin_env.errors import GinError
from gin_env.game.outcome import Ending
from gin_env.observations.cards_deck import HIDDEN_SHARE, UNSEEN

from ..model.inputs import HELD
from .learner import Learner
from .saving import Spent

_SECONDS_BETWEEN_LINES = 15


def log_loss(chances: np.ndarray, truths: np.ndarray) -> np.ndarray:
    return -np.log(np.where(truths > 0, chances, 1 - chances).clip(1e-9))


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
    )


class Monitor:
    def __init__(self, folder: Path, spent: Spent) -> None:
        self._folder = folder
        # A resumed run drops whatever was logged after its last save.
        self._writer = SummaryWriter(str(folder), purge_step=spent.decisions + 1, flush_secs=10)
        self._console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)
        columns = (BarColumn(bar_width=20), TaskProgressColumn(), TextColumn("{task.description}"))
        quiet = not self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, disable=quiet, refresh_per_second=2)
        self._task = self._bar.add_task("starting", total=1)
        self._last_line = -np.inf

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()
        try:
            self._writer.close()
        except OSError:
            self.say(f"Some of the log in {self._folder} could not be written.")

    def say(self, text: str) -> None:
        self._console.print(text)

    def log(self, figures: dict[str, float], spent: Spent) -> None:
        try:
            for name, value in figures.items():
                self._writer.add_scalar(name, value, spent.decisions)
        except OSError as error:
            raise GinError(f"cannot write to {self._folder}: {error.strerror}") from None

    def show(self, progress: float, spent: Spent, seconds_left: float) -> None:
        rate = spent.decisions / max(spent.seconds, 1e-9)
        text = f"{spent.decisions:,} decisions, {rate:,.0f}/s, {clock_time(seconds_left)} left"
        self._bar.update(self._task, completed=progress, description=text)
        if self._bar.disable and time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(f"{progress:4.0%} {text}")


def take_figures(learner: Learner) -> dict[str, float]:
    """How the leader's latest iteration went. This clears its tallies for the next."""
    rollout, endings, seconds = learner.rollout, learner.tables.endings, learner.stopwatch.seconds
    unseen = rollout.deck_rows[..., UNSEEN] > 0
    held = rollout.belief_targets[..., HELD][unseen]
    uniform = rollout.deck_rows[..., HIDDEN_SHARE][unseen] / 2
    total = sum(seconds.values())
    figures = {
        "beliefs/log_loss": float(log_loss(rollout.beliefs[..., HELD][unseen], held).mean()),
        "beliefs/uniform_log_loss": float(log_loss(uniform, held).mean()),
        "speed/decisions_per_second": rollout.slots.size * learner.ranks.count / total,
    } | {f"time/{part}": spent / total for part, spent in seconds.items()}
    if endings.any():
        shares = zip(Ending, endings / endings.sum(), strict=True)
        figures |= {f"endings/{kind}": share for kind, share in shares}
    endings[:] = 0
    seconds.clear()
    return figures
