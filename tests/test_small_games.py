"""Smaller decks and hands, through each part of the product that the rules' tests do not reach."""

import io

import numpy as np
import pytest
from support.environments import random_actions
from support.positions import mover_views
from support.training import one_line_error, train_tiny

import gin_agents
import gin_env
from gin_agents import coach
from gin_agents.arena import play_matches
from gin_agents.cli import main
from gin_agents.external.messages import read_request, write_request
from gin_agents.registry import NAMES
from gin_agents.search import sample_games
from gin_env import PRESETS, Game, GinError, Record, Rules, RulesError
from gin_env.observations import VERSIONS
from gin_env.observations.cards import HAND_START

SMALL = [PRESETS["tiny"], Rules(num_ranks=5, hand_size=5), Rules(num_suits=2, hand_size=7)]
each_size = pytest.mark.parametrize("rules", SMALL, ids=Rules.describe)


def test_sizes_that_cannot_be_dealt_are_named():
    with pytest.raises(RulesError, match=r"num_ranks=5 and num_suits=4 .* hand_size=10"):
        Rules(num_ranks=5)


@each_size
@pytest.mark.parametrize("observation", VERSIONS)
def test_observations_keep_their_shape_and_never_show_an_absent_card(rules, observation):
    batch, rng = gin_env.Batch(32, rules, observation=observation), np.random.default_rng(0)
    step, absent = batch.reset(seed=0), np.setdiff1d(range(52), rules.deck)
    space = VERSIONS[observation].space(Rules(max_turns=rules.max_turns))
    for _ in range(40):
        assert all(row in space for row in step.observation)
        assert not step.action_mask[:, [*absent, *(52 + absent)]].any()
        if observation.startswith("planes"):
            assert not step.observation.reshape(32, -1, 52)[:, :9, absent].any()
        if observation.startswith("cards"):
            assert not step.observation[:, :HAND_START].reshape(32, 52, -1)[:, absent].any()
        assert not batch.state().reshape(32, -1, 52)[:, 10:, absent].any()
        step = batch.step(random_actions(step.action_mask, rng))


@each_size
@pytest.mark.parametrize("name", sorted(set(NAMES) - {"grandmaster", "random"}))
def test_every_agent_without_search_plays_and_beats_random(rules, name):
    if name == "openspiel":
        pytest.importorskip("pyspiel")
    agents = gin_agents.load(name), gin_agents.load("random")
    assert play_matches(*agents, 20, rules, luck=True).win_rate > 0.5


@each_size
def test_the_protocol_and_the_text_carry_a_small_game(rules):
    for view in mover_views(rules, 60):
        again = read_request(write_request(view, 0))
        assert (again.hand, again.unseen, again.rules) == (view.hand, view.unseen, rules)
    assert f"Each player is dealt {rules.hand_size} cards." in view.to_text()
    with pytest.raises(GinError, match="Ks"):
        read_request(write_request(view, 0) | {"upcard": "Ks"})


def test_the_coach_and_the_search_refuse_in_one_line():
    game, judge = Game("tiny", seed=0), coach.load_coach()
    view = game.view(0)
    while not game.results:
        game.play(game.legal_actions()[0])
    record = Record.from_game(game)
    for ask in (
        lambda: coach.hint(judge, view),
        lambda: coach.analyze(judge, view),
        lambda: coach.review_round(judge, record, 0, 0),
        lambda: coach.rate_play(record, 0),
        lambda: coach.rate_moves([(view, "pass")]),
        lambda: coach.typed_position("Ac 2c 3d", rules="tiny"),
        lambda: judge.beliefs(view),
        lambda: gin_agents.load("grandmaster").choose(view),
        lambda: sample_games(view, 1),
    ):
        with pytest.raises(GinError, match="only the full deck and hands of ten, not num_ranks=3"):
            ask()


def test_uniform_samples_keep_the_view():
    for view in mover_views("tiny", 30):
        assert {game.view(view.seat) for game in sample_games(view, 5, 0, uniform=True)} == {view}


def test_the_terminal_plays_a_small_match_to_its_end(tmp_path, monkeypatch, capsys):
    cards = "".join(f"{rank}{suit}\n" for rank in "A23" for suit in "cdh")
    monkeypatch.setattr("sys.stdin", io.StringIO(f"hint\nmap\nreview\np\nd\nk\n{cards}" * 30))
    save = tmp_path / "match.json"
    flags = "play --terminal --rules tiny --house target_score=10 --seed 0 --save"
    assert main([*flags.split(), str(save)]) == 0
    assert "only the full deck" in "".join(capsys.readouterr())
    assert Record.load(save).replay().results


def test_training_refuses_to_fit_a_search(tmp_path, capsys):
    assert train_tiny(tmp_path / "run", "--rules", "tiny", "--search-share", 0.5) == 2
    assert "only the full deck" in one_line_error(capsys)
