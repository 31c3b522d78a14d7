"""Time the browser game's server, which this starts as `gin-rummy play` on a free loopback port.

One player first plays whole matches against the champion, then moves late in a very long match,
then does so beside a review, and last many play at once. A reply is timed from sending the move
to having all of the answer, which includes the rival's turn. The exit status is 1 if any request
fails, or if the 95% interval of a lone player's median does not lie under the target.
"""

import argparse
import asyncio
import json
import platform
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import httpx
import numpy as np
from rich.console import Console
from rich.table import Table

from gin_env import Game, Record

TARGET_MS = 50
RIVAL = "champion"

Json = dict[str, Any]


@dataclass
class Trial:
    title: str
    client: httpx.AsyncClient
    target_ms: int | None = TARGET_MS
    milliseconds: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    async def post(self, path: str, **body: Any) -> Json:
        start = time.perf_counter()
        response = await self.client.post(path, json=body)
        if path == "move":
            self.milliseconds.append(1000 * (time.perf_counter() - start))
        return response.raise_for_status().json()

    async def play(self, reply: Json, moves: int | None = None) -> None:
        """Until the match ends, or for this many moves."""
        try:
            for _ in count() if moves is None else range(moves):
                if reply["standing"]["is_over"]:
                    return
                if reply["result"]:
                    reply = await self.post("next-round", record=reply["record"])
                else:
                    move = plain_move(reply["table"])
                    reply = await self.post("move", record=reply["record"], move=move)
        except httpx.HTTPError as error:
            self.errors.append(repr(error))

    async def play_match(self, number: int) -> None:
        await self.play(await self.post("new", rival=RIVAL, number=number))

    async def play_late(self, rounds: int, openings: int) -> None:
        """The first few moves of the round that follows many void ones."""
        for seed in range(openings):
            await self.play(await self.post("resume", record=void_rounds(rounds, seed)), moves=6)

    def summary(self) -> Json:
        times = np.array(self.milliseconds)
        medians = np.median(np.random.default_rng(0).choice(times, (1000, len(times))), axis=1)
        low, high = np.percentile(medians, [2.5, 97.5]).tolist()
        return {
            "title": self.title,
            "replies": len(times),
            "errors": self.errors,
            "median_ms": float(np.median(times)),
            "median_ms_ci": [low, high],
            "p95_ms": float(np.percentile(times, 95)),
            "passed": not self.errors and (self.target_ms is None or high < self.target_ms),
        }


def plain_move(table: Json) -> str:
    """From the reply alone: draw blind, throw to the least deadwood, and knock when possible."""
    if not table["discards"]:
        return "pass" if "pass" in table["legal"] else "draw"
    best = table["discards"][0]
    return f"{'knock' if best['ending'] else 'discard'} {best['card']}"


def void_rounds(rounds: int, seed: int) -> Json:
    """A record whose finished rounds have each used the whole stock, in 60 moves."""
    game = Game(seed=seed)
    while len(game.results) < rounds:
        game.play("pass")
        game.play("pass")
        for card in game.rounds[-1].deck[21:-2]:
            game.play("draw")
            game.play(f"discard {card}")
    return Record.from_game(game, ("you", RIVAL)).to_json()


async def review_for_ever(client: httpx.AsyncClient, started: asyncio.Event) -> None:
    job = {"record": void_rounds(1, 0), "round": 0}
    while True:
        async with client.stream("POST", "review", json=job) as response:
            async for line in response.raise_for_status().aiter_lines():
                if "progress" in line:
                    started.set()


async def measure(url: str, args: argparse.Namespace) -> list[Json]:
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=args.players)
    async with httpx.AsyncClient(
        base_url=url, timeout=60, limits=limits, trust_env=False
    ) as client:
        alone = Trial(f"One player, {args.matches} whole matches", client)
        for number in range(args.matches):
            await alone.play_match(number)

        late = Trial(f"One player, after {args.rounds} rounds of 60 moves", client)
        await late.play_late(args.rounds, 4 * args.matches)

        beside = Trial("One player, while a review runs", client)
        started = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            reviewing = tasks.create_task(review_for_ever(client, started))
            await started.wait()
            for number in range(args.matches):
                await beside.play_match(number)
            reviewing.cancel()

        crowd = Trial(f"{args.players} whole matches at once, with no pauses", client, None)
        await asyncio.gather(*map(crowd.play_match, range(args.players)))
    return [trial.summary() for trial in (alone, late, beside, crowd)]


@contextmanager
def server() -> Iterator[str]:
    command = [sys.executable, "-m", "gin_agents", "play", "--no-browser", "--port=0", "--seed=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            ready = process.stdout and re.search(r"http://\S+", process.stdout.readline())
            if not ready:
                sys.exit("the server did not start")
            yield f"{ready[0]}api"
        finally:
            process.terminate()


def show(results: list[Json]) -> None:
    title = f"Milliseconds for a move; the target for one player is a median under {TARGET_MS}"
    table = Table("", "Replies", "Errors", "Median (95% CI)", "95th pct", "", title=title)
    for each in results:
        low, high = each["median_ms_ci"]
        table.add_row(
            each["title"],
            str(each["replies"]),
            str(len(each["errors"])),
            f"{each['median_ms']:.1f} ({low:.1f}–{high:.1f})",
            f"{each['p95_ms']:.1f}",
            "ok" if each["passed"] else "MISSED",
        )
    table.caption = f"{platform.platform()}, Python {platform.python_version()}"
    Console().print(table)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=50, help="matches at once")
    parser.add_argument("--matches", type=int, default=5, help="whole matches for one player")
    parser.add_argument("--rounds", type=int, default=20, help="rounds before the late moves")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if min(args.players, args.matches, args.rounds) < 1 or args.rounds >= Game().rules.max_rounds:
        parser.error("the counts must be at least 1, and --rounds under a match's limit")
    with server() as url:
        results = asyncio.run(measure(url, args))
    if args.json:
        print(json.dumps({"results": results}, indent=2))
    else:
        show(results)
    return 0 if all(each["passed"] for each in results) else 1


if __name__ == "__main__":
    sys.exit(main())
