"""The one way to run a child process, to hear a signal, and to write to the user's shell."""

from .children import GRACE_SECONDS, Program, Worker, count_cores, stop
from .shell import say, shell_command
from .signals import ECHO_SECONDS, Signals, Stopped

__all__ = [
    "ECHO_SECONDS",
    "GRACE_SECONDS",
    "Program",
    "Signals",
    "Stopped",
    "Worker",
    "count_cores",
    "say",
    "shell_command",
    "stop",
]
