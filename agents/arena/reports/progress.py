"""Progress, on standard error: bars in a terminal, and a line at times in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta

from rich import progress as bars
from rich.console import Console

from gin_env.storage.jsontext import printable

from ...processes import say
from ..stats.statistics import MatchStats
from ..tournament import Progress, Tournament

_LOG_EVERY_SECONDS = 30.0


class _Display:
    """A bar for the whole of the work, and any others that its owner adds to `bars`."""

    def __init__(self, total: int, noun: str, visible: bool = True) -> None:
        self.bars = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn("{task.percentage:5.1f}%"),
            bars.TimeRemainingColumn(),
            console=Console(stderr=True, markup=False, highlight=False, emoji=False),
            transient=True,
            speed_estimate_period=600,
        )
        self._whole = self.bars.add_task(f"All {noun}", total=total, visible=visible)
        self._total, self._noun = total, noun
        self._started = self._logged = time.monotonic()

    def shown(self) -> AbstractContextManager[object]:
        return self.bars if self.bars.console.is_interactive else nullcontext()

    def update(self, done: float, detail: str = "") -> None:
        self.bars.update(self._whole, completed=done)
        now = time.monotonic()
        if not self.bars.console.is_interactive and now > self._logged + _LOG_EVERY_SECONDS:
            self._logged, share = now, min(done / self._total, 1)
            seconds = (now - self._started) * (1 / share - 1) if share else None
            left = "?" if seconds is None else timedelta(seconds=round(seconds))
            say(f"{share:.1%} of {self._total:,} {self._noun}, {left} left{detail}")


@contextmanager
def showing_count(total: int, noun: str) -> Iterator[Callable[[int], None]]:
    display = _Display(total, noun)
    with display.shown():
        yield display.update


@contextmanager
def showing_progress(tournament: Tournament) -> Iterator[Progress]:
    done, noun = [0.0 for _ in tournament.pairings], tournament.standings().episodes
    display = _Display(tournament.matches * len(done), noun, visible=len(done) > 1)
    each = [display.bars.add_task("", total=tournament.matches, visible=False) for _ in done]

    def show(pairing: int, matches: float, stats: MatchStats) -> None:
        done[pairing], playing = matches, matches < tournament.matches
        title = printable(tournament.title(pairing), 60) + _so_far(tournament, stats)
        display.bars.update(each[pairing], completed=matches, description=title, visible=playing)
        display.update(sum(done), f"; {title}")

    with display.shown():
        yield show


def _so_far(tournament: Tournament, stats: MatchStats) -> str:
    if not stats.pairs:
        return ""
    ratio = f", LLR {tournament.sprt.log_likelihood_ratio(stats):+.2f}" if tournament.sprt else ""
    return f": won {stats.win_rate:.1%} of {stats.matches:,}{ratio}"
