"""A run's folder: which files in it are the run's own, and who may write there."""

import os
import time
import zlib
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from gin_env.errors import GinError
from gin_env.storage.files import read_text, write_atomically

from ...model.weights import POLICY_FILE
from ..config import MAX_CONFIG_BYTES, Config

RUNS = Path("runs")
STATE_FILE = "state.safetensors"
SNAPSHOTS = "snapshots"
EVENTS = "tensorboard"
EVENTS_SUFFIX = ".gin-rummy"
CONFIG_FILES = ("config.toml", "config.run.toml")
"""Settings go to config.run.toml if the user wrote or edited config.toml."""

_SNAPSHOT = "[0-9]" * 12 + ".safetensors"


class BusyError(GinError):
    """Another process holds the folder."""


def new_folder() -> Path:
    stamp = time.strftime("%Y%m%d-%H%M%S")
    RUNS.mkdir(exist_ok=True)
    for number in count(1):
        folder = RUNS / (f"{stamp}-{number}" if number > 1 else stamp)
        with suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


def runs_newest_first() -> list[Path]:
    states = sorted(RUNS.glob(f"*/{STATE_FILE}"), key=os.path.getmtime, reverse=True)
    return [state.parent for state in states]


def claim(folder: Path, cleanup: ExitStack) -> None:
    """Lock the folder until `cleanup` closes, and clear what a killed run left half written."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        cleanup.enter_context(FileLock(folder / ".lock", timeout=0))
    except Timeout:
        raise BusyError(f"another process is training in {folder}") from None
    scratch = "[0-9a-f]" * 8 + ".tmp"
    patterns = [f".{name}.{scratch}" for name in (STATE_FILE, POLICY_FILE, *CONFIG_FILES)]
    for pattern in [*patterns, f"{SNAPSHOTS}/.{_SNAPSHOT}.{scratch}"]:
        for leftover in folder.glob(pattern):
            leftover.unlink()


def snapshot_path(folder: Path, decisions: int) -> Path:
    return folder / SNAPSHOTS / f"{decisions:012}.safetensors"


def snapshots_in(folder: Path) -> list[Path]:
    return sorted((folder / SNAPSHOTS).glob(_SNAPSHOT))


def weights_in(folder: Path) -> list[Path]:
    """What a new run in this folder would replace."""
    paths = [folder / STATE_FILE, folder / POLICY_FILE, *snapshots_in(folder)]
    return [path for path in paths if path.exists()]


def clear_history(folder: Path) -> None:
    """Delete a replaced run's snapshots and curves. A linked folder may hold other runs' too."""
    for path in [*snapshots_in(folder), *(folder / EVENTS).glob(f"events.*{EVENTS_SUFFIX}")]:
        if not path.parent.is_symlink() and path.is_file():
            path.unlink()


def write_config(folder: Path, config: Config) -> None:
    """List every setting, but never over a file that someone has written or edited."""
    text = _signed(config.to_toml())
    for path in (folder / name for name in CONFIG_FILES):
        if not os.path.lexists(path) or _is_unedited(path):
            write_atomically(path, text)
            return


def adopt_config(folder: Path, saved: Config) -> None:
    """Add the checksum to a config.toml that `gin-run/1` wrote, so that it is kept up to date.

    Such a file has no checksum, so it is recognised by holding exactly the saved settings.
    """
    path = folder / CONFIG_FILES[0]
    with suppress(GinError):
        text = read_text(path, MAX_CONFIG_BYTES)
        uncommented = text.startswith('format = "gin-config/1"') and "#" not in text
        if uncommented and Config().updated_from_file(path) == saved:
            write_atomically(path, _signed(saved.to_toml()))


def read_config(folder: Path) -> Config:
    """The settings in the run's config file, or the defaults if it has none."""
    paths = [folder / name for name in CONFIG_FILES if (folder / name).is_file()]
    listing = next(filter(_is_unedited, paths), paths[-1] if paths else None)
    return Config().updated_from_file(listing) if listing else Config()


def _signed(text: str) -> str:
    checksum = zlib.crc32(text.encode())
    return f"# The run keeps this file up to date until it is edited ({checksum:08x}).\n{text}"


def _is_unedited(path: Path) -> bool:
    try:
        text = read_text(path, MAX_CONFIG_BYTES)
    except GinError:
        return False
    return text == _signed(text.partition("\n")[2])
