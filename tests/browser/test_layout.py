"""On a small screen, what matters is in sight, and whatever is not has a sign."""

import pytest
from playwright.sync_api import expect
from support import stacked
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
