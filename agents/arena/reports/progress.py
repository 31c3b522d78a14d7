"""A tournament's progress, on standard error: bars in a terminal, and a line at times in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import timedelta

from rich import progress as bars
from rich.console import Console

from gin_env.storage.jsontext import printable

from ..stats.statistics import MatchStats
from ..tournament import Progress, Tournament

_LOG_EVERY_SECONDS = 30.0


@contextmanager
def showing_progress(tournament: Tournament) -> Iterator[Progress]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn("{task.percentage:5.1f}%"),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
        speed_estimate_period=600,
    )
    done = [0.0 for _ in tournament.pairings]
    total = tournament.matches * len(done)
    overall = display.add_task("All matches", total=total, visible=len(done) > 1)
    each = [display.add_task("", total=tournament.matches, visible=False) for _ in done]
    started = last_logged = time.monotonic()

    def show(pairing: int, matches: float, stats: MatchStats) -> None:
        nonlocal last_logged
        done[pairing], now = matches, time.monotonic()
        title = printable(tournament.title(pairing), 60) + _so_far(tournament, stats)
        playing = matches < tournament.matches
        display.update(each[pairing], completed=matches, description=title, visible=playing)
        display.update(overall, completed=sum(done))
        if not console.is_interactive and now > last_logged + _LOG_EVERY_SECONDS:
            last_logged, share = now, sum(done) / total
            left = timedelta(seconds=round((now - started) * (1 / share - 1))) if share else "?"
            with suppress(OSError):  # A log that cannot be written stops no match.
                print(f"{share:.1%} of {total:,} matches, {left} left; {title}", file=sys.stderr)

    with display if console.is_interactive else nullcontext():
        yield show


def _so_far(tournament: Tournament, stats: MatchStats) -> str:
    if not stats.pairs:
        return ""
    ratio = f", LLR {tournament.sprt.log_likelihood_ratio(stats):+.2f}" if tournament.sprt else ""
    return f": won {stats.win_rate:.1%} of {stats.matches:,}{ratio}"
