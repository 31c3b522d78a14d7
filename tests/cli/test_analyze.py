import json
from functools import partial
from pathlib import Path

import pytest
from support.tables import THREE_MELDS

from gin_agents.cli import main
from gin_agents.coach import analyze
from gin_agents.coach.positions import recorded_position
from gin_env import Record
from gin_env.game.notation import CARD_NAMES

CASES = Path(__file__).parents[1] / "data" / "coach"
TEN = "As 2s 3s 7c 8c 9c 5d 5h Js Qh"


@pytest.fixture(autouse=True)
def _few_deals(monkeypatch):
    monkeypatch.setattr("gin_agents.coach.analyze", partial(analyze, budget=1500))


@pytest.fixture
def ask(capsys):
    def run(*arguments):
        assert main(["analyze", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_every_legal_move_is_priced_best_first(ask):
    moves = ask("--hand", f"{THREE_MELDS} 4h Ks", "--pile", "Kd 2c", "--rival-took", "9h")["moves"]
    assert {move["move"] for move in moves} == {
        "knock Ks",
        "knock 4h",
        *(f"discard {card}" for card in f"{THREE_MELDS} 4h Ks".split()),
    }
    chances = [move["win_chance"] for move in moves]
    assert chances == sorted(chances, reverse=True)
    assert 0.4 < chances[-1] < chances[0] - 0.03 < 0.8
    assert moves[0]["move"].endswith("Ks")
    assert moves[0]["points"] > moves[-1]["points"]


def test_ten_cards_ask_about_the_draw(ask):
    answer = ask("--hand", TEN, "--pile", "Kd 2c 5s")
    assert [move["move"] for move in answer["moves"]] == ["take", "draw"]
    assert [move["move"] for move in ask("--hand", TEN, "--pile", "5s")["moves"]] == [
        "take",
        "pass",
    ]


def test_the_score_is_mine_and_then_theirs(ask):
    position = "--hand", TEN, "--pile", "Kd 2c", "--scores"
    ahead, behind = (ask(*position, score)["moves"][0]["win_chance"] for score in ("90,5", "5,90"))
    assert behind < 0.25 < 0.75 < ahead


def test_gin_at_match_point_is_certain_and_house_rules_hold(ask):
    position = "--hand", f"{THREE_MELDS} 4s Ks", "--pile", "Kd", "--scores", "80,90"
    best = ask(*position)["moves"][0]
    assert (best["label"], best["win_chance"], best["win_margin"]) == ("Gin, throwing K♠", 1, 0)
    assert ask(*position, "--house", "gin_bonus=125")["moves"][0]["points"] > 125


def test_the_upcard_sets_the_limit_and_what_is_supposed_or_idle_is_said(ask):
    hand = "As 2s 3s 7c 8c 9c Jd Jh Js 8h Kc"
    position = "--rules", "oklahoma", "--hand", hand, "--pile", "Qh 5c", "--rival-took", "3d"
    named = ask(*position, "--upcard", "3♦")
    assert (named["knock_limit"], named["notes"]) == (3, [])
    assert not any(move["move"].startswith("knock") for move in named["moves"])
    idle, unpriced, supposed = ask(
        *position, "--house", "knock_limit=3", "--house", "next_dealer=winner"
    )["notes"]
    assert "knock_limit has no effect" in idle
    assert "next_dealer changes no price" in unpriced
    assert "supposed to be Q♥, with a knock limit of 10" in supposed


def test_cards_are_read_as_people_type_them(ask):
    clean = ask("--hand", TEN, "--pile", "Td 2c", "--scores", "10,20")
    hand = "[A♠ 2♠ 3♠],7C,8C,9C", "5d", "5h", "js", "qh"
    assert ask("--hand", *hand, "--pile", "10♦,", "2♣", "--scores", "10-20") == clean


def test_any_move_of_a_record(ask):
    path = CASES / "review-break.json"
    moves = Record.load(path).rounds[0].moves
    answer = ask(path, "--round", 1, "--move", 3)
    assert (answer["played"], answer["seat"], len(answer["hand"])) == (moves[2], 1, 11)
    assert "move. The hand and the chances are theirs" in answer["notes"][0]
    assert moves[2] in [move["move"] for move in answer["moves"]]
    assert ask(path)["played"] == moves[-1]
    due = Record.load(CASES / "hint-match-point.json")
    assert recorded_position(due)[:2] == (due.replay().view(0), 3)


def test_json_keeps_the_fields_of_its_first_version(ask):
    sample = json.loads((CASES.parent / "gin-analysis-1.json").read_text())
    answer = ask(CASES / "hint-decline-meld.json")
    assert answer["format"] == sample["format"]
    assert set(sample) <= set(answer)
    assert set(sample["moves"][0]) <= set(answer["moves"][0])


def test_the_text_has_the_table_the_prices_and_the_reasons(capsys):
    assert main(["analyze", "--hand", TEN, "--pile", "Kd 2c 5s"]) == 0
    text = " ".join(capsys.readouterr().out.split())
    assert "Pile K♦ 2♣ 5♠ (top)" in text
    assert "Wins the match" in text
    assert "5♠ makes the meld 5♦ 5♥ 5♠" in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--hand"),
        (["--hand", "As 2s 3s"], "has 3 cards"),
        (["--hand", f"{TEN} Kd Kc"], "has 12 cards"),
        (["--hand", f"{TEN} as"], "in the hand: duplicate card As"),
        (["--hand", TEN, "--pile", "Kd 7c"], "7c: it is in both the hand and the pile"),
        (["--hand", TEN, "--pile", "Kd", "--rival-took", "Kd"], "Kd: it is in both"),
        (["--hand", TEN, "--pile", "Kx"], "in the pile: 'Kx' is not a card"),
        (["--hand", TEN], "the pile needs the card on offer"),
        (["--hand", TEN, "--pile", *sorted({*CARD_NAMES} - {*TEN.split()})[:30]], "run out"),
        (
            [
                "--hand",
                TEN,
                "--pile",
                "Kd",
                "--rival-took",
                *["2c", "3c", "4c", "5c", "6c", "2d", "3d", "4d", "6d", "7d", "8d"],
            ],
            "11",
        ),
        (["--hand", TEN, "--pile", "Kd", "--just-took", "As"], "hand of 11"),
        (["--hand", TEN, "--pile", "Kd", "--scores", "100,0"], "0 to 99"),
        (["--hand", TEN, "--pile", "Kd", "--upcard", "2c"], "upcard 2c must now be in the hand"),
        (["--hand", TEN, "--pile", "Kd", "--upcard", "Kd As"], "must be one card"),
        (["--hand", TEN, "--pile", "Kd 2c 3c", "--house", "max_turns=2"], "takes 2 turns"),
        (["--hand", TEN, "--pile", "Kd", "--scores", "5"], "--scores"),
        (["--hand", TEN, "--pile", "Kd", "--house", "boxes=2"], "unknown rule"),
        (["--hand", TEN, "--pile", "Kd", "--seed", "-1"], "seed"),
        (["--hand", TEN, "--pile", "Kd", "--move", "2"], "need a RECORD"),
        ([CASES / "review-break.json", "--hand", TEN], "not for a RECORD"),
        ([CASES / "review-break.json", "--round", "2"], "has 1 round"),
        ([CASES / "review-break.json", "--move", "0"], "has 31 moves"),
        ([CASES / "review-break.json", "--move", "32"], "has 31 moves"),
    ],
)
def test_a_mistake_gets_one_line(capsys, arguments, cause):
    assert main(["analyze", *map(str, arguments)]) == 2
    printed = capsys.readouterr()
    assert not printed.out
    assert cause in printed.err
    assert printed.err.count("\n") == 1
