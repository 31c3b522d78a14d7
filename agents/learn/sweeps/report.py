"""A sweep's results over its seeds: as JSON, as a table, and as a plot."""

import json
import math
import statistics
import sys
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from rich import box
from rich.console import Console
from rich.table import Column, Table

from gin_env.errors import GinError
from gin_env.storage.files import read_text, write_atomically
from gin_env.storage.jsontext import check_version, object_fields, parse_json, printable

from ...arena.reports.figures import check_replaceable, legible, save_figure
from ...arena.stats.statistics import t_95
from .sweep import Result, Trial

FORMAT = "gin-sweep/1"
JSON_FILE, PLOT_FILE = "sweep.json", "sweep.png"
_MAX_JSON_BYTES = 2**28
_RANGES = {"win_rate": (0, 1), "gain": (-1, 1), "points_per_round": (-math.inf, math.inf)}
_INK, _DOTS = "#1f5f8b", "#d9822b"

Row = dict[str, Any]
"""One choice of settings against one opponent."""


def interval_over_seeds(values: Sequence[float], margins: Sequence[float]) -> list[float] | None:
    """Student's 95% interval, widened if seeds agree more than their matches' `margins` allow."""
    if len(values) < 2:
        return None
    spread = t_95(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    margin = max(spread, math.hypot(*margins) / len(values))
    return [statistics.fmean(values) + side * margin for side in (-1, 1)]


def summarise(results: Sequence[tuple[Trial, str, Result]]) -> list[Row]:
    groups: defaultdict[str, defaultdict[str, dict[int, Result]]]
    groups = defaultdict(lambda: defaultdict(dict))
    for trial, opponent, result in results:
        groups[opponent][trial.label][trial.config.seed] = result
    rows = []
    for opponent, by_label in groups.items():
        first = next(iter(by_label.values()))
        for label, runs in by_label.items():
            row: Row = {"settings": label, "opponent": opponent}
            row["decisions"] = round(statistics.fmean(run["decisions"] for run in runs.values()))
            for name in ("win_rate", "points_per_round"):
                row |= _estimate(name, [(run[name], _margin(run, name)) for run in runs.values()])
            pairs = [(runs[seed], first[seed]) for seed in runs if seed in first]
            row |= _estimate("gain", [] if runs is first else [_gain(*pair) for pair in pairs])
            rows.append(row | {"runs": [{"seed": seed} | run for seed, run in runs.items()]})
    return rows


def _margin(run: Result, name: str) -> float:
    low, high = run[f"{name}_ci"]
    return 0 if low is None else (high - low) / 2


def _gain(run: Result, baseline: Result) -> tuple[float, float]:
    margins = (_margin(each, "win_rate") for each in (run, baseline))
    return run["win_rate"] - baseline["win_rate"], math.hypot(*margins)


def _estimate(name: str, by_seed: Sequence[tuple[float, float]]) -> Row:
    values, margins = zip(*by_seed, strict=True) if by_seed else ((), ())
    mean = statistics.fmean(values) if values else None
    interval = interval_over_seeds(values, margins)
    return {name: mean, f"{name}_ci": interval and np.clip(interval, *_RANGES[name]).tolist()}


def to_json(rows: Sequence[Row], failures: dict[str, str]) -> str:
    return json.dumps({"format": FORMAT, "results": rows, "failures": failures}, indent=2)


def check_folder(out: Path) -> None:
    """Refuse a folder in which `save_report` would replace somebody's own files."""
    if out.exists() and not out.is_dir():
        raise GinError(f"{out} is a file, not a folder")
    if not (path := out / JSON_FILE).exists():
        check_replaceable(out / PLOT_FILE)
        return
    try:
        fields = object_fields(parse_json(read_text(path, _MAX_JSON_BYTES), _MAX_JSON_BYTES), "it")
        check_version(fields, "format", FORMAT)
    except GinError as error:
        raise GinError(f"{path} would be lost, and is no report of ours ({error})") from None


def save_report(rows: Sequence[Row], failures: dict[str, str], out: Path) -> None:
    write_atomically(out / JSON_FILE, to_json(rows, failures))
    _save_plot(rows, out / PLOT_FILE)


def print_table(rows: Sequence[Row]) -> None:
    names = (Column(title, overflow="fold") for title in ("Settings", "Against"))
    titles = ["Seeds", "Decisions", "Won, %", "Points a round"]
    compares = any(row["gain"] is not None for row in rows)
    figures = (Column(title, justify="right") for title in titles + ["Gain, %"] * compares)
    table = Table(*names, *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(
            *(printable(row[name], 200) for name in ("settings", "opponent")),
            *(str(len(row["runs"])), f"{row['decisions']:,}"),
            *(_cell(row, "win_rate", 100, ".1f"), _cell(row, "points_per_round", 1, "+.2f")),
            *[_cell(row, "gain", 100, "+.1f")] * compares,
        )
    console = Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 1000)
    console.print(table)
    gain = " Gain is over the first settings, seed by seed." * compares
    print(f"\nMeans of {_matches(rows):,} matches a run, with 95% intervals over seeds.{gain}")


def _cell(row: Row, name: str, scale: int, style: str) -> str:
    if row[name] is None:
        return ""
    figures = [row[name], *(row[f"{name}_ci"] or ())]
    mean, *ends = (format(scale * each, style) for each in figures)
    return f"{mean} ({ends[0]} to {ends[1]})" if ends else mean


def _matches(rows: Sequence[Row]) -> int:
    return rows[0]["runs"][0]["matches"]


def _save_plot(rows: Sequence[Row], path: Path) -> None:
    labels, opponents = (
        list(dict.fromkeys(row[name] for row in rows)) for name in ("settings", "opponent")
    )
    size = (2.5 + 4.5 * len(opponents), min(1.7 + 0.6 * len(labels), 100))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(1, len(opponents), sharey=True, squeeze=False)[0]
    for opponent, axes in zip(opponents, panels, strict=True):
        for row in (row for row in rows if row["opponent"] == opponent):
            _draw_row(axes, labels.index(row["settings"]), row)
        (title,), fonts = _lettered([f"Against {opponent}"], 48)
        axes.set_title(title, fontsize="medium", fontfamily=fonts)
        axes.set_xlabel("Matches won")
        axes.margins(x=0.08)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(axis="x", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    texts, fonts = _lettered(labels, 30)
    panels[0].set_yticks(range(len(labels)), texts, fontfamily=fonts)
    panels[0].set_ylim(len(labels) - 0.4, -0.6)
    names = ["Mean, with its 95% interval over seeds", f"One seed, {_matches(rows):,} matches"]
    marks = [panels[0].containers[0], panels[0].collections[-1]]
    figure.legend(marks, names, loc="outside lower center", ncols=2, frameon=False)
    save_figure(figure, path)


def _draw_row(axes: Axes, place: int, row: Row) -> None:
    mean, rates = row["win_rate"], [run["win_rate"] for run in row["runs"]]
    margins = row["win_rate_ci"] and [[abs(end - mean)] for end in row["win_rate_ci"]]
    axes.errorbar(mean, place, xerr=margins, fmt="o", color=_INK, capsize=4)
    axes.scatter(rates, np.full(len(rates), place + 0.22), s=14, color=_DOTS, alpha=0.8)
    axes.annotate(f"{mean:.1%}", (mean, place), (0, 6), textcoords="offset points", ha="center")


def _lettered(names: Sequence[str], width: int) -> tuple[list[str], list[str]]:
    texts, fonts = legible(names)
    return [textwrap.fill(text, width) for text in texts], fonts
