"""The error rate and its drill, "What if?", the analysis board, and each friend's review."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import stacked
from support.player import DESKTOP, PHONE

LOST = stacked.BLUNDER | {"rules": {"knock_limit": 12, "target_score": 1}}
FRIENDS = stacked.BLUNDER | {"players": ["Ann", "Ben"], "pass_and_play": True}
both_sizes = pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])


def assert_accessible(player):
    violations = Axe().run(player.page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["target"]) for each in serious] == []
    for area in player["html, dialog[open], dialog[open] > .scrolls"].all():
        assert area.evaluate("area => area.scrollWidth <= area.clientWidth")


def tap_into(player, zone, cards):
    player.choose(zone)
    for card in cards.split():
        player[f'#board [data-card="{card}"]'].click()


@both_sizes
def test_the_end_of_a_match_is_one_tap_from_the_drill_of_its_costliest_leak(visitor, viewport):
    player = visitor(viewport, reduced_motion="reduce").open(LOST)
    verdict = "too early to tell your level. So far you lose most by knocking too late."
    expect(player["#result .skill-line"]).to_contain_text(verdict)
    assert_accessible(player)
    player.button("Drill knocking too late").press("Enter")
    expect(player["#lesson-title"]).to_have_text("Knocking too late: 1 of 1")


@both_sizes
def test_statistics_say_in_words_what_their_figures_show_and_offer_a_drill(visitor, viewport):
    player = visitor(viewport, reduced_motion="reduce").open(stacked.BLUNDER)
    expect(player["#result .skill-line"]).to_contain_text("discard 8")
    expect(player.click("Statistics")["#level"]).to_contain_text("too early to tell")
    expect(player["#statistics .worst-leak"]).to_contain_text("by knocking too late")
    assert not re.search(r"\d", player["#skill"].inner_text())
    player["#skill .figures > summary"].press("Enter")
    expect(player["#error-rate"]).to_contain_text(re.compile(r"\d\.\d\d ± \d+\.\d\d points"))
    expect(player[".skill-chart li"]).to_have_count(1)
    expect(player["#leaks tbody tr"].first).to_contain_text("late")
    assert_accessible(player)
    player["#statistics .worst-leak button"].click()
    expect(player["#lesson-title"]).to_contain_text("1 of 1")
    expect(player["#knock"]).to_have_text("Gin")


@both_sizes
def test_a_tapped_card_is_priced_and_played_on_from_without_touching_the_match(visitor, viewport):
    player = visitor(viewport, reduced_motion="reduce").open(stacked.BLUNDER).click("Review")
    player['#review-cards [data-face="3s"]'].click()
    expect(player["#what-if li"].first).to_contain_text(re.compile("Gin, throwing K.*Best"))
    expect(player['#what-if [data-move="discard 3s"] .price']).to_contain_text("behind")
    expect(player['#what-if [data-move="discard 8c"]']).to_contain_text("played")
    assert_accessible(player)
    before = player.stored
    player['#what-if [data-move="knock Kd"] > button'].press("Enter")
    player.press("Tab", "Enter")
    expect(player["#lesson-title"]).to_have_text("What if? Round 1, move 4")
    expect(player["#result"]).to_have_attribute("data-ending", "gin")
    expect(player.click("Back to the review")["#review-note"]).to_contain_text("Move 4 of 6")
    assert player.stored == before


def test_what_if_is_not_offered_at_the_rivals_moves(player):
    player.open(stacked.BLUNDER).click("Review").click("Next move")
    expect(player["#review-note"]).to_contain_text("Simple draws")
    expect(player["#what-if-button"]).to_be_disabled()
    player["#what-if-button"].press("Enter")
    for tapped in ('[data-heap="take"]', '[data-face="Kh"]'):
        player[f"#review-cards {tapped}"].dispatch_event("click")
    expect(player["#what-if"]).to_have_count(0)
    expect(player["#review-note"]).to_contain_text("Simple draws")


@both_sizes
def test_the_board_says_what_is_wrong_prices_a_position_and_shares_it(visitor, viewport):
    player = visitor(viewport, reduced_motion="reduce").visit()
    player['#lobby [data-command="board"]'].click()
    tap_into(player, "Your hand", stacked.NEARLY)
    expect(player["#board-status"]).to_contain_text("on offer")
    player.choose("The pile")
    player['#board [data-card="As"]'].focus()
    player.press("ArrowUp", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowDown", "Enter")
    expect(player.button("jack of clubs: The pile")).to_be_focused()
    expect(player.click("Price it")["#board-prices li"].first).to_contain_text("Take J")
    assert_accessible(player)
    link = player.click("Share")["#share input"].input_value()

    friend = visitor(viewport)
    friend.page.goto(link)
    expect(friend["#board-prices li"].first).to_contain_text("Take J")


def test_a_damaged_or_oversized_board_link_gets_a_message_and_changes_nothing(player):
    before = player.open(stacked.OPENING).stored
    sign = "fields => import('./js/links/format.js').then((deals) => deals.linkFrom(fields))"
    sound = {"board": stacked.LOOSE.replace(" ", ""), "pile": "Qh", "rules": "standard"}
    links = [player.page.evaluate(sign, sound | each) for each in ({"board": "<b>"}, {"x": "1"})]
    link = player.page.evaluate(sign, sound)
    for damaged in (*links, link[:-3], link.replace("qh", "qs"), link.replace("qh", "qh" * 50_000)):
        player.page.goto(damaged)
        expect(player["#notice-link"]).to_contain_text("cannot be opened")
        expect(player.click("Dismiss")["#board"]).to_be_hidden()
    assert player.stored == before


def test_asking_the_board_about_the_hand_on_the_table_is_help(player):
    player.open(stacked.OPENING).click("Practice").click("Analysis board")
    tap_into(player, "Your hand", stacked.NEARLY)
    tap_into(player, "The pile", stacked.UPCARD)
    assert not player.stored["match"]["assisted"]
    expect(player.click("Price it")["#board-prices li"].first).to_be_visible()
    assert player.stored["match"]["assisted"]


def test_each_friend_has_a_review_and_neither_is_graded(player):
    data = player.open(stacked.OPENING).stored
    data["match"] |= {"record": FRIENDS, "friend": {"order": None}}
    expect(player.open_with(json.dumps(data))["#result .skill-line"]).to_contain_text(
        ["Ann: ", "Ben: "]
    )
    expect(player.click("Review")["#review-summary"]).to_contain_text("mistake: discard 8")
    expect(player.click("Ben")["#review-summary"]).not_to_contain_text("discard 8")
    expect(player["#review .owner b"]).to_have_text(["Ann", "Ben"])
    expect(player.button("Ben")).to_be_focused()
    expect(player.click("Whole match")["#match-review"]).to_contain_text("Ben's costliest moves")
    assert_accessible(player)
    assert (player.stored["graded"], player.stored["puzzles"]) == ([], [])
