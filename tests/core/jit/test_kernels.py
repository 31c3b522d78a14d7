"""A kernel behaves as Numba's own functions do, and its fingerprint follows only its meaning."""

import copy
import ctypes
import pickle
import runpy
import shutil
from collections import namedtuple
from pathlib import Path

import numba
import numpy as np
import pytest

from gin_env.core.jit import allocating, compiled, library
from gin_env.core.jit.fingerprint import fingerprint
from gin_env.core.melds import points

Pair = namedtuple("Pair", "low high")
SOURCE = '''
import enum
import numpy as np
from gin_env.core import cards
from gin_env.core.jit import compiled

Kind = enum.IntEnum("Kind", "RUN SET")
TABLE = np.arange(3)
UNUSED = 1


@compiled
def inner(place: int, extra=0) -> int:
    """Words."""
    return TABLE[place] + extra  # A remark.


@compiled
def outer():
    return inner(Kind.RUN) + cards.RANKS


def plain():
    return 1
'''


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("GIN_RUMMY_CACHE", str(tmp_path))


def fingerprint_of(source, path):
    path.write_text(source)
    return fingerprint(runpy.run_path(str(path))["outer"])


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ('"""Words."""', '"""Other\n    words."""', False),
        ('"""Words."""', "", False),
        ("# A remark.", "", False),
        ("place: int", "place: np.int64", False),
        ("UNUSED = 1", "\n\nUNUSED = 2", False),
        ("return 1", "return 2", False),
        ("+ extra", "- extra", True),
        ("extra=0", "extra=1", True),
        ("arange(3)", "arange(1, 4)", True),
        ("arange(3)", "arange(3).astype(np.uint64)", True),
        ("RUN SET", "SET RUN", True),
        ("import compiled", "import allocating as compiled", True),
        ("import cards", "import rules as cards; cards = type(cards)('m'); cards.RANKS = 9", True),
    ],
)
def test_only_a_change_of_meaning_changes_a_fingerprint(old, new, matters, tmp_path):
    before = fingerprint_of(SOURCE, tmp_path / "before.py")
    after = fingerprint_of(SOURCE.replace(old, new), tmp_path / "after.py")
    assert None not in (before, after)
    assert (before != after) == matters


def test_a_kernel_that_calls_an_overload_has_no_fingerprint(tmp_path):
    assert fingerprint_of(SOURCE.replace("cards.RANKS", "plain()"), tmp_path / "a.py") is None


def test_tuples_that_differ_only_in_the_order_of_their_names_differ():
    swapped = namedtuple("Pair", "high low")
    assert fingerprint(numba.typeof(Pair(1, 2))) != fingerprint(numba.typeof(swapped(1, 2)))


@pytest.mark.parametrize(
    ("file", "old", "new", "matters"),
    [
        ("lowering.py", "  # ", "  # Now ", False),
        ("targets.py", '"""A ', '"""One ', False),
        ("progress.py", "1.5", "2.5", False),
        ("targets.py", "opt=3", "opt=2", True),
        ("lowering.py", "release_gil=True", "release_gil=False", True),
    ],
)
def test_only_a_change_to_the_code_generator_makes_every_entry_stale(
    file, old, new, matters, tmp_path, monkeypatch
):
    before = library._compiler()
    for source in Path(library.__file__).parent.glob("*.py"):
        shutil.copy(source, tmp_path)
    text = (tmp_path / file).read_text(encoding="utf-8")
    assert old in text
    (tmp_path / file).write_text(text.replace(old, new), encoding="utf-8")
    monkeypatch.setattr(library, "__file__", str(tmp_path / "library.py"))
    assert (library._compiler.__wrapped__() != before) == matters


@pytest.mark.parametrize("python", ["the same", "free-threaded", "with another C long"])
def test_code_is_shared_only_by_pythons_with_one_abi(python, monkeypatch):
    first, second = (compiled(lambda: 1) for _ in range(2))
    first()
    if python == "free-threaded":  # Its objects have a longer header.
        monkeypatch.setitem(numba._dynfunc._impl_info, "offsetof_env_body", 32)
    if python == "with another C long":
        other = ctypes.c_int32 if ctypes.sizeof(ctypes.c_long) == 8 else ctypes.c_int64
        monkeypatch.setattr(ctypes, "c_long", other)
    library.entry(second, ())
    assert bool(second.signatures) == (python != "the same")


def test_a_function_is_lowered_once_whatever_constants_it_is_given():
    @compiled
    def scaled(number, negative):
        return -number if negative else number

    @compiled
    def total():
        return scaled(1, False) + scaled(20, True) + scaled(300, False)

    assert total() == 281
    assert len(scaled.signatures) == 1


def test_kept_code_returns_arrays_and_tuples_and_raises():
    def make():
        @allocating
        def spread(numbers, extra=1):
            if len(numbers) == 0:
                raise ValueError("no numbers")
            return numbers + extra, Pair(numbers.min(), numbers.max())

        return spread

    for spread, lowered in ((make(), 2), (make(), 0)):
        more, ends = spread(np.arange(3))
        assert (more.tolist(), ends.high) == ([1, 2, 3], 2)
        assert spread(np.arange(4.0)[::2], extra=0.5)[0].tolist() == [0.5, 2.5]
        with pytest.raises(ValueError, match="no numbers"):
            spread(np.arange(0))
        assert len(spread.signatures) == lowered


def test_kernels_can_recur_and_yield():
    @compiled
    def is_even(number):
        if number == 0:
            return True
        return is_odd(number - 1)

    @compiled
    def is_odd(number):
        return number != 0 and is_even(number - 1)

    @compiled
    def evens(end):
        for number in range(end):
            if is_even(number):
                yield number

    assert (is_even(4), is_even(7), list(evens(5))) == (True, False, [0, 2, 4])


def test_a_kernel_can_print(capsys):
    @compiled
    def say(number):
        print("number", number)

    compiled(lambda: say(3))()
    assert capsys.readouterr().out == "number 3\n"


def test_a_users_own_numba_code_and_the_kernels_call_each_other():
    doubled = numba.njit(lambda cards: 2 * points(cards))
    assert (points(0b111), doubled(0b111), points(0b110)) == (6, 12, 5)
    assert compiled(lambda cards: doubled(cards) + points(cards))(0b111) == 18


def test_a_kernel_can_be_copied_and_pickled():
    assert copy.deepcopy(points)(0b111) == pickle.loads(pickle.dumps(points))(0b111) == 6
