"""Text on whatever terminal there is: with or without colour, and with or without Unicode."""

import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
from rich.table import Table
from rich.text import Text

from gin_env.game.notation import SUIT_LETTERS, SUIT_SYMBOLS

WIDEST = 80

_TO_ASCII = str.maketrans(SUIT_SYMBOLS + "−─·█▀▄", SUIT_LETTERS + "--.#',") | str.maketrans(
    {"…": "...", "±": "+/-"}
)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# Black suits keep the terminal's own colour, which shows on a light or a dark background.
_CARD_STYLES = {"♦♥": "bold red", "♣♠": "bold"}
_RANK = r"(?:10|[2-9AJQK])?"


class Screen:
    def __init__(self) -> None:
        for stream in (sys.stdin, sys.stdout):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="replace")
        self._console = Console(highlight=False, markup=False, emoji=False)
        self._has_symbols = self._console.encoding.startswith("utf")

    @property
    def width(self) -> int:
        return min(self._console.width, WIDEST)

    def text(self, words: str | Text, style: str = "") -> Text:
        """Colour the cards in some words. Control characters, as from a file, are defused."""
        if isinstance(words, Text):
            return words
        text = Text(style=style)
        for piece in re.split(f"({_RANK}[{SUIT_SYMBOLS}])", _CONTROL.sub("?", words)):
            styles = (look for suits, look in _CARD_STYLES.items() if piece.endswith(tuple(suits)))
            text.append(
                piece if self._has_symbols else piece.translate(_TO_ASCII), next(styles, None)
            )
        return text

    def say(self, words: str | Text = "", style: str = "", indent: int = 0) -> None:
        text = self.text(words, style)
        self._print(Padding.indent(text, indent) if indent else text)

    def copyable(self, line: str) -> None:
        """A path or a command, never broken across lines."""
        self._console.print(self.text(f"  {line}"), soft_wrap=True)

    def heading(self, title: str) -> None:
        self.say()
        self.say(f"── {title} ".ljust(self.width, "─"), "bold")

    def rows(
        self, rows: Iterable[Iterable[str | Text]], indent: int = 2, right: bool = False
    ) -> None:
        """Aligned columns. Only the last one wraps."""
        cells = [[self.text(cell) for cell in row] for row in rows]
        grid = Table.grid(padding=(0, 1 if right else 2))
        for column in range(len(cells[0]), 0, -1):
            grid.add_column(
                no_wrap=column > 1, justify="right" if right else "left", overflow="fold"
            )
        for row in cells:
            grid.add_row(*row)
        self._print(Padding.indent(grid, indent))

    def _print(self, content: Text | Padding) -> None:
        options = self._console.options.update_width(self.width)
        for segments in self._console.render_lines(content, options, pad=False):
            line = Text.assemble(*((each.text, each.style or "") for each in segments))
            line.rstrip()
            self._console.print(line, soft_wrap=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """A bar on standard error that takes the share done. Off a terminal, one line instead."""
    console = Console(stderr=True)
    if not console.is_interactive:
        print(f"{label}...", file=sys.stderr, flush=True)
        yield lambda _share: None
        return
    columns = TextColumn(label), BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)
