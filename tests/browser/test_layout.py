"""On a small screen, what matters is in sight, and whatever is not has a sign."""

import pytest
from playwright.sync_api import expect
from support import stacked
from support.driving import deck_starting
from support.player import DESKTOP, PHONE, SIDEWAYS, SMALL_PHONE, sample

SMALL_SIDEWAYS = {"width": 740, "height": 360}
IS_UNCOVERED = """(element) => {
  const { x, y, width, height } = element.getBoundingClientRect();
  const topmost = (share) => document.elementFromPoint(x + width / 2, y + height * share);
  return [0.1, 0.9].every((share) => element.contains(topmost(share)));
}"""


def in_sight(locator):
    expect(locator).to_be_in_viewport(ratio=0.99)
    return locator.evaluate(IS_UNCOVERED)


def test_a_long_score_sheet_keeps_its_total_in_sight_and_shows_that_it_scrolls(visitor):
    void = [stacked.throwing_every_draw(29, first=number % 2) for number in range(20)]
    player = visitor(PHONE, reduced_motion="reduce").open(stacked.record_of(*void)).click("Scores")
    assert in_sight(player["#scores-body tfoot"])
    expect(player["#scores-body"]).to_have_attribute("data-more", "")
    player["#scores-body"].evaluate("sheet => sheet.scrollTo(0, sheet.scrollHeight)")
    expect(player["#scores-body"]).not_to_have_attribute("data-more", "")


@pytest.mark.parametrize("viewport", [SIDEWAYS, SMALL_SIDEWAYS], ids=str)
def test_sideways_no_panel_covers_the_hand_and_the_sum_is_in_sight(visitor, viewport):
    player = visitor(viewport, reduced_motion="reduce").open(stacked.UNDERCUT).draw()
    for tool in ("Hint", "Card map"):
        expect(player.click(tool)[".panel.open"]).to_be_visible()
        for part in ("#hand", "#pile", "#knock"):
            assert in_sight(player[part]), (tool, part)
    player.end_round()
    assert in_sight(player["#result-sum"])
    assert in_sight(player["#next-round"])


def test_an_imports_result_and_a_notice_show_in_the_dialog(visitor):
    player = visitor({"width": 360, "height": 640}, reduced_motion="reduce").open_with("damaged")
    status = player.click("Settings").import_file(sample(1))
    expect(status).to_contain_text("Imported")
    assert in_sight(status)
    assert in_sight(player["#notice-damaged"])
    expect(player.click("Close")["main #notice-damaged"]).to_be_visible()


HANDS = {
    "three melds": stacked.NEARLY,
    "rows of four and seven": "2c 2d 2h 2s 6s 7s 8s 9s Kc Ah",
    "a long run in the middle": "2c 2d 2h 6s 7s 8s 9s Ts Kc Ah",
    "one run": "As 2s 3s 4s 5s 6s 7s 8s 9s Ts",
    "no meld": stacked.LOOSE,
}
TARGETS = """(slots) => slots.map((slot) => {
  const { x, y, width } = slot.getBoundingClientRect();
  const across = Array.from({ length: Math.ceil(width) }, (_, step) => x + step + 0.5);
  return across.filter((at) => slot.contains(document.elementFromPoint(at, y + 30))).length;
})"""


@pytest.mark.parametrize("hand", HANDS.values(), ids=HANDS)
def test_on_a_phone_each_of_eleven_cards_is_a_finger_wide(visitor, hand):
    rest = deck_starting(f"{hand} 5d {stacked.UPCARD}")[12:]
    record = stacked.record_of(stacked.stacked_round(hand, " ".join(rest[::4][:10]), "5d"))
    player = visitor(PHONE, reduced_motion="reduce").open(record).draw()
    for keys_to_sort in ("", "ss"):  # By melds, and then by suit.
        widths = player.press(*keys_to_sort)["#hand .slot"].evaluate_all(TARGETS)
        assert len(widths) == 11
        assert min(widths) >= 40
    assert player["#stage"].evaluate("stage => stage.scrollHeight <= stage.clientHeight")


def test_on_a_phone_the_scores_are_equal_and_the_hint_and_the_question_stand_clear(visitor):
    player = visitor(PHONE, reduced_motion="reduce").open(stacked.KNOCK).draw()
    own, other = (seat.bounding_box()["width"] for seat in player[".seat"].all())
    assert own == pytest.approx(other, abs=0.1)
    expect(player.click("Hint")["#hint-sentence.refined"]).to_be_visible()
    assert in_sight(player["#pile"])
    assert in_sight(player["#hand"])
    player["#knock"].click()
    assert player["#question-yes"].bounding_box()["y"] > PHONE["height"] * 0.75


def test_a_phone_shows_at_most_five_controls_besides_the_cards_and_the_move(visitor):
    player = visitor(PHONE).open(stacked.KNOCK).draw()
    controls = player["button:visible:not(.slot, .pile *, #actions *, #knock)"]
    expect(controls).to_have_text(["Rules", "Undo", "Hint", "Menu"])


PARTS = """.seat > *, #round-label, #rival p, .pile > *, #terms, #panel-hint, #prompt,
  #actions button, #hand .row, #deadwood, #knock, #tools button"""
FAULTS = """(parts) => {
  const name = (part) => part.id || part.className.baseVal || part.className || part.tagName;
  const shown = parts.filter((part) => part.getBoundingClientRect().width);
  const box = (part) => part.getBoundingClientRect();
  const isCut = (part) => {
    const { left, top, right, bottom } = box(part);
    const isText = !part.matches("svg, .pile button, .row");
    const inner = part.querySelector("#hint-body") ?? part;
    const spills = inner.scrollWidth > inner.clientWidth + 1 ||
      (inner !== part && inner.scrollHeight > inner.clientHeight + 1);
    return left < 0 || top < 0 || right > innerWidth || bottom > innerHeight || (isText && spills);
  };
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return shown.flatMap((part, place) => [
    ...(isCut(part) ? [`${name(part)} is cut`] : []),
    ...shown.slice(place + 1).filter((other) => overlap(box(part), box(other)))
      .map((other) => `${name(part)} overlaps ${name(other)}`),
  ]);
}"""
SCREENS = [(SMALL_PHONE, "100%"), (SMALL_PHONE, "150%"), (PHONE, "150%"), (DESKTOP, "150%")]


def test_on_a_small_phone_and_with_large_text_nothing_is_cut_or_overlaps(visitor):
    player = visitor(reduced_motion="reduce")

    def check(position):
        for viewport, size in SCREENS:
            player.page.set_viewport_size(viewport)
            player["html"].evaluate("(page, size) => page.style.fontSize = size", size)
            player.page.evaluate("new Promise(requestAnimationFrame)")
            assert player[PARTS].evaluate_all(FAULTS) == [], (position, viewport, size)
            assert player["html"].evaluate("page => page.scrollWidth <= page.clientWidth")

    # The longest name, and every sign that can stand beside the piles.
    deck = stacked.OPENING["rounds"][0]["deck"].split()
    ten = deck.index("Ts")
    deck[20], deck[ten] = deck[ten], deck[20]
    played = {"first": 0, "deck": " ".join(deck), "moves": []}
    rules = {"upcard_sets_limit": True, "spades_double": True}
    player.open(stacked.record_of(played, rival="grandmaster", rules=rules))
    check("the opening offer")
    player.open(stacked.KNOCK).draw().discard("Kd")
    check("after the rival's pickup")
    player.draw().card("5d").click()
    check("with a card chosen")
    expect(player.click("Hint")["#hint-sentence.refined"]).to_be_visible()
    check("with a hint")
    player.open(stacked.LAST_DRAW)
    check("at the last draw")
