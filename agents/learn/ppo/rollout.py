"""Collecting experience: the current policy plays the first seat, and the pool the second."""

import numpy as np
import torch

from gin_env.core.stepping import ALL_LEGAL
from gin_env.game.view import View
from gin_env.observations.cards import EMPTY

from ...faults import MoveError
from ...model.policy.batch import sample_slots
from ...model.policy.forward import SUMMARY
from ...model.value.facts import FACTS, IS_FROZEN, LUCK_FEATURES
from ...model.value.ppo_critic import CRITIC_INPUTS, Critic
from ..pool.pool import OPPONENT_COLUMNS, Pool
from ..pool.stakes import Stakes
from .actors import Options
from .lookahead import Lookahead
from .policies import Policy
from .selfplay import SelfPlay
from .stopwatch import Stopwatch


class Rollout:
    """Preallocated buffers, by step and game. Some hold one more step, to bootstrap from."""

    def __init__(self, steps: int, games: int, choices: int) -> None:
        def floats(*shape: int) -> np.ndarray:
            return np.zeros(shape, np.float32)

        self.critic_inputs = floats(steps + 1, games, CRITIC_INPUTS + len(OPPONENT_COLUMNS))
        self.luck_features = floats(steps + 1, games, LUCK_FEATURES)
        self.masks = np.zeros((steps, games, choices), np.bool_)
        self.choices = np.zeros((steps, games), np.int64)
        self.learners = np.ones((steps, games), np.bool_)
        """False where an opponent moved."""
        self.probabilities, self.rewards, self.carries, self.luck = floats(4, steps, games)
        self.policies = floats(steps, games, choices)
        self.gains = floats(steps, games, choices)
        """By `Lookahead`, if there is one."""
        self.values = floats(steps + 1, games)

    def collect(
        self,
        selfplay: SelfPlay,
        policy: Policy,
        critic: Critic,
        pool: Pool,
        stakes: Stakes | None,
        lookahead: Lookahead | None,
        rng: np.random.Generator,
        stopwatch: Stopwatch,
    ) -> None:
        steps, games = self.choices.shape
        everyone = np.arange(games)
        for step in range(steps):
            movers = selfplay.movers()
            options = self._read(step, selfplay, policy, pool, stopwatch)
            selfplay.summaries[everyone, movers] = options.summaries
            choices = self.choices[step] = sample_slots(options.probabilities, rng)
            self.probabilities[step] = options.probabilities[everyone, choices]
            self.policies[step] = options.probabilities
            self.masks[step] = options.actions != EMPTY
            actions = options.actions[everyone, choices].astype(np.int64)
            self.learners[step] = ~pool.to_move(selfplay.views)
            if lookahead:
                eligible = self.learners[step] & pool.are_sound()
                lookahead.weigh(policy.actor, eligible, options, self.gains[step])
                stopwatch.lap("lookahead")
            pool.move(selfplay.views, options.probabilities, options.actions, actions, rng)
            results = (self.luck_features[step], self.rewards[step], self.carries[step])
            if (wrong := selfplay.play(actions, *results)) != ALL_LEGAL:
                # Only an agent from outside can choose a move that is not legal.
                view, name = (
                    View(selfplay.views[wrong : wrong + 1]),
                    pool.names[pool.members[wrong]],
                )
                raise MoveError(pool.agents[name].name, view.objection(actions[wrong]))
            if stakes:
                games_played = selfplay.reports, selfplay.variants, pool.kinds(selfplay.views)
                stakes.pay(*games_played, selfplay.equity, self.rewards[step])
            pool.note(selfplay.reports, everyone, rng)
            stopwatch.lap("games")
        self._read(steps, selfplay, policy, pool, stopwatch)
        self._appraise(critic)
        stopwatch.lap("inference")

    def _read(
        self, step: int, selfplay: SelfPlay, policy: Policy, pool: Pool, stopwatch: Stopwatch
    ) -> Options:
        inputs = self.critic_inputs[step]
        selfplay.look(inputs)
        inputs[:, IS_FROZEN] = pool.to_move(selfplay.views)
        pool.prepare(selfplay.views, inputs[:, CRITIC_INPUTS:])
        stopwatch.lap("features")
        options = policy.read(step, selfplay)
        inputs[:, FACTS : FACTS + SUMMARY] = options.summaries
        waiting = 1 - selfplay.movers()
        inputs[:, FACTS + SUMMARY : CRITIC_INPUTS] = selfplay.summaries[
            np.arange(len(inputs)), waiting
        ]
        stopwatch.lap("inference")
        return options

    @torch.inference_mode()
    def _appraise(self, critic: Critic) -> None:
        device = next(critic.parameters()).device
        values, luck = critic(
            torch.from_numpy(self.critic_inputs).to(device),
            torch.from_numpy(self.luck_features).to(device),
        )
        self.values[:], self.luck[:] = values.cpu().numpy(), luck[:-1].cpu().numpy()
