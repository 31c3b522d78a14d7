"""On a small screen, what matters is in sight, and whatever is not has a sign."""

import pytest
from playwright.sync_api import expect
from support import stacked
from support.driving import deck_starting
from support.player import PHONE, SIDEWAYS, sample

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
    for sort in ("Melds", "Suit"):
        widths = player.click(sort)["#hand .slot"].evaluate_all(TARGETS)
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


@pytest.mark.parametrize("size", ["100%", "200%"])
@pytest.mark.parametrize("viewport", [PHONE, SMALL_SIDEWAYS], ids=str)
def test_the_header_shows_every_label_at_any_size_of_text(visitor, viewport, size):
    player = visitor(viewport).open(stacked.KNOCK)
    player["html"].evaluate("(page, size) => page.style.fontSize = size", size)
    for label in player["header .tool span"].all():
        assert label.bounding_box()["width"] > 30
        assert in_sight(label)
    assert player["html"].evaluate("page => page.scrollWidth <= page.clientWidth")
