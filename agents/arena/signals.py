"""Signal handling that lets a run stop its workers and engines on the way out."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any


@contextmanager
def _handled(names: tuple[str, ...], handler: Any) -> Iterator[None]:
    """A signal that is already ignored, as under nohup, stays so."""
    may_handle = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in names if may_handle and hasattr(signal, name)]
    previous = {
        number: signal.signal(number, handler)
        for number in numbers
        if signal.getsignal(number) not in (signal.SIG_IGN, None)
    }
    try:
        yield
    finally:
        for number, earlier in previous.items():
            signal.signal(number, earlier)


def ctrl_c_ignored() -> AbstractContextManager[None]:
    return _handled(("SIGINT",), signal.SIG_IGN)


def termination_as_ctrl_c() -> AbstractContextManager[None]:
    """Make `kill` and a closed terminal raise `KeyboardInterrupt`."""

    def interrupt(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # A second one must not cut the clean-up short.
        raise KeyboardInterrupt

    return _handled(("SIGTERM", "SIGHUP"), interrupt)
