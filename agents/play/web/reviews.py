"""The queue of reviews. They run in a process of their own, so no move ever waits for one."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from itertools import count

from fastapi import HTTPException, Response
from starlette.types import Receive, Scope, Send

from .scenes import Json

CAPACITY = 4
"""One review in progress, and the rest waiting."""
TIME_LIMIT_SECONDS = 180
_LONGEST_LINE = 2**24

Emit = Callable[[Json], Awaitable[None]]


class Reviewer:
    def __init__(self) -> None:
        self._worker: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._job_ids = count()
        self._admitted = 0

    async def _start(self) -> asyncio.subprocess.Process:
        """The worker, started for the first review, and again if it has died."""
        if self._worker is None or self._worker.returncode is not None:
            self._worker = await asyncio.create_subprocess_exec(
                # -P: a stray module in the working folder must not shadow an installed one.
                *(sys.executable, "-P", "-m", f"{__package__}.review_worker"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                limit=_LONGEST_LINE,
                start_new_session=True,  # Ctrl-C is for the server, which then stops the worker.
            )
        return self._worker

    async def stop(self) -> None:
        if self._worker is not None:
            with suppress(ProcessLookupError):
                self._worker.kill()
            await self._worker.wait()

    def refuse_if_full(self) -> None:
        if self._admitted >= CAPACITY:
            message = "the coach is busy with other reviews; try again in a few seconds"
            raise HTTPException(429, message, {"Retry-After": "5"})

    async def review(self, job: Json, emit: Emit) -> None:
        """Emit the number of reviews ahead, then progress, and last the review or an error."""
        self.refuse_if_full()
        self._admitted += 1
        try:
            await emit({"ahead": self._admitted - 1})
            async with self._turn:
                try:
                    async with asyncio.timeout(TIME_LIMIT_SECONDS):
                        await self._run(job, emit)
                except (TimeoutError, EOFError, ConnectionError):
                    await self.stop()
                    await emit({"error": "the review stopped before it was done; try again"})
        finally:
            self._admitted -= 1

    async def _run(self, job: Json, emit: Emit) -> None:
        worker, job_id = await self._start(), next(self._job_ids)
        assert worker.stdin
        assert worker.stdout
        worker.stdin.write(json.dumps(job | {"id": job_id}).encode() + b"\n")
        try:
            while True:
                message = json.loads(await worker.stdout.readuntil())
                if message.pop("id") == job_id:
                    await emit(message)
                    if "progress" not in message:
                        return
        except asyncio.CancelledError:
            worker.stdin.write(b"{}\n")  # Any new line makes the worker drop what it is doing.
            raise


class JsonLinesResponse(Response):
    """Streams what `produce` emits, and cancels it when the client leaves.

    The headers wait for the first line, so until then `produce` may still refuse the request.
    """

    def __init__(self, produce: Callable[[Emit], Awaitable[None]]) -> None:
        super().__init__()
        self._produce = produce

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def emit(message: Json) -> None:
            nonlocal started
            if not started:
                started = True
                headers = [(b"content-type", b"application/x-ndjson")]
                await send({"type": "http.response.start", "status": 200, "headers": headers})
            line = json.dumps(message).encode() + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": True})

        async def stream() -> None:
            await self._produce(emit)
            await send({"type": "http.response.body"})

        # The body has been read, so the only message left to receive is the disconnection.
        streaming, leaving = asyncio.ensure_future(stream()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait((streaming, leaving), return_when=asyncio.FIRST_COMPLETED)
            if streaming.done():
                streaming.result()
        finally:
            streaming.cancel()
            leaving.cancel()
