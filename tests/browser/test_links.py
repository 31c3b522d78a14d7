"""Links to deals, the deal of the day, and the Back button."""

import datetime

from playwright.sync_api import expect
from support import stacked
from support.player import PHONE


def link_of(player):
    link = player.click("Share this deal")["#share input"].input_value()
    player.click("Close")
    return link


def follow(player, link):
    player.page.goto(link)
    return player.wait()


def play_it(player):
    player.answer("Play it")
    expect(player["#round-label"]).to_contain_text("House rules")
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


def test_back_closes_whatever_is_on_top_and_only_then_leaves(visitor):
    player = visitor(PHONE).open(stacked.GIN).draw()
    for opener, overlay in (
        ("Settings", "#settings"),
        ("Gin", "#question"),
        ("Scores", "#panel-scores"),
        ("New match", "#lobby"),
    ):
        expect(player.click(opener)[overlay]).to_be_visible()
        expect(player.back()[overlay]).to_be_hidden()
    player.end_round().click("Past matches")[".match summary"].click()
    expect(player.click("Replay: round 1")["#watch"]).to_be_visible()
    expect(player.back()["#watch"]).to_be_hidden()
    expect(player["#past"]).to_be_visible()
    player.click("Close").page.wait_for_timeout(300)
    assert player.screen == "result"
    assert player.back().page.url.endswith("CREDITS.txt")
