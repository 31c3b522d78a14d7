"""The hint, the card map, the review and undo, and what they do to the statistics."""

import re

import pytest
from playwright.sync_api import expect
from support import stacked


def statistics_of(player, table):
    """The last column, which is that of `simple`."""
    rows = player[f"#{table} tbody tr"].all()
    return {row.locator("th").inner_text(): row.locator("td").last.inner_text() for row in rows}


def test_a_hint_gives_moves_with_reasons_and_goes_when_the_move_is_made(player):
    player.open(stacked.RIVAL_KNOCKS).draw().click("Hint")
    best = player[".hints li"].first
    expect(best).to_contain_text("deadwood")
    card = best.get_attribute("data-move").removeprefix("discard ")
    expect(player.card(card)).to_have_class(re.compile("advised"))
    expect(player.discard(card)["#panel-hint"]).to_be_hidden()


def test_the_card_map_covers_the_deck_and_follows_the_play(player):
    player.open(stacked.KNOCK).click("Card map")
    expect(player[".map tbody tr"]).to_have_count(4)
    expect(player[".map td[data-shade]"]).to_have_count(41)
    player.draw().discard("Kd")
    expect(player['.map [data-seen="known"]']).to_have_count(1)
    expect(player['.map [data-seen="own"]']).to_have_count(10)
    expect(player[".map td[data-shade]"]).to_have_count(39)


def test_a_review_opens_on_the_mistake_and_steps_through_with_all_cards_up(player):
    player.open(stacked.BLUNDER).click("Review")
    expect(player["#review-progress"]).to_be_visible()
    expect(player["#review-body"]).to_be_visible(timeout=120_000)
    expect(player["#review-note"]).to_contain_text(
        re.compile(r"Move 4 of 6.*costing \d+\.\d points")
    )
    expect(player["#review-table .spread [data-face]"]).to_have_count(21)
    player.click("Next move")
    expect(player["#review-note"]).to_contain_text("Simple draws")
    player.press("ArrowLeft", "ArrowLeft")
    expect(player["#review-note"]).to_contain_text("Move 3 of 6")
    assert player.stored["match"]["assisted"]


def test_a_refused_review_says_why_and_offers_another_try(player):
    refusal = {"error": "the coach is busy", "kind": "request"}
    player.page.route(
        "**/api/review", lambda route: route.fulfill(status=429, json=refusal), times=1
    )
    player.open(stacked.BLUNDER).click("Review")
    expect(player["#review-status"]).to_have_text("The coach is busy.")
    player.click("Try again")
    expect(player["#review-body"]).to_be_visible(timeout=120_000)


def test_undo_and_replay_bring_back_the_same_cards(player):
    dealt = player.open(stacked.KNOCK).hand
    drawn = player.draw().hand
    assert player.discard("8c").click("Undo").hand == drawn
    player.end_round().click("Replay deal").click("Replay")
    expect(player["#prompt"]).to_contain_text("opening offer")
    assert (player.wait().hand, player.moves) == (dealt, [])
    expect(player["#seat-0 b"]).to_have_text("0")


def test_a_match_without_help_is_counted_once_even_if_its_end_is_played_again(player):
    player.open(stacked.MATCH_POINT).draw().end_round()
    expect(player["#result-title"]).to_have_text("You win the match, 100 to 0.")
    player.click("Undo").end_round().visit().click("Statistics")
    assert statistics_of(player, "unassisted") == {
        "Matches": "1",
        "Won": "1",
        "Win rate": "100%",
        "Streak": "1",
        "Best streak": "1",
        "Gins": "1 : 0",
        "Undercuts": "0 : 0",
        "Points a round": "+50.0",
    }
    expect(player["#assisted"]).to_have_text("No finished match yet.")


@pytest.mark.parametrize("help_used", ["Hint", "Card map", "Undo"])
def test_a_match_with_help_is_counted_apart_even_after_a_reload(player, help_used):
    player.open(stacked.MATCH_POINT).draw().click(help_used).visit()
    if help_used == "Undo":
        player.draw()
    player.end_round().click("Statistics")
    assert statistics_of(player, "assisted")["Matches"] == "1"
    expect(player["#unassisted"]).to_have_text("No finished match yet.")


def test_streaks_follow_the_order_of_the_matches(player):
    won = player.open(stacked.MATCH_POINT).draw().end_round().stored["results"][0]
    winners = enumerate([0, 0, 0, 1, 0, 0])
    results = [won | {"id": f"m{n}", "ended": n, "winner": winner} for n, winner in winners]
    figures = statistics_of(player.open(results=results[::-1]).click("Statistics"), "unassisted")
    assert [figures[name] for name in ("Won", "Streak", "Best streak")] == ["5", "2", "3"]
