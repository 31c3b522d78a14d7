"""The signals that end a command, turned into one exception that work can clean up after."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .shell import say

# Ctrl-C, a closed terminal, and what schedulers send as a job's time runs out.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU")
STOP_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
ECHO_SECONDS = 1.0
"""A second Ctrl-C within this time is a launcher passing on the first, and does not count."""


class Stopped(KeyboardInterrupt):
    """A signal ended the work at once."""

    def __init__(self, number: int) -> None:
        self.number = number


@dataclass
class Signals:
    """The first signal raises `Stopped`, unless `deferring`. A second Ctrl-C always does."""

    notice: str = ""
    """What to say when a Ctrl-C has to wait."""
    deferring: bool = False
    """Whether a signal is only noted, until the work calls `give_up_if_asked`."""
    received: int = 0
    """The number of the first signal, or 0."""
    _received_at: float = 0.0
    _raised: bool = False

    @contextmanager
    def watched(self) -> Iterator["Signals"]:
        numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else []
        previous = {
            number: signal.signal(number, self._note)
            for number in numbers
            if number.name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN  # As by nohup.
        }
        try:
            yield self
        except Exception:
            if self._raised:  # Inside native code, such as the compiler, it becomes another error.
                raise Stopped(self.received) from None
            raise
        finally:
            self.deferring = False
            for number, handler in previous.items():
                signal.signal(number, handler)

    def give_up_if_asked(self) -> None:
        if self.received:
            self._raised = True
            raise Stopped(self.received)

    def _note(self, number: int, _frame: object) -> None:
        if not self.received:
            self.received, self._received_at = number, time.monotonic()
            if not self.deferring:
                self.give_up_if_asked()
            if number == signal.SIGINT and self.notice:
                say(self.notice)
        elif number == signal.SIGINT and time.monotonic() > self._received_at + ECHO_SECONDS:
            self.give_up_if_asked()


@contextmanager
def signals_held() -> Iterator[None]:
    """Put off Python's handlers until the block ends, for a step that must not be cut in two."""
    held: list[int] = []
    on_main_thread = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.signal(number, lambda number, _: held.append(number))
        for number in STOP_SIGNALS
        if on_main_thread and callable(signal.getsignal(number))
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in held:
            signal.raise_signal(number)
