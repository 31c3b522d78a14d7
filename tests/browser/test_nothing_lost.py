"""Reloads, double clicks, tabs, and storage that is damaged, blocked or full."""

import json

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import sample
from support.saved import holds, without_reviews

from gin_env import Record


@pytest.mark.parametrize("moment", ["request", "animation", "rest"])
def test_a_reload_at_any_moment_leaves_the_move_whole_or_unmade(player, moment):
    before = player.open(stacked.KNOCK, speed="slow").draw().moves
    if moment == "request":
        player.hold("move")
    player.card("5d").dblclick()
    if moment == "animation":
        expect(player["#table"]).to_have_attribute("data-turn", "rival")
    if moment == "rest":
        player.wait()
    player.visit()
    view = Record.from_json(player.stored["match"]["record"]).replay().view(0)
    assert len(player.moves) == len(before) + (0 if moment == "request" else 3)
    assert (view.to_move, sorted(view.hand)) == (0, sorted(player.hand))


def test_a_reload_while_the_match_is_won_counts_it_once(player):
    player.open(stacked.MATCH_POINT, speed="slow").draw()["#knock"].click()
    player["#question-yes"].click()
    expect(player["#shout"]).to_be_visible()
    expect(player.visit().visit()["#result-title"]).to_contain_text("You win the match")
    assert len(player.stored["results"]) == 1


def test_double_clicks_make_one_move(player):
    player.open(stacked.KNOCK)["#stock"].dblclick()
    player.wait().card("5d").click()
    player["#discard"].dblclick(delay=150)
    assert len(player.wait().moves) == 6
    player.open(stacked.KNOCK).draw().end_round().button("Next round").dblclick(delay=150)
    assert len(player.wait().stored["match"]["record"]["rounds"]) == 2
    assert player.screen == "table"


def test_two_tabs_show_one_match_and_count_it_once(player):
    other = player.open(stacked.MATCH_POINT).another_tab()
    player.draw()
    expect(other.card("5d")).to_be_visible()
    other.wait().end_round()
    expect(player["#result-title"]).to_contain_text("You win the match")
    assert len(player.wait().stored["results"]) == 1


def test_when_two_tabs_move_at_once_the_first_to_finish_stands(player):
    other = player.open(stacked.MATCH_POINT).draw().another_tab()
    player.hold("move")
    player.card("Kd").dblclick()
    won = other.end_round().stored
    expect(player["body"]).to_have_attribute("data-busy", "true")
    player.release()
    expect(player["#result-title"]).to_contain_text("You win the match")
    assert without_reviews(player.wait().stored) == without_reviews(won)


def test_a_deal_that_is_called_off_never_arrives(player):
    before = player.open(stacked.KNOCK).draw().stored
    player.hold("new").click("New match").button("Deal").click()
    player.click("Back to the match").release().discard("Kd").click("Undo")
    assert (player.stored["match"]["record"], player.stored["past"]) == (
        before["match"]["record"],
        [],
    )


@pytest.mark.parametrize("text", ['{"format": "gin-browser/1", "match": {"id', "null", "[]"])
def test_damaged_data_is_set_aside_and_offered_for_download(player, text):
    player.open_with(text)
    expect(player["#notice-damaged"]).to_contain_text("set aside")
    player.click("Deal").visit()
    assert (player.screen, player.download("Download")) == ("table", text)
    expect(player.click("Delete").visit()["#notice-damaged"]).to_be_hidden()


@pytest.mark.parametrize("match", [7, sample(2)["match"] | {"record": {"rounds": [{}]}}])
def test_a_damaged_match_does_not_take_the_statistics_with_it(player, match):
    player.open_with(json.dumps(sample(2) | {"match": match}))
    assert holds(json.loads(player.download("Download"))["match"], match)
    assert player.screen == "lobby"
    assert holds(player.stored, sample(2) | {"match": None})


def test_a_match_against_a_rival_that_is_not_on_offer_is_kept(player):
    opening = stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, moves=["pass"])
    record = stacked.record_of(opening, rival="<img src=x>")
    expect(player.open(record)["#notice-resume"]).to_contain_text("<img src=x>")
    assert player.stored["match"]["record"] == record
    assert player.click("Deal").stored["past"][0]["record"] == record


def test_data_from_a_newer_version_is_left_alone(player):
    text = json.dumps({"format": "gin-browser/99", "anything": []})
    player.open_with(text).click("Deal")
    expect(player["#notice-newer"]).to_contain_text("upgrade")
    assert (player.screen, player.stored_text) == ("table", text)


def test_blocked_storage_is_reported_and_play_goes_on(player):
    player.page.add_init_script(
        """Object.defineProperty(window, "localStorage", {
             get() { throw new DOMException("denied", "SecurityError"); } })"""
    )
    player.visit().click("Deal").page.locator("#pile").click()
    expect(player["#hand .slot"]).to_have_count(11)
    expect(player["#notice-storage"]).to_contain_text("not being saved")
    assert json.loads(player.download("Export"))["match"]["record"]["rounds"][0]["moves"]


def test_full_storage_is_reported_and_saving_resumes_when_there_is_room(player):
    player.open(stacked.MATCH_POINT).fill_storage()
    player.draw().end_round()
    expect(player["#notice-storage"]).to_contain_text("not being saved")
    assert player.stored["results"] == []
    player.page.evaluate("localStorage.removeItem(0)")
    expect(player.click("Rematch")["#notice-storage"]).to_be_hidden()
    assert len(player.stored["results"]) == 1


def test_with_storage_full_another_tab_does_not_wipe_the_unsaved_rounds(player):
    other = player.open(stacked.KNOCK).another_tab()
    player.fill_storage().draw().end_round().click("Next round")
    hand = player.hand
    other.click("Rank")
    expect(player["[data-sort=rank]"]).to_have_attribute("aria-pressed", "true")
    assert sorted(player.wait().hand) == sorted(hand)
    player.page.evaluate("localStorage.removeItem(0)")
    player.click("Suit")
    expect(other["#round-label"]).to_contain_text("Round 2")


def test_a_dismissed_warning_returns_and_a_reload_asks_until_the_moves_are_exported(player):
    questions = []
    player.page.on("dialog", lambda asked: (questions.append(asked.type), asked.dismiss()))
    player.open(stacked.KNOCK).fill_storage().draw().click("Dismiss").discard("Kd")
    expect(player["#notice-storage"]).to_be_visible()
    with player.page.expect_event("dialog"):
        player.page.evaluate("setTimeout(() => location.reload())")
    player.download("Export")
    assert (player.visit().moves, questions) == (list(stacked.PASSES), ["beforeunload"])


def test_an_open_list_of_past_matches_never_rewinds_another_tabs_play(player):
    other = player.open(stacked.KNOCK).another_tab()
    player.click("Past matches")[".match summary"].click()
    later = other.draw().end_round().click("Next round").stored["match"]
    expect(player[".match summary"]).to_contain_text("round 2")
    assert player.click("Take it up").stored["match"] == later


@pytest.mark.parametrize("agrees", [True, False])
def test_the_browser_is_asked_to_keep_the_data_and_a_refusal_is_told_once(player, agrees):
    player.page.add_init_script(
        f"""navigator.storage.persisted = async () => window.isKept;
            navigator.storage.persist = async () => (window.isKept = {json.dumps(agrees)})"""
    )
    player.open(stacked.MATCH_POINT).draw().end_round()
    expect(player["#notice-erasure"]).to_have_count(0 if agrees else 1)
    status = player.visit().click("Settings")["#storage-status"]
    expect(status).to_contain_text("agreed to keep" if agrees else "home screen")
    expect(player["#notice-erasure"]).to_have_count(0)
