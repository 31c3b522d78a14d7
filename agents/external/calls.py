"""Many calls into a user's code at once, on an event loop with a thread of its own."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, NamedTuple

from .limit import in_a_thread, result_within

_CLOSING_SECONDS = 1.0


class _Raised(NamedTuple):
    """An exception as a value, since a `SystemExit` would otherwise stop the loop."""

    error: BaseException


class CallPool:
    """Calls begin in the order given, `size` at a time.

    One loop serves them all, so a client that is tied to its loop can be kept between moves.
    """

    def __init__(self, size: int) -> None:
        self._places, self._closed = asyncio.Semaphore(size), asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closed.wait())

    def submit(self, call: Callable[[], Any], blocks: bool) -> Future[Any]:
        """A call that `blocks` gets a thread. Whatever a call returns is awaited if it can be."""
        return asyncio.run_coroutine_threadsafe(self._in_turn(call, blocks), self._loop)

    async def _in_turn(self, call: Callable[[], Any], blocks: bool) -> Any:
        async with self._places:
            try:
                answer = await asyncio.wrap_future(in_a_thread(call)) if blocks else call()
                return await answer if inspect.isawaitable(answer) else answer
            except (Exception, SystemExit, asyncio.CancelledError) as error:
                return _Raised(error)

    @staticmethod
    def result(future: Future[Any], seconds: float) -> Any:
        """Wait for a call. Ask in the order submitted, so that its time queued is not counted."""
        answer = result_within(seconds, future)
        if isinstance(answer, _Raised):
            raise answer.error
        return answer

    def close(self) -> None:
        """Cancel whatever is still in flight."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._closed.set)
        self._thread.join(_CLOSING_SECONDS)
