"""A round robin as a picture: ratings with their intervals, beside the cross-table."""

import math
import textwrap
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..stats.ratings import Rating
from ..stats.standings import Standings
from .figures import check_replaceable, legible, save_figure

_INK = "#1f5f8b"


def save_picture(standings: Standings, path: Path) -> None:
    """The file's suffix chooses the format."""
    order, ratings = zip(*standings.ranking(), strict=True)
    names, fonts = legible(standings.names)
    labels = [textwrap.fill(f"{place}. {names[agent]}", 32) for place, agent in enumerate(order, 1)]
    side = 0.6 * max(len(order), 4)
    figure = Figure(figsize=(6.5 + side, 1.3 + side), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=(5, side))

    _draw_ratings(left, ratings)
    left.set_yticks(range(len(order)), labels, fontfamily=fonts)
    left.set_xlabel(f"Elo scale, with agent {order.index(standings.anchor) + 1} at 0")
    rates = [[math.nan if a == b else standings.win_rate(a, b) for b in order] for a in order]
    _draw_cross_table(right, 100 * np.array(rates))
    figure.suptitle(textwrap.fill(standings.conditions(), 90))

    check_replaceable(path)
    save_figure(figure, path)


def _draw_ratings(axes: Axes, ratings: tuple[Rating, ...]) -> None:
    finite = [x for each in ratings for x in (each.elo, *each.interval) if math.isfinite(x)]
    margin = 0.08 * (max(finite) - min(finite)) + 1
    edges = min(finite) - margin, max(finite) + margin
    for row, rating in enumerate(ratings):
        ends = np.clip(rating.interval, *edges)
        axes.plot(ends, [row, row], color=_INK)
        for end, bound, arrow in zip(ends, rating.interval, "<>", strict=True):
            axes.plot(end, row, "|" if math.isfinite(bound) else arrow, color=_INK)
        axes.plot(rating.elo, row, "o", color=_INK, markersize=4)
        label = f"{rating.elo:+.0f}" if round(rating.elo) else "0"
        axes.annotate(label, (rating.elo, row), (0, 6), textcoords="offset points", ha="center")
    axes.axvline(0, color="0.8", linewidth=1, zorder=0)
    axes.set_title("Rating, with its 95% interval", fontsize="medium")
    axes.spines[["top", "right"]].set_visible(False)


def _draw_cross_table(axes: Axes, percentages: np.ndarray) -> None:
    axes.imshow(percentages, cmap="RdBu", vmin=0, vmax=100, aspect="auto")
    for (row, column), won in np.ndenumerate(percentages):
        if row != column:
            colour = "white" if abs(won - 50) > 30 else "black"
            axes.text(column, row, f"{won:.1f}", ha="center", va="center", color=colour)
    places = range(len(percentages))
    axes.set_xticks(places, [str(place + 1) for place in places])
    axes.set_xlabel("Opponent")
    axes.set_title("Won by the row, %", fontsize="medium")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
