import re
from pathlib import Path

import pytest
from support.tables import THREE_MELDS

import gin_agents
from gin_agents.coach import Skill, load_coach, rate_moves, rate_play, review_match, typed_position
from gin_agents.coach.adviser import LADDER
from gin_agents.coach.kernels.records import LEAKS
from gin_env import Game, GinError, Record

LOOSE = "As 2s 3s 7c 8c 9c 5d 5h Js Qh Kd"
DEAD_KINGS = "Kc Kh Ks Qd"


def at_rate(rate):
    others = (0,) * (LEAKS - 2)
    return Skill(1000, 1000 * rate, 0, (0, 1000 * rate, *others), (0, 1, *others))


@pytest.mark.parametrize(
    ("position", "move", "leak"),
    [
        ((f"{THREE_MELDS} Kh", "Qd 4s"), "draw", "missed_pickup"),
        (("As 2s 3s 7c 8c 5d 5h 4d 4h 2c", "Qd Kh"), "take", "useless_pickup"),
        ((LOOSE, "4c 6d"), "discard 8c", "broken_meld"),
        (("As 2s 3s 7c 8c 9c 5d 5h Ac 2h Kd", DEAD_KINGS), "discard Ac", "high_card"),
        (
            ("As 2s 3s 7c 8c 9c 5d 5h 2d Qh Kd", "Ks Kc Qd Jd", "Jh Kh"),
            "discard Qh",
            "dangerous_discard",
        ),
        ((f"{THREE_MELDS} 4s Kh", "Qd 2d"), "discard Kh", "late_knock"),
        (
            (f"{THREE_MELDS} Td Kh", "Kd Kc Qd Qh Jh Js Ks Qs 9d 9h 8d 8h Jd", "2c 3c 4c 6d 6h 6s"),
            "knock Kh",
            "early_knock",
        ),
    ],
)
def test_a_planted_error_is_put_down_to_its_kind(position, move, leak):
    skill = rate_moves([(typed_position(*position), move)], budget=4000)
    assert skill.by_kind[leak] == skill.error_rate > 0.5


def test_the_same_error_costs_about_the_same_at_any_score():
    rates = [
        rate_moves([(typed_position(LOOSE, "4c 6d", (), *match), "discard 8c")], 0, 600).error_rate
        for match in (
            ((0, 0), "standard"),
            ((70, 0), "standard"),
            ((0, 70), "standard"),
            ((400, 0), {"target_score": 500}),
            ((0, 9000), {"target_score": 10_000, "max_rounds": 10_000}),
        )
    ]
    assert max(rates) < 1.6 * min(rates), rates


def test_an_obvious_draw_is_no_decision_and_an_illegal_move_is_refused():
    view = typed_position("As 2s 3s 7c 8c 5d 5h 4d 4h 2c", "Qd Kh")
    assert rate_moves([(view, "draw")]) == Skill()
    assert Skill().to_json()["level"] is None
    with pytest.raises(GinError, match="not a legal move"):
        rate_moves([(view, "discard As")])


def test_a_rate_is_named_by_the_levels_either_side_of_it():
    rates = list(LADDER.values())
    assert rates == sorted(set(rates), reverse=True)
    for level, rate in LADDER.items():
        assert at_rate(rate).level == level
        assert f"like {level.title()}." in at_rate(rate).text
        assert at_rate(rate).plain.startswith(f"About {level.title()}. You lose most by missing")
    assert "between Medium and Hard" in at_rate((LADDER["medium"] + LADDER["hard"]) / 2).text
    assert "not yet up to Beginner" in at_rate(9).text
    assert "The costliest leak is missed pickups: 9000.0 points in 1 move." in at_rate(9).text
    assert at_rate(0).level == "grandmaster"


def test_the_manuals_recipe_rates_an_agent(capsys):
    page = (Path(__file__).parents[2] / "docs" / "coach.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out.startswith("Error rate: ")


def test_a_beginner_errs_more_than_the_champion_and_a_review_agrees():
    game, players = Game(seed=3), [gin_agents.load(name) for name in ("beginner", "champion")]
    while len(game.results) < 3 and not game.is_over:
        game.play(players[game.to_move].choose(game.view(game.to_move)))
    record = Record.from_game(game)
    weak, strong = rate_play(record, 0), rate_play(record, 1)
    assert weak.error_rate > 2 * strong.error_rate
    assert sum(weak.by_kind.values()) == pytest.approx(weak.error_rate)
    review = review_match(load_coach(), record, 0, budget=8000)
    assert weak.error_rate_ci[0] < review.skill.error_rate < weak.error_rate_ci[1]
    assert review.skill.decisions == sum(each.skill.decisions for each in review.rounds)
