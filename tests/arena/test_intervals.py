"""The intervals, checked by simulation against values that are known."""

import math
from itertools import combinations

import numpy as np
import pytest

import gin_agents
from gin_agents.arena import MatchStats, play_matches
from gin_agents.arena.stats.ratings import ELO_PER_LOGIT, fit_ratings
from gin_agents.arena.stats.statistics import CUT_OFF, LOST, WON, t_95


def stats_of(results, points=None, rounds=None):
    results = np.asarray(results)
    points = np.zeros_like(results) if points is None else points
    rounds = np.ones_like(results) if rounds is None else rounds
    return MatchStats.from_matches(results, points, rounds, np.zeros((2, 5), np.int64))


def simulate(rng, rate, pairs, luck=0.6):
    """In a share `luck` of the pairs, a deal that helps in one seat hurts in the other."""
    draws = rng.random((pairs, 2))
    draws[:, 1] = np.where(rng.random(pairs) < luck, 1 - draws[:, 0], draws[:, 1])
    won = (draws < rate).ravel()
    # Short matches are the one-sided ones, so points and rounds are not independent.
    rounds = np.where(won, 5, 9) + rng.integers(-2, 3, won.size)
    points = np.where(won, 70, -40) + rng.integers(-30, 31, won.size)
    return stats_of(np.where(won, WON, LOST), points, rounds)


def coverage(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


@pytest.mark.parametrize(("rate", "pairs"), [(0.5, 100), (0.75, 500), (0.95, 200), (0.6, 25)])
def test_intervals_cover_95_in_100(rate, pairs):
    rng = np.random.default_rng(0)
    runs = [simulate(rng, rate, pairs) for _ in range(2000)]
    points = (70 * rate - 40 * (1 - rate)) / (5 * rate + 9 * (1 - rate))
    assert 0.93 < coverage([run.win_rate_ci for run in runs], rate) < 0.975
    assert 0.93 < coverage([run.points_per_round_ci for run in runs], points) < 0.975


@pytest.mark.parametrize("pairs", [1, 2, 5, 20])
@pytest.mark.parametrize("rate", [0.02, 0.5, 0.9])
def test_few_matches_never_claim_too_much(rate, pairs):
    rng = np.random.default_rng(1)
    assert coverage([simulate(rng, rate, pairs).win_rate_ci for _ in range(400)], rate) > 0.92


def test_an_agent_against_itself_centres_on_half_in_real_matches():
    simple = gin_agents.load("simple")
    runs = [play_matches(simple, simple, 80, seed=seed) for seed in range(150)]
    pooled = sum(runs, MatchStats())
    assert pooled.win_rate == pytest.approx(0.5, abs=0.01)
    assert 0.9 < coverage([run.win_rate_ci for run in runs], 0.5) < 1
    assert 0.9 < coverage([run.points_per_round_ci for run in runs], 0) < 1


def test_a_sweep_keeps_the_rule_of_three():
    assert stats_of([WON] * 600).win_rate_ci == (pytest.approx(1 - 3 / 300, abs=3e-4), 1)
    assert stats_of([LOST] * 600).win_rate_ci == (0, pytest.approx(3 / 300, abs=3e-4))


def test_split_pairs_and_cut_off_matches_keep_some_doubt():
    for stats in (stats_of([WON, LOST] * 10), stats_of([CUT_OFF] * 20)):
        low, high = stats.win_rate_ci
        assert low < 0.4 < stats.win_rate == 0.5 < 0.6 < high


def test_one_pair_puts_no_bounds_on_points():
    assert stats_of([WON, LOST]).to_json()["points_per_round_ci"] == [None, None]


@pytest.mark.parametrize(("degrees", "point"), [(5, 2.571), (6, 2.447), (10, 2.228), (120, 1.980)])
def test_students_t(degrees, point):
    assert t_95(degrees) == pytest.approx(point, rel=1e-3)


@pytest.mark.parametrize(
    ("elos", "pairs"), [((0, 60, 200, -150), 200), ((0, 30, 120), 30), ((0, 200, 350, -4000), 200)]
)
def test_rating_intervals_cover_95_in_100(elos, pairs):
    rng = np.random.default_rng(2)
    rates = {
        (a, b): 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400))
        for a, b in combinations(range(len(elos)), 2)
    }
    fits = [
        fit_ratings({pair: simulate(rng, rate, pairs) for pair, rate in rates.items()}, anchor=0)
        for _ in range(600)
    ]
    for agent in (1, 2):
        assert 0.925 < coverage([fit[agent].interval for fit in fits], elos[agent]) < 0.98


def test_two_agents_differ_by_their_log_odds():
    anchor, other = fit_ratings({(0, 1): stats_of([WON, WON, WON, LOST] * 5000)}, anchor=0)
    assert (anchor.elo, anchor.interval) == (0, (0, 0))
    assert other.elo == pytest.approx(-math.log(3) * ELO_PER_LOGIT, abs=0.1)


def test_winning_or_losing_everything_leaves_one_end_open():
    sweep = stats_of([WON] * 100_000)
    best, _, worst = fit_ratings(dict.fromkeys(combinations(range(3), 2), sweep), anchor=1)
    assert 0 < best.interval[0] < best.elo < best.interval[1] == math.inf
    assert -math.inf == worst.interval[0] < worst.elo < worst.interval[1] < 0
