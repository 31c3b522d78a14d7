"""A time limit on a call into a user's Python code."""

import math
import signal
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any, TypeVar

from gin_env.core.jit import is_compiling

from ..faults import users_line

Result = TypeVar("Result")

# The limit is counted in ticks of a timer, so that time spent suspended (Ctrl-Z) costs one at most.
# A tick that falls while Numba is compiling does not count.
_TICKS = 10
_LONGEST_SECONDS = 1e6
_due = math.inf


class OutOfTime(BaseException):
    """It is not an `Exception`, because the code that it interrupts might catch those."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    def __str__(self) -> str:
        place = users_line(traceback.extract_tb(self.__traceback__))
        return f"timed out with no reply in {self.seconds:g} seconds{place}"


def is_overdue() -> bool:
    """Whether a call has outlived its limit, and could not be interrupted."""
    return time.monotonic() > _due and not is_compiling()


def call_within(seconds: float, function: Callable[..., Result], *arguments: Any) -> Result:
    """`function(*arguments)`, or `OutOfTime`. Code stuck inside C cannot be stopped from here."""
    global _due
    if seconds > _LONGEST_SECONDS:
        return function(*arguments)
    if not _alarm_is_free():
        return result_within(seconds, in_a_thread(partial(function, *arguments)))
    step, ticks = max(seconds / _TICKS, 1e-3), 0

    def tick(*_: object) -> None:
        global _due
        nonlocal ticks
        if is_compiling():
            _due = time.monotonic() + seconds
        elif (ticks := ticks + 1) >= _TICKS:
            raise OutOfTime(seconds)

    signal.signal(signal.SIGALRM, tick)
    try:
        _due = time.monotonic() + seconds
        signal.setitimer(signal.ITIMER_REAL, step, step)
        result = function(*arguments)
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        _due = math.inf
        if signal.getsignal(signal.SIGALRM) is tick:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if ticks >= _TICKS:
        raise OutOfTime(seconds)  # The function caught the one that interrupted it.
    return result


def _alarm_is_free() -> bool:
    return (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) is signal.SIG_DFL
    )


def in_a_thread(call: Callable[[], Result]) -> Future[Result]:
    """Start a call that can be abandoned. An executor would wait for it as Python exits."""
    answer: Future[Result] = Future()
    answer.set_running_or_notify_cancel()

    def run() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return answer


def result_within(seconds: float, answer: Future[Result]) -> Result:
    """Wait for a call that runs in another thread, or raise `OutOfTime`."""
    ticks = 0
    while not wait([answer], min(seconds, _LONGEST_SECONDS) / _TICKS).done:
        if seconds <= _LONGEST_SECONDS and not is_compiling() and (ticks := ticks + 1) >= _TICKS:
            raise OutOfTime(seconds)
    return answer.result()
