"""Standings as tables, and progress while they are played for."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from gin_env.core.state import VOID
from gin_env.game.outcome import Ending
from gin_env.storage.jsontext import printable

from .ratings import Rating
from .statistics import Interval, MatchStats
from .tournament import Standings, Tournament
from .workers import Progress

_LOG_EVERY_SECONDS = 30.0
_WIDTH_IN_A_FILE = 240


def print_standings(standings: Standings) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_FILE
    names = [printable(name, 200) for name in standings.names]
    matches = next(iter(standings.results.values())).matches
    subject = "Round robin" if standings.anchor is not None else names[0]
    console.print(
        f"{subject}: {matches:,} matches a pairing, {standings.rules.name or 'custom'} rules, "
        f"seed {standings.seed}.\n"
        "Every deal is played from both seats. Brackets hold 95% intervals."
    )
    if standings.anchor is None:
        console.print(_results_table(standings, names), _endings_table(standings, names))
    else:
        console.print(_cross_table(standings, names))
        console.print(
            f"Ratings are Bradley–Terry, on the Elo scale, with {names[standings.anchor]} at 0.\n"
            "Each cell is the percentage of matches that the row won against the column."
        )
    for (first, second), stats in standings.results.items():
        if stats.cut_off:
            console.print(
                f"{names[first]} vs {names[second]}: {stats.cut_off:,} of the matches were cut off "
                f"at {standings.rules.max_rounds} rounds, and count as half a win each."
            )


def _table(labels: Sequence[str], figures: Iterable[str]) -> Table:
    """Names fold rather than lose the part that tells them apart."""
    return Table(
        *(Column(label, overflow="fold") for label in labels),
        *(Column(figure, justify="right", overflow="fold") for figure in figures),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )


def _bracketed(interval: Interval, style: str) -> str:
    low, high = (f"{end:{style}}" if math.isfinite(end) else None for end in interval)
    return f"[{low or '-∞'}, {high or '+∞'}]"


def _results_table(standings: Standings, names: Sequence[str]) -> Table:
    table = _table(["Opponent"], ["Matches won", "", "Points a round", ""])
    for (_, opponent), stats in standings.results.items():
        table.add_row(
            names[opponent],
            Text(f"{stats.win_rate:.1%}", "bold"),
            _bracketed(stats.win_rate_ci, ".1%"),
            f"{stats.points_per_round:+z.2f}",
            _bracketed(stats.points_per_round_ci, "+z.2f"),
        )
    return table


def _ending_shares(stats: MatchStats, side: int) -> list[str]:
    shares = [f"{count / stats.rounds:.1%}" for count in stats.endings[side]]
    return shares[:VOID] if side else shares


def _endings_table(standings: Standings, names: Sequence[str]) -> Table:
    table = _table(["Rounds won by"], [kind.value for kind in Ending])
    for pairing, stats in standings.results.items():
        for side, agent in enumerate(pairing):
            table.add_row(names[agent], *_ending_shares(stats, side), end_section=side == 1)
    return table


def _rating_cells(rating: Rating, is_anchor: bool) -> list[Text | str]:
    if is_anchor:
        return [Text("0", "bold"), ""]
    return [Text(f"{rating.elo:+z.0f}", "bold"), _bracketed(rating.interval, "+z.0f")]


def _cross_table(standings: Standings, names: Sequence[str]) -> Table:
    ranking = standings.ranking()
    places = [str(place) for place in range(1, len(ranking) + 1)]
    table = _table(["", "Agent"], ["Rating", "", *places])
    for place, (agent, rating) in zip(places, ranking, strict=True):
        cells = [
            "·" if other == agent else f"{100 * standings.win_rate(agent, other):.1f}"
            for other, _ in ranking
        ]
        table.add_row(
            place, names[agent], *_rating_cells(rating, agent == standings.anchor), *cells
        )
    return table


@contextmanager
def showing_progress(tournament: Tournament) -> Iterator[Progress]:
    """On standard error: bars in a terminal, and an occasional line in a log."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    display = bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        transient=True,
    )
    pairings = range(len(tournament.pairings))
    overall = display.add_task("All matches", total=tournament.matches * len(pairings))
    each = [
        display.add_task(printable(tournament.title(n)), total=tournament.matches, visible=False)
        for n in pairings
    ]
    last_logged = time.monotonic()

    def advance(pairing: int, matches: int) -> None:
        nonlocal last_logged
        display.advance(overall, matches)
        display.advance(each[pairing], matches)
        tasks = display.tasks
        display.update(each[pairing], visible=len(each) > 1 and not tasks[each[pairing]].finished)
        if not console.is_interactive and time.monotonic() > last_logged + _LOG_EVERY_SECONDS:
            last_logged = time.monotonic()
            console.print(f"{tasks[overall].completed:,} of {tasks[overall].total:,} matches")

    with display if console.is_interactive else nullcontext():
        yield advance
