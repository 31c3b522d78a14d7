"""Links to deals, challenges, and the deal of the day."""

import datetime
import json
import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import stacked
from support.player import KEY, PHONE, stored_data

from gin_env import Record

REVIEW_MS = 180_000
PLAY_OUT = """async () => {
  const { nextRound, play } = await import("./js/storage/session.js");
  const { state } = await import("./js/state.js");
  (await import("./js/storage/store.js")).update(({ settings }) => (settings.speed = "instant"));
  while (!state.reply.standing.is_over) {
    const { legal, discards: [best] = [] } = state.table ?? {};
    if (!legal) await nextRound();
    else if (best) await play(`${best.ending ? "knock" : "discard"} ${best.card}`);
    else await play(legal.includes("draw") ? "draw" : "pass");
  }
}"""


def play_out(player):
    """Always draw, and throw whatever leaves the least deadwood."""
    expect(player["#table"]).to_be_visible()
    player.wait().page.evaluate(PLAY_OUT)
    return player.wait()


def serious_findings(player):
    violations = Axe().run(player.page).response["violations"]
    return [each["id"] for each in violations if each["impact"] in ("serious", "critical")]


def link_of(player):
    link = player.click("Share this deal")["#share input"].input_value()
    player.click("Close")
    return link


def follow(player, link):
    player.page.goto(link)
    return player.wait()


def play_it(player, rule="gin_bonus", value=20):
    """Accept a link, and wait until the saved match has the link's house rule."""
    player.answer("Play it")
    rules = "JSON.parse(localStorage[key] ?? '{}').match?.record.rules"
    player.page.wait_for_function(f"key => {rules}.{rule} === {value}", arg=KEY)
    return player.wait()


def test_a_friend_gets_the_same_cards_rules_and_rival_from_a_link(visitor):
    sharer = visitor().open(rival="hard", rules="classic", house={"gin_bonus": 20}).click("Deal")
    link = link_of(sharer)
    assert link.startswith(f"{sharer.url}#")
    address, fragment = link.split("#")
    friend = follow(visitor(), f"{address}#{fragment.upper()}).")
    expect(friend["#question"]).to_contain_text("against Hard. Rules: Classic with gin bonus 20.")
    assert play_it(friend).stored["match"]["record"] == sharer.stored["match"]["record"]
    assert (friend.page.url, friend.stored["settings"]["rival"]) == (address, "beginner")


def test_no_link_replaces_a_match_unasked_and_a_damaged_one_says_so(player):
    link = link_of(player.open(house={"gin_bonus": 20}).click("Deal"))
    before = player.open(stacked.KNOCK).stored
    for damaged in (link[:-1], link[:-25], link.replace("deal=", "deal=1"), f"{player.url}#%E0%A4"):
        expect(follow(player, damaged)["#notice-link"]).to_contain_text("damaged or cut short")
        player.click("Dismiss")
    expect(follow(player, link.replace("v=1", "v=3"))["#notice-link"]).to_contain_text("newer")
    expect(follow(player, link + "x" * 10**5)["#notice-link"]).to_contain_text("too long")
    follow(player, link).answer("Keep mine")
    assert player.wait().stored == before
    assert play_it(follow(player, link)).stored["past"] == [before["match"]]


def test_the_deal_of_the_day_is_everyones_and_is_resumed(visitor):
    def daily(day, **settings):
        player = visitor()
        player.page.clock.set_fixed_time(datetime.datetime(2027, 3, day, 12))
        player.open(**settings)["#lobby-daily"].click()
        expect(player["#round-label"]).to_contain_text("Daily")
        return player.wait()

    players = daily(9), daily(9, rival="hard", rules="straight"), daily(10)
    first, second, next_day = (each.stored["match"]["record"] for each in players)
    assert (
        first["rounds"][0]["deck"] == second["rounds"][0]["deck"] != next_day["rounds"][0]["deck"]
    )
    assert second["rules"] == "standard"
    again = players[0]
    begun = again.play_by_mouse(again.sensible_move()).stored["match"]
    again.click("New match").click("Deal").click("New match")["#lobby-daily"].click()
    expect(again["#round-label"]).to_contain_text("Daily")
    assert (again.wait().stored["match"], again.stored["past"]) == (begun, [])
    assert not begun["assisted"]


def test_the_daily_button_does_what_it_says_past_midnight_and_asks_before_a_second_try(player):
    player.page.clock.set_fixed_time(datetime.datetime(2027, 3, 9, 23, 59))
    data = stored_data(stacked.MATCH_POINT)
    data["match"]["deal"] = 20270309
    begun = player.open_with(json.dumps(data)).stored["match"]
    expect(player.click("New match")["#lobby-daily"]).to_contain_text("Go on")
    player.page.clock.set_fixed_time(datetime.datetime(2027, 3, 10, 0, 1))
    player["#lobby-daily"].click()
    expect(player["#table"]).to_be_visible()
    assert player.wait().draw().end_round().stored["match"]["id"] == begun["id"]

    player.page.clock.set_fixed_time(datetime.datetime(2027, 3, 9, 23, 59))
    player.click("New match")["#lobby-daily"].click()
    expect(player["#question"]).to_contain_text("would count as played with help")
    assert player.answer("Cancel").wait().stored["match"]["id"] == begun["id"]


def test_a_link_warns_of_a_deal_begun_against_another_rival_even_once_it_is_deleted(player):
    link = link_of(player.open(rival="hard").click("Deal"))
    player.play_by_mouse(player.sensible_move())
    data = player.stored
    data["match"]["record"]["players"][1] = "easy"
    follow(player.open_with(json.dumps(data)), link)
    expect(player["#question"]).to_contain_text("with help. So would your unfinished match")
    player.answer("Keep mine").click("Past matches")[".match summary"].click()
    expect(player.click("Delete").answer("Delete")["#past"]).to_contain_text("No match yet")
    expect(follow(player, link)["#question"]).to_contain_text("with help.")
    expect(player.answer("Play it")["#table"]).to_be_visible()
    assert player.stored["match"]["assisted"]


def test_the_board_does_not_share_a_position_that_it_refuses(player):
    player.open().click("Practice").click("Analysis board")["#board summary"].click()
    for card in stacked.NEARLY.split():
        player[f'#board [data-card="{card}"]'].click()
    player.choose("The pile")
    player['#board [data-card="Qh"]'].click()
    expect(player.button("Share")).to_be_enabled()
    player.page.get_by_label("Your score").fill("-5")
    expect(player.button("Share")).to_be_disabled()


def test_a_challenge_shows_both_results_side_by_side_and_can_be_sent_back(visitor):
    def cells(sheet, column):
        return sheet.locator(f"tbody td:nth-of-type({column})").all_inner_texts()

    def challenge_from(player, button):
        expect(player.click(button)["#share"]).to_contain_text("carries your", timeout=REVIEW_MS)
        link = player["#share input"].input_value()
        player.click("Close")
        return link

    sender = play_out(visitor().open(house={"target_score": 1}).click("Deal"))
    friend = follow(visitor(PHONE), challenge_from(sender, "Challenge a friend"))
    scores = sender.stored["match"]["standing"]["scores"]
    sent = cells(friend["#question .challenge"], 1)
    assert sent[1] == "{} : {}".format(*scores)
    assert re.fullmatch(r"\d+\.\d\d ± \d+\.\d\d", sent[3])
    assert serious_findings(friend) == []

    # The friend makes the very same moves, so each column must equal the other.
    sheet = play_out(play_it(friend, "target_score", 1)).visit()["#result .challenge"]
    expect(sheet).to_contain_text("too close to call", timeout=REVIEW_MS)
    assert cells(sheet, 1) == cells(sheet, 2) == sent
    assert serious_findings(friend) == []

    follow(sender, challenge_from(friend, "Send your result back")).answer("Show my match")
    expect(sender["#result .challenge"]).to_contain_text("You both did as well")
    assert len(sender.stored["results"]) == 1


def test_a_match_can_be_played_again_with_the_rivals_cards(player):
    first = play_out(player.open(house={"target_score": 1}).click("Deal")).stored["match"]
    expect(player.click("Play the match with its cards")["#table"]).to_be_visible()
    held = Record.from_json(first["record"]).start().view(1).hand
    assert (sorted(player.wait().hand), player.stored["match"]["assisted"]) == (sorted(held), True)
