"""Says on standard error that the process is compiling, when that keeps a person waiting."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_PATIENCE, _TICK = 1.5, 0.25
_waited, _tell_logs = 0.0, False


def announce_compilation() -> None:
    """Say it even where standard error is not a terminal, there in one line."""
    global _tell_logs
    _tell_logs = True


@contextmanager
def compiling() -> Iterator[None]:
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
