"""Whether the process is compiling, and the notice of it for a person who is kept waiting."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from numba.core.compiler_lock import global_compiler_lock

# The notice appears after this many seconds of compiling in all, and is redrawn at each tick.
_PATIENCE, _TICK = 1.5, 0.25
_waited, _tell_logs = 0.0, False


def is_compiling() -> bool:
    """Whether any thread of this process is compiling, for us or for the user's own Numba code."""
    # Numba's own `is_locked` answers only for the thread that asks.
    if global_compiler_lock.is_locked() or not global_compiler_lock._lock.acquire(blocking=False):
        return True
    global_compiler_lock._lock.release()
    return False


def announce_compilation() -> None:
    """Give the notice even where standard error is not a terminal, as one line."""
    global _tell_logs
    _tell_logs = True


@contextmanager
def compiling() -> Iterator[None]:
    """Show the notice on standard error while the block runs, and erase it afterwards."""
    global _waited
    done, started = threading.Event(), time.monotonic() - _waited
    reporter = threading.Thread(target=_report, args=(done, started), daemon=True)
    reporter.start()
    try:
        yield
    finally:
        done.set()
        reporter.join()
        _waited = time.monotonic() - started


def _report(done: threading.Event, started: float) -> None:
    global _tell_logs
    line, notice = "", "Compiling the engine; later runs start at once."
    with suppress(OSError, ValueError, AttributeError):  # Standard error may be closed or missing.
        while not done.wait(_TICK):
            seconds = time.monotonic() - started
            if seconds > _PATIENCE and sys.stderr.isatty():
                print(line := f"\r{notice} {seconds:.0f} s", end="", file=sys.stderr, flush=True)
            elif seconds > _PATIENCE and _tell_logs:
                print(notice, file=sys.stderr, flush=True)
                _tell_logs = False
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
