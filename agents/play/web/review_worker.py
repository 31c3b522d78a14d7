"""The process that computes reviews: a job on each line in, progress and the review out.

A new line cancels the job in hand. The end of input ends the process at once, so it never outlives
the server, however the server dies.
"""

import json
import os
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import Any

import torch

from gin_env import Game, GinError, Record

from ...coach import review_round
from ...model.agent import PolicyAgent, load_policy

NICENESS = 5

_jobs: SimpleQueue[dict[str, Any]] = SimpleQueue()


class _SupersededError(Exception):
    pass


def _read_jobs() -> None:
    for line in sys.stdin:
        _jobs.put(json.loads(line))
    os._exit(0)


def _review(policy: PolicyAgent, job: dict[str, Any]) -> None:
    def send(**message: Any) -> None:
        print(json.dumps(message | {"id": job["id"]}), flush=True)

    def progress(share: float) -> None:
        if not _jobs.empty():
            raise _SupersededError
        send(progress=round(share, 3))

    try:
        record = Record.from_json(job["record"])
        review = review_round(policy, record, job["round"], job["seat"], progress=progress)
        send(review=review.to_json())
    except GinError as error:
        send(error=str(error))


def _warm_up(policy: PolicyAgent) -> None:
    """Load or compile the rollouts while the player is still in the first round."""
    game = Game({"max_turns": 2}, seed=0)
    while not game.results:
        game.play(game.legal_moves()[0])
    review_round(policy, Record.from_game(game), 0, 0, budget=1)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    threading.Thread(target=_read_jobs, daemon=True).start()
    torch.set_num_threads(1)
    policy = load_policy("champion")
    _warm_up(policy)
    while True:
        if job := _jobs.get():
            with suppress(_SupersededError):
                _review(policy, job)


if __name__ == "__main__":
    main()
