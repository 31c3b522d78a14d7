"""Pools of opponents: who plays, what is logged, and that such a run resumes exactly."""

import signal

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
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import gin_agents
from gin_agents.cli import main
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.learn.parallel.ranks import Ranks
from gin_agents.learn.pool.styles import Dial, random_styles, styled_move
from gin_env import Game
from gin_env.core.actions import DRAW, KNOCK

SHORT = "rules = [{ target_score = 1, max_turns = 4, max_rounds = 2 }]\n"
POOL = "opponents = { Self = 2, snapshots = 2, styles = 2, simple = 1, 'sample:easy' = 1 }\n"


class Watched(gin_agents.Agent):
    def __init__(self):
        self.bot, self.remembered = gin_agents.load("simple"), set()

    def act(self, views, rng):
        self.remembered |= set(views["remembered"].tolist())
        return self.bot.act(views, rng)


def test_members_get_their_shares_and_stay_for_a_whole_match():
    settings = {"init": "champion-1", "opponents": {"self": 3, "simple": 1}, "horizon": 1}
    config = Config(card_width=4, table_width=4, games=256, minibatches=1).updated(settings)
    learner = Learner(config, Ranks(), opponent := Watched())
    assert learner.pool.plays("simple").mean() == pytest.approx(0.25, abs=0.08)
    changes = 0
    for _ in range(250):
        before = learner.pool.members.copy()
        learner.ppo.collect()
        changed, games = learner.pool.members != before, learner.selfplay.games
        assert not games["rounds"][changed].any()
        assert not games["table"]["moves"][changed].any()
        changes += changed.sum()
    assert changes > 5
    assert {0, 1, 2} <= opponent.remembered


def test_a_repeated_flag_mixes_opponents(run):
    flags = ("--opponent", "simple", "--opponent", "expert", "--opponent", "SELF")
    assert train_tiny(run, "--steps", 1, *flags) == 0
    assert state_of(run).details["config"]["opponents"] == {"simple": 1, "expert": 1, "self": 1}


def test_a_run_with_a_pool_resumes_exactly_and_logs_each_member(tmp_path, monkeypatch):
    whole, broken = tmp_path / "whole", tmp_path / "broken"
    extra = f"{SHORT}{POOL}snapshot_steps = {2 * ITERATION}\nlookahead = 0.5\n"
    assert train_tiny(whole, "--steps", 14 * ITERATION, extra=extra) == 0
    with monkeypatch.context() as patch:
        before_iteration(patch, 10, lambda _: signal.raise_signal(signal.SIGINT))
        assert train_tiny(broken, "--steps", 14 * ITERATION, extra=extra) == 130
    assert main(["train", "--resume", "--out", str(broken)]) == 0
    assert same_tensors(state_of(whole).tensors, state_of(broken).tensors)
    assert len(list((broken / "snapshots").iterdir())) == 7
    tags = EventAccumulator(str(broken / "tensorboard")).Reload().Tags()["scalars"]
    assert len([tag for tag in tags if tag.startswith("pool/")]) == 5


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("opponents = { self = -1 }", "share of 'self'"),
        ("opponents = { self = 0 }", "above 0"),
        ("opponents = { self = 'half' }", "share of 'self'"),
        ("opponents = { a.safetensors = 1 }", "quotes"),
        ("opponents = { self = 1, SELF = 1 }", "twice"),
        ("opponents = { easy = 1, Easy = 1 }", "twice"),
        ("opponents = { exprt = 1 }", "expert"),
        ("opponents = 3", "a table"),
        ("opponent = 'easy'\nopponents = { self = 1 }", "not both"),
    ],
)
def test_a_bad_pool_gets_one_line(run, capsys, setting, cause):
    assert train_tiny(run, "--steps", 1, extra=setting) == 2
    assert cause in one_line_error(capsys)
    assert not run.exists()


def test_styled_rivals_move_legally_and_knock_as_their_dials_say():
    stream, knocks = np.ones(1, np.uint64), {True: 0, False: 0}
    for seed, dials in enumerate(random_styles(60, np.random.default_rng(0))):
        dials[[Dial.SKILLED, Dial.SOUND_KNOCKS]] = 0
        game, is_eager = Game({"max_rounds": 2}, seed), seed % 2 == 0
        dials[Dial.EARLY_LIMIT], dials[Dial.LATE_LIMIT] = is_eager, is_eager
        while not game.is_over:
            action = styled_move(dials, game.view(game.to_move).data[0], 0, 0, stream)
            outcome = game.play(action)
            knocks[is_eager] += KNOCK <= action < DRAW and outcome.kind != "gin"
    assert knocks[True] > 20
    assert knocks[False] == 0


def test_a_match_keeps_its_snapshot_however_many_more_are_taken():
    rules = {"target_score": 1, "max_turns": 6, "max_rounds": 3}
    settings = {"opponents": {"snapshots": 1}, "rules": [rules], "horizon": 1, "minibatches": 1}
    learner = Learner(Config(card_width=4, table_width=4, games=64).updated(settings), Ranks())
    games, pool, taken_at = learner.selfplay.games, learner.pool, {-1: None}

    def opponents():
        return np.array([taken_at[ticket] for ticket in pool.state_dict()["pool_tickets"]])

    for step in range(120):
        before = opponents()
        learner.ppo.collect()
        if step % 7 == 0:
            learner.take_snapshot()
            taken_at[step // 7 % 4] = step
        changed = opponents() != before
        assert not (games["rounds"] | games["table"]["moves"])[changed].any()
    assert len(set(opponents())) > 2


def test_the_stakes_follow_each_members_strength():
    settings = {"init": "easy", "opponents": {"self": 1, "expert": 1}, "horizon": 300}
    config = Config(card_width=4, table_width=4, games=64).updated(settings)
    learner = Learner(config, Ranks(), gin_agents.load("expert"))
    learner.ppo.collect()
    edges, against_expert = learner.selfplay.edges, learner.pool.plays("expert")
    assert not edges[~against_expert].any()
    assert edges[against_expert].max() < -0.2  # Random weights are the underdog.


def test_a_best_response_reports_its_start_if_training_made_it_worse(run, capsys):
    flags = ("--steps", 4 * ITERATION, "--init", "hard", "--opponent", "simple")
    extra = "learning_rate = 0.5\nevaluation_matches = 40"
    assert train_tiny(run, *flags, extra=extra, evaluations=1) == 0
    assert capsys.readouterr().err.splitlines()[-1].endswith("at the start.")
