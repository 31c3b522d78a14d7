"""The file that holds the match in progress. Nothing here overwrites or deletes another match."""

import os
import re
from datetime import datetime
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from gin_env.errors import GinError, RecordError
from gin_env.game.record import MAX_RECORD_BYTES, NEWEST_FORMAT, Record
from gin_env.storage.files import read_text, write_atomically
from gin_env.storage.jsontext import parse_json

from .screen import Screen

_LABEL = re.compile(rb'{"format": "gin-record/([0-9]{1,6})"')
"""How every match that the game saves begins."""


def default_path() -> Path:
    return user_data_path("gin-rummy-rl", appauthor=False) / "match.json"


class SaveFile:
    def __init__(self, screen: Screen, path: Path | None = None) -> None:
        self.is_named = path is not None
        named = os.path.expanduser(path or default_path())  # noqa: PTH111 (Path's own can raise)
        self.path = Path(os.path.realpath(named))
        self.is_saved = False
        """Whether the file holds the latest move."""
        self._screen = screen
        self._warned = False
        self._ours: bytes | None = None
        """What we last read or wrote. Any other content belongs to somebody else."""

    def load(self) -> Record | None:
        """The saved match, finished or not. Our own file, if damaged, is set aside."""
        if os.path.isdir(self.path):  # noqa: PTH112 (Path's own can raise)
            example = self.path / "match.json"
            raise GinError(f"{self.path} is a folder; --save takes a file, such as {example}")
        content = self._content()
        if content is None:
            return None
        try:
            record = Record.load(self.path)
            record.replay()
        except RecordError as error:
            cause = str(error).replace(f"{self.path}: ", "").replace(str(self.path), "the file")
            if not self._is_damaged(content):
                raise GinError(
                    f"{self.path} is not a saved match that can be resumed ({cause}); "
                    "it is left as it is, so name another file with --save"
                ) from None
            self._screen.say(f"The saved match cannot be read ({cause}).")
            self.set_aside("The file is kept as:", "-damaged")
            return None
        self._ours, self.is_saved = content, True
        return record

    def save(self, record: Record) -> None:
        """Write the match. A failure is said once, and the next move tries again."""
        content = record.dumps().encode()
        moved = self._content() not in (None, self._ours)
        path = self._free_name() if moved else self.path
        try:
            write_atomically(path, content)
        except GinError as error:
            self.is_saved = False
            if not self._warned:
                self._warned = True
                self._screen.say(f"This match is not being saved ({error}). Play goes on.", "bold")
            return
        if moved:
            self._screen.say(
                f"Something else is using {self.path.name}, so this match is saved as:"
            )
            self._screen.copyable(str(path))
            self.is_named = True
        self.path, self._ours, self.is_saved = path, content, True

    def set_aside(self, message: str, label: str = "") -> Path:
        """Move the file to a name of its own, and say so. Returns where it now is."""
        kept = self._free_name(label)
        try:
            self.path.rename(kept)
        except OSError:
            kept = self.path  # It stays where it is, and `save` will not write over it.
        self._ours, self.is_saved = None, False
        self._screen.say(message)
        self._screen.copyable(str(kept))
        return kept

    @property
    def holds_our_match(self) -> bool:
        return self._ours is not None and self._content() == self._ours

    def _is_damaged(self, content: bytes) -> bool:
        """Whether a file that does not load is a match of ours, in a version that we write."""
        if found := _LABEL.match(content):
            return int(found[1]) <= int(NEWEST_FORMAT.partition("/")[2])
        if self.is_named or not self.path.is_file() or not os.access(self.path, os.R_OK):
            return False
        try:  # Even in the default place, valid JSON is some other program's, and not damage.
            parse_json(read_text(self.path, MAX_RECORD_BYTES), MAX_RECORD_BYTES)
        except GinError:
            return True
        return False

    def _content(self) -> bytes | None:
        """Enough of the file to tell it from ours; None if there is none."""
        try:
            if not self.path.is_file():
                return b"" if self.path.exists() else None
            with self.path.open("rb") as file:
                return file.read(MAX_RECORD_BYTES + 1)
        except OSError:
            return b"" if os.path.lexists(self.path) else None

    def _free_name(self, label: str = "") -> Path:
        stem = f"{self.path.stem}{label}-{datetime.now():%Y%m%d-%H%M%S}"
        stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(path for path in map(self.path.with_stem, stems) if not os.path.lexists(path))
