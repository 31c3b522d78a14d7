"""Digests of all that a run learns from besides its settings, to tell when any has changed."""

import hashlib
import inspect
from collections.abc import Sequence
from contextlib import suppress
from modulefinder import ModuleFinder
from pathlib import Path

from ...external.importing import import_attribute
from ..config import Config
from .opponent import Opponent


def digest_sources(config: Config, opponents: Sequence[Opponent], init: str) -> dict[str, str]:
    """A digest for each of the settings `network`, `loss`, `opponent` and `init` that is in use.

    The argument `init` is the digest of the weights that the run began with.
    """
    found = {name: _digest_code(getattr(config, name)) for name in ("network", "loss")}
    found |= {"opponent": " ".join(each.digest for each in opponents), "init": init}
    return {name: hashlib.sha256(text.encode()).hexdigest() for name, text in found.items() if text}


def changed_sources(earlier: dict[str, str], now: dict[str, str]) -> str:
    """The settings whose digests differ, as in "network and loss". Old runs stored no digests."""
    return " and ".join(name for name, digest in earlier.items() if now.get(name) != digest)


def _digest_code(target: str) -> str:
    """A digest of the file that defines `target`, and of the user's files that it imports."""
    if not target:
        return ""
    module, _, _ = target.rpartition(":")
    is_file = module.endswith(".py")
    file = Path(module).expanduser() if is_file else _home(target)
    finder = ModuleFinder([str(file.parent if is_file else Path.cwd())], excludes=["gin_env"])
    with suppress(AttributeError, ImportError, OSError, SyntaxError):  # As for a namespace package.
        finder.run_script(str(file))
    files = {file, *(Path(name) for m in finder.modules.values() if (name := vars(m)["__file__"]))}
    return " ".join(sorted(_digest_text(each) for each in files if each.is_file()))


def _home(target: str) -> Path:
    return Path(getattr(inspect.getmodule(import_attribute(target)), "__file__", None) or "")


def _digest_text(file: Path) -> str:
    return hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
