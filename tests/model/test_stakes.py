"""The solver of a match's stakes, against matches that are played out."""

from functools import cache

import numpy as np
import pytest
from support.stakes import solved, view_at

from gin_agents.model.curves import new_curves, write_curve
from gin_agents.model.house_rules import DRAWN_RANGES, random_rules
from gin_agents.model.stakes import CURVE_COLUMNS, CURVE_WIDTH, after_round, payoff
from gin_env import Rules
from gin_env.game.rules import PRESETS


def played_out(rules, scores, work, matches=60_000):
    """Seat 0's wins and final margins, from rounds drawn with the solver's own odds."""
    rng, odds = np.random.default_rng(0), work["odds"].ravel()
    totals, boxes = np.tile(np.array(scores, float), (matches, 1)), np.zeros(matches)
    while len(going := np.flatnonzero(totals.max(1) < rules.target_score)):
        winners, rows = np.divmod(rng.choice(len(odds), len(going), p=odds), len(work["points"]))
        totals[going, winners] += np.floor(work["points"][rows] + rng.random(len(going)))
        boxes[going] += 1 - 2 * winners
    sign = np.sign(totals[:, 0] - totals[:, 1])
    shutouts = rules.shutout_doubles * (totals.min(1) == 0) * totals.max(1)
    bonuses = rules.box_bonus * boxes + sign * (rules.game_bonus + shutouts)
    return sign > 0, totals[:, 0] - totals[:, 1] + bonuses


@pytest.mark.parametrize(
    ("rules", "scores", "edge"),
    [
        (Rules(), (60, 20), 0.0),
        (Rules(), (95, 70), 0.0),
        (Rules(), (0, 30), 0.3),
        (Rules(gin_bonus=100), (40, 0), 0.0),
        (Rules(knock_limit=0, spades_double=True, target_score=250), (10, 150), 0.0),
        (Rules(target_score=3000, max_rounds=10_000), (900, 600), 0.0),
        (PRESETS["classic"], (0, 90), 0.0),
        (PRESETS["classic"], (0, 0), 0.25),
        (PRESETS["classic"], (30, 55), -0.2),
    ],
)
def test_a_void_round_is_worth_what_playing_on_comes_to(rules, scores, edge):
    stakes, work = solved(rules, scores, edge)
    wins, margins = played_out(rules, scores, work)
    assert stakes["chance"] == pytest.approx(wins.mean(), abs=0.012)
    if rules.has_tally:
        assert stakes["worth"] == pytest.approx(margins.mean(), abs=4)


@pytest.mark.parametrize("rules", [Rules(), PRESETS["classic"]])
@pytest.mark.parametrize("points", [1, 14, 60, -1, -37])
def test_a_round_is_worth_the_score_that_it_leads_to(rules, points):
    chance, worth = after_round(solved(rules, (20, 0))[0], float(points))
    then = solved(rules, (20 + max(points, 0), max(-points, 0)))[0]
    assert chance == pytest.approx(then["chance"], abs=0.008)
    if rules.has_tally:
        assert worth == pytest.approx(then["worth"] + np.sign(points) * rules.box_bonus, abs=2.5)


def test_the_round_that_ends_a_match_is_worth_its_exact_tally():
    stakes = solved(PRESETS["classic"], (0, 90))[0]
    assert after_round(stakes, -12.0) == (0, -(2 * 102 + 25 + 100))
    assert after_round(solved(Rules(), (90, 5))[0], 10.0)[0] == 1


def test_the_last_round_allowed_is_half_a_win_unless_it_reaches_the_target():
    stakes = solved(Rules(max_rounds=3), (80, 0), rounds=2)[0]
    assert [after_round(stakes, points)[0] for points in (19.0, 20.0, -50.0)] == [0.5, 1, 0.5]


def test_a_favourite_has_more_to_lose_than_to_gain():
    even, ahead = solved(Rules())[0], solved(Rules(), edge=0.3)[0]
    assert payoff(even, 0, 50.0) == pytest.approx(-payoff(even, 0, -50.0))
    assert payoff(ahead, 0, -50.0) < -1.5 * payoff(ahead, 0, 50.0) < 0


@cache
def drawn_rules():
    rng = np.random.default_rng(0)
    return [random_rules(rng) for _ in range(300)]


def test_random_rules_stay_within_their_ranges_and_mostly_differ():
    for name, (least, most) in DRAWN_RANGES.items():
        assert all(least <= getattr(rules, name) <= most for rules in drawn_rules())
    assert len(set(drawn_rules())) > 290


def test_a_kept_curve_is_the_one_that_solving_gives():
    extremes = [Rules(gin_bonus=1000, target_score=10_000), Rules(gin_bonus=0, undercut_bonus=0)]
    rng, kept, curve = np.random.default_rng(1), new_curves(), np.zeros(CURVE_WIDTH, np.float32)
    for rules in (*drawn_rules(), *extremes, Rules(target_score=1, max_rounds=1)):
        scores = rng.integers(rules.target_score, size=2)
        expected = solved(rules, scores)[0]["curves"]
        assert np.isfinite(expected).all()
        for seat in (0, 1, 0):
            write_curve(kept, view_at(rules, scores, seat=seat)[0], curve)
            assert np.array_equal(curve, expected[seat])


def test_the_curve_shows_a_shutout_and_a_large_bonus():
    def column(rules, scores, name):
        return solved(rules, scores)[0]["curves"][0, CURVE_COLUMNS.index(name)]

    knock = "knock_won_by_2"
    assert column(PRESETS["classic"], (0, 90), knock) > column(Rules(), (0, 90), knock) + 0.5
    assert column(Rules(gin_bonus=100), (0, 0), "knock_won_by_32") < -0.5


def test_no_payoff_is_huge_however_lopsided_the_match():
    for rules, scores in ((Rules(max_rounds=1), (0, 0)), (Rules(target_score=500), (499, 380))):
        stakes = solved(rules, scores)[0]
        assert max(abs(payoff(stakes, 0, points)) for points in (-125.0, 125.0)) <= 12.001
