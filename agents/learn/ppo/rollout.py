"""Collecting experience: the current policy plays both seats, or one against a frozen agent."""

import numpy as np
import torch

from gin_env.core.stepping import ALL_LEGAL
from gin_env.game.view import View
from gin_env.observations.cards import EMPTY

from ...agent import Agent
from ...faults import MoveError, ask
from ...model.policy.batch import sample_slots
from ...model.policy.forward import SUMMARY
from ...model.value.facts import FACTS, IS_FROZEN, LUCK_FEATURES
from ...model.value.ppo_critic import CRITIC_INPUTS, Critic
from .actors import Options
from .policies import Policy
from .selfplay import SelfPlay
from .stopwatch import Stopwatch

FROZEN_SEAT = 1


class Rollout:
    """Preallocated buffers, by step and game. Some hold one more step, to bootstrap from."""

    def __init__(self, steps: int, games: int, choices: int) -> None:
        def floats(*shape: int) -> np.ndarray:
            return np.zeros(shape, np.float32)

        self.critic_inputs = floats(steps + 1, games, CRITIC_INPUTS)
        self.luck_features = floats(steps + 1, games, LUCK_FEATURES)
        self.masks = np.zeros((steps, games, choices), np.bool_)
        self.choices = np.zeros((steps, games), np.int64)
        self.learners = np.ones((steps, games), np.bool_)
        """False where the frozen agent moved."""
        self.probabilities, self.rewards, self.carries, self.luck = floats(4, steps, games)
        self.values = floats(steps + 1, games)

    def collect(
        self,
        selfplay: SelfPlay,
        policy: Policy,
        critic: Critic,
        opponent: Agent | None,
        rng: np.random.Generator,
        stopwatch: Stopwatch,
    ) -> None:
        steps, games = self.choices.shape
        everyone = np.arange(games)
        for step in range(steps):
            movers = selfplay.movers()
            options = self._read(step, selfplay, policy, stopwatch)
            selfplay.summaries[everyone, movers] = options.summaries
            choices = self.choices[step] = sample_slots(options.probabilities, rng)
            self.probabilities[step] = options.probabilities[everyone, choices]
            self.masks[step] = options.actions != EMPTY
            actions = options.actions[everyone, choices].astype(np.int64)
            if opponent is not None:
                frozen = movers == FROZEN_SEAT
                self.learners[step], self.critic_inputs[step, :, IS_FROZEN] = ~frozen, frozen
                if frozen.any():
                    actions[frozen] = ask(opponent, selfplay.views[frozen], rng)
            results = (self.luck_features[step], self.rewards[step], self.carries[step])
            if (wrong := selfplay.play(actions, *results)) != ALL_LEGAL:
                assert opponent is not None  # The policy chooses among legal moves.
                view = View(selfplay.views[wrong : wrong + 1])
                raise MoveError(opponent.name, view.objection(actions[wrong]))
            stopwatch.lap("games")
        self._read(steps, selfplay, policy, stopwatch)
        if opponent is not None:
            self.critic_inputs[steps, :, IS_FROZEN] = selfplay.movers() == FROZEN_SEAT
        self._appraise(critic)
        stopwatch.lap("inference")

    def _read(self, step: int, selfplay: SelfPlay, policy: Policy, stopwatch: Stopwatch) -> Options:
        inputs = self.critic_inputs[step]
        selfplay.look(inputs)
        stopwatch.lap("features")
        options = policy.read(step, selfplay)
        inputs[:, FACTS : FACTS + SUMMARY] = options.summaries
        waiting = 1 - selfplay.movers()
        inputs[:, FACTS + SUMMARY :] = selfplay.summaries[np.arange(len(inputs)), waiting]
        stopwatch.lap("inference")
        return options

    @torch.inference_mode()
    def _appraise(self, critic: Critic) -> None:
        device = critic.head.bias.device
        values, luck = critic(
            torch.from_numpy(self.critic_inputs).to(device),
            torch.from_numpy(self.luck_features).to(device),
        )
        self.values[:], self.luck[:] = values.cpu().numpy(), luck[:-1].cpu().numpy()
