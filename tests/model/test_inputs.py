"""What the policy reads, believes and may choose."""

import random

import numpy as np
import pytest
from support.driving import noisy_positions, reshuffle_hidden
from support.positions import mover_views, stacked_game

import gin_env
from gin_agents import AgentError
from gin_agents.model.policy.agent import load_policy
from gin_agents.model.policy.batch import sample_slots
from gin_agents.model.policy.forward import masked_softmax
from gin_env import PRESETS, Game
from gin_env.game.notation import parse_cards, parse_move
from gin_env.observations.cards import EMPTY, SLOTS

RIVAL = "2d 4d 6d 8d Td 2h 4h 6h 8h Th"


@pytest.fixture(scope="module")
def champion():
    return load_policy("champion")


def batch(views):
    return np.concatenate([view.data for view in views])


@pytest.mark.parametrize("extreme", [1e4, 3e38, np.inf, np.nan])
def test_sampling_with_extreme_logits_never_picks_a_masked_slot(extreme):
    rng = np.random.default_rng(0)
    allowed = rng.random((2000, SLOTS)) < 0.15
    allowed[np.arange(2000), rng.integers(SLOTS, size=2000)] = True
    signs = np.where(
        rng.random((2000, 1)) < 0.5, 1 - 2 * allowed, rng.choice([-1, 1], allowed.shape)
    )
    chances = (signs * extreme).astype(np.float32)
    for logits, slots in zip(chances, allowed, strict=True):
        masked_softmax(logits, slots.astype(np.float32) + EMPTY)
    assert chances.sum(1) == pytest.approx(1)
    assert allowed[np.arange(2000), sample_slots(chances, rng)].all()


def test_sampling_follows_the_chances():
    chances = np.tile(np.float32([0, 0.2, 0, 0.8, 0]), (20_000, 1))
    counts = np.bincount(sample_slots(chances, np.random.default_rng(0)), minlength=5)
    assert counts / 20_000 == pytest.approx(chances[0], abs=0.01)


@pytest.mark.parametrize("rules", PRESETS)
def test_all_of_the_policys_chance_is_on_legal_moves(champion, rules):
    views = mover_views(rules)
    for view, chances in zip(views, champion.probabilities(batch(views)), strict=True):
        assert chances[view.legal_actions()].sum() == pytest.approx(1)


def test_gin_and_big_gin_are_never_passed_up(champion):
    own = "Ac 2c 3c 7s 8s 9s Kc Kh Ks"
    gin = stacked_game(f"{own} Qh", RIVAL, "Kd", "take").view(0)
    big_gin = stacked_game(f"{own} 4c", RIVAL, "Kd", "take").view(0)
    chances = champion.probabilities(batch([gin, big_gin]))
    assert chances[0, parse_move("knock Qh")] == chances[1, parse_move("big-gin")] == 1


def test_beliefs_agree_with_what_is_known_and_use_nothing_else(champion):
    game, rng = Game(seed=5), random.Random(0)
    for _ in noisy_positions(game, 5, 80):
        for seat in (0, 1):
            view = game.view(seat)
            beliefs = champion.beliefs(view.data)[0]
            assert beliefs.sum() == pytest.approx(len(game.view(1 - seat).hand), abs=0.02)
            assert (beliefs[parse_cards(view.rival_known)] == 1).all()
            assert (beliefs[parse_cards(view.hand + view.pile)] == 0).all()
            other = Game()
            other.state[:] = game.state
            reshuffle_hidden(other.state[0], seat, rng)
            assert (champion.beliefs(other.view(seat).data)[0] == beliefs).all()


def test_swapping_suits_swaps_the_policy_and_changes_nothing_else(champion):
    def swap(text):
        return text[:-1] + text[-1].translate(str.maketrans("cdhs", "hscd"))

    game = Game(seed=8)
    mirror = Game(decks=[[swap(card) for card in game.rounds[0].deck]])
    compared = 0
    for move in noisy_positions(game, 8, 24):
        if game.results:
            break
        seat, moves = game.to_move, game.legal_moves()
        mirrored = {each: swap(each) if " " in each else each for each in moves}
        chances = champion.probabilities(batch([game.view(seat), mirror.view(seat)]))
        for each in moves:
            # Equally good arrangements are told apart by suit, which moves a few features.
            twin = chances[1, parse_move(mirrored[each])]
            assert chances[0, parse_move(each)] == pytest.approx(twin, abs=0.02)
        mirror.play(mirrored[move])
        compared += 1
    assert compared >= 12


@pytest.mark.parametrize("rules", ["standard", "classic", {"gin_bonus": 100, "big_gin": False}])
def test_the_policy_plays_straight_from_the_environment(champion, rules):
    env, game = gin_env.env(rules, observation="cards", episode="round"), Game(rules, seed=2)
    env.reset(options={"decks": [game.rounds[0].deck], "first": 0})
    while not game.results:
        action = champion.act_on_observations(env.last()[0]["observation"])
        assert action == parse_move(champion.choose(game.view(game.to_move)))
        env.step(action)
        game.play(action)
    with pytest.raises(AgentError, match="cards encoding"):
        champion.act_on_observations(np.zeros((4, 13)))
