"""Playing: by mouse, by keyboard and by touch, and every way in which a round can end."""

import re

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import PHONE, centre

from gin_agents.levels import RIVALS
from gin_env import Record
from gin_env.game.notation import pretty_card


def faces_on(player):
    return set(player["[data-face]:visible"].evaluate_all("all => all.map(x => x.dataset.face)"))


def test_a_whole_match_by_mouse_and_a_rematch(player):
    # A short match has every step of a long one: several rounds, the sheet, the result.
    short = {"rules": {"target_score": 31}, "players": ["you", "beginner"]}
    player.open(stacked.KNOCK | short, rival="beginner")
    while not player.button("Rematch").is_visible():
        if player.screen == "result":
            player.click("Next round")
        view = Record.from_json(player.stored["match"]["record"]).replay().view(0)
        assert sorted(player.hand) == sorted(view.hand)
        assert not faces_on(player) & set(view.unseen)
        player.play_by_mouse(player.sensible_move())

    game = Record.from_json(player.stored["match"]["record"]).replay()
    expect(player["#result-title"]).to_contain_text(f"{max(game.scores)} to {min(game.scores)}")
    expect(player["#scores-body tbody tr"]).to_have_count(len(game.results))
    expect(player["#scores-body tfoot td"]).to_have_text(list(map(str, game.scores)))
    (result,) = player.stored["results"]
    assert (result["rival"], result["winner"], result["assisted"]) == (
        "beginner",
        game.winner,
        False,
    )
    player.click("Rematch")
    expect(player["#scoreboard"]).to_have_text(re.compile(r"You 0.*Round 1.*Beginner 0", re.S))


def test_a_round_by_keyboard_alone(player):
    player.open()
    while player.page.evaluate("document.activeElement.textContent") != "Deal":
        player.press("Tab")
    player.press("Enter")
    while player.screen == "table":
        verb, _, card = player.sensible_move().partition(" ")
        if card:
            player.press("Home", *["ArrowRight"] * player.hand.index(card))
            expect(player.card(card)).to_be_focused()
        player.press("Enter" if verb == "discard" else verb[0])
        if verb in ("knock", "big-gin"):
            player.press("Tab", "Enter")
            expect(player["#result"]).to_be_visible()
    expect(player["#result-title"]).to_be_focused()
    expect(player["#announcer"]).to_contain_text(player["#result-title"].inner_text())
    player.press("n")
    expect(player["#round-label"]).to_contain_text("Round 2")


def test_the_card_just_drawn_can_be_discarded(player):
    player.open(stacked.KNOCK).draw()
    expect(player.card("5d")).to_have_accessible_name(re.compile("5 of diamonds.*just drawn"))
    player.card("5d").click()
    expect(player["#deadwood"]).to_contain_text("Deadwood 10 without 5")
    player.card("5d").click()
    assert player.wait().moves[2:4] == ["draw", "discard 5d"]


def test_the_card_just_taken_cannot_go_back(player):
    player.open(stacked.OPENING)
    expect(player["#prompt"]).to_contain_text("opening offer")
    expect(player["#stock"]).to_be_disabled()
    player.click("Take queen of hearts").card("Qh").dblclick()
    expect(player["#prompt .objection"]).to_contain_text("cannot go back")
    player.drag(player.card("Qh"), centre(player["#pile"]))
    assert player.moves == ["take"]


@pytest.mark.parametrize(
    ("record", "button", "headline", "arithmetic"),
    [
        (stacked.KNOCK, "#knock", "You knock and score 30 points.", "35 − 5 = 30"),
        (stacked.UNDERCUT, "#knock", "Simple undercuts you and scores 28", "+ 5 − 2 = 28"),
        (stacked.GIN, "#knock", "You go gin and score 70", "25 for gin + 45"),
        (stacked.BIG_GIN, "#big-gin", "You go big gin and score 76", "31 for big gin + 45"),
    ],
    ids=["knock", "undercut", "gin", "big gin"],
)
def test_each_showdown(player, record, button, headline, arithmetic):
    player.open(record).draw().end_round(button)
    expect(player["#result-title"]).to_contain_text(headline)
    expect(player[".arithmetic"]).to_contain_text(arithmetic)
    expect(player["#result .card"]).to_have_count(21 if button == "#big-gin" else 20)


@pytest.mark.parametrize("key", ["k", "b"])
def test_eleven_melded_cards_claim_gin_where_it_pays_more_than_big_gin(player, key):
    rival = "Kh Ks Kc 2h 8d 9h Qd 6h Td Jh"
    played = stacked.stacked_round("As 2s 3s 4s 7c 8c 9c 5d 5h 5s", rival, "5c")
    player.open(stacked.record_of(played, rules={"gin_bonus": 50})).draw()
    expect(player["#prompt"]).to_contain_text("You have gin!")
    expect(player["#hand-bar button:visible"]).to_have_text(["Gin"])
    player.press(key).answer("Go gin")
    expect(player[".arithmetic"]).to_contain_text("50 for gin")


def test_the_table_shows_who_deals_and_each_rivals_face_and_line(player):
    def face():
        return player["#seat-1 use"].get_attribute("href").partition("#")[2]

    player.open(stacked.OPENING | {"players": ["you", "hard"]})
    expect(player["#seat-1 .dealer"]).to_be_visible()
    expect(player["#rival-said"]).to_have_text("Punishes loose discards.")
    assert face() == "hard"
    player.open(stacked.MATCH_POINT)
    expect(player[".seat:has(.dealer) .name"]).to_have_text(["You"])
    assert face() == "other"
    faces = player.page.request.get(f"{player.url}art/faces.svg").text()
    assert all(f'id="{name}"' in faces for name in (*RIVALS, "other", "person"))


def test_the_rival_knocks_and_layoffs_join_their_melds(player):
    player.open(stacked.RIVAL_KNOCKS, speed="fast").draw().discard("Ts")
    expect(player["#shout"]).to_have_text("Simple knocks!")
    expect(player["#result .owner"].first).to_have_text("Simple drew 5, went out, throwing K")
    expect(player["#result-title"]).to_have_text("Simple knocks and scores 30 points.")
    for laid_off, neighbour in (("4s", "3s"), ("6c", "7c")):
        meld = player[f'#result .group:has([data-face="{neighbour}"])']
        expect(meld.locator('[data-mark="layoff"] .card')).to_have_attribute("data-face", laid_off)


def test_the_stock_runs_out_with_a_warning_and_the_round_is_void(player):
    player.open(stacked.LAST_DRAW)
    expect(player["#stock-label"]).to_have_text("1 draw left")
    expect(player.draw()["#prompt"]).to_contain_text("a discard ends the round with no score")
    player.discard("Kd")
    expect(player["#question"]).to_contain_text("You can knock")
    expect(player.answer("Discard anyway")["#result-title"]).to_have_text("The round is void.")


def test_the_knock_button_says_why_it_cannot_be_used(player):
    player.open(stacked.RIVAL_KNOCKS).draw().press("k")
    expect(player["#knock"]).to_be_disabled()
    expect(player["#prompt"]).to_contain_text("Knocking needs 10 deadwood or less; your best is 45")


def test_sorting_and_dragging_arrange_the_hand_and_survive_a_reload(player):
    player.open(stacked.KNOCK)
    assert " ".join(player.hand) == "Jd Jh Js 7c 8c 9c As 2s 3s Kd"
    assert " ".join(player.click("Rank").hand) == "As 2s 3s 7c 8c 9c Jd Js Jh Kd"
    assert " ".join(player.click("Suit").hand) == "7c 8c 9c Jd Kd As 2s 3s Js Jh"
    x, y = centre(player.card("7c"))
    player.drag(player.card("Kd"), (x - 10, y))
    assert " ".join(player.hand) == "Kd 7c 8c 9c Jd As 2s 3s Js Jh"
    player.press("Home", "Shift+ArrowRight")
    assert " ".join(player.visit().draw().hand) == "7c Kd 8c 9c Jd As 2s 3s Js Jh 5d"


def test_a_turn_by_dragging(player):
    player.open(stacked.KNOCK).drag(player["#stock"], centre(player["#hand"]))
    player.drag(player.card("Kd"), centre(player["#pile"]))
    assert player.moves[2:4] == ["draw", "discard Kd"]


def test_on_a_phone_taps_and_swipes_work(visitor):
    player = visitor(PHONE, has_touch=True, is_mobile=True).open(stacked.KNOCK)
    player["#stock"].tap()
    player.wait().card("Kd").tap()
    expect(player.card("Kd")).to_have_attribute("aria-pressed", "true")

    touch = player.page.context.new_cdp_session(player.page)
    path = [
        ("touchStart", player.card("5d")),
        ("touchMove", player["#prompt"]),
        ("touchMove", player["#pile"]),
    ]
    for kind, target in path:
        point = dict(zip("xy", centre(target), strict=True))
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(player["#draw"]).to_be_enabled()
    assert player.moves[3] == "discard 5d"
    player.button("Menu").tap()
    player.wait().button("Discards").tap()
    expect(player["#panel-history"].get_by_label("5 of diamonds").first).to_be_visible()


def test_the_rivals_pickups_and_discards_can_be_looked_up(player):
    player.open(stacked.record_of(stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, "5d")))
    player.draw().discard("Kd")
    took, threw = player.moves[4:]
    assert took == "take"
    expect(player["#rival-known .chip"]).to_have_accessible_name("king of diamonds")
    rows = player["#history-body dd"]
    expect(rows.nth(0).locator(".chip")).to_have_accessible_name("king of diamonds")
    expect(rows.nth(1)).to_have_text(pretty_card(threw[-2:])[:-1])
    expect(player["#announcer"]).to_contain_text("Simple took king of diamonds.")


WATCH_FLIGHTS = """() => {
  window.flights = [];
  new MutationObserver((changes) => {
    for (const { addedNodes: [node] } of changes) {
      if (node) flights.push(node.firstChild.dataset.face ?? "back");
    }
  }).observe(document.body, { childList: true });
}"""


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_cards_fly_with_the_rivals_draw_face_down_unless_motion_is_reduced(visitor, motion):
    player = visitor(reduced_motion=motion).open(stacked.KNOCK, speed="fast")
    player.page.evaluate(WATCH_FLIGHTS)
    player.draw().discard("5d")
    assert player.moves[4] == "draw"
    expected = [] if motion == "reduce" else ["5d", "5d", "back", player.moves[5][-2:]]
    assert player.page.evaluate("flights") == expected


def test_a_drawn_card_stays_where_it_joined_or_was_dropped(player):
    rounds = stacked.stacked_round(stacked.LOOSE, "3c 5c 7s 9s Jd Ad 3d 5h Jh Tc", "Qs Th 2c Td 4d")
    player.open(stacked.record_of(rounds, rival="easy")).press("Home", "Shift+ArrowRight")
    for card in ("9h", "8d"):
        before = player.hand
        assert player.draw().hand[:-1] == before
        player.discard(card)
    before = player.hand
    player.drag(
        player["#stock"], (player.card(before[3]).bounding_box()["x"], centre(player["#hand"])[1])
    )
    dropped = player.hand
    assert dropped[:3] + dropped[4:] == before
    assert player.visit().hand == dropped


def test_a_redraw_with_nothing_new_replaces_no_node_on_any_screen(player):
    redraw = """async () => {
      const { set } = await import("./js/state.js");
      const observer = new MutationObserver(() => {});
      observer.observe(document.body, { childList: true, subtree: true });
      set();
      return observer.takeRecords().map(({ target }) => target.closest("[id]").id);
    }"""

    def assert_kept(screen):
        assert (player.screen, player.page.evaluate(redraw)) == (screen, [])

    player.open(stacked.KNOCK)
    assert_kept("table")
    player.draw().card("Kd").click()
    assert_kept("table")
    player.end_round()
    assert_kept("result")
    player.open()
    assert_kept("lobby")
    player["[data-command=friends]"].click()
    player.click("Start the match")
    assert_kept("handover")


def test_a_limit_that_changes_each_round_stands_out(player):
    played = stacked.stacked_round(stacked.NEARLY, stacked.LOOSE)
    deck = played["deck"].split()
    seven = deck.index("7s")
    deck[20], deck[seven] = deck[seven], deck[20]
    rules = {"upcard_sets_limit": True, "spades_double": True}
    player.open(stacked.record_of(played | {"deck": " ".join(deck)}, rules=rules))
    expect(player["#terms"]).to_have_text("Knock at 7 Points ×2")
    size = "text => parseFloat(getComputedStyle(text).fontSize)"
    assert player["#terms b"].evaluate(size) > player["#prompt strong"].evaluate(size)
    expect(player.click("Rules")["#rules"]).to_contain_text(
        "Simple dealt round 1. In this round, knock with 7 or less. Its points double."
    )


def test_the_score_sheet_ends_with_the_final_tally(player):
    player.open(stacked.MATCH_POINT | {"rules": "classic"}).draw().end_round()
    game = Record.from_json(player.stored["match"]["record"]).replay()
    assert game.final_scores == (2 * 100 + 2 * 25 + 100, 0)
    expect(player["#scores-body tfoot td:nth-child(2)"]).to_have_text(
        ["100", "100", "50", "100", "350"]
    )
    expect(player[".tally"]).to_have_text("Final tally: you 350, Simple 0")


def test_two_undos_put_each_card_back_in_its_place(player):
    rounds = stacked.stacked_round(stacked.LOOSE, "3c 5c 7s 9s Jd Ad 3d 5h Jh Tc", "Qs Th 2c Td 4d")
    player.open(stacked.record_of(rounds, rival="easy")).press("Home", "Shift+ArrowRight")
    before = player.hand
    player.draw().discard("9h").draw().discard("8d")
    assert player.press("u", "u", "u", "u").hand == before


def test_a_card_can_be_dragged_from_one_row_to_the_other(visitor):
    player = visitor(PHONE, reduced_motion="reduce").open(stacked.KNOCK).click("Rank")
    for card, beside in (("Kd", "2s"), ("As", "Js")):
        player.drag(
            player.card(card),
            (player.card(beside).bounding_box()["x"], centre(player.card(beside))[1]),
        )
        assert player.hand.index(card) == player.hand.index(beside) - 1


LISTEN = """() => {
  window.heard = { sounds: 0, ticks: 0 };
  navigator.vibrate = () => heard.ticks++;
  for (const { prototype } of [AudioScheduledSourceNode, AudioBufferSourceNode]) {
    const { start } = prototype;
    prototype.start = function (when) { heard.sounds++; start.call(this, when); };
  }
}"""


def test_a_move_is_heard_and_felt_until_the_table_is_muted(player):
    player.open(stacked.KNOCK).click("Rank").page.evaluate(LISTEN)
    heard = player.draw().discard("5d").page.evaluate("heard")
    assert heard["sounds"] >= 4
    assert heard["ticks"] == 2
    assert player.click("Sound").click("Close").draw().page.evaluate("heard") == heard
    expect(player.visit().click("Menu").button("Sound")).to_have_attribute("aria-pressed", "false")
