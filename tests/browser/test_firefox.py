"""The static site in Firefox, with its host stopped after one visit."""

import json
import re

from support import stacked
from support.firefox import firefox
from support.player import KEY, stored_data
from support.webserver import StaticHost


def test_a_round_is_played_with_help_and_reviewed_offline(site, tmp_path):
    data = json.dumps(stored_data(stacked.KNOCK | {"players": ["you", "grandmaster"]}))
    with firefox(tmp_path) as tab:
        with StaticHost(site) as host:
            tab.visit(f"{host.url}art/CREDITS.txt")
            tab.evaluate(f"localStorage.setItem({json.dumps(KEY)}, {json.dumps(data)})")
            tab.visit(host.url)
            tab.wait("Boolean(navigator.serviceWorker.controller)")
        tab.visit(host.url)
        tab.click("#stock")
        tab.click("#tool-hint")
        assert re.match(r"Discard .* gin", tab.text("#hint-sentence.refined"))
        tab.click("#tool-map")
        assert tab.text(".map td[data-shade]")
        tab.click('#hand [data-card="Kd"]')
        tab.click("#discard")
        moves = f"JSON.parse(localStorage[{json.dumps(KEY)}]).match.record.rounds[0].moves"
        tab.wait(f"{moves}.length === 6")
        tab.click("#undo")
        tab.wait(f"{moves}.length === 3")
        tab.click("#knock")
        tab.click("#question-yes")
        assert tab.text("#result-title") == "You knock and score 30 points."
        tab.click('#result [data-command="review"]')
        assert "Move" in tab.text("#review-note")
        assert tab.errors == []
