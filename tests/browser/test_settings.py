"""Settings, house rules, and what the command line preselects."""

from playwright.sync_api import expect
from support import stacked
from support.webserver import Server

from gin_env import RULE_FIELDS, Record, with_house_rules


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
    player['[data-setting="fourColour"] [value="true"]'].check()
    player['[data-setting="shortcuts"] [value="false"]'].check()
    player.choose("Hard")
    player.choose("Straight")
    player.visit().press("d")
    assert (len(inks()), player.moves) == (4, ["pass", "pass"])
    record = player.click("New match").click("Deal").stored["match"]["record"]
    assert (record["players"][1], record["rules"]) == ("hard", "straight")
    expect(player["#deadwood"]).to_contain_text("gin only")


def test_house_rules_change_the_preset_for_the_rematch_and_its_help(player):
    player.open(stacked.MATCH_POINT).draw().end_round().click("Settings")
    player.choose("Grandmaster")
    player.choose("Classic")
    player["#house summary"].click()
    expect(player[".house-rule"]).to_have_count(len(RULE_FIELDS))
    player.page.get_by_label("A tie undercuts").uncheck()
    for typed in ("7", "101", "2.5", ""):
        player.page.get_by_label("Knock limit").fill(typed)
        player.press("Tab")
    expect(player["#house-knock_limit-about"]).to_contain_text("whole number from 0 to 100")
    record = dealt(player.click("Close").click("Rematch"))
    assert record.players[1] == "grandmaster"
    assert record.rules == with_house_rules("classic", ["knock_limit=7", "tie_undercuts=false"])
    for told in ("7 deadwood or less", "A tie scores nothing", "adds 25 for each round"):
        expect(player.press("Escape").click("How to play")["#help"]).to_contain_text(told)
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
