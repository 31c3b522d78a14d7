"""Settings, house rules, and what the command line preselects."""

import re

from playwright.sync_api import expect
from support import stacked
from support.player import sample
from support.webserver import Server

from gin_env import RULE_FIELDS, Record, with_house_rules
from gin_env.game.rules import SIZES


def dealt(player):
    return Record.from_json(player.stored["match"]["record"])


def test_settings_apply_and_are_remembered(player):
    def inks():
        return set(
            player["#hand .card"].evaluate_all("all => all.map(x => getComputedStyle(x).color)")
        )

    player.open(stacked.KNOCK)
    assert len(inks()) == 2
    player.click("Settings")
    player.page.get_by_label("Four-colour deck").check()
    player.page.get_by_label("Letter shortcuts").uncheck()
    player.choose("Hard")
    player.choose("Straight")
    player.visit().press("d")
    assert (len(inks()), player.moves) == (4, ["pass", "pass"])
    record = player.click("New match").click("Deal").stored["match"]["record"]
    assert (record["players"][1], record["rules"]) == ("hard", "straight")
    expect(player["#deadwood"]).to_contain_text("gin only")


def test_house_rules_change_the_preset_for_the_next_match_but_not_a_rematch(player):
    player.open(stacked.MATCH_POINT).draw().end_round().click("Settings")
    player.choose("Grandmaster")
    player.choose("Classic")
    player["#house > summary"].click()
    for rule in (rule for rule in RULE_FIELDS if rule.name not in SIZES):
        control = player["#house"].get_by_label(rule.label, exact=True)
        assert control.is_visible() == (rule.name not in ("max_turns", "max_rounds"))
        expect(player[f"#house-{rule.name}-about"]).to_contain_text(re.compile(r"^[A-Z].+\.$"))
    expect(player["#house-gin_bonus-about"]).to_have_text("Gin pays 25.")
    player.page.get_by_label("Next dealer").select_option("Loser")
    player.page.get_by_label("A tie undercuts").uncheck()
    for typed in ("7", "101", "2.5", ""):
        player.page.get_by_label("Knock limit").fill(typed)
        player.press("Tab")
    expect(player["#house-knock_limit-about"]).to_contain_text("whole number from 0 to 100")
    again = dealt(player.click("Close").click("Rematch"))
    assert (again.players[1], again.rules.name) == ("simple", "standard")
    record = dealt(player.click("New match").click("Deal"))
    assert record.players[1] == "grandmaster"
    assert record.rules == with_house_rules(
        "classic", ["knock_limit=7", "tie_undercuts=false", "next_dealer=loser"]
    )
    for button, dialog in (("Rules", "#rules"), ("How to play", "#help")):
        player.press("Escape").click(button)
        for told in ("Knock with 7 or less.", "A tie scores nothing", "adds 25", "loser deals"):
            expect(player[dialog]).to_contain_text(told)
        expect(player[dialog]).not_to_contain_text("alternates")
    player.press("Escape").click("New match").click("House rules").click("Reset to the preset")
    assert player.click("Close").click("Deal").stored["match"]["record"]["rules"] == "classic"


def test_how_to_play_leaves_out_what_the_rules_lack(player):
    player.open(stacked.KNOCK | {"rules": {"knock_limit": 0, "big_gin": False}}).click(
        "How to play"
    )
    expect(player["#help-endings dt"]).to_have_text(["Gin", "Void"])


def test_the_command_line_preselects_but_never_overwrites_the_players_choice(visitor):
    with Server("--rival", "hard", "--rules", "oklahoma", "--house", "ace_limit=1") as server:
        player = visitor(url=server.url).open(rival="medium", rules="eaai").click("Deal")
        assert dealt(player).players[1] == "hard"
        assert dealt(player).rules == with_house_rules("oklahoma", ["ace_limit=1"])
        assert [player.stored["settings"][name] for name in ("rival", "rules")] == [
            "medium",
            "eaai",
        ]
        player.click("New match").choose("Easy")
        player.click("House rules").click("Reset to the preset")
        record = player.visit().click("New match").click("Deal").stored["match"]["record"]
        assert (record["players"][1], record["rules"]) == ("easy", "oklahoma")


def test_a_house_rule_outlasts_a_preset_that_shares_it_and_the_description_follows(player):
    player.open().click("House rules")
    for label, value in (("Box bonus", "25"), ("Points to win", "40")):
        player.page.get_by_label(label).fill(value)
        player.press("Tab")
    for preset in ("Classic", "Standard"):
        player["#settings"].get_by_role("radio", name=preset).check()
        player.page.get_by_label("Spades double").click()
    expect(player["#settings [data-setting=rules] .aside"]).to_have_text(
        "With 2 house rules: Knock with 10 or less. Gin pays 25. First to 40 wins. "
        "The final tally adds 25 for each round in which a player scored."
    )
    rules = dealt(player.click("Close").click("Deal")).rules
    assert rules == with_house_rules("standard", ["box_bonus=25", "target_score=40"])


def test_the_competition_rules_are_out_of_the_way_but_can_be_chosen(player):
    expect(player.open().page.get_by_role("radio", name="EAAI")).to_have_count(0)
    player.click("House rules")["#competition summary"].click()
    player.click("Use the EAAI competition's rules").click("Close")
    expect(player.page.get_by_role("radio", name="EAAI")).to_be_checked()
    assert player.click("Deal").stored["match"]["record"]["rules"] == "eaai"


def test_one_tap_discards_and_a_knock_with_no_question_still_never_give_up_gin(player):
    player.open(stacked.KNOCK, oneTap=True).draw().card("5d").click()
    assert player.wait().moves[3] == "discard 5d"
    player.open(stacked.KNOCK, askToKnock=False).draw().click("Knock")
    assert player.screen == "result"
    player.open(stacked.GIN, oneTap=True, askToKnock=False).draw().card("Jd").click()
    expect(player["#question-title"]).to_have_text("Give up gin?")
    expect(player.answer("Go back").click("Knock")["#question"]).to_contain_text("gives up gin")


def test_a_real_table_remembers_nothing_for_the_player(player):
    record = stacked.record_of(stacked.stacked_round(stacked.NEARLY, stacked.LOOSE, "5d"))
    player.open(record, realTable=True).draw().discard("Kd")
    moves = player.moves
    assert player.press("h", "m", "l", "u").moves == moves
    expect(player["#rival-known"]).to_be_empty()
    expect(player["#pile [data-face]"]).to_have_count(1)
    expect(player[".panel:visible h2"]).to_have_text(["Score sheet"])
    expect(player["#tools button:visible"]).to_have_text(["Rules", "Menu"])


def test_a_third_win_in_a_row_offers_the_next_level(player):
    won = sample(1)["results"][0] | {"rival": "easy", "winner": 0}
    results = [won | {"id": f"won {number}"} for number in range(2)]
    player.open(stacked.MATCH_POINT | {"players": ["you", "easy"]}, results=results, rival="easy")
    expect(player.click("New match")["#lobby-level"]).to_be_empty()
    player.click("Back to the match").draw().end_round().click("Try Medium")
    assert dealt(player).players[1] == player.stored["settings"]["rival"] == "medium"
