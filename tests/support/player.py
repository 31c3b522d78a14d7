"""A person at the browser game, for tests that drive it through Playwright."""

import json
from pathlib import Path

from playwright.sync_api import expect

import gin_agents
from gin_env import Record

DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 360, "height": 740}
SMALL_PHONE = {"width": 320, "height": 568}
SIDEWAYS = {"width": 844, "height": 390}
KEY = "gin-rummy"
SAMPLES = Path(__file__).parents[1] / "data"

HOLD = """(path) => {
  const send = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (request) {
    if (request.path !== path) return send.call(this, request);
    Worker.prototype.postMessage = send;
    window.release = () => send.call(this, request);
  };
}"""
FILL_STORAGE = """() => {
  for (let size = 2 ** 22, key = 0; size >= 1; key++) {
    try { localStorage.setItem(key, "x".repeat(size)); } catch { size /= 2; }
  }
}"""


def sample(version):
    """A real export."""
    return json.loads((SAMPLES / f"gin-browser-{version}.json").read_text())


def stored_data(record=None, results=(), **settings):
    """In the first format, which is the shortest to write, so every test also migrates it."""
    match = record and {
        "id": "stacked",
        "record": record,
        "assisted": False,
        "practice": False,
        "order": None,
    }
    return {
        "format": "gin-browser/1",
        "settings": {"speed": "instant", **settings},
        "match": match,
        "results": list(results),
    }


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def overlap(one, other):
    """Whether two bounding boxes share more than a pixel each way."""
    return all(
        min(one[at] + one[size], other[at] + other[size]) - max(one[at], other[at]) > 1
        for at, size in (("x", "width"), ("y", "height"))
    )


class Player:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def open(self, record=None, **settings):
        return self.open_with(json.dumps(stored_data(record, **settings)))

    def open_with(self, text):
        """Open the game with exactly this text in storage."""
        self.page.goto(f"{self.url}art/CREDITS.txt")
        self.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, text])
        return self.visit()

    def visit(self):
        self.page.goto(self.url)
        return self.wait()

    def another_tab(self):
        return Player(self.page.context.new_page(), self.url).visit()

    def wait(self):
        """Until the page is ready for the player again."""
        self['body[data-busy="false"]:not(.loading, .guarded, :has(.guarded))'].wait_for(
            state="attached"
        )
        return self

    def hold(self, path):
        """Keep the next such request from the engine, until `release`."""
        self.page.evaluate(HOLD, path)
        return self

    def release(self):
        self.page.evaluate("release()")
        return self

    def fill_storage(self):
        self.page.evaluate(FILL_STORAGE)
        return self

    def back(self):
        """The browser's Back button, once the page has set its history for what is on show."""
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.page.go_back()
        return self

    def answer(self, label):
        self["#question"].get_by_role("button", name=label, exact=True).click()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        """Press a button, by way of the menu if that is where it is."""
        in_menu = self["#menu"].get_by_role("button", name=name, exact=True, include_hidden=True)
        if in_menu.count() and not self.button(name).is_visible():
            self.click("Menu")
        self.button(name).click()
        return self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()
        return self

    def choose(self, option):
        self.page.get_by_role("radio", name=option, exact=True).check()

    def card(self, name):
        return self[f'#hand [data-card="{name}"]']

    def draw(self):
        self["#stock"].click()
        return self.wait()

    def discard(self, name):
        self.card(name).click()
        self["#discard"].click()
        return self.wait()

    def end_round(self, button="#knock"):
        self[button].click()
        self["#question-yes"].click()
        expect(self["#result"]).to_be_visible()
        return self.wait()

    def drag(self, source, point):
        self.page.mouse.move(*centre(source))
        self.page.mouse.down()
        self.page.mouse.move(*point, steps=4)
        self.page.mouse.up()
        return self.wait()

    def play_by_mouse(self, move):
        verb, _, card = move.partition(" ")
        if verb == "discard":
            return self.discard(card)
        if card:
            self.card(card).click()
        if verb in ("knock", "big-gin"):
            return self.end_round(f"#{verb}")
        self[{"draw": "#stock", "take": "#pile", "pass": "#pass"}[verb]].click()
        return self.wait()

    def sensible_move(self):
        game = Record.from_json(self.stored["match"]["record"]).replay()
        return gin_agents.load("simple").choose(game.view(0))

    def download(self, button):
        with self.page.expect_download() as started:
            self.button(button).click()
        return started.value.path().read_text()

    def import_file(self, content, name="data.json"):
        """With the settings open. `content` is a path, a text or JSON."""
        if not isinstance(content, Path):
            text = content if isinstance(content, str) else json.dumps(content)
            content = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
        with self.page.expect_file_chooser() as chooser:
            self.button("Import").click()
        chooser.value.set_files(content)
        return self["#import-status"]

    @property
    def screen(self):
        return self["body"].get_attribute("data-screen")

    @property
    def hand(self):
        return self["#hand .slot"].evaluate_all("slots => slots.map(slot => slot.dataset.card)")

    @property
    def stored_text(self):
        return self.page.evaluate("key => localStorage.getItem(key)", KEY)

    @property
    def stored(self):
        return json.loads(self.stored_text)

    @property
    def moves(self):
        """Of the stored match's last round."""
        return self.stored["match"]["record"]["rounds"][-1]["moves"]
