"""The signals that end a run, and words on standard error that cannot."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

# Ctrl-C, a closed terminal, and what schedulers send as a job's time runs out.
_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU")
STOP_SIGNALS = [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]
# A launcher passes on the Ctrl-C that its workers have just had from the terminal.
_ECHO_SECONDS = 1.0


class Stopped(KeyboardInterrupt):
    """A signal ended the work at once, without a new save."""

    def __init__(self, number: int) -> None:
        self.number = number


def say(text: str) -> None:
    """A closed terminal or a full log must not cost a run its save."""
    with suppress(OSError, RuntimeError):
        print(text, file=sys.stderr, flush=True)


@dataclass
class Signals:
    """A signal raises `Stopped`, unless there is unsaved work. A second Ctrl-C always does."""

    notice: str = ""
    """What to say when a Ctrl-C has to wait."""
    deferring: bool = False
    received: int = 0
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
        elif number == signal.SIGINT and time.monotonic() > self._received_at + _ECHO_SECONDS:
            self.give_up_if_asked()
