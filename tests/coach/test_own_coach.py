"""Any policy's file can be the coach, which says what it borrows and what it never learnt."""

import json
import shutil

import pytest
from support.tables import THREE_MELDS, after_drawing

from gin_agents.cli import main
from gin_agents.coach import hint, load_coach, typed_position
from gin_agents.model.policy.agent import load_policy
from gin_agents.model.weights import policy_path
from gin_env import Record, Rules

HAND, PILE = "As 2s 3s 7c 8c 9c 5d 5h Js Qh", "Kd 2c 5s"


def test_a_file_advises_with_its_own_policy_and_says_once_what_it_borrows(tmp_path, capsys):
    path = str(shutil.copy(policy_path("easy"), tmp_path / "mine.safetensors"))
    view = typed_position(f"{HAND} 9h", PILE)
    champions = hint(load_coach(), view, budget=100)
    assert load_coach(f"search:{path}") is load_coach(path)
    assert capsys.readouterr().err.count("has no search networks") == 1
    probabilities = dict(
        zip(
            view.legal_moves(),
            load_policy(path).probabilities(view)[0][view.legal_actions()],
            strict=True,
        )
    )
    own = hint(load_coach(path), view, budget=100)
    for advice in own.moves:
        assert advice.probability == pytest.approx(probabilities[advice.move], abs=1e-4)
    assert own != champions == hint(load_coach("grandmaster"), view, budget=100)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("simple", "needs a checkpoint or a level"),
        ("sample:easy", "needs a checkpoint or a level"),
        ("py:mine:play", "cannot run a program"),
        ("run@net.py:Net", "own network"),
        ("runs/missing", "no checkpoint at"),
    ],
)
def test_what_cannot_advise_gets_one_line(spec, cause, capsys):
    assert main(["analyze", "--hand", HAND, "--pile", PILE, "--coach", spec]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


def test_a_rule_beyond_the_training_is_named_with_what_was_learnt():
    assert load_coach().caution(Rules(gin_bonus=50, knock_limit=30, box_bonus=20)) == ""
    assert load_coach().caution(Rules(gin_bonus=900)) == (
        "The coach was not trained on this rule, so its advice may be off: "
        "“Gin bonus: 900” (it learnt with 0 to 200)."
    )
    assert "“Spades double: on” (it learnt with it off)" in load_coach("easy").caution(
        Rules(spades_double=True)
    )


def test_a_review_cautions_once_and_never_among_its_json(tmp_path, capsys):
    game = after_drawing(f"{THREE_MELDS} 4s", "Ks", rules={"gin_bonus": 900})
    game.play("knock Ks")
    Record.from_game(game).save(path := tmp_path / "match.json")
    assert main(["review", str(path), "--json"]) == 0
    printed = capsys.readouterr()
    assert json.loads(printed.out)["rounds"]
    assert printed.err.count("Gin bonus: 900") == 1
