"""What is written to the user's shell: notices, and commands to copy."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress


def say(text: str) -> None:
    """Write to standard error. A closed terminal or a full log must not stop the work."""
    with suppress(OSError, RuntimeError):
        print(text, file=sys.stderr, flush=True)


def shell_command(words: Iterable[object]) -> str:
    """A command as the user would type it, in a POSIX shell, or in cmd or PowerShell on Windows."""
    if sys.platform != "win32":
        return shlex.join(map(str, words))
    return " ".join(_quoted_for_windows(str(word)) for word in words)


def _quoted_for_windows(word: str) -> str:
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # `list2cmdline` quotes only for spaces, but the shells also split at marks like & and (.
    return '"' + subprocess.list2cmdline([f" {word}"])[2:]
