"""The compile cache never runs stale or damaged code, and never needs to be writable."""

import os
import subprocess
import sys

import pytest

from gin_env.core.jit import compiled, fingerprint

USER = """
from gin_env.core.jit import compiled

from .middle import NUMBER


@compiled
def answer():
    return NUMBER
"""
WRAPPING = """
from gin_env.core.jit import compiled


def wrap(inner):
    return compiled(lambda: inner())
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


def answer_and_cache_hits(package, cache, variable="GIN_RUMMY_CACHE", before=""):
    others = {key: value for key, value in os.environ.items() if key != "GIN_RUMMY_CACHE"}
    done = subprocess.run(
        [sys.executable, "-B", "-c", before + PROBE],
        cwd=package.parent,
        env=others | {variable: str(cache)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert not done.stderr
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


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("emptied", [True, False])
def test_a_damaged_file_is_compiled_again_and_mended(toy, tmp_path, pattern, emptied):
    answer_and_cache_hits(toy, tmp_path / "cache")
    (file,) = tmp_path.rglob(pattern)
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(b"" if emptied else content)
    assert answer_and_cache_hits(toy, tmp_path / "cache") == (1, 0)
    assert answer_and_cache_hits(toy, tmp_path / "cache") == (1, 1)


def test_a_full_disk_is_done_without(toy, tmp_path):
    pytest.importorskip("resource")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)); "
    assert answer_and_cache_hits(toy, tmp_path / "cache", before=full) == (1, 0)
    assert not [each for each in (tmp_path / "cache").rglob("*") if each.is_file()]


def test_numbas_own_setting_places_the_cache(toy, tmp_path):
    answer_and_cache_hits(toy, tmp_path / "numba", "NUMBA_CACHE_DIR")
    assert list((tmp_path / "numba").rglob("*.nbc"))


def test_a_closure_is_compiled_again_when_what_it_encloses_changes(toy, tmp_path):
    (toy / "wrapping.py").write_text(WRAPPING)
    wrapped = "import toy.user as u, toy.wrapping as w; u.answer = w.wrap(w.wrap(u.answer)); "
    assert answer_and_cache_hits(toy, tmp_path / "cache", before=wrapped) == (1, 0)
    assert answer_and_cache_hits(toy, tmp_path / "cache", before=wrapped) == (1, 1)
    (toy / "constants.py").write_text("NUMBER = 2\n")
    assert answer_and_cache_hits(toy, tmp_path / "cache", before=wrapped) == (2, 0)


def test_a_function_is_compiled_once_whatever_constants_it_is_given(tmp_path, monkeypatch):
    monkeypatch.setenv("GIN_RUMMY_CACHE", str(tmp_path))

    @compiled
    def scaled(number, negative):
        return -number if negative else number

    @compiled
    def total():
        return scaled(1, False) + scaled(20, True) + scaled(300, False)

    assert total() == 281
    assert len(scaled.signatures) == 1
