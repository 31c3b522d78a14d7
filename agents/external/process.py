"""A child program that answers lines with lines, and that cannot hang or flood this process."""

import os
import selectors
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from gin_env.storage.jsontext import printable

from ..processes import Program
from .messages import MAX_LINE_BYTES

MAX_LOG_BYTES = 16 * 2**20
"""The most standard error that a program may write between one reply and the next."""

_READ_SIZE = 2**16
_LOG_TAIL_BYTES = 2000
_POLL_SECONDS = 0.1
_GRACE_SECONDS = 1.0


class ChildError(Exception):
    """What the child did wrong, worded to follow its name."""


class LineProcess:
    def __init__(
        self, command: Sequence[str], timeout: float, keep_log: Callable[[bytes], None]
    ) -> None:
        self._timeout, self._keep_log = timeout, keep_log
        try:
            program = self._program = Program(command, pipe_stderr=True)
        except OSError as error:
            raise ChildError(f"could not be started: {error.strerror}") from None
        self._input, self._output, self._log = program.stdin, program.stdout, program.stderr
        for each in (self._input, self._log):
            os.set_blocking(each.fileno(), False)
        self._log_tail, self._logged = b"", 0

    def close(self, patience: float = _GRACE_SECONDS) -> None:
        """End the input, allow `patience` seconds for a clean exit, and kill what is left."""
        deadline = time.monotonic() + patience
        try:
            self._input.close()
            with suppress(ChildError):
                while self._program.status() is None and time.monotonic() < deadline:
                    if not self._read_log():
                        time.sleep(0.005)
                self._read_log()
        finally:
            self._program.kill()

    def exchange(self, lines: Sequence[bytes]) -> Iterator[bytes]:
        """Send these lines and yield as many, writing and reading at once so that no pipe fills."""
        unsent, unread, owed = memoryview(b"\n".join(lines) + b"\n"), b"", len(lines)
        deadline = time.monotonic() + self._timeout
        with selectors.DefaultSelector() as pipes:
            pipes.register(self._input, selectors.EVENT_WRITE)
            pipes.register(self._output, selectors.EVENT_READ)
            pipes.register(self._log, selectors.EVENT_READ)
            while owed:
                # Asked first, so that whatever it wrote before it exited is still read.
                exited = self._program.status() is not None
                ready = [key.fileobj for key, _ in pipes.select(_POLL_SECONDS)]
                if self._log in ready and not self._read_log():
                    pipes.unregister(self._log)
                if self._input in ready and not (unsent := self._write(unsent)):
                    pipes.unregister(self._input)
                if self._output in ready:
                    *replies, unread = (unread + self._read_output()).split(b"\n")
                    for reply in filter(bytes.strip, replies):
                        if not owed:
                            raise ChildError(f"wrote {excerpt(reply)}, which nothing asked for")
                        yield reply
                        owed, self._logged = owed - 1, 0
                        deadline = time.monotonic() + self._timeout
                    if len(unread) > MAX_LINE_BYTES:
                        raise ChildError(
                            f"flooded its output: over {MAX_LINE_BYTES:,} bytes on one line"
                        )
                elif exited:
                    raise self._ended()
                if time.monotonic() > deadline:
                    raise ChildError(
                        f"timed out with no reply in {self._timeout:g} seconds "
                        f"(does it flush each line?){self._last_words()}"
                    )
        if unread.strip():
            raise ChildError(f"wrote {excerpt(unread)}, which nothing asked for")

    def _write(self, unsent: memoryview) -> memoryview:
        try:
            return unsent[os.write(self._input.fileno(), unsent) :]
        except BlockingIOError:
            return unsent
        except BrokenPipeError:
            return unsent[:0]  # Its output or its exit will say why.

    def _read_output(self) -> bytes:
        chunk = self._output.read(_READ_SIZE)
        if not chunk:
            raise self._ended()
        return chunk

    def _read_log(self) -> bool:
        chunk = self._log.read(_READ_SIZE) or b""
        self._log_tail = (self._log_tail + chunk)[-_LOG_TAIL_BYTES:]
        self._logged += len(chunk)
        self._keep_log(chunk)
        if self._logged > MAX_LOG_BYTES:
            raise ChildError(
                f"flooded its standard error: over {MAX_LOG_BYTES:,} bytes with no reply"
            )
        return bool(chunk)

    def _ended(self) -> ChildError:
        what = self._program.fate(_GRACE_SECONDS) or "closed its output"
        while self._read_log():
            pass
        return ChildError(what + self._last_words())

    def _last_words(self) -> str:
        last_line = self._log_tail.strip().rpartition(b"\n")[2]
        return f", after it said {excerpt(last_line, 200)}" if last_line else ""


def excerpt(line: bytes, limit: int = 60) -> str:
    return f"'{printable(line.decode(errors='replace'), limit)}'"
