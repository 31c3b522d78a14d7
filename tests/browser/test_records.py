"""Past matches, and the statistics."""

import json

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import KEY, sample
from support.saved import holds

RESULT = sample(1)["results"][0]


def statistics_of(player, table):
    rows = player[f"#{table} tbody tr"].all_inner_texts()
    return {label: " | ".join(cells) for label, *cells in (row.split("\t") for row in rows)}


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


@pytest.mark.parametrize(
    ("help_used", "arrived"),
    [("Hint", "#hint-sentence.refined"), ("Card map", ".map [data-shade]"), ("Undo", "#draw")],
)
def test_a_match_with_help_is_counted_apart_even_after_a_reload(player, help_used, arrived):
    expect(player.open(stacked.MATCH_POINT).draw().click(help_used)[arrived].first).to_be_visible()
    player.visit()
    if help_used == "Undo":
        player.draw()
    player.end_round().click("Statistics")
    assert statistics_of(player, "assisted")["Matches"] == "1"
    expect(player["#unassisted"]).to_have_text("No finished match yet.")


def test_reviewing_a_finished_round_is_not_help(player):
    player.open(stacked.KNOCK).draw().end_round().click("Review")
    expect(player["#review-note"]).to_contain_text("Move")
    assert not player.stored["match"]["assisted"]


def test_streaks_follow_the_order_of_the_matches_and_one_loss_is_not_all_wins(player):
    results = [RESULT | {"id": f"m{n}", "ended": n, "winner": int(n == 197)} for n in range(200)]
    figures = statistics_of(player.open(results=results[::-1]).click("Statistics"), "unassisted")
    shown = [figures[name] for name in ("Won", "Win rate", "Streak", "Best streak")]
    assert shown == ["199", "99%", "2", "197"]


def test_statistics_go_by_rival_and_rules_with_the_error_rate_and_luck_of_each(player):
    def result(n, rival, rules, house=None):
        played = {"id": f"m{n}", "ended": n, "rival": rival, "rules": rules, "house": house}
        return RESULT | played | {"winner": n % 2, "rounds": 2, "luck": [], "costs": []}

    results = [result(n, "easy", "standard") for n in range(6)]
    results += [result(6, "hard", "oklahoma"), result(7, "hard", "custom", {"target_score": 50})]
    tally = {"decisions": 10, "squares": 20}
    graded = [
        {"id": f"m{n} 0", "match": f"m{n}", "time": n, "assisted": False, "luck": 0.1}
        | {"tally": tally | {"lost": n, "leaks": {"other": {"count": 1, "lost": n}}}}
        for n in range(8)
    ]
    data = sample(3) | {"match": None, "results": results, "past": [], "graded": graded}
    player.open_with(json.dumps(data)).click("Statistics")
    assert statistics_of(player, "by-rival") == {"Easy": "3 of 6 | –", "Hard": "1 of 2 | –"}
    assert list(statistics_of(player, "by-rules"))[1:] == [
        "Oklahoma",
        "Standard with points to win 50",
    ]
    expect(player["#error-rate"]).to_contain_text("0.35 ±")
    expect(player[".luck"]).to_contain_text("8 reviewed rounds, the cards have been worth 0.8 wins")
    player["#filter-Rival"].select_option("Hard")
    player["#filter-Rules"].select_option("Oklahoma")
    assert statistics_of(player, "unassisted")["Matches"] == "1"
    expect(player["#error-rate"]).to_contain_text("0.60 ±")
    expect(player[".luck"]).to_contain_text("1 reviewed round,")


def test_any_round_of_a_past_match_can_be_replayed_reviewed_and_played_again(player):
    player.open(stacked.MATCH_POINT).draw().end_round().click("Rematch")
    before = player.visit().stored["match"]
    player.click("Past matches").page.get_by_text("Won against Simple").click()
    player.click("Replay: round 1").click("Next move").press("ArrowRight", "ArrowRight")
    expect(player["#watch"]).to_contain_text("Move 4 of 4 You knock")
    expect(player["#watch .spread [data-face]"]).to_have_count(21)
    player.press("Escape").click("Review: round 1")
    expect(player["#review-note"]).to_contain_text("of 4")
    player.press("Escape").click("Play again: round 1")
    expect(player["#lesson"]).to_contain_text("Round 1 again")
    assert sorted(player.wait().hand) == sorted(stacked.NEARLY.split())
    expect(player.click("Take queen of hearts")["#hand .slot"]).to_have_count(11)
    expect(player.click("Leave")["#seat-1"]).to_contain_text("Simple")
    assert player.wait().stored["match"] == before


def test_a_match_that_is_dealt_over_can_be_taken_up_again(player):
    hand = player.open(stacked.KNOCK).draw().hand
    player.click("New match").click("Deal").click("Past matches")
    player.page.get_by_text("Unfinished against Simple").click()
    expect(player.click("Take it up")["#seat-1"]).to_contain_text("Simple")
    assert (player.wait().hand, player.stored["past"]) == (hand, [])


def test_older_matches_move_to_the_archive_where_they_are_listed_counted_and_deleted(player):
    kept, result = sample(2)["past"][0], sample(2)["results"][0] | {"assisted": False}
    past = [kept | {"id": f"m{n}", "played": n + 1} for n in range(630)]
    results = [result | {"id": f"m{n}", "ended": n + 1} for n in range(630)]
    player.open_with(json.dumps(sample(2) | {"match": None, "past": past, "results": results}))
    player.page.wait_for_function(f"() => JSON.parse(localStorage['{KEY}']).results.length == 500")
    entries = player.visit().click("Past matches")[".match"]
    while (count := entries.count()) < 630:
        player.page.get_by_text("Show older matches").click()
        expect(entries).not_to_have_count(count)
    entries.last.click()
    entries.last.get_by_text("Delete").click()
    expect(player.answer("Delete")[".match"].last).to_contain_text("Only the result")
    exported = json.loads(player.visit().click("Settings").download("Export"))
    assert holds(exported["past"], past[1:])
    assert (
        statistics_of(player.click("Close").click("Statistics"), "unassisted")["Matches"] == "630"
    )


def test_a_question_is_withdrawn_when_another_tab_plays_on(player):
    other = player.open(stacked.KNOCK).draw().another_tab()
    expect(player.click("Replay deal")["#question"]).to_be_visible()
    later = other.end_round().click("Next round").stored["match"]
    expect(player["#question"]).to_be_hidden()
    assert player.wait().stored["match"] == later


def test_a_match_is_deleted_only_after_a_question_and_its_result_stays(player):
    player.open(stacked.MATCH_POINT).draw().end_round().click("Past matches")
    player[".match summary"].click()
    assert player.click("Delete").answer("Cancel").stored["past"]
    expect(player.click("Delete").answer("Delete")["#past"]).to_contain_text("Only the result")
    stored = player.stored
    assert (stored["match"], stored["past"], len(stored["results"])) == (None, [], 1)
