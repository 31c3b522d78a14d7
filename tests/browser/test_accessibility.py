"""axe-core on every screen, and the things that it cannot see."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import stacked
from support.player import DESKTOP, PHONE, sample


def screens(player):
    """Visit each screen in turn, and name it."""
    player.open_with("damaged")
    yield "lobby with a notice"
    player.open(stacked.MATCH_POINT).draw().card("Kd").click()
    yield "table"
    for dialog in ("Menu", "Rules"):
        player.click(dialog)
        yield dialog
        player.press("Escape")
    for tool, content in (("Hint", "#hint-sentence.refined"), ("Card map", ".map")):
        expect(player.click(tool)[content]).to_be_visible()
        yield tool
    player["#knock"].click()
    yield "knock"
    player["#question-yes"].click()
    expect(player["#result"]).to_be_visible()
    yield "end of the match"
    player.click("See the deck")["#fair summary"].click()
    yield "is it fair"
    player.press("Escape").click("New match")["[data-command=friends]"].click()
    yield "pass and play"
    expect(player.click("Start the match")["#handover"]).to_be_visible()
    yield "handover"
    player.open_with(json.dumps(sample(2)))
    for dialog in ("Statistics", "How to play", "Settings", "Past matches"):
        player.press("Escape").click(dialog)
        for details in player["dialog[open] summary:visible"].all()[-1:]:
            details.click()
        yield dialog
    expect(player.click("Replay: round 1")["#watch"]).to_be_visible()
    yield "replay"
    player.press("Escape", "Escape").click("Practice")
    yield "practice"
    expect(player.click("Start")["#lesson"]).to_be_visible()
    yield "puzzle"
    player.open(stacked.BLUNDER).click("Review")
    expect(player["#review-note"]).to_be_visible(timeout=120_000)
    yield "review"


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_screen_has_a_serious_finding_or_scrolls_sideways(visitor, viewport):
    player, axe, findings = visitor(viewport, reduced_motion="reduce"), Axe(), []
    for screen in screens(player):
        findings += [
            (screen, violation["id"], [node["target"] for node in violation["nodes"]])
            for violation in axe.run(player.page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        for area in player["html, dialog[open], dialog[open] > .scrolls, .panel.open > div"].all():
            assert area.evaluate("area => area.scrollWidth <= area.clientWidth"), screen
    assert findings == []


def test_the_menu_works_by_keyboard_and_its_entries_keep_their_keys(visitor):
    player = visitor(PHONE, reduced_motion="reduce").open(stacked.KNOCK)
    player.button("Menu").focus()
    player.press("Enter").button("Settings").focus()
    expect(player.press("Enter")["dialog[open] > h2"]).to_have_text(["Settings"])
    expect(player.press("Escape").button("Menu")).to_be_focused()
    for key, panel in (("m", "#panel-map"), ("l", "#panel-history")):
        expect(player.press(key)[panel]).to_be_visible()
    assert player.press("s").stored["settings"]["sort"] == "rank"


def test_the_focus_is_visible_and_survives_a_turn(player):
    player.open(stacked.KNOCK).press("d", "ArrowLeft", "Enter")
    focused = player["#hand :focus .card"]
    expect(focused).to_have_css("outline-style", "solid")
    expect(player["#announcer p"].last).to_contain_text("Your turn.")
