"""The deck's fingerprint, the deck itself afterwards, and the other side of the deal."""

import hashlib

from playwright.sync_api import expect
from support import stacked

from gin_env import Record

DECK = stacked.KNOCK["rounds"][0]["deck"]
DIGITS = hashlib.sha256(DECK.encode()).hexdigest()


def test_the_fingerprint_comes_first_and_the_deck_only_after_the_round(player):
    player.open(stacked.KNOCK).click("Is it fair?")
    expect(player["#fair-fingerprint"]).to_have_text(DIGITS)
    expect(player["#fair :is(.chip, textarea)"]).to_have_count(0)
    assert DECK[-20:] not in player.page.content()

    player.press("Escape").draw().end_round().click("See the deck")
    expect(player["#fair-deck .chip"]).to_have_count(52)
    expect(player["#fair-deck dd"].nth(3).locator(".chip")).to_have_accessible_name("5 of diamonds")
    player["#fair summary"].click()
    expect(player["#fair textarea"]).to_have_value(DECK)
    expect(player["#fair-verdict"]).to_have_text("These cards have that fingerprint.")
    *top, second_last, last = DECK.split()
    player["#fair textarea"].fill(" ".join([*top, last, second_last]))
    expect(player["#fair-verdict"]).to_contain_text("do not have")


def test_playing_its_cards_swaps_hands_and_scores_and_leaves_the_match_alone(player):
    record = stacked.KNOCK | {"start_scores": [12, 40]}
    before = player.open(record).draw().end_round().stored["match"]
    player.click("Play its cards")
    assert sorted(player.hand) == sorted(Record.from_json(record).replay().view(1).hand)
    expect(player[".seat b"]).to_have_text(["40", "12"])
    assert player.click("Leave").screen == "result"
    assert player.stored["match"]["record"] == before["record"]
