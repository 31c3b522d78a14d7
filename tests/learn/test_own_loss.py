import signal
from pathlib import Path

import pytest
from support.training import (
    ITERATION,
    before_iteration,
    one_line_error,
    same_tensors,
    start_training,
    state_of,
    tiny_arguments,
    train_tiny,
)

from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.model.checkpoint import open_checkpoint
from gin_agents.model.policy.agent import load_policy
from gin_env import Game

EXAMPLE = Path(__file__).parents[2] / "examples" / "magnetic.toml"
ALWAYS_TAKE = """
def extra(inputs, logits, masks):
    assert len(inputs[0]) == len(logits) and logits.shape == masks.shape
    return 50 * (logits[:, -2] - logits[:, -1]).exp()
"""


def loss_in(folder, name, text):
    (folder / f"{name}.py").write_text(text)
    return f"loss = '{name}.py:extra'"


def test_a_loss_moves_the_policy_on_two_ranks_and_is_recorded(run):
    extra = loss_in(run.parent, "always_take", ALWAYS_TAKE)
    process = start_training(
        tiny_arguments(run, "--steps", 40 * ITERATION, "--ranks", 2, extra=extra)
    )
    assert process.wait() == 0, process.stderr.read()
    views = [Game(seed=seed).view(0) for seed in range(20)]
    assert load_policy(run).probabilities(views)[:, 105].min() > 0.6
    assert open_checkpoint(run).details["training"]["config"]["loss"] == "always_take.py:extra"


def test_the_example_resumes_exactly_and_plays_as_a_mixed_strategy(tmp_path, monkeypatch):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    flags = ("--steps", 4 * ITERATION, "--loss", Config().updated_from_file(EXAMPLE).loss)
    assert train_tiny(whole, *flags) == 0
    with monkeypatch.context() as patch:
        before_iteration(patch, 1, lambda _: signal.raise_signal(signal.SIGINT))
        assert train_tiny(broken, *flags) == 130
    assert main(["train", "--resume", "--out", str(broken)]) == 0
    assert same_tensors(state_of(whole).tensors, state_of(broken).tensors)
    assert main(["evaluate", f"sample:{whole}", "random", "--matches", "2", "--workers", "1"]) == 0


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("absent_loss", "", "cannot load the loss"),
        ("float_loss", "def extra(inputs, logits, masks): return 1.0", "not a float"),
        ("wide_loss", "def extra(inputs, logits, masks): return logits", "not shape"),
        ("short_loss", "def extra(logits): return logits.sum()", "TypeError"),
        ("broken_loss", "def extra(inputs, logits, masks): return 1 / 0", "line 1"),
    ],
)
def test_a_bad_loss_gets_one_line_before_the_folder_is_made(run, capsys, name, text, cause):
    assert train_tiny(run, "--steps", 1, extra=loss_in(run.parent, name, text)) == 2
    assert cause in one_line_error(capsys)
    assert not run.exists()


def test_a_loss_may_change_all_that_it_is_given_in_place(tmp_path):
    text = """
def extra(inputs, logits, masks, choices, old_probabilities, advantages):
    for each in (*inputs, masks, choices, old_probabilities, advantages):
        each.zero_()
    return logits.mul_(0).sum()
"""
    meddled, plain = tmp_path / "meddled", tmp_path / "plain"
    assert train_tiny(meddled, "--steps", 1, extra=loss_in(tmp_path, "meddling", text)) == 0
    assert train_tiny(plain, "--steps", 1) == 0
    assert same_tensors(state_of(meddled).group("player"), state_of(plain).group("player"))
