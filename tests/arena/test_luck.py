"""The luck that is taken out has a mean of exactly zero, and is worth taking out."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest

import gin_agents
from gin_agents.arena import MatchStats, play_matches
from gin_agents.arena.stats import chance_events
from gin_agents.arena.stats.chance_events import DEAL, UPCARD, blank_events, replay_round
from gin_agents.arena.stats.luck import WEIGHTS_FILE
from gin_agents.arena.stats.statistics import CONTROLS, LOST, WON
from gin_env import Game, Rules
from gin_env.core.stepping import Schedule
from gin_env.notation import parse_move

BENCHMARK = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "luck_estimate.py")
RULES = ["standard", Rules(upcard_sets_limit=True, spades_double=True, target_score=500)]


def events_of(rules, deck, moves=()):
    game, events = Game(rules, decks=[deck], scores=(60, 15)), blank_events()
    actions = np.array([parse_move(move) for move in moves], np.int8)
    rows, _ = replay_round(game.state[0], actions, Schedule().decks, events)
    return events.contexts[:rows], events.surprises[:rows]


def assert_fair(outcomes, row):
    contexts, surprises = (np.array([each[part][row] for each in outcomes]) for part in range(2))
    assert (contexts == contexts[0]).all()
    assert np.abs(surprises).max() > 0.01
    np.testing.assert_allclose(surprises.mean(0), 0, atol=1e-6)


def with_each_card_at(place, deck):
    return [[*deck[:place], *np.roll(deck[place:], turn)] for turn in range(len(deck) - place)]


@pytest.mark.parametrize("rules", RULES)
@pytest.mark.parametrize("agent", ["random", "expert"])
def test_every_chance_event_averages_to_zero_over_its_outcomes(rules, agent):
    game, player = Game(rules, seed=3), gin_agents.load(agent)
    while not game.results:
        game.play(player.choose(game.view(game.to_move)))
    deck, moves = list(game.rounds[0].deck), game.rounds[0].moves
    exchanged = deck[10:20] + deck[:10] + deck[20:]
    assert_fair([events_of(rules, each) for each in (deck, exchanged)], DEAL)
    decks = with_each_card_at(20, deck)
    assert_fair([events_of(rules, each) for each in decks], UPCARD)
    assert len({np.array(events_of(rules, each)[0][DEAL]).tobytes() for each in decks}) == 1
    draws = [number for number, move in enumerate(moves, 1) if move == "draw"]
    assert len(draws) > 3
    for earlier, number in enumerate(draws):
        decks = with_each_card_at(21 + earlier, deck)
        assert_fair([events_of(rules, each, moves[:number]) for each in decks], -1)


def test_the_weights_were_fitted_to_these_facts():
    facts = (chance_events.HandFacts, chance_events.CardFacts, chance_events.TableFacts)
    names = [name for each in facts for name in each._fields]
    assert json.loads(WEIGHTS_FILE.read_bytes())["facts"] == names


def test_fitting_the_slopes_adds_no_bias_even_to_a_short_run():
    # The luck is skewed and the result is not linear in it, which biases a plain regression.
    rng, errors = np.random.default_rng(0), []
    for _ in range(3000):
        luck = np.zeros((12, CONTROLS))
        luck[:, 0] = rng.exponential(1, 6).repeat(2) - 1
        results = np.where(luck[:, 0] > 0, WON, LOST)
        stats = MatchStats.from_matches(results, results, results, MatchStats().endings, luck=luck)
        errors.append(stats.luck_adjusted.win_rate - np.exp(-1))
    assert abs(np.mean(errors)) < 3 * np.std(errors) / np.sqrt(len(errors)) < 0.015


def test_real_matches_show_no_bias_and_need_fewer():
    found = BENCHMARK["study"]("expert", "simple", "standard", runs=40, matches=100)
    assert found.bias[1] < 0 < found.bias[2]
    assert found.saving[1] > 1.3
    assert found.coverage >= 0.9


def test_a_sweep_stays_a_sweep_and_unmeasured_luck_gives_no_estimate():
    simple, random = gin_agents.load("simple"), gin_agents.load("random")
    stats = play_matches(simple, random, 40, luck=True)
    assert stats.luck_adjusted.win_rate == pytest.approx(1)
    assert stats.luck_adjusted.win_rate_ci == pytest.approx(stats.win_rate_ci)
    assert (stats + play_matches(simple, random, 2)).luck_adjusted is None
