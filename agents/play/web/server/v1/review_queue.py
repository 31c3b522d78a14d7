"""The queue of reviews. They run in a process of their own, so no move ever waits for one."""

import asyncio
import io
import json
import sys
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import cast

from fastapi import HTTPException, Response
from starlette.types import Receive, Scope, Send

from .....processes import Program
from ..describe import Json

CAPACITY = 4
"""One review in progress, and the rest waiting."""
TIME_LIMIT_SECONDS = 180

Emit = Callable[[Json], Awaitable[None]]


class _Worker(Program):
    """review_worker.py, behind pipes that never block the event loop."""

    def __init__(self) -> None:
        # -P: a stray module in the working folder must not shadow an installed one.
        super().__init__([sys.executable, "-P", "-m", f"{__package__}.review_worker"])
        self._writer = ThreadPoolExecutor(1)
        self._lines = io.BufferedReader(cast(io.FileIO, self.stdout))
        self._reading: asyncio.Task[bytes] | None = None

    def send(self, job: Json) -> None:
        self._writer.submit(self.stdin.write, json.dumps(job).encode() + b"\n")

    async def receive(self) -> Json:
        # A thread's read cannot be cancelled, so the next caller takes it over.
        self._reading = self._reading or asyncio.create_task(
            asyncio.to_thread(self._lines.readline)
        )
        line = await asyncio.shield(self._reading)
        self._reading = None
        if not line.endswith(b"\n"):
            raise EOFError
        return dict(json.loads(line))


class Reviewer:
    def __init__(self) -> None:
        self._worker: _Worker | None = None
        self._turn = asyncio.Lock()
        self._job_ids = count()
        self._admitted = 0

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.kill()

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
                except (TimeoutError, EOFError):
                    self.stop()
                    await emit({"error": "the review stopped before it was done; try again"})
        finally:
            self._admitted -= 1

    async def _run(self, job: Json, emit: Emit) -> None:
        if self._worker is None or self._worker.status() is not None:
            self._worker = _Worker()
        worker, job_id = self._worker, next(self._job_ids)
        worker.send(job | {"id": job_id})
        try:
            while True:
                message = await worker.receive()
                if message.pop("id") == job_id:
                    await emit(message)
                    if "progress" not in message:
                        return
        except asyncio.CancelledError:
            worker.send({})  # Any new line makes the worker drop what it is doing.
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
