import random
from pathlib import Path

import numpy as np
import pytest
from support.driving import noisy_positions, reshuffle_hidden
from support.positions import mover_views
from support.stakes import solved
from support.tables import THREE_MELDS, stacked

import gin_agents
from gin_agents.model.hand_model.forward import danger, read_round
from gin_agents.model.stakes import after_round
from gin_agents.model.value.forward import own_edge
from gin_agents.search import appraise, load_searcher, play_out, sample_games
from gin_agents.search.deals import sample_deals
from gin_agents.search.playouts import DEAL, consider, feeding_luck, playout
from gin_env import Game, Rules
from gin_env.core.actions import KNOCK
from gin_env.core.cards import BIT
from gin_env.core.outs import outs_among
from gin_env.game.notation import parse_cards, parse_move


def values(view, moves, deals):
    actions, prices = np.array([parse_move(m) for m in moves]), np.zeros((3, deals, 2))
    stream = np.ones(1, np.uint64)
    play_out(load_searcher(), view.data[0], actions, deals, stream, *prices.reshape(3, -1))
    return prices


def test_values_agree_with_plain_games_from_sampled_deals():
    moves = ("take", "discard Qh", "draw", "discard 6h")
    view = stacked("As 2s 3s 7c 8c Jd Js Qh Ks 5h", "Kc", moves=moves).view(0)
    champion, plain = gin_agents.load("champion"), []
    for game in sample_games(view, 600, seed=0):
        outcome = game.play("take")
        while not outcome:
            outcome = game.play(champion.choose(game.view(game.to_move)))
        plain.append(outcome.points * (1 if outcome.winner == 0 else -1))
    points = values(view, ["take", "draw"], 600)[1][:, 0]
    error = np.hypot(np.std(plain), points.std()) / 600**0.5
    assert abs(points.mean() - np.mean(plain)) < 3 * error
    assert points.std() < 0.7 * np.std(plain)


def test_without_the_luck_of_feeding_two_discards_are_compared_with_less_noise():
    champion, searcher, noise = gin_agents.load("champion"), load_searcher(), np.zeros(2)
    for view in mover_views("standard")[:120]:
        liked = champion.probabilities(view)[0, :KNOCK]
        if liked.sum() < 0.99:
            continue
        consider(searcher, view.data[0])
        rewards, luck = np.zeros((2, 60, 2))
        for row, deal in enumerate(sample_deals(view, 60, 0)):
            searcher.games[DEAL] = deal
            for column, action in enumerate(liked.argsort()[-2:].tolist()):
                rewards[row, column] = playout(searcher, action, 1).payoff
                luck[row, column] = feeding_luck(deal, action, danger(searcher.hands, action))
        noise += np.diff(rewards - luck).var(), np.diff(rewards).var()
    assert noise[0] < 0.8 * noise[1]


def test_the_hand_model_gives_its_own_hands_chance_of_melding_a_discard():
    searcher, gaps = load_searcher(), []
    for view in mover_views("standard")[:60]:
        rival = sample_deals(view, 300, 0)["hands"][:, 1 - view.seat]
        read_round(searcher.hands, view.data[0], searcher.rival[0])
        for card in parse_cards(view.hand):
            sampled = np.mean([outs_among(hand, BIT[card], 100) != 0 for hand in rival])
            gaps.append(danger(searcher.hands, card) - sampled)
    assert abs(np.mean(gaps)) < 0.02
    assert np.std(gaps) < 0.07


def test_the_first_hand_model_has_no_word_on_danger():
    searcher = load_searcher(hand_model=Path(__file__).parents[1] / "data/gin-hands-1.safetensors")
    read_round(searcher.hands, Game(seed=0).view(0).data[0], 0)
    assert not any(danger(searcher.hands, card) for card in range(52))


def test_gin_at_match_point_is_a_certain_win():
    game = Game(decks=[stacked(f"{THREE_MELDS} Qh", "5c").rounds[0].deck], scores=(90, 95))
    game.play("take")
    wins, points, _ = values(game.view(0), ["knock Qh", "discard 2s"], 50)
    assert wins[:, 0] == pytest.approx(1)
    assert points[:, 0].min() > 25
    assert wins[:, 1].mean() < 0.97
    assert appraise(load_searcher(), game.state[0], 0)[0] == pytest.approx(1)
    game.play("knock Qh")
    assert appraise(load_searcher(), game.state[0], 1)[0] == 0


@pytest.mark.parametrize("target", [1, 100, 151, 500, 10_000])
def test_a_lead_is_worth_more_the_larger_it_is_in_a_match_of_any_length(target):
    stakes = solved(Rules(target_score=target, max_rounds=10_000))[0]
    leads = sorted({0, min(target - 1, 20), target // 4, target})
    chances = [after_round(stakes, float(lead))[0] for lead in leads]
    assert chances[0] == pytest.approx(0.5)
    assert chances[-1] == 1
    assert (np.diff(chances) > 0).all()


def test_the_match_is_solved_again_when_the_rules_change():
    searcher, found = load_searcher(), []
    for rules in (Rules(), Rules(gin_bonus=100), Rules()):
        consider(searcher, Game(rules, scores=(50, 0)).view(0).data[0])
        found.append(searcher.stakes["chance"][0])
    assert found[0] == found[2] > found[1] + 0.03


@pytest.mark.parametrize("rules", ["standard", "straight", "oklahoma"])
def test_the_grandmaster_plays_legal_moves_that_a_seed_fixes(rules):
    views, grandmaster = mover_views(rules)[:60], gin_agents.load("grandmaster")
    first, second = (grandmaster.act(views, np.random.default_rng(3)) for _ in range(2))
    assert (first == second).all()
    assert all(action in view.legal_actions() for action, view in zip(first, views, strict=True))


def test_the_grandmaster_departs_from_the_champion_at_times_and_sees_only_its_view():
    grandmaster, champion = gin_agents.load("grandmaster"), gin_agents.load("champion")
    game, other, departures = Game(seed=2), Game(), 0
    for _ in noisy_positions(game, 2, 150):
        seat = game.to_move
        other.state[:] = game.state
        reshuffle_hidden(other.state[0], seat, random.Random(0))
        move = grandmaster.choose(game.view(seat))
        assert grandmaster.choose(other.view(seat)) == move
        departures += move != champion.choose(game.view(seat))
    assert 0 < departures < 40


def test_the_grandmaster_refuses_a_seat_that_waits():
    with pytest.raises(gin_agents.AgentError, match="no move"):
        gin_agents.load("grandmaster").act(Game(seed=0).view(1).data, np.random.default_rng(0))


@pytest.mark.parametrize("spec", ["champion", "grandmaster", "expert", "simple", "beginner"])
@pytest.mark.parametrize(("gin_bonus", "claim"), [(25, "big-gin"), (50, "knock")])
@pytest.mark.parametrize("scores", [(0, 0), (90, 0)])
def test_of_gin_and_big_gin_the_one_that_pays_more_is_claimed(spec, gin_bonus, claim, scores):
    deck = stacked("As 2s 3s 4s 7c 8c 9c 5d 5h 5s", "5c").rounds[0].deck
    game = Game({"gin_bonus": gin_bonus}, decks=[deck], scores=scores)
    game.play("take")
    move = gin_agents.load(spec).choose(game.view(0))
    assert move.startswith(claim)
    assert game.play(move).kind in ("gin", "big-gin")


def test_the_search_takes_itself_for_the_favourite_only_against_a_weak_rival():
    def edge_against(rival):
        players, edges = (gin_agents.load("champion"), gin_agents.load(rival)), []
        for seed in range(12):
            game = Game({"target_score": 1000}, seed)
            while len(game.results) < 4:
                game.play(players[game.to_move].choose(game.view(game.to_move)))
            edges.append(own_edge(load_searcher().value, game.view(0).data[0]))
        return np.mean(edges)

    assert own_edge(load_searcher().value, Game(seed=0).view(0).data[0]) == 0
    assert edge_against("simple") > edge_against("champion") + 0.05
