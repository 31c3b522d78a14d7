import random
import sys
from collections import Counter

import numpy as np
import pytest
from support.driving import noisy_positions, reshuffle_hidden
from support.positions import mover_views, stacked_game

import gin_agents
from gin_agents.arena import play_matches
from gin_env import PRESETS, Game, Rules
from gin_env.game.notation import MOVE_NAMES

RIVAL = "2c 4c 6c 2d 4d 6d 2h 4h 6h Qh"
OPENING = ("pass", "pass", "draw")


@pytest.mark.parametrize(
    ("rules", "matches", "least"),
    [
        ("standard", 2000, 0.72),
        ("eaai", 300, 0.68),
        ("oklahoma", 300, 0.68),
        ("straight", 300, 0.56),
    ],
)
def test_expert_beats_simple(rules, matches, least):
    stats = play_matches(gin_agents.load("expert"), gin_agents.load("simple"), matches, rules, 11)
    assert stats.win_rate >= least


@pytest.mark.parametrize(
    "rules",
    [
        Rules(stock_reserve=0, knock_limit=0),
        Rules(stock_reserve=30),
        Rules(max_turns=3, knock_limit=100),
    ],
)
def test_expert_stays_legal_under_odd_rules(rules):
    expert = gin_agents.load("expert")
    assert play_matches(expert, expert, 10, rules).matches == 10


@pytest.mark.parametrize(("upcard", "move"), [("4s", "take"), ("Ad", "pass"), ("Qd", "pass")])
def test_expert_takes_only_what_melds(upcard, move):
    game = stacked_game("As 2s 3s 7c 8c 9c Jd Th 5h Kc", RIVAL, upcard)
    assert gin_agents.load("expert").choose(game.view(0)) == move


def test_expert_knocks_early_and_holds_the_same_hand_later():
    hand, stock = "As 2s 3s 7c 8c 9c Jd Jh Js 5d", "Kd Kc Kh Ks Qc Qd Tc Td Th Ts"
    game, expert = stacked_game(hand, RIVAL, stock, *OPENING), gin_agents.load("expert")
    assert expert.choose(game.view(0)) == "knock Kc"
    for card in stock.split()[1:-1]:
        game.play(f"discard {card}")
        game.play("draw")
    assert "knock Ts" in game.legal_moves()
    assert expert.choose(game.view(0)) == "discard Ts"


@pytest.mark.parametrize(("taken", "safe"), [("Kd", "Tc"), ("Td", "Kc")])
def test_expert_keeps_the_rank_that_the_rival_collects(taken, safe):
    moves = "pass", "take", "discard 2c", "draw"
    game = stacked_game("As 2s 3s 5s 6s 7s 7h 3d Tc Kc", RIVAL, f"{taken} 5h", *moves)
    assert gin_agents.load("expert").choose(game.view(0)) == f"discard {safe}"


@pytest.mark.parametrize("spec", ["random", "simple", "expert", "openspiel"])
def test_hidden_cards_change_no_choice(spec):
    if spec == "openspiel":
        pytest.importorskip("pyspiel")
    agent, game, rng = gin_agents.load(spec), Game(seed=4), random.Random(0)
    for _ in noisy_positions(game, 4, 60):
        real, seat = game.state, game.to_move
        move = agent.choose(game.view(seat))
        game.state = real.copy()
        reshuffle_hidden(game.state[0], seat, rng)
        assert agent.choose(game.view(seat)) == move
        game.state = real


def test_random_spreads_evenly_over_the_legal_moves():
    view = stacked_game("As 2s 3s 7c 8c 9c Jd Jh Js 5d", RIVAL, "Kd Kc", *OPENING).view(0)
    legal = view.legal_moves()
    views = view.data.repeat(500 * len(legal))
    counts = Counter(gin_agents.load("random").act(views, np.random.default_rng(0)).tolist())
    assert {MOVE_NAMES[action] for action in counts} == set(legal)
    assert all(400 < count < 600 for count in counts.values())


@pytest.mark.parametrize("rules", [*PRESETS, Rules(knock_limit=30)])
def test_openspiel_is_legal_in_any_position(rules):
    pytest.importorskip("pyspiel")
    agent = gin_agents.load("openspiel")
    for view in mover_views(rules, 120):
        assert agent.choose(view) in view.legal_moves()


def test_openspiel_plays_as_the_bot_does_in_its_own_game():
    pyspiel = pytest.importorskip("pyspiel")
    theirs, agent = pyspiel.load_game("gin_rummy"), gin_agents.load("openspiel")
    root, compared = theirs.new_initial_state(), 0
    for seed in range(12):
        game, state = Game(seed=seed), root.clone()
        bots = [pyspiel.make_simple_gin_rummy_bot(theirs.get_parameters(), s) for s in (0, 1)]
        deck = iter(game.rounds[0].deck)
        while not game.results:
            while state.is_chance_node():
                card = next(deck)
                state.apply_action("A23456789TJQK".index(card[0]) + 13 * "scdh".index(card[1]))
            words = []
            while words in ([], ["Knock"]):
                seat = state.current_player()
                action = bots[seat].step(state)
                words.append(state.action_to_string(seat, action).split("Action: ")[1])
                state.apply_action(action)
            plain = {"Draw upcard": "take", "Draw stock": "draw", "Pass": "pass"}
            move = plain.get(words[0]) or f"{'knock' if words[1:] else 'discard'} {words[-1]}"
            if move not in game.legal_moves():
                break  # It threw back the card that it took, which only OpenSpiel allows.
            assert agent.choose(game.view(seat)) == move
            game.play(move)
            compared += 1
    assert compared > 200


def test_openspiel_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(gin_agents.AgentError, match="pip install open-spiel"):
        gin_agents.load("openspiel")
