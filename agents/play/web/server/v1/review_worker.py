"""The process that computes reviews: a job on each line in, progress and the review out.

A new line cancels the job in hand. The end of input ends the process at once, so it never outlives
the server, however the server dies.
"""

import json
import os
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from gin_env import GinError, Record

from .....coach import load_coach, review_round

NICENESS = 5

_jobs: SimpleQueue[dict[str, Any]] = SimpleQueue()


class _SupersededError(Exception):
    pass


def _take_input() -> IO[bytes]:
    """The server's pipe, moved away from standard input.

    On Windows, loading a library such as SciPy's hangs while any thread waits on standard input.
    """
    pipe = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def _read_jobs(pipe: IO[bytes]) -> None:
    for line in pipe:
        _jobs.put(json.loads(line))
    os._exit(0)


def _review(job: dict[str, Any]) -> None:
    def send(**message: Any) -> None:
        print(json.dumps(message | {"id": job["id"]}), flush=True)

    def progress(share: float) -> None:
        if not _jobs.empty():
            raise _SupersededError
        send(progress=round(share, 3))

    try:
        record = Record.from_json(job["record"])
        review = review_round(load_coach(), record, job["round"], job["seat"], progress=progress)
        send(review=review.to_json())
    except GinError as error:
        send(error=str(error))


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    threading.Thread(target=_read_jobs, args=(_take_input(),), daemon=True).start()
    while True:
        if job := _jobs.get():
            with suppress(_SupersededError):
                _review(job)


if __name__ == "__main__":
    main()
