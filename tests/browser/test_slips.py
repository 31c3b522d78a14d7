"""No slip of a finger does harm, and no tap goes unanswered."""

import pytest
from playwright.sync_api import expect
from support import stacked
from support.player import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, centre, overlap

TOUCH = {"has_touch": True, "is_mobile": True}
KNOCK_ON_OFFER = stacked.record_of(
    stacked.stacked_round(
        "As 2s 3s 7c 8c 9c Qd Qs 9d Kc", "4s 5s Jc 6c Tc Jd Jh Js Ad 2h", moves=()
    )
)
"""Taking the upcard allows a knock."""


def test_no_button_that_ends_a_round_is_where_one_is_tapped_every_turn(visitor):
    player = visitor(PHONE, reduced_motion="reduce").open(KNOCK_ON_OFFER)

    def boxes(selector):
        by_screen = []
        for viewport in (PHONE, SMALL_PHONE, SIDEWAYS, DESKTOP):
            player.page.set_viewport_size(viewport)
            by_screen.append([each.bounding_box() for each in player[selector].all()])
        return by_screen

    every_turn = "#actions button:visible, .pile button, #hand .slot"
    picking_up = boxes(every_turn)
    player.press("t")
    for before, after, (knock,) in zip(picking_up, boxes(every_turn), boxes("#knock"), strict=True):
        assert not any(overlap(knock, box) for box in before + after)


UNDER_THE_FINGER = """async () => {
  const { confirm } = await import("./js/ui/dialogs.js");
  const agreed = [];
  for (let x = innerWidth / 2 - 50; x <= innerWidth / 2 + 100; x += 50) {
    for (let y = 5; y < innerHeight; y += 45) {
      dispatchEvent(new PointerEvent("pointerdown", { clientX: x, clientY: y }));
      confirm("Sure?", "A question so long. ".repeat(40), { yes: "Yes" });
      const yes = document.getElementById("question-yes");
      const { left, right, top, bottom } = yes.getBoundingClientRect();
      if (Math.max(left - x, x - right, top - y, y - bottom) < 20) agreed.push([x, y]);
      document.getElementById("question").close();
    }
  }
  return agreed;
}"""


@pytest.mark.parametrize("viewport", [PHONE, {"width": 740, "height": 360}], ids=str)
def test_wherever_a_question_is_asked_from_its_yes_is_somewhere_else(visitor, viewport):
    assert visitor(viewport).open().page.evaluate(UNDER_THE_FINGER) == []


def test_double_clicks_and_repeated_keys_never_knock(player):
    player.open(stacked.GIN).draw()
    player["#knock"].dblclick()
    expect(player["#question"]).to_be_visible()
    player["#question-yes"].dispatch_event("click", {"detail": 2})
    expect(player["#question"]).to_be_visible()
    player.press("Escape", "k", "k", "Enter")
    expect(player["#question"]).to_be_hidden()
    assert player.moves[-1] == "draw"


def test_giving_up_gin_asks_first_by_every_way_of_discarding(player):
    player.open(stacked.GIN).draw()
    expect(player["#prompt"]).to_contain_text("You have gin! Press Gin")
    expect(player["#deadwood b"]).to_have_text("0")
    for discard in (
        player.card("As").dblclick,
        player["#discard"].click,
        player["#pile"].click,
        lambda: player.drag(player.card("Jd"), centre(player["#pile"])),
    ):
        discard()
        expect(player["#question-title"]).to_have_text("Give up gin?")
        assert player.answer("Go back").wait().moves[-1] == "draw"
    player["#discard"].click()
    expect(player.answer("Discard anyway")["#draw"]).to_be_visible()
    assert player.moves[3] == "discard As"


def test_a_lesser_ending_says_what_it_gives_up(player):
    player.open(stacked.GIN).draw().card("Jd").click()
    expect(player.click("Knock")["#question"]).to_contain_text("This gives up gin.")
    player.open(stacked.BIG_GIN).draw()
    expect(player["#prompt"]).to_contain_text("You have big gin! Press Big gin")
    expect(player["#deadwood b"]).to_have_text("0")
    player.card("As").dblclick()
    expect(player["#question-title"]).to_have_text("Give up big gin?")
    player.answer("Go back").wait()
    expect(player.click("Knock")["#question"]).to_contain_text("This gives up big gin.")


def test_the_turn_limit_voids_a_round_only_after_a_question(player):
    player.open(stacked.KNOCK | {"rules": {"max_turns": 1}}).draw().discard("Kd")
    expect(player["#question-title"]).to_have_text("Void the round?")


def test_a_drag_along_the_top_of_the_hand_is_no_discard(visitor):
    player = visitor({"width": 740, "height": 360}).open(stacked.KNOCK).draw()
    pile, hand = (player[part].bounding_box() for part in ("#pile", "#hand"))
    for y in (hand["y"] + 2, hand["y"] - 12):
        player.drag(player.card(player.hand[-1]), (pile["x"] + pile["width"] / 2, y))
    assert player.moves[-1] == "draw"
    assert player.stored["match"]["order"] == player.hand


def test_a_tap_that_cannot_be_a_move_is_told_why(player):
    objection = player.open(stacked.OPENING)["#prompt .objection"]
    player.page.mouse.click(*centre(player["#stock"]))
    expect(objection).to_contain_text("No drawing yet")
    player.click("Take queen of hearts")
    for pile in ("#pile", "#stock"):
        player.card(player.hand[0]).click()
        player.press("Escape").page.mouse.click(*centre(player[pile]))
        expect(objection).to_contain_text("Choose a card")


DRAW_AT_ONCE = """() => new Promise((done) => new MutationObserver((_, observer) => {
  if (!document.getElementById("prompt").textContent.startsWith("Your turn.")) return;
  observer.disconnect();
  setTimeout(() => done(document.getElementById("stock").click()));
}).observe(document.getElementById("prompt"), { childList: true }))"""


def test_a_tap_counts_from_the_moment_that_it_is_your_turn(player):
    player.open(stacked.KNOCK, speed="normal").draw().card("5d").dblclick()
    expect(player["#table"]).to_have_attribute("data-turn", "rival")
    player.page.evaluate(DRAW_AT_ONCE)
    expect(player["#hand .slot"]).to_have_count(11)


def test_a_tap_that_slides_is_one_tap(visitor):
    player = visitor(PHONE, **TOUCH).open(stacked.KNOCK)
    touch = player.page.context.new_cdp_session(player.page)

    def slide(target, distance):
        x, y = centre(target)
        for kind, points in (("Start", [x]), ("Move", [x + distance]), ("End", [])):
            touches = [{"x": each, "y": y} for each in points]
            touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

    slide(player["#stock"], 11)
    expect(player["#hand .slot"]).to_have_count(11)
    for card, distance in (("8c", 4), ("Jh", 11), ("2s", 16)):
        slide(player.wait().card(card), distance)
        expect(player.card(card)).to_have_attribute("aria-pressed", "true")
    assert (player.wait().moves[-1], player.stored["match"]["order"]) == ("draw", None)


def test_a_slow_move_is_shown_to_be_awaited(player):
    player.open(stacked.KNOCK).hold("move")["#stock"].click()
    expect(player["#prompt"]).to_contain_text("Thinking…")
    expect(player.release()["#prompt"]).to_contain_text("Discard, or knock.")


TAPS_ON_ARRIVAL = """(id) => {
  const element = document.getElementById(id);
  window.landed = new Promise((done) => new MutationObserver((_, observer) => {
    if (!element.getClientRects().length) return;
    observer.disconnect();
    setTimeout(() => {
      const { x, y, width, height } = element.getBoundingClientRect();
      done(element.contains(document.elementFromPoint(x + width / 2, y + height / 2)));
    }, 150);
  }).observe(document.body, { subtree: true, attributes: true }));
}"""


@pytest.mark.parametrize(
    ("record", "card", "control"),
    [(stacked.RIVAL_KNOCKS, "Ts", "next-round"), (stacked.KNOCK, "5d", "draw")],
    ids=["after the rival's knock", "after a discard"],
)
def test_a_control_that_has_just_appeared_takes_no_tap(visitor, record, card, control):
    player = visitor(PHONE, **TOUCH).open(record).draw()
    player.page.evaluate(TAPS_ON_ARRIVAL, control)
    assert player.discard(card).page.evaluate("landed") is False
    before = player.stored["match"]["record"]
    player.page.touchscreen.tap(*centre(player[f"#{control}"]))
    assert player.wait().stored["match"]["record"] != before


def test_closing_a_dialog_does_not_put_the_table_under_the_same_finger(visitor):
    player = visitor(PHONE, **TOUCH).open(stacked.KNOCK).click("Settings")
    player.page.evaluate("""() => document.getElementById("settings").onclose = () => {
      window.reachable = getComputedStyle(document.querySelector("#tool-menu")).pointerEvents;
    }""")
    player.click("Close").page.wait_for_function("() => window.reachable")
    assert player.page.evaluate("reachable") == "none"


def test_keys_are_never_held_back(player):
    keyboard = player.open(stacked.KNOCK).draw().page.keyboard
    for key in ("k", "Tab", "Enter"):
        keyboard.press(key)
    expect(player["#result-title"]).to_contain_text("You knock")


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=str)
def test_escape_cancels_a_drag(visitor, viewport):
    player = visitor(viewport, reduced_motion="reduce").open(stacked.KNOCK)

    def drag_and_cancel(source, target):
        before = (player.moves, player.hand)
        player.page.mouse.move(*centre(source))
        player.page.mouse.down()
        player.page.mouse.move(*centre(target), steps=3)
        expect(player[".floating"]).to_be_visible()
        expect(player.press("Escape")[".floating, .lifted, .target"]).to_have_count(0)
        player.page.mouse.up()
        assert (player.wait().moves, player.hand) == before

    drag_and_cancel(player["#stock"], player["#hand"])
    drag_and_cancel(player.draw().card("Kd"), player["#pile"])
    drag_and_cancel(player.card("Kd"), player.card("Jh"))
