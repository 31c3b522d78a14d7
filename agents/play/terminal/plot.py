"""The chance of winning, move by move, drawn in half blocks around the line of even chances."""

import math
from collections.abc import Iterator, Mapping, Sequence

ROWS_A_SIDE = 5
_GUTTER = len("100% ")
_WIDEST_STEP = 3


def plot(chances: Sequence[float], marks: Mapping[int, str], width: int) -> Iterator[str]:
    """`marks` are written below, by index of `chances`. Where they crowd, the first one wins."""
    columns = min(max(width - _GUTTER, 2), _WIDEST_STEP * len(chances))
    # Each column shows the last chance that falls in it, so that the plot ends on the result.
    shown = [chances[((column + 1) * len(chances) - 1) // columns] for column in range(columns)]
    reach = 10 * max(math.ceil(10 * max(abs(chance - 0.5) for chance in shown)), 1)
    halves = [round((100 * chance - 50) / reach * 2 * ROWS_A_SIDE) for chance in shown]
    for row in range(ROWS_A_SIDE, -ROWS_A_SIDE - 1, -1):
        side, blocks = (1, " ▄█") if row > 0 else (-1, " ▀█")
        cells = (blocks[min(max(side * half - 2 * (abs(row) - 1), 0), 2)] for half in halves)
        label = "" if row % ROWS_A_SIDE else f"{50 + reach * row // ROWS_A_SIDE}%"
        yield label.rjust(_GUTTER - 1) + " " + ("".join(cells) if row else "─" * columns)
    below = " " * (_GUTTER + columns)
    for index, mark in marks.items():
        start = min(_GUTTER + index * columns // len(chances), len(below) - len(mark))
        if below[start - 1 : start + len(mark) + 1].isspace():
            below = below[:start] + mark + below[start + len(mark) :]
    yield below
