"""Files in and out, and every version of the stored format."""

import json
import re
from operator import itemgetter

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import sample, stored_data
from support.saved import holds, without_reviews

MARKUP = '<img src="x" onerror="document.title=1">'
by_id = itemgetter("id")


def test_an_export_moves_everything_to_another_browser_and_counts_nothing_twice(visitor):
    home = visitor().open(stacked.MATCH_POINT, fourColour=True).draw().end_round().click("Rematch")
    exported = home.click("Settings").download("Export")
    away = visitor().visit().click("Settings")
    expect(away.import_file(exported)).to_contain_text("New results: 1")
    expect(away.import_file("\ufeff" + exported)).to_contain_text("New results: 0")
    assert (without_reviews(away.stored), away.hand) == (without_reviews(home.stored), home.hand)


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_every_format_opens_and_imports_whole(visitor, version):
    opened = visitor().open_with(json.dumps(sample(version)))
    assert (opened.screen, opened.stored["format"]) == ("table", "gin-browser/4")
    assert holds(opened.stored, sample(version))
    importer = visitor().visit().click("Settings")
    expect(importer.import_file(sample(version))).to_contain_text("Imported")
    assert holds(importer.stored, sample(version))


def test_an_import_asks_before_it_replaces_anything_and_says_what_it_did(player):
    before = player.open(stacked.KNOCK, theme="red").click("Settings").stored
    status = player.import_file(sample(1))
    expect(player["#question-title"]).to_have_text("Replace your match?")
    player.press("Escape")
    expect(status).to_contain_text("Nothing was imported")
    assert player.stored == before

    player.import_file(sample(1))
    expect(player.answer("Keep mine")["#question-title"]).to_have_text("Replace your settings?")
    player.answer("Keep mine")
    expect(status).to_have_text(
        "Read data.json. New results: 1. Its match is in Past matches. Your settings are kept."
    )
    assert [player.stored[part] for part in ("match", "settings")] == [
        before["match"],
        before["settings"],
    ]

    player.import_file(sample(1))
    player.answer("Replace it").answer("Use the file's")
    expect(status).to_contain_text("Imported data.json and its match")
    assert holds(player.stored, sample(1))
    assert [match["record"] for match in player.stored["past"]] == [stacked.KNOCK]


def test_an_import_that_cannot_be_saved_says_so(player):
    status = player.visit().fill_storage().click("Settings").import_file(sample(1))
    expect(status).to_contain_text("None of it could be saved")
    expect(status).not_to_contain_text("Imported")


def test_a_match_played_on_elsewhere_comes_back_unaided_but_an_earlier_copy_is_an_undo(visitor):
    home = visitor().open(stacked.KNOCK).click("Settings")
    earlier = home.download("Export")
    later = visitor().open_with(earlier).draw().discard("Kd").stored
    for copy, is_help in ((later, False), (earlier, True)):
        status = home.import_file(copy)
        home.answer("Replace it")
        expect(status).to_contain_text("and its match")
        assert home.stored["match"]["assisted"] == is_help


def test_a_rival_that_is_not_on_offer_does_not_stop_an_import(player):
    export = sample(1)
    export["match"]["record"]["players"][1] = "runs/first"
    export["match"]["record"]["rounds"][0]["moves"] = ["pass"]
    status = player.visit().click("Settings").import_file(export)
    expect(status).to_contain_text("New results: 1. Its match is in Past matches.")


@pytest.mark.parametrize("arrives", ["stored", "imported"])
def test_a_match_against_a_rival_that_is_gone_can_still_be_reviewed(player, arrives):
    won, second = stacked.MATCH_POINT["rounds"]
    data = stored_data(stacked.record_of(won, second | {"moves": []}, rival="Juniper"))
    if arrives == "stored":
        expect(player.open_with(json.dumps(data))["#notice-resume"]).to_contain_text("is kept")
    else:
        status = player.visit().click("Settings").import_file(data)
        expect(status).to_contain_text("Its match is in Past matches")
        player.click("Close")
    player.click("Past matches")[".match summary"].click()
    expect(player.click("Review: round 1")["#review-note"]).to_contain_text("of 4")


def test_a_finished_record_opens_whoever_played_it(player):
    *earlier, last = stacked.MATCH_POINT["rounds"]
    finished = {
        "format": "gin-record/1",
        "rounds": [*earlier, last | {"moves": [*last["moves"], "draw", "knock Kd"]}],
    }
    player.open().click("Settings")
    for players, shown in (
        ({"players": ["simple", "runs/first"]}, "runs/first"),
        ({"players": ["runs/first", "Expert"]}, "Expert"),
        ({}, "Rival"),
    ):
        status = player.import_file(finished | players)
        expect(player["#seat-1 .name"]).to_have_text(shown)
        expect(status).to_contain_text("and its match")
    again = player.import_file(finished | {"players": ["simple", "runs/first"]}, "again.json")
    expect(again).to_contain_text("again.json and its match")
    assert (player.screen, player.stored["results"]) == ("result", [])
    assert player.click("Close").click("Past matches")[
        ".match summary > :first-child"
    ].all_inner_texts() == [
        "Seat 0 beat Rival",
        "runs/first beat Expert",
        "Simple beat runs/first",
    ]


def test_a_bare_record_can_be_saved_and_played_on_but_is_not_counted(player):
    status = player.open().click("Settings").import_file(stacked.MATCH_POINT)
    expect(status).to_contain_text("and its match")
    assert json.loads(player.download("Save match record")) == stacked.MATCH_POINT
    player.click("Close").draw().end_round()
    assert player.stored["results"] == []


def test_a_bad_file_changes_nothing_and_the_message_says_why(player, tmp_path):
    large = tmp_path / "large.json"
    with large.open("wb") as sparse:
        sparse.truncate(500 * 2**20 + 1)
    before = player.open(stacked.KNOCK).click("Settings").stored
    illegal = stacked.record_of(
        stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, moves=["draw"])
    )
    for content, cause in [
        ("not json", "not valid JSON"),
        ({"format": "gin-browser/9"}, "upgrade"),
        (stored_data(results=[{"id": "x"}]), "statistics are not valid"),
        (stored_data(illegal), "round 1, move 1"),
        (large, "over 500 MB"),
    ]:
        expect(player.import_file(content)).to_contain_text(cause)
        assert player.stored == before


def test_imported_text_stays_text(player):
    data = stored_data(results=[sample(1)["results"][0] | {"rival": MARKUP}])
    expect(player.open().click("Settings").import_file(data, "<b>.json")).to_contain_text(
        "<b>.json"
    )
    expect(player.click("Close").click("Statistics")["#statistics"]).to_contain_text(MARKUP)
    expect(player.click("Close").click("Past matches")["#past"]).to_contain_text(MARKUP)
    expect(player["img"]).to_have_count(0)


def test_an_older_copy_is_shown_beside_the_later_one_which_is_kept(player):
    earlier = player.open(stacked.KNOCK).click("Settings").download("Export")
    later = player.click("Close").draw().end_round().click("Next round").stored["match"]
    status = player.click("Settings").import_file(earlier)
    expect(player["#question"]).to_contain_text("The file's copy is older")
    expect(player["#question tbody tr"].nth(1)).to_contain_text(re.compile("Round 2.*Round 1"))
    player.answer("Replace it")
    expect(status).to_contain_text("and its match")
    assert (player.moves, player.stored["past"]) == (list(stacked.PASSES), [later])


@pytest.mark.parametrize("part", ["past", "puzzles"])
def test_a_damaged_record_is_refused_and_a_sound_file_mends_a_stored_one(player, part):
    damaged = sample(2)
    opening = damaged[part][0]["record"]["rounds"][0]
    opening["deck"] = "Zz" + opening["deck"][2:]
    status = player.visit().click("Settings").import_file(damaged)
    expect(status).to_contain_text(re.compile('Nothing was imported.*"Zz" is not a card'))
    player.click("Import the rest")
    expect(status).to_contain_text("What was damaged is left out")
    assert len(player.stored[part]) == len(damaged[part]) - 1

    status = player.open_with(json.dumps(damaged)).click("Settings").import_file(sample(2))
    expect(status).to_contain_text("Imported")
    assert holds(sorted(player.stored[part], key=by_id), sorted(sample(2)[part], key=by_id))


def test_the_rest_of_a_file_with_one_bad_field_can_be_imported(player):
    damaged = sample(3)
    damaged["past"][0]["played"] = "yesterday"
    status = player.visit().click("Settings").import_file(damaged)
    expect(status).to_contain_text("some of its past matches are not valid")
    player.click("Import the rest")
    expect(status).to_contain_text("What was damaged is left out")
    assert holds(player.stored["past"], damaged["past"][1:])


def test_more_matches_than_local_storage_holds_are_imported_and_exported_whole(player):
    data, numbers = sample(4), range(2100)
    match = next(each for each in data["past"] if each["standing"]["over"])
    data["past"] = [match | {"id": f"m{n}", "played": n + 1} for n in numbers]
    data["results"] = [data["results"][0] | {"id": f"m{n}", "ended": n + 1} for n in numbers]
    expect(player.visit().click("Settings").import_file(data)).to_contain_text("New results: 2100")
    exported = json.loads(player.visit().click("Settings").download("Export"))
    assert without_reviews(exported) == without_reviews(data)
