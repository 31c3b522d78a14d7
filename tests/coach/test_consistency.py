"""The coach never contradicts itself, and says no more than its evidence supports."""

import re
from collections import Counter

import numpy as np
import pytest
from support.consistency import (
    assert_consistent_comparison,
    assert_consistent_hint,
    assert_consistent_skill,
    assert_plain,
)
from support.driving import noisy_positions
from support.tables import THREE_MELDS, after_drawing, noisy_views

from gin_agents.coach import Skill, hint, load_coach, rate_play, review_round
from gin_agents.coach.kernels.records import LEAKS, Leak
from gin_agents.coach.text.words import CATALOGUE
from gin_env import Game, Record


def test_a_hints_reason_holds_for_all_its_equal_cards_or_is_the_trade_between_them():
    forms = Counter(
        assert_consistent_hint(hint(load_coach(), view, budget=100).to_json(), view)
        for view in noisy_views(seed=5, moves=120)
    )
    assert set(forms) == {"one", "shared", "trade"}


def test_a_fault_has_a_visible_cost_even_in_a_match_that_is_all_but_decided():
    units = Counter()
    for seed, scores in enumerate([(0, 0), (900, 0), (0, 900)]):
        game = Game({"target_score": 1000}, seed, scores=scores)
        next(_ for _ in noisy_positions(game, seed, 1000) if game.results)
        for seat in (0, 1):
            review = review_round(load_coach(), Record.from_game(game), 0, seat, budget=1500)
            assert_plain(f"{review.summary} {review.account.summary} {review.skill.plain}")
            compared = filter(None, (step["comparison"] for step in review.to_json()["steps"]))
            units.update(map(assert_consistent_comparison, compared))
    assert set(units) == {"chance", "points", "none"}


def test_gin_passed_up_in_a_won_match_costs_points():
    rules = {"target_score": 5000, "max_turns": 1, "max_rounds": 1000}
    game = after_drawing(f"{THREE_MELDS} 4s", "Ks", rules=rules)
    game.play("discard Ks")
    record = Record.from_json(Record.from_game(game).to_json() | {"start_scores": [4000, 0]})
    comparison = review_round(load_coach(), record, 0, 0, budget=1000).steps[-1].comparison
    form = r"It hardly changes who wins the match, but it cost about (\d+) points. It gives up gin"
    assert int(re.match(form, comparison.plain)[1]) == pytest.approx(comparison.cost, abs=0.55)


def test_the_leak_that_is_named_is_the_one_that_lost_the_most():
    rng, named = np.random.default_rng(0), set()
    for _ in range(200):
        lost = (0, *rng.normal(3, 10, LEAKS - 1))
        skill = Skill(100, sum(lost), 100, lost, (1,) * LEAKS)
        table = {CATALOGUE["leaks"][kind]["name"]: part for kind, part in skill.by_kind.items()}
        assert assert_consistent_skill(skill.text, table)
        worst = max(skill.by_kind, key=skill.by_kind.get)
        assert f"lose most by {CATALOGUE['leaks'][worst]['doing']}." in skill.plain
        assert_plain(skill.plain, figures=0)
        named.add(worst)
    assert len(named) == LEAKS - 1


@pytest.mark.parametrize(("decisions", "lost"), [(1, 0), (1, 40), (5, 0), (19, 900), (40, 40)])
def test_thin_evidence_names_no_level(decisions, lost):
    by_leak = tuple(lost * (leak == Leak.OTHER) for leak in Leak)
    skill = Skill(decisions, lost, lost**2 / min(decisions, 4), by_leak, by_leak)
    assert skill.to_json()["level"] is None
    assert skill.plain.startswith("It is too early to tell your level.")
    assert not any(level in skill.text + skill.plain for level in CATALOGUE["levels"].values())


def test_a_forfeit_is_an_error_but_a_match_that_is_merely_unfinished_is_not():
    record = Record.from_game(after_drawing(f"{THREE_MELDS} 4h", "Ks"))
    assert rate_play(record, 0).by_kind["forfeit"] == 0
    assert rate_play(record, 1, forfeits=True) == rate_play(record, 1)
    assert rate_play(record, 0, forfeits=True).lost_by_leak[Leak.FORFEIT] == 25 + 14
