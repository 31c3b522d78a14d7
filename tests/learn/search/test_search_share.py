"""The last phase of a run, which fits the search's networks, and the files that hold them."""

import signal
from pathlib import Path

import numpy as np
import pytest
from support.training import (
    ITERATION,
    before_iteration,
    one_line_error,
    same_tensors,
    state_of,
    train_tiny,
)

import gin_agents
from gin_agents.cli import main
from gin_agents.learn.search.turns import Turns
from gin_agents.levels import shipped_checkpoint
from gin_agents.model.checkpoint import open_checkpoint
from gin_agents.model.hand_model.forward import keep_chance, propose_hand, read_round
from gin_agents.model.weights import CheckpointError, read_weights, write_weights
from gin_agents.search import load_searcher
from gin_env import Game

DATA = Path(__file__).parents[2] / "data"


def test_a_run_keeps_its_search_in_its_own_file_and_resumes_exactly(tmp_path, monkeypatch, capsys):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    flags, extra = ("--steps", 4 * ITERATION, "--search-share", 0.5), "random_rules = 0.5"
    assert train_tiny(whole, *flags, extra=extra) == 0
    with monkeypatch.context() as patch:
        before_iteration(patch, 2, lambda _: signal.raise_signal(signal.SIGINT))
        assert train_tiny(broken, *flags, extra=extra) == 130
    assert main(["train", "--resume", "--out", str(broken)]) == 0
    assert same_tensors(state_of(whole).tensors, state_of(broken).tensors)

    ours, shipped = load_searcher(policy=whole), load_searcher()
    for name in ("hands", "value"):
        assert (getattr(ours, name).weights != getattr(shipped, name).weights).any()
    capsys.readouterr()
    assert gin_agents.load(f"search:{whole}").choose(Game(seed=0).view(0)) in ("take", "pass")
    assert capsys.readouterr().err == ""


def test_a_share_of_one_adds_a_search_and_leaves_the_policy_as_it_was(run):
    assert train_tiny(run, "--steps", 1, "--init", "easy", "--search-share", 1) == 0
    assert open_checkpoint(run).group("hands")
    views = np.concatenate([Game(seed=seed).view(0).data for seed in range(20)])
    ours, easy = (gin_agents.load(each).probabilities(views) for each in (run, "easy"))
    assert np.array_equal(ours, easy)


def test_a_hand_model_with_no_judge_keeps_every_hand_until_a_run_fits_one(run):
    assert train_tiny(run, "--steps", 1, "--init", "champion-2", "--search-share", 1) == 0
    view, stream = Game(seed=0).view(0).data[0], np.ones(1, np.uint64)
    chances = {}
    for policy in ("champion-2", run):
        model = load_searcher(policy=policy).hands
        read_round(model, view, 0)
        hands = [propose_hand(model, view, stream) for _ in range(10)]
        chances[policy] = {keep_chance(model, view, hand) for hand in hands}
    assert chances["champion-2"] == {1}
    assert len(chances[run]) > 1


def test_the_value_network_that_lookahead_trained_is_kept_for_the_next_run(run):
    assert train_tiny(run, "--steps", 1, "--init", "champion-2", extra="lookahead = 0.5") == 0
    ours, first = load_searcher(policy=run), load_searcher(policy="champion-2")
    assert np.array_equal(ours.hands.weights, first.hands.weights)
    assert 0 < abs(ours.value.weights - first.value.weights).max() < 0.01


def test_a_file_with_no_search_borrows_the_champions_and_says_so_once(run, capsys):
    assert train_tiny(run, "--steps", 1) == 0
    capsys.readouterr()
    for _ in range(2):
        gin_agents.load(f" Search: {run}")
    (line,) = capsys.readouterr().err.splitlines()
    assert "the champion's are used" in line
    assert np.array_equal(load_searcher(policy=run).hands.weights, load_searcher().hands.weights)


@pytest.mark.parametrize("share", ["-0.1", "2", "nan"])
def test_a_share_outside_0_to_1_is_refused(run, capsys, share):
    assert train_tiny(run, "--steps", 1, f"--search-share={share}") == 2
    assert "search_share must be a number from 0 to 1" in one_line_error(capsys)


def test_a_turn_with_an_exploratory_move_is_not_learnt_from_and_cuts_the_trace():
    # Three turns of a draw and a discard. The second discard explores, and the third knocks.
    def column(*values, kind=np.float32):
        return np.array(values, kind)[:, None]

    turns = Turns(*[None] * len(Turns._fields))._replace(
        asked=column(1, 0, 1, 0, 1, 0, 1, kind=bool),
        is_fair=column(*[1] * 7, kind=bool),
        on_policy=column(1, 1, 1, 0, 1, 1, 1, kind=bool),
        outcomes=column(0, 0, 0, 0, 0, 8, 0)[..., None],
        carries=column(1, -1, 1, -1, 1, 0, 0),
    )
    values = column(1, 0, 2, 0, 3, 0, 5)[..., None]
    returns, usable = turns.returns(values, np.zeros_like(values), 0.5)
    assert np.flatnonzero(usable).tolist() == [0, 4]
    assert returns.ravel()[[0, 2, 4]].tolist() == [-2, -5.5, 8]


@pytest.mark.parametrize("argument", ["hand_model", "critic"])
def test_every_format_of_a_lone_network_still_loads(argument):
    name, field = ("hands", "hands") if argument == "hand_model" else ("critic", "value")
    paths = DATA / f"gin-{name}-1.safetensors", shipped_checkpoint(f"champion-2-{name}")
    first, second = (getattr(load_searcher(**{argument: path}), field) for path in paths)
    assert first.weights.any()
    assert (first.weights != second.weights).any()
    assert np.array_equal(
        second.weights, getattr(load_searcher(policy="champion-2"), field).weights
    )


def test_weights_for_other_features_are_refused(tmp_path):
    file = read_weights(shipped_checkpoint("champion-2-hands"), "gin-hands/2")
    path = tmp_path / "newer.safetensors"
    write_weights(path, "gin-hands/2", file.arrays, file.details | {"hand_inputs": 99})
    with pytest.raises(CheckpointError, match="other hand_inputs features"):
        load_searcher(hand_model=path)
