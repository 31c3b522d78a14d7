"""A stock Firefox, driven over WebDriver BiDi. Playwright needs a Firefox of its own making."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

PATIENCE_SECONDS = 60
# With no names resolved, Firefox can reach nothing but the test's own address.
PREFERENCES = {"network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    def __init__(self, socket):
        self._socket, self._sent, self.errors = socket, 0, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self._sent += 1
        self._socket.send(json.dumps({"id": self._sent, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != self._sent:
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def evaluate(self, script):
        expression = f"(async () => JSON.stringify(await ({script}) ?? null))()"
        target = {"context": self.tab}
        found = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert found["type"] == "success", found
        return json.loads(found["result"]["value"])

    def wait(self, script):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.evaluate(script)):
            assert time.monotonic() < deadline, (script, self.errors)
            time.sleep(0.03)
        return value

    def _shown(self, selector):
        found = f"document.querySelectorAll({json.dumps(selector)})"
        return f"[...{found}].find((each) => each.checkVisibility() && !each.disabled)"

    def text(self, selector):
        return self.wait(f"{self._shown(selector)}?.textContent")

    def click(self, selector):
        """Near its left edge, which an overlapped card still shows."""
        self.wait('document.body.dataset.busy === "false" && !document.getAnimations().length')
        self.wait('!document.querySelector(".guarded")')
        box = self.wait(f"{self._shown(selector)}?.getBoundingClientRect()")
        point = {"x": round(box["x"] + 12), "y": round(box["y"] + box["height"] / 2)}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", **point}, *press]
        mouse = {"type": "pointer", "id": "mouse", "actions": actions}
        self.send("input.performActions", context=self.tab, actions=[mouse])


@contextmanager
def firefox(profile):
    names = (os.environ.get("FIREFOX", "firefox-esr"), "firefox")
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "Firefox is not on PATH; install it, or set FIREFOX to its path"
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [path, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
    log = profile / "stderr.txt"
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not (address := re.search(r"ws://127\.0\.0\.1:\d+\n", log.read_text())):
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[0].strip()}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
