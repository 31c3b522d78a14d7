"""The guided round, and puzzles from the player's own mistakes."""

import json

import pytest
from playwright.sync_api import expect
from support import stacked


def test_a_first_visit_offers_the_guided_round_and_then_a_match_against_a_beginner(player):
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
    assert (stored["match"]["record"]["players"][1], stored["past"]) == ("beginner", [])


def test_the_guided_round_leaves_a_match_in_progress_alone(player):
    before = player.open(stacked.KNOCK).draw().stored
    player.click("How to play").click("Try the guided round").click("Take 6 of hearts")
    player.press("u", "h", "Home", "Shift+ArrowRight").back()
    expect(player.card("5d")).to_be_visible()
    assert player.wait().stored == before


LOST = stacked.BLUNDER | {"rules": {"knock_limit": 12, "target_score": 1}}


def pose_the_blunder(player):
    player.open(LOST).click("Practice")
    expect(player[".studying"]).to_have_count(0)
    (puzzle,) = (each for each in player.stored["puzzles"] if each["move"] == "discard 8c")
    assert (puzzle["best"], puzzle["leak"]) == ("knock Kd", "late_knock")
    player.open_with(json.dumps(player.stored | {"puzzles": [puzzle]})).click("Practice")
    expect(player.click("Start")["#lesson-title"]).to_have_text("Puzzle 1 of 1")
    return player.wait()


def answer_wrongly(player):
    return player.discard("8c").answer("Discard anyway")


def answer_rightly(player):
    return player.press("Escape").click("Gin").answer("Go gin")


def test_a_wrong_answer_is_explained_and_copying_the_solution_solves_nothing(player):
    answer_wrongly(pose_the_blunder(player))
    expect(player["#question-title"]).to_have_text("There is a better move")
    expect(player['.answers [aria-current="true"]']).to_contain_text("your answer, in the match")
    expect(player["#puzzle-fault"]).to_contain_text("It lets a certain win of the match go")
    expect(answer_rightly(player.answer("Look again"))["#question-title"]).to_have_text(
        "Well played"
    )
    expect(player.answer("Finish")[".tiles dd"]).to_have_text(["0", "1", "0"])
    assert player.stored["puzzles"][0]["solved"] == 0
    assert player.stored["match"]["record"]["rounds"] == LOST["rounds"]


def test_exploring_after_a_right_answer_keeps_it(player):
    expect(answer_rightly(pose_the_blunder(player))["#question-title"]).to_have_text("Well played")
    answer_wrongly(player.answer("Look again"))
    expect(player["#puzzle-fault"]).to_be_visible()
    assert player.stored["puzzles"][0]["solved"] == 1


@pytest.mark.parametrize("way_out", ["Leave", "New match"])
def test_leaving_while_an_answer_is_judged_brings_no_verdict(player, way_out):
    answer_rightly(pose_the_blunder(player).hold("answer")).click(way_out).release()
    # The coach answers in order, so this comes after the verdict would have.
    later = "record => import('./js/workers/ask.js').then((m) => m.consult('beliefs', { record }))"
    player.page.evaluate(later, stacked.KNOCK)
    player.page.evaluate("new Promise(requestAnimationFrame)")
    expect(player["#question"]).to_be_hidden()
    assert player.stored["puzzles"][0]["tried"] == 0
