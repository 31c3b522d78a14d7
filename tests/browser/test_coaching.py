"""The hint, the card map, the reviews and undo."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import stacked
from support.consistency import assert_plain

# Holds back the workers' requests of one kind, until `release()` or `fail()`.
HOLD = """(path) => {
  const [post, held] = [Worker.prototype.postMessage, []];
  Worker.prototype.postMessage = function (request) {
    if (request.path === path) held.push([this, request]);
    else post.call(this, request);
  };
  const end = (answer) => () => {
    Worker.prototype.postMessage = post;
    for (const [worker, request] of held) answer(worker, request);
  };
  window.release = end((worker, request) => post.call(worker, request));
  window.fail = end((worker, { id }) => worker.onmessage({ data: { id, fault: "no memory" } }));
}"""
AFTER_BLUNDER = stacked.BLUNDER | {
    "rounds": [
        *stacked.BLUNDER["rounds"],
        stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, first=1, moves=["pass"]),
    ]
}


def words_of(element):
    """Its text without the cards, whose ranks would count as figures."""
    return element.evaluate("""element => {
        const cards = [...element.querySelectorAll(".chip")];
        for (const card of cards) card.style.display = "none";
        const text = element.innerText;
        for (const card of cards) card.style.display = "";
        return text;
    }""")


def test_a_hint_is_a_sentence_with_its_figures_behind_a_tap_and_goes_with_the_move(player):
    player.open(stacked.RIVAL_KNOCKS).draw().click("Hint")
    expect(player["#hint-sentence.refined"]).to_contain_text("Discard")
    assert len(player["#hint-sentence"].inner_text().split()) < 40
    assert_plain(words_of(player["#hint-sentence"]))
    best = player[".hints li"].first
    expect(best).to_be_hidden()
    player["#panel-hint .figures > summary"].click()
    expect(best).to_contain_text(re.compile(r"\d% ± \d.\d to win the match, [+-]\d+.\d points"))
    player["#panel-hint .glossary summary"].click()
    expect(player["#panel-hint dt"].get_by_text("Cards that would help")).to_be_visible()
    card = best.get_attribute("data-move").removeprefix("discard ")
    expect(player.card(card)).to_have_class(re.compile("advised"))
    assert player.stored["match"]["assisted"]
    expect(player.discard(card)["#panel-hint"]).to_be_hidden()


def test_a_hint_calls_gin_gin_and_escape_takes_its_highlights_away(player):
    player.open(stacked.GIN).draw().click("Hint")
    expect(player["#hint-sentence"]).to_contain_text("Gin, throwing")
    expect(player[".advised"].first).to_be_visible()
    expect(player.press("Escape")[".advised"]).to_have_count(0)
    expect(player["#panel-hint"]).to_be_hidden()


def test_a_slow_hint_holds_up_no_move_and_is_no_help_if_it_never_shows(player):
    player.open(stacked.KNOCK).page.evaluate(HOLD, "hint")
    expect(player.click("Hint")["#hint-body"]).to_contain_text("Playing out")
    player.draw().page.evaluate("release()")
    player.page.evaluate(
        "record => import('./js/workers/ask.js').then((ask) => ask.consult('hint', { record }))",
        stacked.KNOCK,
    )
    expect(player["#panel-hint"]).to_be_hidden()
    assert not player.stored["match"]["assisted"]


def test_a_slow_or_failed_map_never_shows_the_last_turns(player):
    expect(player.open(stacked.KNOCK).click("Card map")[".map td[data-shade]"]).to_have_count(41)
    player.page.evaluate(HOLD, "beliefs")
    expect(player.draw()[".map .awaited"]).to_have_count(40)
    player.page.evaluate("fail()")
    expect(player["#map-body"]).to_contain_text("The engine failed")
    expect(player.click("Try again")[".map td[data-shade]"]).to_have_count(40)


def test_the_map_prints_no_zero_for_a_card_that_may_be_held_and_no_99_for_a_sure_one(player):
    script = """async () => {
      const { cardMap } = await import("./js/advice/card-map.js");
      const { state } = await import("./js/state.js");
      return [[0.004, 20], [0.9999, 1], [0.9999, 0]].map(([chance, stock]) => {
        const [map] = cardMap(new Proxy({}, { get: () => chance }), { ...state.table, stock });
        return map.querySelector("[data-shade]").textContent;
      });
    }"""
    assert player.open(stacked.KNOCK).page.evaluate(script) == ["<1%", "99%", "100%"]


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
    note = re.compile(r"Move 4 of 6.*Blunder: it cost about \d+% .*gives up gin")
    expect(player["#review-note"]).to_contain_text(note)
    assert_plain(words_of(player["#review-note"]).split("\n", 1)[1])
    assert "±" not in player["#review"].inner_text()
    player["#review .review-more .figures > summary"].press("Enter")
    figures = re.compile(r"cost \d+\.\d% ± \d.*Error rate: ")
    expect(player["#review .review-more .figures"]).to_contain_text(figures)
    expect(player["#review .spread [data-face]"]).to_have_count(21)
    player.click("Next move")
    expect(player["#review-note"]).to_contain_text("Simple draws")
    player.press("ArrowLeft", "ArrowLeft")
    expect(player["#review-note"]).to_contain_text("Move 3 of 6")
    assert not player.stored["match"]["assisted"]


def test_a_failed_review_says_why_and_offers_another_try(player):
    player.open(stacked.KNOCK).page.evaluate(HOLD, "review")
    player.draw().end_round().click("Review").page.evaluate("fail()")
    expect(player["#review-body"]).to_contain_text("The engine failed (no memory).")
    expect(player["#review"].get_by_role("button", name="Try again")).to_be_visible()
    player["#review"].get_by_role("button", name="Try again").click()
    expect(player["#review-note"]).to_be_visible()


def test_no_move_waits_for_a_review_and_one_that_is_done_outlives_a_reload(player):
    player.open(stacked.KNOCK).page.evaluate(HOLD, "review")
    player.draw().end_round().click("Next round")
    assert (player.screen, player.stored["graded"]) == ("table", [])
    player.page.evaluate("release()")
    player.page.wait_for_function("() => JSON.parse(localStorage['gin-rummy']).graded.length")
    player.page.add_init_script(f"({HOLD})('review')")
    player.visit()['[data-command="review"][data-round="0"]'].click()
    expect(player["#review-note"]).to_be_visible()


def test_a_match_review_has_a_plot_luck_and_skill_and_leads_to_the_costliest_move(player):
    player.open(AFTER_BLUNDER)['[data-command="review"][data-round="0"]'].click()
    player.click("Whole match")
    expect(player[".plot button"]).to_have_count(1)
    assert len(player[".plot polyline"].get_attribute("points").split()) == 8
    assert "±" not in player["#match-review"].inner_text()
    player["#match-review .figures > summary"].click()
    expect(player["#luck-and-skill"]).to_contain_text(re.compile("cards gave.*choices cost−"))
    expect(player["#match-summary"]).to_contain_text("Simple played better.")
    assert Axe().run(player.page).violations_count == 0
    player["#costliest button"].first.click()
    expect(player["#review-note"]).to_contain_text("Move 4 of 6")


def test_undo_and_replay_bring_back_the_same_cards(player):
    dealt = player.open(stacked.KNOCK).hand
    drawn = player.draw().hand
    assert player.discard("8c").click("Undo").hand == drawn
    player.end_round().click("Replay deal").click("Replay")
    expect(player["#prompt"]).to_contain_text("opening offer")
    assert (player.wait().hand, player.moves) == (dealt, [])
    expect(player["#seat-0 b"]).to_have_text("0")
