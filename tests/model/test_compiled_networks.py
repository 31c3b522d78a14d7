"""The compiled networks against the PyTorch ones that they are trained as."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from release import pinned
from support.stakes import solved
from support.torch_reading import read

import gin_agents
import gin_env
from gin_agents.arena import play_matches
from gin_agents.learn.search.hand_examples import make_examples
from gin_agents.levels import LEVELS
from gin_agents.model.dense import PADDING, copy, dense, pack_layers
from gin_agents.model.functions import exp, log
from gin_agents.model.hand_model import forward as hands
from gin_agents.model.hand_model.inputs import (
    DEADWOODS,
    MELDED_COUNTS,
    new_outs,
    write_picks,
    write_stage,
)
from gin_agents.model.hand_model.network import HandModel
from gin_agents.model.policy.agent import PolicyAgent, load_policy
from gin_agents.model.policy.design import Shape
from gin_agents.model.policy.network import Player
from gin_agents.model.search_networks import shipped_search_weights
from gin_agents.model.value import forward as appraisal
from gin_agents.model.value.inputs import LOOSE_INPUTS, MOST_ROWS, TABLE_INPUTS, write_inputs
from gin_agents.model.value.network import ValueNetwork
from gin_agents.search import load_searcher
from gin_env import Phase, Rules
from gin_env.core.cards import BIT
from gin_env.core.melds import unmelded
from gin_env.core.view import unseen


def assert_reads_as_torch_does(agent):
    views = pinned.views(movers_only=True)
    expected = read(agent.player, views)
    for ours, theirs in zip(agent.read(views), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-4)


def shipped(network, name):
    layers = getattr(shipped_search_weights(), name)
    network.load_state_dict({key: torch.from_numpy(each) for key, each in layers.items()})
    return network.requires_grad_(False)


def positions():
    found = pinned.positions(pinned.matches()["champion"][0])
    return (game for number, (game, _) in enumerate(found) if number % 5 == 0)


@pytest.mark.parametrize("level", LEVELS)
def test_the_levels(level):
    assert_reads_as_torch_does(load_policy(level))


@pytest.mark.parametrize("widths", [(2, 2, 2), (17, 35, 201), (130, 7, 64), (3, 300, 5)])
def test_players_of_any_width(widths):
    torch.manual_seed(0)
    assert_reads_as_torch_does(PolicyAgent(Player(Shape(*widths))))


@pytest.mark.parametrize("shape", [(2, 2, 2, 1), (48, 8, 8, 2), (35, 8, 8, 1), (70, 8, 8, 3)])
def test_players_whose_cards_hear_each_other(shape):
    torch.manual_seed(0)
    agent, views = PolicyAgent(Player(Shape(*shape))), pinned.views(movers_only=True)
    assert_reads_as_torch_does(agent)
    # `read` has beliefs about buried cards too, which a move does without.
    moves = np.sort(agent.probabilities(views))[:, -1]
    np.testing.assert_array_equal(agent.read(views).probabilities.max(1), moves)


@pytest.mark.parametrize("inputs", [1, 255, 256, 257, 600])
@pytest.mark.parametrize("zeros", [0, 0.7, 1])
def test_a_row_that_skips_its_zeros_gives_the_same_bits_as_a_block(inputs, zeros):
    rng = np.random.default_rng(inputs)
    x = (rng.normal(size=(4, inputs)) * (rng.random((4, inputs)) >= zeros)).astype("f")
    for outputs in range(4, 220, 4):
        weight, bias = rng.normal(size=(outputs, inputs)), rng.normal(size=outputs)
        network, (row, block) = pack_layers([(weight, bias)], 0), np.zeros((2, 4 * 224), "f")
        dense(network, 0, x.ravel(), inputs, 1, row, False)
        dense(network, 0, x.ravel(), inputs, 4, block, False)
        np.testing.assert_array_equal(row[:outputs], block[:outputs])
        np.testing.assert_allclose(row[:outputs], weight @ x[0] + bias, atol=1e-3)


def test_a_copy_of_any_length_stops_at_its_end():
    for size in range(20):
        target = np.zeros(24, "f")
        copy(np.arange(1, 25, dtype="f"), target, size)
        assert target.tolist() == [*range(1, size + 1), *[0] * (24 - size)]


def test_the_value_network():
    network, searcher = shipped(ValueNetwork(), "value"), load_searcher()
    rows, table = (
        np.zeros(MOST_ROWS * LOOSE_INPUTS, "f"),
        np.zeros((1, TABLE_INPUTS + appraisal.READING_INPUTS), "f"),
    )
    states = [game.state.copy() for game in positions() if game.view(0).phase != Phase.DISCARD]
    assert len(states) > 10
    for (state,) in states:
        stakes = solved(Rules(), state["table"]["scores"])[0]
        counts = write_inputs(state, stakes, rows, table[0])
        appraisal.write_reading(state, 0, table[0, TABLE_INPUTS:])
        cards, owners = rows.reshape(MOST_ROWS, -1)[: sum(counts)], np.repeat([0, 1], counts)
        expected = network["head"](network(*map(torch.tensor, (cards, owners, table))))[0]
        appraisal.run_value(searcher.value, state, stakes, 0)
        np.testing.assert_allclose(searcher.value.work[: len(expected)], expected, atol=1e-4)


def test_the_hand_model():
    network, compiled = shipped(HandModel(), "hands"), load_searcher().hands
    zero, work = np.zeros(1, np.int64), compiled.work
    for game in positions():
        view = game.view(0).data[0]
        seen = make_examples(compiled, game.state, zero, zero, zero + 2, np.random.default_rng(0))
        state, whole = network.trunk(*map(torch.tensor, (seen.cards, seen.context, seen.possible)))
        hands.read_round(compiled, view, 2)
        held = network["held_head"](state).ravel()
        np.testing.assert_allclose(work[hands._HELD_AT :: PADDING][:52], held, atol=1e-3)
        dangers = [hands.danger(compiled, card) for card in range(52)]
        expected = network["danger_head"](state).sigmoid().ravel()
        np.testing.assert_allclose(dangers, expected, atol=1e-4)
        given = network["given_melded"](torch.cat([whole, torch.eye(MELDED_COUNTS)[3:4]], 1))
        odds = work[hands._DEADWOODS_AT + 3 * DEADWOODS :][:DEADWOODS]
        expected = network["deadwood_head"](given.relu()).softmax(1)[0]
        np.testing.assert_allclose(odds / odds.sum(), expected, atol=1e-4)

        verdict = network.verdicts(*map(torch.tensor, (seen.finished, seen.context)), whole)[0, 0]
        kept = hands.keep_chance(compiled, view, game.state["hands"][0, 1])
        assert kept == pytest.approx(min(verdict.exp().item(), 1), abs=1e-3)

        have, free = view["table"]["known"][1], unseen(view)
        have |= free & -free
        free &= free - 1
        stage, packed = seen.stages[0, 0], seen.picks[0, 1].ravel()
        write_stage(have, free, 3, 2, 15, stage)
        write_picks(have, 0, free, 3, 2, 15, packed)
        cards = np.flatnonzero(free & BIT)
        seen.picks[0, 0, cards] = seen.picks[0, 1, : len(cards)]
        seen.have[0, 0] = have & BIT != 0
        seen.outs[0, 0] = [new_outs(unmelded(have), card) & BIT != 0 for card in range(52)]
        logits = network.pick_logits(
            state, *map(torch.tensor, (seen.stages, seen.picks, seen.have, seen.outs))
        )
        hands.write_pick_logits(compiled, have, 0, free, 3, 2, 15)
        np.testing.assert_allclose(work[hands._ONE :][: len(cards)], logits[0, 0, cards], atol=2e-3)


def test_exp_and_log():
    for x in np.linspace(-80, 80, 641, dtype=np.float32):
        assert exp(x) == pytest.approx(np.exp(float(x)), rel=5e-7)
        assert log(np.exp(x)) == pytest.approx(x, abs=2e-5)


def test_policies_take_views_lists_of_them_and_records():
    champion, views = load_policy("champion"), [gin_env.Game(seed=s).view(0) for s in (0, 1)]
    records = np.concatenate([view.data for view in views])
    for method in (champion.probabilities, champion.beliefs, champion.danger):
        np.testing.assert_array_equal(method(views), method(records))
        np.testing.assert_array_equal(method(views[1]), method(records)[1:])
    with pytest.raises(gin_env.GinError, match="expected a View"):
        champion.probabilities(gin_env.Game())


def test_bonuses_far_beyond_training_leave_the_champion_strong():
    rules = Rules(gin_bonus=1000, big_gin_bonus=1000, undercut_bonus=1000)
    stats = play_matches(gin_agents.load("champion"), gin_agents.load("simple"), 300, rules)
    assert stats.win_rate > 0.8


def test_playing_and_searching_import_no_torch():
    program = """
import sys, gin_agents, gin_env
from gin_agents.search import sample_games
view = gin_env.Game(seed=0).view(0)
print(gin_agents.load("grandmaster").choose(view), gin_agents.load("easy").choose(view))
sample_games(view, 1)
assert "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
