"""The names of an encoding's columns, by which trained weights find their inputs."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

Names = tuple[str, ...]


class Columns:
    """Numbers the columns of a row in order, so that none is numbered by hand."""

    width = 0

    def next(self, count: int, each: int = 1) -> range:
        start, self.width = self.width, self.width + count * each
        return range(start, self.width, each)


def column_names(constants: Mapping[str, Any], first: str, end: str) -> Names:
    """A name for each column, from a module's constants between `first` and the width, `end`.

    A constant may stand for the first of several columns: `NEEDED` gives `needed` and `needed+1`.
    """
    defined = list(constants)
    wanted = defined[defined.index(first) : defined.index(end)]
    starts = {constants[name]: name.lower() for name in wanted}
    names = []
    for column in range(constants[end]):
        start = max(each for each in starts if each <= column)
        names.append(starts[start] + (f"+{column - start}" if column > start else ""))
    return tuple(names)


def names_of(columns: type[IntEnum], prefix: str = "") -> Names:
    return tuple(prefix + column.name.lower() for column in columns)
