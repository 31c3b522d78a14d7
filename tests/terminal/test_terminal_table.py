import os
import re
import subprocess
import sys

import pytest
from support.tables import SCRAPS, THREE_MELDS, after_drawing, moves_for, stacked

from gin_agents.cli import main
from gin_env import Record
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
    text = play(["hint", "map", "help", "rules", "gin", "review"])
    assert re.search(r"Knock, throwing K♠ .*\n +Gin: 25 points", text)
    assert re.search(r"♠ you you you you you( +<?\d+){7} you\n", text)
    assert "The first to 500 points wins." in text
    assert all(pretty_card(card) in text.split("reviewed for you")[1] for card in SCRAPS.split())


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
    assert main(["play", "--rules", "eaai"]) == 2
    assert calls == [("127.0.0.1", 0, "easy", 4, False)]
    assert "--rules needs --terminal" in capsys.readouterr().err
