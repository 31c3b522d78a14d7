"""The browser's own Back button, pressed by an extension.

Playwright's `go_back` visits entries that the real button skips, and each of its looks at a page
counts as a gesture. So nothing here looks at the page between two presses.
"""

import json

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import DESKTOP, Player

MANIFEST = {
    "manifest_version": 3,
    "name": "Back",
    "version": "1",
    "permissions": ["tabs"],
    "background": {"service_worker": "worker.js"},
}
PRESS = """async (times) => {
  const [tab] = await chrome.tabs.query({ url: "http://*/*" });
  for (let press = 0; press < times; press++) {
    await chrome.tabs.goBack(tab.id);
    await new Promise((resume) => setTimeout(resume, 700));
  }
}"""


@pytest.fixture(scope="module")
def context(browser, launch_options, tmp_path_factory):
    folder = tmp_path_factory.mktemp("extension")
    (folder / "manifest.json").write_text(json.dumps(MANIFEST))
    (folder / "worker.js").write_text("")
    context = browser.browser_type.launch_persistent_context(
        tmp_path_factory.mktemp("profile"),
        executable_path=launch_options["executable_path"],
        args=[*launch_options["args"], f"--load-extension={folder}"],
        ignore_default_args=["--disable-extensions"],
        viewport=DESKTOP,
    )
    yield context
    context.close()


@pytest.mark.parametrize(
    "opened",
    [
        ["New match", "House rules"],
        ["Replay deal"],
        ["Card map", "Hint", "New match", "Is it fair?"],
    ],
    ids=str,
)
def test_back_closes_one_thing_at_a_time_and_only_then_leaves(context, server, opened):
    workers = [each for each in context.service_workers if each.url.startswith("chrome-extension")]
    extension = workers[0] if workers else context.wait_for_event("serviceworker")
    player = Player(context.pages[0], server.url).open(stacked.KNOCK)
    # What the page closes by itself leaves no entry behind.
    player.click("Settings").click("Close")
    for name in opened:
        player.click(name)
    extension.evaluate(PRESS, len(opened))
    assert (player.page.url, player.screen) == (server.url, "table")
    expect(player["dialog[open], .panel.open"]).to_have_count(0)
    extension.evaluate(PRESS, 1)
    expect(player.page).not_to_have_url(server.url)
