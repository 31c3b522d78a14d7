"""One rank's networks, games and optimiser, and the iteration that improves them."""

import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from gin_env.errors import GinError

from ..agent import Agent
from ..model.critic import Critic
from ..model.network import Player, Shape
from .advantage import choose_lessons, estimate_advantages
from .config import Config
from .losses import Bonuses, Lessons, belief_loss, critic_loss, policy_loss
from .optimiser import Optimiser
from .ranks import Ranks
from .rollout import Rollout
from .selfplay import Tables
from .stopwatch import Stopwatch

_WARM_UP_ITERATIONS = 5
_LAST_RATE_SHARE = 0.02
_SOLVE_MATCHES_EVERY = 25


class DivergedError(GinError):
    """A loss or a weight stopped being finite."""


class Learner:
    def __init__(self, config: Config, ranks: Ranks, opponent: Agent | None = None) -> None:
        self.config, self.ranks, self.opponent = config, ranks, opponent
        self.rng = np.random.default_rng([config.seed, ranks.rank])
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            self.player = Player(Shape(config.belief_width, config.card_width, config.table_width))
            self.critic = Critic(config.critic_width)
        self.networks = nn.ModuleDict({"player": self.player, "critic": self.critic})
        self.networks.to(ranks.device)
        self.optimiser = Optimiser(self.networks.named_parameters())
        self.tables = Tables(config.rules, config.games, self.rng)
        self.rollout = Rollout(config.horizon, config.games)
        self.stopwatch = Stopwatch()
        self.iterations = 0

    def iterate(self, progress: float) -> dict[str, float]:
        """Play, then learn. `progress` runs from 0 to 1. Return the mean of each figure."""
        self.rollout.collect(
            self.tables, self.player, self.critic, self.opponent, self.rng, self.stopwatch
        )
        self.iterations += 1
        with np.errstate(all="ignore"):
            figures = self._learn(progress)
        # Gradients are shared, so every rank comes to the same verdict.
        if not self.optimiser.weights.isfinite().all():
            raise DivergedError(f"the loss stopped being finite in update {self.iterations}")
        if self.iterations % _SOLVE_MATCHES_EVERY == 0:
            self.tables.solve_matches()
        return figures

    def _learn(self, progress: float) -> dict[str, float]:
        config, rollout = self.config, self.rollout
        warmth = min(self.iterations / _WARM_UP_ITERATIONS, 1)
        rate = config.learning_rate * warmth * max(1 - progress, _LAST_RATE_SHARE)
        exploring = 1 - progress * (1 - config.final_exploration)
        bonuses = Bonuses(
            *(exploring * each for each in (config.entropy, config.knock_doubt, config.take_doubt))
        )

        advantages = estimate_advantages(
            rollout.rewards, rollout.carries, rollout.values, rollout.luck, config.trace
        )
        returns = advantages + rollout.values[:-1]
        spread = float(advantages.std()) + 1e-6
        scaled = (advantages - advantages.mean()) / spread
        count = min(config.lessons_per_minibatch * config.minibatches, scaled.size)
        picked, weights = choose_lessons(
            scaled.ravel(), rollout.chances.ravel(), rollout.learners.ravel(), count, self.rng
        )
        lesson_arrays = (rollout.rows, rollout.table_rows, rollout.allowed, rollout.slots)
        lesson_batches = self._batches(picked, *lesson_arrays, rollout.chances, scaled, returns)
        critic_batches = self._batches(
            self.rng.permutation(returns.size),
            *(rollout.critic_inputs, rollout.luck_features, returns + rollout.luck),
        )
        belief_batches = self._batches(
            self.rng.permutation(rollout.deck_rows[:, :, 0, 0].size),
            *(rollout.deck_rows, rollout.belief_targets),
        )

        totals: defaultdict[str, float] = defaultdict(float)
        for lesson_weights in self._tensor(weights).tensor_split(config.minibatches):
            lessons = Lessons._make([*next(lesson_batches), lesson_weights])
            loss, figures = policy_loss(self.player.policy, lessons, config.clip, bonuses)
            loss.backward()
            figures["losses/critic"] = critic_loss(self.critic, *next(critic_batches))
            figures["losses/critic"].backward()
            deck_rows, targets = (each.flatten(0, 1) for each in next(belief_batches))
            figures["losses/belief"] = belief_loss(self.player.belief, deck_rows, targets)
            figures["losses/belief"].backward()
            if not math.isfinite(sum(value.item() for value in figures.values())):
                self.optimiser.gradient.fill_(math.nan)
            self.stopwatch.lap("gradients")
            self.ranks.average(self.optimiser.gradient)
            self.stopwatch.lap("waiting")
            self.optimiser.step(rate, config.weight_decay)
            for name, value in figures.items():
                totals[name] += value.item() / config.minibatches
            self.stopwatch.lap("optimiser")
        return totals | {"policy/advantage_spread": spread, "policy/learning_rate": rate}

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.ranks.device)

    def _batches(self, order: np.ndarray, *arrays: np.ndarray) -> Iterator[list[Tensor]]:
        """Minibatches of arrays that are by step and game, with `order` indexing both at once."""
        flat = [array.reshape(-1, *array.shape[2:]) for array in arrays]
        for indices in np.array_split(order, self.config.minibatches):
            yield [self._tensor(array.take(indices, 0)) for array in flat]
