"""The compile cache never runs stale code, and never needs to be writable."""

import os
import subprocess
import sys

import pytest

from gin_env.core.jit import fingerprint

USER = """
from gin_env.core.jit import compiled

from .middle import NUMBER


@compiled
def answer():
    return NUMBER
"""
PROBE = "from toy.user import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


@pytest.fixture
def toy(tmp_path):
    """A package whose compiled function reads a constant from two imports away."""
    package = tmp_path / "toy"
    package.mkdir()
    (package / "user.py").write_text(USER)
    (package / "middle.py").write_text("from .constants import (\n    NUMBER,\n)\n")
    (package / "constants.py").write_text("NUMBER = 1\n")
    (package / "unrelated.py").write_text("")
    return package


def answer_and_cache_hits(package, cache):
    done = subprocess.run(
        [sys.executable, "-B", "-c", PROBE],
        cwd=package.parent,
        env=os.environ | {"GIN_RUMMY_CACHE": str(cache)},
        capture_output=True,
        text=True,
        check=True,
    )
    return tuple(map(int, done.stdout.split()))


def test_the_fingerprint_follows_imports_and_nothing_else(toy):
    before = fingerprint(toy / "user.py")
    (toy / "unrelated.py").write_text("OTHER = 2\n")
    assert fingerprint(toy / "user.py") == before
    (toy / "constants.py").write_text("NUMBER = 2\n")
    assert fingerprint(toy / "user.py") != before


def test_the_cache_is_used_until_an_imported_file_changes(toy, tmp_path):
    assert answer_and_cache_hits(toy, tmp_path / "cache") == (1, 0)
    assert answer_and_cache_hits(toy, tmp_path / "cache") == (1, 1)
    (toy / "constants.py").write_text("NUMBER = 2\n")
    assert answer_and_cache_hits(toy, tmp_path / "cache") == (2, 0)


def test_a_cache_folder_that_cannot_be_made_is_done_without(toy, tmp_path):
    # Permissions do not stop root, but a file in the way stops everyone.
    (tmp_path / "file").touch()
    assert answer_and_cache_hits(toy, tmp_path / "file" / "cache") == (1, 0)
    assert not list(tmp_path.rglob("*.nbi"))
