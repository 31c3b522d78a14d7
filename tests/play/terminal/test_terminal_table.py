import os
import re
import subprocess
import sys

import pytest
from support.tables import SCRAPS, THREE_MELDS, after_drawing, moves_for, stacked

from gin_agents.cli import main
from gin_agents.play.terminal.plot import plot
from gin_env import Record, with_house_rules
from gin_env.game.notation import pretty_card

CARD = r"(?:10|[2-9AJQK])[♣♦♥♠]"


def put(game, save):
    Record.from_game(game, ("you", "simple")).save(save)


def test_a_whole_match_against_the_champion(play, save):
    text = play(moves_for(save), "--seed", 3)
    (path,) = save.parent.iterdir()
    record = Record.load(path)
    game = record.replay()
    assert game.winner is not None
    assert record.players == ("you", "champion")
    assert f"the match, {max(game.scores)} to {min(game.scores)}." in text
    assert f"gin-rummy review {path}" in text
    assert text.count("── Round") == len(game.results)
    assert max(len(line) for line in text.splitlines() if str(path) not in line) <= 80


def test_the_table_shows_melds_deadwood_the_pile_and_pickups(play, save):
    put(stacked("As 2s 3s 7c 8c 9c 5d Td Js Ks", "6d", moves=("pass", "take", "discard Kh")), save)
    text = play(["d", "ks", "history"])
    assert "Your hand    [7♣ 8♣ 9♣] [A♠ 2♠ 3♠]  5♦ 10♦ J♠ K♠\n" in text
    assert "Deadwood     35 (knock with 10 or less)" in text
    assert "36 now, 26 after your best discard" in text
    assert "Pile         K♥ (top)" in text
    assert "Rival holds  6♦ (taken from the pile)" in text
    assert "2. Simple takes 6♦ from the pile. Simple discards K♥." in text


def test_no_hidden_card_is_shown_during_a_round(play, save):
    put(stacked("As 2s 3s 7c 8c 9c 5d Td Js Ks", "Ah"), save)
    text = play(["p", "t", "d", "ks", "d", "js", "", "history", "score", "map", "review"])
    view = Record.load(save).replay().view(0)
    assert len(view.history) > 6
    assert set(re.findall(CARD, text)).isdisjoint(map(pretty_card, view.unseen))


def test_a_showdown_lays_out_melds_layoffs_and_the_sum(play, save):
    put(after_drawing(f"{THREE_MELDS} 2h", "Ks", rival="4s Tc 2d 3d Kh Qh Jh 9d 9h 9s"), save)
    text = play(["k", "y", "score"])
    assert "You     [5♦ 5♥ 5♠] [7♣ 8♣ 9♣ + 10♣] [A♠ 2♠ 3♠ + 4♠]  2♥  (2)" in text
    assert "Simple  [9♦ 9♥ 9♠] [J♥ Q♥ K♥]  2♦ 3♦  (5)" in text
    assert "5 − 2 = 3 points." in text
    assert re.search(r"Total +3 +0", text)


@pytest.mark.parametrize(
    ("answers", "played"),
    [
        (["gin"], ["knock Ks"]),
        (["y"], ["discard Ks"]),
        (["ks"], ["discard Ks"]),
        (["n", "y"], []),
        (["", "y"], []),
    ],
)
def test_passing_up_gin_takes_a_second_word(play, save, answers, played):
    put(after_drawing(f"{THREE_MELDS} 4s", "Ks", rules={"target_score": 500}), save)
    assert "You have gin" in play(["ks", *answers])
    assert Record.load(save).rounds[0].moves[3:4] == played


def test_the_coach_is_at_hand(play, save):
    put(after_drawing(f"{THREE_MELDS} 4s", "Ks", rules={"target_score": 500}), save)
    text = play(["hint", "map", "help", "terms", "rules", "gin", "review"])
    assert "Gin, throwing K♠, because gin earns a bonus" in text
    assert re.search(r"♠ you you you you you( +<?\d+){7} you\n", text)
    assert "The unseen cards that would join a meld" in text
    assert re.search("Points to win: 500 +The score that wins the match", text)
    assert "Next dealer: alternate" in text
    assert all(pretty_card(card) in text.split("reviewed for you")[1] for card in SCRAPS.split())


def test_any_finished_round_and_the_match_can_be_reviewed(play, save):
    game = after_drawing(f"{THREE_MELDS} 4s", "Ks", rules={"max_turns": 1})
    game.play("discard Ks")
    while len(game.results) < 2:
        game.play(game.legal_moves()[0])
    put(game, save)
    text = play(["review 1", "review match", "review 3", "review soon"])
    assert "Round 1, reviewed for you" in text
    assert "Round 2, reviewed" not in text
    assert "Round 1, move 4: You discard K♠." in text.split("The match, reviewed for you")[1]
    assert "this match has 2 finished rounds" in text
    assert "a round's number or the word match" in text
    assert max(map(len, text.splitlines())) <= 80


def test_the_plot_follows_the_chances():
    lines = list(plot([0.5, 0.75, 0.3, 1.0], {1: "1", 3: "2"}, 13))
    assert [line[5:] for line in lines[:9]] == [
        *["      ██"] * 2,
        "  ▄▄  ██",
        *["  ██  ██"] * 2,
        "────────",
        *["    ██  "] * 2,
        " " * 8,
    ]
    assert (lines[0][:4], lines[5][:4], lines[10][:4]) == ("100%", " 50%", "  0%")
    assert lines[11][5:] == "  1   2 "


def test_the_score_sheet_ends_with_the_final_tally(play, save):
    rules = with_house_rules("classic", ["target_score=50"])
    put(after_drawing(f"{THREE_MELDS} 4s", "Ks", rules=rules), save)
    text = play(["rules", "gin"])
    assert "with classic rules (target_score=50)" in text
    assert "Box bonus: 25" in text
    assert re.search(r"Total +100 +0\n.* 100 +0\n.* 25 +0\n.* 100 +0\n +Final score +325 +0", text)


def test_house_rules_and_the_grandmaster(play, save):
    text = play(["pass", "rules"], "--rival", "Grandmaster", "--house", "tie_undercuts=false")
    record = Record.load(save)
    assert (record.players[1], record.rules.tie_undercuts) == ("grandmaster", False)
    assert len(record.rounds[0].moves) > 1
    assert "A tie undercuts: off" in " ".join(text.split())
    assert "unknown rule 'boxes'" in play([], "--house", "boxes=25", status=2)


def test_a_rule_with_no_effect_is_named_as_such_and_not_listed(play):
    text = play(["rules"], "--rival", "beginner", "--rules", "oklahoma", "--house", "knock_limit=5")
    assert "The rule knock_limit has no effect" in text
    assert "Upcard sets the limit: on" in text
    assert "Knock limit: 5" not in text


@pytest.mark.parametrize("told", ["You tend to knock early.", ""])
def test_after_a_match_a_rival_says_what_it_noticed_if_anything(play, save, monkeypatch, told):
    monkeypatch.setattr("gin_agents.play.terminal.match.noticed", lambda *_: told)
    save.parent.mkdir(exist_ok=True)
    Record.from_game(after_drawing(f"{THREE_MELDS} 4s", "Ks"), ("you", "champion")).save(save)
    assert play(["gin"]).split("win the match")[-1].count("You tend") == bool(told)


def test_a_hint_has_no_figures_until_they_are_asked_for(play):
    plain, full = play(["hint", "figures", "hint"], "--rival", "simple", "--seed", 1).split("> fig")
    assert ", because " in plain
    assert "%" not in plain
    assert re.search(r"\d% ± \d\.\d to win the match", full)


def test_colour_marks_red_suits_and_sets_no_black_or_white(play, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    text = play([], "--rival", "simple", "--seed", 1)
    assert "\x1b[1;31m6♦\x1b[0m" in text
    assert set(re.findall(r"\x1b\[([\d;]+)m", text)) == {"0", "1", "1;31"}


def test_an_ascii_terminal_with_stray_bytes(save):
    put(after_drawing(f"{THREE_MELDS} 4h", "Ks"), save)
    done = subprocess.run(
        [sys.executable, "-m", "gin_agents", "play", "--terminal", "--save", save],
        input=b"\xff\xfe\nknock Ks\n",
        capture_output=True,
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        check=True,
    )
    text = done.stdout.decode("ascii")
    assert "[7c 8c 9c + 10c Jc]" in text
    assert "55 - 4 = 51 points." in text


def test_without_terminal_the_browser_is_served(monkeypatch, capsys):
    calls = []
    monkeypatch.setattr("gin_agents.play.web.serve", lambda *arguments: calls.append(arguments))
    assert main(["play", "--rival", "easy", "--port", "0", "--seed", "4", "--no-browser"]) == 0
    assert main(["play", "--rules", "eaai", "--house", "box_bonus=20", "--coach", "hard"]) == 0
    assert main(["play", "--new"]) == 2
    assert calls[0] == ("127.0.0.1", 0, "easy", 4, False, None, "champion")
    assert calls[1][-2].describe() == "eaai with box_bonus=20"
    assert calls[1][-1] == "hard"
    assert "--new needs --terminal" in capsys.readouterr().err
