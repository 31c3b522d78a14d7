import io

import pytest

from gin_agents.cli import main
from gin_agents.play.terminal import saves


@pytest.fixture(autouse=True)
def save(tmp_path, monkeypatch):
    """Where the match is kept by default, away from the user's own data."""
    path = tmp_path / "data" / "match.json"
    monkeypatch.setattr(saves, "default_path", lambda: path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return path


class Typist(io.TextIOBase):
    """Standard input from any iterable, which can look at the game between lines."""

    def __init__(self, lines):
        self._lines = iter(lines)

    def readline(self, _size=-1):
        return next((f"{line}\n" for line in self._lines), "")


@pytest.fixture
def play(monkeypatch, capsys):
    """Run `gin-rummy play --terminal` on these lines, and return all that it printed."""

    def run(lines, *arguments, status=0):
        monkeypatch.setattr("sys.stdin", Typist(lines))
        assert main(["play", "--terminal", *map(str, arguments)]) == status
        return "".join(capsys.readouterr())

    return run
