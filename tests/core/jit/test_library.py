"""Kept code is never stale or damaged, and the cache never needs to be writable."""

import os
import subprocess
import sys

import pytest

USER = """
import numpy as np
from gin_env.core.jit import compiled

from .middle import NUMBER


@compiled
def answer():
    return NUMBER


@compiled
def past_the_end(numbers):
    return numbers[:1][1]
"""
WRAPPING = """
from gin_env.core.jit import compiled


def wrap(inner):
    return compiled(lambda: inner())
"""
PROBE = "import toy.user as u\n{}\nprint(u.answer(), len(u.answer.signatures))"
LOWERED, KEPT = 1, 0


@pytest.fixture
def toy(tmp_path):
    """A package whose kernel reads a constant from two imports away."""
    package = tmp_path / "toy"
    package.mkdir()
    (package / "user.py").write_text(USER)
    (package / "middle.py").write_text("from .constants import NUMBER\n")
    (package / "constants.py").write_text("NUMBER = 1\n")
    return package


def start(package, before="", **variables):
    others = {key: value for key, value in os.environ.items() if key != "GIN_RUMMY_CACHE"}
    return subprocess.Popen(
        [sys.executable, "-B", "-c", PROBE.format(before)],
        cwd=package.parent,
        env=others | {"GIN_RUMMY_CACHE": str(package.parent / "cache")} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process):
    """The kernel's answer, and whether Numba had to lower it."""
    out, errors = process.communicate(timeout=300)
    assert (process.returncode, errors) == (0, "")
    return tuple(map(int, out.split()))


def run(package, before="", **variables):
    return finish(start(package, before, **variables))


def files(package):
    return sorted(each for each in (package.parent / "cache").rglob("*") if each.is_file())


def test_code_is_kept_until_a_value_that_it_reads_changes(toy):
    assert run(toy) == (1, LOWERED)
    assert run(toy) == (1, KEPT)
    (toy / "constants.py").write_text("NUMBER = 2\n")
    assert run(toy) == (2, LOWERED)


def test_another_processor_starts_from_the_bitcode_and_gets_its_own_code(toy):
    run(toy)
    assert run(toy, NUMBA_CPU_NAME="generic") == (1, KEPT)
    assert len(files(toy)) == 3


def test_the_library_that_was_built_needs_no_cache(toy, tmp_path):
    run(toy, GIN_RUMMY_CACHE=str(tmp_path / "built"))
    built = "from gin_env.core.jit import library; library.BUILT = library.Path('built')"
    assert run(toy, built) == (1, KEPT)
    assert files(toy) == []


@pytest.mark.parametrize("cached", ["both", "bitcode", "machine code", "neither"])
def test_a_build_is_whole_whatever_the_cache_holds(toy, tmp_path, cached):
    run(toy)
    names = [file.name for file in files(toy)]
    for file in files(toy):
        if cached not in ("both", "bitcode" if file.suffix == ".bitcode" else "machine code"):
            file.unlink()
    build = "from gin_env.core.jit import library as l; l.BUILT, l.building = l.Path('built'), True"
    assert run(toy, build) == (1, KEPT if cached in ("both", "bitcode") else LOWERED)
    assert sorted(file.name for file in (tmp_path / "built").iterdir()) == names


def test_a_cache_folder_that_cannot_be_made_is_done_without(toy, tmp_path):
    # Permissions do not stop root, but a file in the way stops everyone.
    (tmp_path / "cache").touch()
    assert run(toy) == (1, LOWERED)


@pytest.mark.parametrize("damage", ["emptied", "one bit", "swapped"])
def test_damaged_files_are_compiled_again_and_mended(toy, damage):
    run(toy)
    contents = [bytearray(file.read_bytes()) for file in files(toy)]
    for file, content, other in zip(files(toy), contents, reversed(contents), strict=True):
        content[len(content) // 2] ^= damage == "one bit"
        file.write_bytes({"emptied": b"", "one bit": content, "swapped": other}[damage])
    assert run(toy) == (1, LOWERED)
    assert run(toy) == (1, KEPT)


def test_a_full_disk_is_done_without(toy):
    pytest.importorskip("resource")
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))"
    assert run(toy, full, GIN_RUMMY_MISSING_LOG="") == (1, LOWERED)
    assert files(toy) == []


def test_processes_that_start_together_all_get_the_right_code(toy):
    assert [finish(each)[0] for each in [start(toy) for _ in range(4)]] == [1] * 4
    assert len(files(toy)) == 2
    assert run(toy) == (1, KEPT)


def test_numbas_own_setting_places_the_cache(toy, tmp_path):
    run(toy, GIN_RUMMY_CACHE="", NUMBA_CACHE_DIR=str(tmp_path / "cache"))
    assert {file.parent.name for file in files(toy)} == {"gin-rummy-rl"}


def test_a_closure_is_compiled_again_when_what_it_encloses_changes(toy):
    (toy / "wrapping.py").write_text(WRAPPING)
    wrapped = "from toy.wrapping import wrap; u.answer = wrap(wrap(u.answer))"
    assert run(toy, wrapped) == (1, LOWERED)
    assert run(toy, wrapped) == (1, KEPT)
    (toy / "constants.py").write_text("NUMBER = 2\n")
    assert run(toy, wrapped) == (2, LOWERED)


def test_a_file_that_is_edited_while_it_runs_leaves_no_wrong_code(toy):
    (toy / "edited.py").write_text(USER.replace("return NUMBER", "return NUMBER + 4"))
    assert run(toy, "import os; os.replace('toy/edited.py', 'toy/user.py')") == (1, LOWERED)
    assert run(toy) == (5, LOWERED)


def test_a_constant_that_is_patched_for_a_while_leaves_no_wrong_code(toy):
    patched = "u.NUMBER = 7; u.answer.lowered(()); u.NUMBER = 1"
    assert run(toy, patched) == (7, LOWERED)
    assert run(toy) == (1, LOWERED)


def test_code_that_holds_an_address_is_not_kept(toy):
    # Numba reads an array of over a megabyte from where it lies.
    source = USER.replace("return NUMBER", "return LARGE[-1]") + "LARGE = np.arange(10**6)"
    (toy / "user.py").write_text(source)
    assert run(toy) == (999_999, LOWERED)
    assert files(toy) == []


def test_bounds_checks_get_code_of_their_own(toy):
    call = "u.past_the_end(u.np.arange(3))"
    run(toy, call, NUMBA_BOUNDSCHECK="0")
    assert "IndexError" in start(toy, call, NUMBA_BOUNDSCHECK="1").communicate()[1]


def test_a_kernel_can_call_what_numba_itself_has_cached(toy, tmp_path):
    own = "import numba\n@numba.njit(cache=True)\ndef own():\n    return len(np.zeros(NUMBER))\n"
    source = USER.replace("import compiled", "import allocating as compiled")
    (toy / "user.py").write_text(source.replace("return NUMBER", "return own()") + own)
    early = "import numba; numba.njit(lambda: 0)()"
    assert run(toy) == (1, LOWERED)
    (toy / "__init__.py").write_text(early)
    assert run(toy, GIN_RUMMY_CACHE=str(tmp_path / "other")) == (1, LOWERED)


def test_a_command_says_once_that_it_is_compiling(toy):
    slow = """
from gin_env.core.jit import announce_compilation, progress
progress._PATIENCE, progress._TICK = 0, 0.001
announce_compilation()
u.past_the_end(u.np.arange(3))
"""
    notice = "Compiling the engine; later runs start at once.\n"
    assert start(toy, slow, NUMBA_BOUNDSCHECK="0").communicate()[1] == notice
    assert run(toy, slow, NUMBA_BOUNDSCHECK="0") == (1, KEPT)


def test_the_game_plays_with_numba_disabled(toy):
    game = "import gin_env; gin_env.Game(seed=0).play('pass')"
    assert run(toy, game, NUMBA_DISABLE_JIT="1") == (1, LOWERED)
