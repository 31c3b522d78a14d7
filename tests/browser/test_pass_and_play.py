"""Two people on one device."""

import pytest
from playwright.sync_api import expect
from support.player import PHONE, SIDEWAYS, SMALL_PHONE, centre

import gin_agents
from gin_env import Record

NAMES = ("Ann", "Ben")
CARDS_NAMED = """async () => {
  const { cardName, RANKS, SUITS } = await import("./js/ui/cards.js");
  const markup = [...document.querySelectorAll("#room, #question")].map((x) => x.outerHTML).join();
  const told = document.getElementById("announcer").textContent;
  const cards = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));
  const named = (card) => markup.includes(`"${card}"`) || (markup + told).includes(cardName(card));
  return cards.filter(named);
}"""


def begin(player, names=NAMES):
    player.open()["[data-command=friends]"].click()
    for label, name in zip(("First player", "Second player"), names, strict=True):
        player.page.get_by_label(label).fill(name)
    return player.click("Start the match")


def game_of(player):
    return Record.from_json(player.stored["match"]["record"]).replay()


def test_a_round_shows_each_hand_only_to_its_owner_and_ends_in_a_review(visitor):
    player, bot = begin(visitor(PHONE, reduced_motion="reduce")), gin_agents.load("simple")
    holder = None
    while player.screen != "result":
        game = game_of(player)
        seat = game.to_move
        views = [game.view(seat), game.view(1 - seat)]
        if seat != holder:
            expect(player["#handover-title"]).to_have_text(f"Pass the device to {NAMES[seat]}")
            secret = set(views[0].unseen) | set(views[1].unseen)
            assert not secret & set(player.page.evaluate(CARDS_NAMED))
            holder = seat
            player.click(f"I am {NAMES[seat]}: show my cards")
        assert sorted(player.hand) == sorted(views[0].hand)
        assert not set(views[0].unseen) & set(player.page.evaluate(CARDS_NAMED))
        player.play_by_mouse(bot.choose(views[0]))
    expect(player["#result .owner b"]).to_have_text(["Ben", "Ann"])
    assert player.stored["results"] == []
    review = player.click("Review")["#review"]
    for name in NAMES:
        expect(review).to_contain_text(name, timeout=120_000)


def test_no_key_reload_or_other_tab_lifts_the_screen_between_turns(player):
    begin(player).press("Enter", "t", "p", "ArrowLeft", "h", "m", "u")
    assert (player.screen, player.moves) == ("handover", [])
    player.press("Tab", "Enter", "t")
    assert (player.screen, player.moves) == ("table", ["take"])
    player.click("Menu")
    for tool in ("Hint", "Card map", "Undo", "Replay deal"):
        expect(player.button(tool)).to_be_hidden()
    assert player.another_tab().screen == player.visit().screen == "handover"
    assert player.hand == []


@pytest.mark.parametrize("viewport", [PHONE, SMALL_PHONE, SIDEWAYS], ids=str)
def test_more_taps_on_the_spot_that_ended_a_turn_never_show_the_next_hand(visitor, viewport):
    player = begin(visitor(viewport, reduced_motion="reduce"))
    player["#handover-show"].click()
    for way in ("#hand [aria-pressed=true]", "#discard", "#pile"):
        player.wait().press("t")["#hand .slot:not(.locked)"].first.click()
        spot = centre(player[way])
        for _ in range(3):
            player.page.mouse.click(*spot)
            assert player.wait().screen == "handover", way
        player["#handover-show"].click()


def test_the_cards_are_hidden_again_by_a_button_or_when_the_page_is_left(player):
    begin(player)["#handover-show"].click()
    assert (player.wait().click("Hide cards").screen, player.hand) == ("handover", [])
    player["#handover-show"].click()
    assert player.wait().screen == "table"
    player.page.evaluate("""() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }""")
    assert (player.screen, player.hand) == ("handover", [])


def test_each_player_keeps_their_own_order(player):
    begin(player)["#handover-show"].click()
    arranged = player.press("Home", "Shift+ArrowLeft").hand
    player.press("p")["#handover-show"].click()
    expect(player["[data-sort=melds]"]).to_have_attribute("aria-pressed", "true")
    player.press("s", "p")["#handover-show"].click()
    assert player.wait().hand == arranged


def test_names_that_could_be_confused_are_refused(player):
    for names, reason in ((("Ann", " ann"), "must differ"), (("YOU", "Ben"), "either player")):
        expect(begin(player, names)["#friends [role=alert]"]).to_contain_text(reason)
        assert player.stored["match"] is None
