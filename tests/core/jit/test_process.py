"""Our compiler shares a process with the user's own Numba code, threads and forks."""

import cProfile
import os
import subprocess
import sys
import threading
import time

import pytest
from numba.core.compiler_lock import global_compiler_lock

from gin_agents.external.limit import OutOfTime, in_a_thread, result_within
from gin_env.core.jit import compiled, is_compiling
from gin_env.core.jit.fingerprint import fingerprint
from gin_env.core.melds import run_cards

SETTINGS = """
import gc, numba, numpy as np
from numba.core.registry import cpu_target

def settings():
    context = cpu_target.target_context
    return (
        context.codegen()._library_class,
        dict(context.cached_internal_func),
        dict(vars(numba.config)),
        gc.get_threshold(),
    )

before = settings()
import gin_agents, gin_env
from gin_env.core.jit import compiled

assert settings() == before, "after the import"
assert compiled(lambda numbers: numbers.sum())(np.arange(4)) == 6
assert settings() == before, "after a kernel was compiled"
own = numba.njit(lambda: 1)
own()
assert type(own.overloads[()].library) is before[0]
"""


def test_numba_is_left_as_the_user_had_it():
    done = subprocess.run([sys.executable, "-c", SETTINGS], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_kernel_that_ran_under_a_profiler_is_still_found_in_the_library():
    name = fingerprint(run_cards)
    with cProfile.Profile():
        assert run_cards(0b111) == run_cards(0b10111) == 0b111
    assert fingerprint(run_cards) == name is not None


def compile_for(seconds, begun):
    with global_compiler_lock:
        begun.set()
        time.sleep(seconds)
    return "done"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_while_another_thread_compiles_can_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("GIN_RUMMY_CACHE", str(tmp_path))
    begun = threading.Event()
    answer = in_a_thread(lambda: compile_for(0.2, begun))
    begun.wait()
    if (child := os.fork()) == 0:
        try:
            os._exit(1 if is_compiling() else compiled(lambda: 7)())
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    assert answer.result() == "done"
    assert not is_compiling()


def test_compiling_in_another_thread_is_not_counted_against_a_time_limit():
    begun = threading.Event()
    answer = in_a_thread(lambda: compile_for(0.6, begun))
    begun.wait()
    assert result_within(0.3, answer) == "done"
    with pytest.raises(OutOfTime):
        result_within(0.02, in_a_thread(lambda: time.sleep(5)))
