"""Reloads, double clicks, tabs, a server that goes away, bad storage, and files in and out."""

import json
import signal
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import stored_data
from support.webserver import Server

from gin_env import Record

SAMPLE = Path(__file__).parents[1] / "data" / "gin-browser-1.json"
MARKUP = '<img src="x" onerror="document.title=1">'


def hold(player, path):
    """Keep the next request to `path` from leaving, until the test lets it go."""
    held = []
    player.page.route(f"**/api/{path}", lambda route: held.append(route), times=1)
    return held


@pytest.mark.parametrize("moment", ["request", "animation", "rest"])
def test_a_reload_at_any_moment_leaves_the_move_whole_or_unmade(player, moment):
    before = player.open(stacked.KNOCK, speed="slow").draw().moves
    if moment == "request":
        hold(player, "move")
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
    held = hold(player, "move")
    player.card("Kd").dblclick()
    won = other.end_round().stored
    expect(player["body"]).to_have_attribute("data-busy", "true")
    held[0].continue_()
    expect(player["#result-title"]).to_contain_text("You win the match")
    assert player.wait().stored == won


def test_a_move_made_while_the_server_is_away_is_played_when_it_returns(visitor):
    with Server() as server:
        player = visitor(url=server.url).open(stacked.MATCH_POINT).draw()
        server.stop(signal.SIGKILL)
        faces = player.click("Rank")["#hand use"]
        assert faces.evaluate_all("all => all.filter(face => face.getBBox().width).length") == 11
        player["#knock"].click()
        player["#question-yes"].click()
        expect(player["#notice-offline"]).to_contain_text("not answering")
        assert player.moves[-1] == "draw"
        server.start()
        expect(player["#result-title"]).to_contain_text("You win the match")
        expect(player["#notice-offline"]).to_be_hidden()
        assert len(player.stored["results"]) == 1


@pytest.mark.parametrize("text", ['{"format": "gin-browser/1", "match": {"id', "null", "[]"])
def test_damaged_data_is_set_aside_and_offered_for_download(player, text):
    player.open_with(text)
    expect(player["#notice-damaged"]).to_contain_text("set aside")
    player.click("Deal").visit()
    assert (player.screen, player.download("Download")) == ("table", text)
    expect(player.click("Delete").visit()["#notice-damaged"]).to_be_hidden()


@pytest.mark.parametrize("match", [7, stored_data(stacked.KNOCK | {"rounds": [{}]})["match"]])
def test_a_damaged_match_does_not_take_the_statistics_with_it(player, match):
    sample = json.loads(SAMPLE.read_text())
    player.open_with(json.dumps(sample | {"match": match}))
    assert json.loads(player.download("Download"))["match"] == match
    assert (player.screen, player.stored) == ("lobby", sample | {"match": None})


def test_a_match_against_a_rival_that_this_server_lacks_is_kept(player):
    record = stacked.KNOCK | {"players": ["you", MARKUP]}
    player.open(record)
    expect(player["#notice-resume"]).to_contain_text("no rival '<img")
    assert player.stored["match"]["record"] == record


def test_data_from_a_newer_version_is_left_alone(player):
    text = json.dumps({"format": "gin-browser/2", "anything": []})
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


FILL_STORAGE = """() => {
  for (let size = 2 ** 22, key = 0; size >= 1; key++) {
    try { localStorage.setItem(key, "x".repeat(size)); } catch { size /= 2; }
  }
}"""


def test_full_storage_is_reported_and_saving_resumes_when_there_is_room(player):
    player.open(stacked.MATCH_POINT).page.evaluate(FILL_STORAGE)
    player.draw().end_round()
    expect(player["#notice-storage"]).to_contain_text("not being saved")
    assert player.stored["results"] == []
    player.page.evaluate("localStorage.removeItem(0)")
    expect(player.click("Rematch")["#notice-storage"]).to_be_hidden()
    assert len(player.stored["results"]) == 1


def test_an_export_moves_everything_to_another_browser_and_counts_nothing_twice(visitor):
    home = visitor().open(stacked.MATCH_POINT, fourColour=True).draw().end_round().click("Rematch")
    exported = home.click("Settings").download("Export")
    away = visitor().visit().click("Settings")
    expect(away.import_file(exported)).to_contain_text("New results: 1")
    expect(away.import_file("\ufeff" + exported)).to_contain_text("New results: 0")
    assert (away.stored, away.hand) == (home.stored, home.hand)


def test_the_first_format_still_opens_and_imports(visitor):
    sample = json.loads(SAMPLE.read_text())
    opened = visitor().open_with(SAMPLE.read_text())
    assert (opened.screen, opened.stored) == ("table", sample)
    importer = visitor().visit().click("Settings")
    expect(importer.import_file(sample)).to_contain_text("Imported")
    assert importer.stored == sample


def test_an_import_asks_before_it_replaces_a_match(player):
    status = player.open(stacked.KNOCK).click("Settings").import_file(SAMPLE.read_text())
    player.click("Keep mine")
    expect(status).to_contain_text("Imported")
    assert player.stored["match"]["record"] == stacked.KNOCK
    assert player.stored["results"] == json.loads(SAMPLE.read_text())["results"]


def test_a_bare_record_can_be_saved_and_played_on_but_is_not_counted(player):
    status = player.open().click("Settings").import_file(stacked.MATCH_POINT)
    expect(status).to_contain_text("and its match")
    assert json.loads(player.download("Save match record")) == stacked.MATCH_POINT
    player.click("Close").draw().end_round()
    assert player.stored["results"] == []


def test_a_bad_file_changes_nothing_and_the_message_says_why(player):
    before = player.open(stacked.KNOCK).click("Settings").stored
    illegal = stacked.record_of(
        stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, moves=["draw"])
    )
    for content, cause in [
        ("not json", "not valid JSON"),
        ({"format": "gin-browser/9"}, "upgrade"),
        (stored_data(results=[{"id": "x"}]), "statistics are not valid"),
        (stored_data(illegal), "round 1, move 1"),
        (" " * (8 * 2**20 + 1), "over 8 MB"),
    ]:
        expect(player.import_file(content)).to_contain_text(cause)
        assert player.stored == before


def test_imported_text_stays_text(player):
    sample = json.loads(SAMPLE.read_text())
    data = stored_data(results=[sample["results"][0] | {"rival": MARKUP}])
    expect(player.open().click("Settings").import_file(data, "<b>.json")).to_contain_text(
        "<b>.json"
    )
    expect(player.click("Close").click("Statistics")["#statistics"]).to_contain_text(MARKUP)
    expect(player["img"]).to_have_count(0)
