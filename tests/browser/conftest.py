import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.player import DESKTOP, Player
from support.webserver import StaticHost

from gin_agents.play.web.site import write_site

PATIENCE_MS = 30_000
QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    # Each new window would otherwise start a spare renderer, and one for its address bar.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,PaintHolding,HttpsUpgrades,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,AimEnabled,"
    "SpareRendererForSitePerProcess,RenderDocument",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    write_site(folder)
    return folder


@pytest.fixture(scope="session")
def server(site):
    with StaticHost(site) as running:
        yield running


@pytest.fixture(scope="session")
def launch_options():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        pytest.fail("Chromium is not on PATH; install it, or set CHROMIUM to its path")
    return {"executable_path": path, "args": QUIET}


@pytest.fixture(scope="session")
def browser(launch_options):
    expect.set_options(timeout=PATIENCE_MS)
    # Debian's headless shell is the same engine, opens pages sooner, and takes no extensions.
    path = launch_options["executable_path"]
    path = shutil.which(f"{path}-headless-shell") or path
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=launch_options["args"])


@pytest.fixture
def visitor(browser, server):
    """Makes players, each with a browser profile of their own.

    Every test fails on a script error, a breach of the content security policy, or a request to
    any other host.
    """
    contexts, faults = [], []

    def make(viewport=DESKTOP, url=server.url, **options):
        # Only the tests of offline play wait for the whole site to be cached.
        context = browser.new_context(viewport=viewport, **{"service_workers": "block"} | options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: faults.append(error.error.stack))
        context.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        context.on("request", lambda sent: url[:-1] in sent.url or faults.append(sent.url))
        contexts.append(context)
        return Player(context.new_page(), url)

    yield make
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def player(visitor):
    return visitor()
