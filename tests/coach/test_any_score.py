"""What must hold of the coach at any target, score and house rules."""

import random

import numpy as np
import pytest
from support.driving import noisy_positions
from support.tables import THREE_MELDS
from support.wording import assert_says_each_thing_once

import gin_agents
from gin_agents.coach import analyze, hint, load_coach, review_match, typed_position
from gin_env import Game, Record, Rules

GIN_HAND, PILE = f"{THREE_MELDS} 4s Kh", "Kd 2d Qh 9d"
HOUSE_RULES = {
    "target_score": (1, 20, 100, 200, 500, 3000, 10_000),
    "max_rounds": (1, 2, 5, 200, 200, 10_000),
    "knock_limit": (0, 5, 10, 30),
    "gin_bonus": (1, 25, 300),
    "undercut_bonus": (0, 25, 100),
    "big_gin": (True, False),
    "spades_double": (True, False),
    "upcard_sets_limit": (True, False, False),
    "stock_reserve": (2, 2, 24),
}


def any_rules(rng):
    return Rules(**{name: rng.choice(values) for name, values in HOUSE_RULES.items()})


def any_score(rules, rng):
    top = rules.target_score - 1
    return rng.choice((0, top, max(top - 9, 0), rng.randint(0, top)))


@pytest.mark.parametrize("seed", range(40))
def test_nothing_leads_a_certain_win_and_it_is_called_certain(seed):
    rng = random.Random(seed)
    rules, grandmaster = any_rules(rng), gin_agents.load("grandmaster")
    scores = max(rules.target_score - rng.randint(1, rules.gin_bonus), 0), any_score(rules, rng)
    for hand, pile, winning in (
        (GIN_HAND, PILE, "knock Kh"),
        (f"{THREE_MELDS} Kh", f"{PILE} 4s", "take"),
    ):
        view = typed_position(hand, pile, scores=scores, rules=rules)
        for ask in (hint, analyze):
            best = ask(load_coach(), view, seed=seed, budget=0).moves[0]
            assert (best.move, best.price.win_chance, best.price.win_margin) == (winning, 1, 0)
            assert best.reason.startswith("It wins the match for certain.")
            assert "%" not in best.reason
        assert grandmaster.choose(view) == winning


@pytest.mark.parametrize("seed", range(16))
def test_no_cost_is_negative_and_no_text_repeats_itself(seed):
    rng = random.Random(seed)
    rules = any_rules(rng)
    game, views = Game(rules, seed, scores=(any_score(rules, rng), any_score(rules, rng))), []
    for _ in noisy_positions(game, seed, 500):
        if game.results:
            break
        views.append(game.view(game.to_move))
    for view in views[-3:]:
        moves = analyze(load_coach(), view, budget=200).moves
        for each in moves:
            assert 0 <= each.price.win_chance <= moves[0].price.win_chance <= 1
            assert each.price.win_cost >= 0
            assert np.isfinite(list(vars(each.price).values())).all()
            assert_says_each_thing_once(each.reason)
    review = review_match(load_coach(), Record.from_game(game), 0, budget=500)
    assert all(0 <= chance <= 1 for chance in review.account.chances)
    assert 0 <= review.skill.error_rate < np.inf
    for step in review.rounds[0].steps:
        assert not step.price or step.price.win_cost >= 0
        assert_says_each_thing_once(step.comparison.reason if step.comparison else "")


@pytest.mark.parametrize(("target", "own"), [(100, 99), (200, 190), (500, 499)])
def test_a_review_finds_no_fault_with_the_gin_that_wins(target, own):
    deck = Game(seed=0).rounds[0].deck
    cards = GIN_HAND.split()
    rest = [card for card in deck if card not in cards]
    stacked = [*cards[:10], *rest[:11], cards[10], *rest[11:]]
    game = Game({"target_score": target}, decks=[stacked], scores=(own, 0))
    for move in ("pass", "pass", "draw", "knock Kh"):
        game.play(move)
    last = review_match(load_coach(), Record.from_game(game), 0, budget=500).rounds[0].steps[-1]
    assert (last.coach_move, last.comparison, last.win_chance) == ("knock Kh", None, 1)


def test_with_a_long_lead_a_safe_knock_leads_and_a_broken_meld_trails():
    hand = f"{THREE_MELDS} 2h Kh"
    view = typed_position(hand, PILE, scores=(190, 0), rules={"target_score": 200})
    moves = [each.move for each in analyze(load_coach(), view, budget=3000).moves]
    assert moves[0] == "knock Kh"
    assert moves[-1][-2:] in THREE_MELDS


def test_the_chances_heed_the_rounds_that_are_left():
    def gin(rounds):
        view = typed_position(GIN_HAND, PILE, rules={"max_rounds": rounds, "target_score": 150})
        return hint(load_coach(), view, budget=200).moves[0].price.win_chance

    chances = [gin(rounds) for rounds in (1, 3, 8, 200)]
    assert chances[0] == 0.5  # The match is cut off, with no winner.
    assert chances == sorted(set(chances))
    assert gin(60) == pytest.approx(chances[-1], abs=0.005)
