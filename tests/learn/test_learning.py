"""Short seeded runs that must really get stronger."""

import numpy as np
import pytest

import gin_agents
from gin_agents.arena import play_matches
from gin_agents.learn.config import Config
from gin_agents.learn.learner import Learner
from gin_agents.learn.parallel.ranks import Ranks
from gin_agents.learn.pool.pool import OPPONENT_SEAT

SMALL = Config(card_width=32, table_width=64, games=128, seed=1)
AGAINST_ONE = SMALL.updated({"opponent": "simple"})


def test_self_play_gains_on_simple_and_learns_to_read_the_rival():
    learner, simple = Learner(SMALL, Ranks()), gin_agents.load("simple")
    before = play_matches(learner.agent(), simple, 100)
    for iteration in range(40):
        learner.iterate(iteration / 40)
    after = play_matches(learner.agent(), simple, 200)

    assert before.win_rate_ci[1] < 0.15
    assert after.win_rate_ci[0] > 0.5
    figures = learner.take_figures()
    assert figures["beliefs/log_loss"] < figures["beliefs/uniform_log_loss"]


def test_a_frozen_opponent_plays_its_own_seat_and_no_other():
    class Watched(gin_agents.Agent):
        def __init__(self):
            self.bot, self.seats = gin_agents.load("simple"), []

        def act(self, views, rng):
            self.seats += views["seat"].tolist()
            return self.bot.act(views, rng)

    opponent = Watched()
    learner = Learner(AGAINST_ONE, Ranks(), opponent)
    learner.iterate(0)
    rollout = learner.ppo.rollout
    assert opponent.seats == [OPPONENT_SEAT] * np.sum(~rollout.is_learner)
    # `simple` beats random weights, and it is the one that knocks.
    assert rollout.rewards[~rollout.is_learner].sum() > 20


def test_a_frozen_opponents_illegal_move_stops_the_run():
    class Cheat(gin_agents.Agent):
        name = "cheat"

        def act(self, views, rng):
            return np.full(len(views), 107)

    with pytest.raises(gin_agents.AgentError, match="cheat cannot play 'big-gin'"):
        Learner(AGAINST_ONE, Ranks(), Cheat()).iterate(0)
