"""Time the static site in Chromium: its first load on a slow device, and its search.

The load runs from navigation until the Deal button works, with an empty cache. The host sends
10 Mbit/s in all, uncompressed, after 20 ms for each request, and Chromium's CPU is slowed 4 times.
Seconds depend on the machine, so the load's targets are the bytes and the requests that it waits
for. The search makes the same moves in the page and natively, in turns, and its 95% interval must
lie above its target. The exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import platform
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from scipy import stats

import gin_agents
from gin_agents.play.web.site import write_site
from gin_agents.search import grandmaster_move, load_searcher
from gin_env import Game

BYTES_A_SECOND, LATENCY_SECONDS, SLOWDOWN = 10e6 / 8, 0.02, 4
TARGET_RATIO, TARGET_BYTES = 0.25, 4_500_000
TARGET_OPENING_BYTES, TARGET_OPENING_REQUESTS = 750_000, 100

WHEN_READY = """window.ready = new Promise((done) => new MutationObserver(() => {
  if (document.body?.dataset.busy !== "false") return;
  const clock = Date.now();
  requestAnimationFrame(() => done([performance.now() / 1000, clock / 1000]));
}).observe(document, { subtree: true, attributeFilter: ["data-busy"] }))"""

SEARCH = """async (views) => {
  const module = await import("./js/engine/module.js");
  const { bytesOf } = await import("./js/engine/memory.js");
  if (!module.data) await module.start();
  const [view, stream] = [module.zeros("VIEW"), module.zeros("uint64", 1)];
  const { loadSearcher, networksOf } = await import("./js/engine/rivals.js");
  const [searcher, start] = [await loadSearcher(networksOf("grandmaster")), performance.now()];
  for (const bytes of views) {
    bytesOf(view).set(bytes);
    stream[0] = 0n;
    module.call.grandmaster_move(searcher, view, stream);
  }
  return (performance.now() - start) / 1000;
}"""


class SlowLine(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    line = threading.Lock()
    sent: ClassVar[list[tuple[float, int]]] = []
    """For each file, the clock time in seconds at which it was asked for, and its bytes."""

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.sent.append((time.time(), os.fstat(source.fileno()).st_size))
        time.sleep(LATENCY_SECONDS)
        while chunk := source.read(16384):
            with self.line:
                time.sleep(len(chunk) / BYTES_A_SECOND)
            outputfile.write(chunk)

    def handle(self) -> None:
        with suppress(ConnectionError):  # A page is closed while later files are still arriving.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def hosted(folder: str) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SlowLine, directory=folder)) as host:
        host.socket.listen(128)
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/"
        host.shutdown()


def load_page(browser: Browser, url: str) -> tuple[float, int, int]:
    """The seconds until the page is ready, and the bytes and the files asked for by then."""
    SlowLine.sent.clear()
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.add_init_script(WHEN_READY)
        page.goto(url, timeout=0)
        seconds, clock = page.evaluate("ready")
    sizes = [size for asked, size in SlowLine.sent if asked < clock]
    return seconds, sum(sizes), len(sizes)


def search_seconds(browser: Browser, url: str, rounds: int, moves: int) -> np.ndarray:
    """For each batch of positions, the native time and the page's."""
    searcher, champion, game = load_searcher(), gin_agents.load("champion"), Game(seed=0)
    page, times = browser.new_page(service_workers="block"), []
    page.goto(url, timeout=0)
    for batch in range(rounds + 1):
        views = []
        for _ in range(moves):
            game = Game(seed=batch) if game.is_over else game
            view = game.view(game.to_move or 0)
            views.append(view.data)
            game.play(champion.choose(view))
        start = time.perf_counter()
        for data in views:
            grandmaster_move(searcher, data[0], np.zeros(1, np.uint64))
        native = time.perf_counter() - start
        times.append((native, page.evaluate(SEARCH, [list(data.tobytes()) for data in views])))
    return np.array(times[1:])  # The first warms both up.


def interval(values: Any) -> list[float]:
    """The mean, and its 95% interval."""
    mean = np.mean(values)
    return [mean, *stats.t.interval(0.95, len(values) - 1, mean, stats.sem(values))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=10, help="loads, and batches of moves")
    parser.add_argument("--moves", type=int, default=40, help="in a batch")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    if args.repeats < 2 or args.moves < 1:
        parser.error("--repeats must be at least 2, and --moves at least 1")
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    with (
        tempfile.TemporaryDirectory() as folder,
        hosted(folder) as url,
        sync_playwright() as driver,
    ):
        size = write_site(Path(folder))
        browser = driver.chromium.launch(executable_path=chromium)
        loads = np.array([load_page(browser, url) for _ in range(args.repeats)])
        native, page = search_seconds(browser, url, args.repeats, args.moves).T
        version = browser.version
    ratio = np.exp(interval(np.log(native / page))).tolist()
    move_ms = [1000 * times.mean() / args.moves for times in (native, page)]
    load, (opening_bytes, requests) = interval(loads[:, 0]), map(int, loads[:, 1:].max(axis=0))
    is_light = opening_bytes < TARGET_OPENING_BYTES and requests < TARGET_OPENING_REQUESTS
    passed = size < TARGET_BYTES and is_light and ratio[1] > TARGET_RATIO
    if args.json:
        figures = {"bytes": size, "load_seconds": load, "search_ratio": ratio, "move_ms": move_ms}
        figures |= {"opening_bytes": opening_bytes, "opening_requests": requests}
        print(json.dumps(figures | {"passed": bool(passed)}, indent=2))
    else:
        print(f"Size           {size / 1e6:.2f} MB; the target is under {TARGET_BYTES / 1e6:g}")
        print("Ready to deal  {:.2f} s ({:.2f} to {:.2f})".format(*load))
        print(
            f"It waits for   {opening_bytes / 1e3:.0f} kB in {requests} files; the targets are"
            f" under {TARGET_OPENING_BYTES / 1e3:g} and {TARGET_OPENING_REQUESTS}"
        )
        print(
            "Search speed   {:.2f} of native ({:.2f} to {:.2f}); the target is over {}".format(
                *ratio, TARGET_RATIO
            )
        )
        print("A move takes   {:.1f} ms natively, and {:.1f} ms in the page".format(*move_ms))
        print(f"{args.repeats} repeats, Chromium {version}, {platform.platform()}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
