"""The guided round, and puzzles from the player's own mistakes."""

import json

from playwright.sync_api import expect
from support import stacked


def test_a_first_visit_offers_the_guided_round_and_then_a_match_against_easy(player):
    expect(player.visit()["#lobby-guide"]).to_contain_text("New to Gin Rummy?")
    player["#lobby-guide"].click()
    title = player["#lesson-title"]
    expect(title).to_contain_text("Melds")
    expect(player.click("Pass")["#prompt"]).to_contain_text("For this lesson: Take")
    for move, lesson in (
        ("take", "Deadwood"),
        ("discard Kc", "Drawing"),
        ("draw", "Knocking"),
        ("knock 4s", "Laying off"),
    ):
        player.play_by_mouse(move)
        expect(title).to_contain_text(lesson)
    laid_off = player['[data-mark="layoff"] .card'].evaluate_all(
        "all => all.map(x => x.dataset.face)"
    )
    assert laid_off == ["3h", "7h"]
    stored = player.click("Play a match").click("Deal").stored
    assert (stored["match"]["record"]["players"][1], stored["past"]) == ("easy", [])


def test_the_guided_round_leaves_a_match_in_progress_alone(player):
    before = player.open(stacked.KNOCK).draw().stored
    player.click("How to play").click("Try the guided round").click("Take 6 of hearts")
    player.press("u", "h", "Home", "Shift+ArrowRight").back()
    expect(player.card("5d")).to_be_visible()
    assert player.wait().stored == before


def test_a_costly_move_comes_back_as_a_puzzle_until_it_is_solved(player):
    lost = stacked.BLUNDER | {"rules": {"knock_limit": 12, "target_score": 1}}
    player.open(lost).click("Practice")
    expect(player[".studying"]).to_have_count(0)
    (puzzle,) = (each for each in player.stored["puzzles"] if each["move"] == "discard 8c")
    assert puzzle["best"] == "knock Kd"
    assert player.stored["results"][0]["costs"][0] > 0.1
    assert not player.stored["results"][0]["assisted"]

    player.open_with(json.dumps(player.stored | {"puzzles": [puzzle]})).click("Practice").click(
        "Start"
    )
    expect(player["#lesson-title"]).to_have_text("Puzzle 1 of 1")
    player.wait().discard("8c").answer("Discard anyway")
    expect(player["#question-title"]).to_have_text("There is a better move")
    expect(player['.answers [aria-current="true"]']).to_contain_text("your answer, in the match")
    player.answer("Look again").press("Escape").click("Gin").answer("Go gin")
    expect(player["#question-title"]).to_have_text("Well played")
    expect(player.answer("Finish")[".tiles dd"]).to_have_text(["0", "1", "0"])
    assert player.stored["match"]["record"]["rounds"] == lost["rounds"]
