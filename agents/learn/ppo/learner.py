"""One rank's networks, games and optimiser, and the iteration that improves them."""

import math
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from gin_env.errors import GinError
from gin_env.game.outcome import Ending

from ...agent import Agent
from ...model.checkpoint import prefixed
from ...model.value.ppo_critic import Critic
from ..config import Config
from ..parallel.ranks import Ranks, has_feature
from ..pool.pool import OPPONENT_COLUMNS, SELF, SNAPSHOTS, Pool
from ..pool.snapshots import Snapshots
from ..pool.stakes import Stakes
from .advantage import choose_samples, estimate_advantages
from .lookahead import Lookahead
from .losses import Coefficients, Samples, critic_loss, policy_loss
from .minibatches import Minibatches
from .optimiser import Optimiser
from .own_loss import OwnLoss
from .policies import make_policy
from .rollout import Rollout
from .selfplay import SelfPlay
from .stopwatch import Stopwatch

_WARM_UP_ITERATIONS = 5
_LAST_RATE_SHARE = 0.02
_SOLVE_MATCHES_EVERY = 25


class DivergedError(GinError):
    """A loss or a weight stopped being finite."""


def _product_type(config: Config, device: torch.device) -> torch.dtype:
    if config.precision != "auto":
        return getattr(torch, config.precision)
    native = has_feature(device, "avx512_bf16")
    # A user's network may not bear the rounding, so it gets bfloat16 only by asking.
    return torch.bfloat16 if native and not config.network else torch.float32


class Learner:
    def __init__(self, config: Config, ranks: Ranks, *opponents: Agent | None) -> None:
        """`opponents` are the agents that the config names. If it names none, they are its pool."""
        self.config, self.ranks = config, ranks
        self.rng = np.random.default_rng([config.seed, ranks.rank])
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(config.seed)
            self.policy, self.critic = (
                make_policy(config, ranks.device),
                Critic(config.critic_width, OPPONENT_COLUMNS),
            )
        self.networks = nn.ModuleDict({"player": self.policy.network, "critic": self.critic})
        if config.network:  # It may draw its weights from a generator that was not seeded.
            self.networks.load_state_dict(ranks.share(self.networks.state_dict()))
        self.networks.to(ranks.device)
        self._dtype = _product_type(config, ranks.device)
        self.optimiser = Optimiser(self.networks, self._dtype)
        self.selfplay = SelfPlay(config.rules, config.games, config.reward, self.rng)
        agents = list(filter(None, opponents))
        shares = config.pool if config.agents or not agents else {a.name: 1.0 for a in agents}
        named = dict(zip(config.agents or shares, agents, strict=False))
        self.pool = Pool(shares, named, config.games, self.rng)
        is_uneven = config.reward == "match" and list(shares) != [SELF]
        targets = [each.target_score for each in self.selfplay.rules]
        self._stakes = Stakes(targets, len(shares) + 1) if is_uneven else None
        self.snapshots = (
            Snapshots(self.policy.network, self.policy.agent) if SNAPSHOTS in shares else None
        )
        self._lookahead = (
            Lookahead(self.selfplay, config.lookahead_turns) if config.lookahead else None
        )
        self._own_loss = OwnLoss(config.loss) if config.loss else None
        self.rollout = Rollout(config.horizon, config.games, self.policy.choices)
        self.decisions_per_iteration = config.horizon * config.games
        self.stopwatch = Stopwatch()
        self.iterations = 0

    def iterate(self, progress: float) -> dict[str, float]:
        """Play, then learn. `progress` runs from 0 to 1. Return the mean of each figure."""
        with torch.random.fork_rng(devices=[]), np.errstate(all="ignore"):
            # So that dropout in a user's network is the same in a resumed run.
            torch.manual_seed(self.rng.integers(2**63))
            players = self.policy, self.critic, self.pool, self._stakes, self._lookahead
            self.rollout.collect(self.selfplay, *players, self.rng, self.stopwatch)
            self.iterations += 1
            figures = self._learn(progress)
        # Gradients are shared, so every rank comes to the same verdict.
        if not self.optimiser.weights.isfinite().all():
            raise DivergedError(f"the loss stopped being finite in update {self.iterations}")
        if self.iterations % _SOLVE_MATCHES_EVERY == 0:
            self.selfplay.solve_matches()
            if self._stakes:
                self._stakes.update()
        return figures

    def agent(self) -> Agent:
        return self.policy.agent()

    def save_policy(self, path: Path, training: dict[str, Any]) -> None:
        self.policy.save(path, prefixed("critic", self.critic.state_dict()), training)

    def lasting_arrays(self) -> dict[str, np.ndarray]:
        arrays = self.selfplay.lasting_arrays() | self.pool.lasting_arrays()
        if self._stakes:
            arrays |= self._stakes.lasting_arrays()
        if self.snapshots:
            arrays |= {"snapshots": self.snapshots.weights, "snapshots_taken": self.snapshots.taken}
        return arrays

    def take_snapshot(self) -> None:
        if self.snapshots:
            self.snapshots.take()
            self.pool.snapshots = self.snapshots.agents()

    def rebuild(self) -> None:
        """Work out again what follows from the lasting arrays, once they are restored."""
        if self.snapshots:
            self.pool.snapshots = self.snapshots.agents()
        if self._stakes:
            self._stakes.solve()

    def take_figures(self) -> dict[str, float]:
        """How the latest iteration went on this rank. This clears its tallies for the next."""
        endings, seconds = self.selfplay.endings, self.stopwatch.seconds
        total = sum(seconds.values())
        rate = self.decisions_per_iteration * self.ranks.count / total
        figures = self.policy.figures() | {"speed/decisions_per_second": rate}
        figures |= {f"time/{part}": spent / total for part, spent in seconds.items()}
        figures |= {f"pool/{name}": rate for name, rate in self.pool.take_win_rates().items()}
        if endings.any():
            shares = zip(Ending, endings / endings.sum(), strict=True)
            figures |= {f"endings/{kind}": share for kind, share in shares}
        endings[:] = 0
        seconds.clear()
        return figures

    def _learn(self, progress: float) -> dict[str, float]:
        config, rollout, policy = self.config, self.rollout, self.policy
        warmth = min(self.iterations / _WARM_UP_ITERATIONS, 1)
        rate = config.learning_rate * warmth * max(1 - progress, _LAST_RATE_SHARE)
        exploring = 1 - progress * (1 - config.final_exploration)
        bonuses = (config.ent_coef, config.knock_barrier, config.take_barrier)
        coef = Coefficients(config.clip_coef, *(exploring * each for each in bonuses))

        advantages = estimate_advantages(
            rollout.rewards, rollout.carries, rollout.values, rollout.luck, config.gae_lambda
        )
        returns = advantages + rollout.values[:-1]
        spread = float(advantages.std()) + 1e-6
        scaled = (advantages - advantages.mean()) / spread
        gains = rollout.gains
        if config.lookahead:
            scaled *= 1 - config.lookahead * gains.any(2)
            gains = gains * (config.lookahead / spread)
        size = math.ceil(scaled.size * config.sample_share / config.minibatches - 1e-9)
        count = min(size * config.minibatches, scaled.size)
        picked, weights = choose_samples(
            scaled.ravel(), rollout.probabilities.ravel(), rollout.learners.ravel(), count, self.rng
        )
        minibatches = Minibatches(config.minibatches, self.rng, self.ranks.device)
        played = (
            rollout.masks,
            rollout.choices,
            rollout.probabilities,
            scaled,
            returns,
            gains,
            rollout.policies,
        )
        appraised = (rollout.critic_inputs, rollout.luck_features, returns + rollout.luck)

        halved = self._dtype == torch.bfloat16
        totals: defaultdict[str, float] = defaultdict(float)
        side_losses = policy.side_losses(minibatches)
        for inputs, samples, sample_weights, critic_samples in zip(
            minibatches.picked(picked, *policy.inputs),
            minibatches.picked(picked, *played),
            torch.from_numpy(weights).to(self.ranks.device).tensor_split(config.minibatches),
            minibatches.shuffled(*appraised),
            strict=True,
        ):
            with torch.autocast(self.ranks.device.type, torch.bfloat16, halved):
                logits, values = policy.forward(*inputs)
                others = {"losses/critic": critic_loss(self.critic, *critic_samples)}
                others |= next(side_losses)
            batch = Samples._make([*samples, sample_weights])
            loss, figures = policy_loss(logits, values, batch, policy.kinds, coef)
            if self._own_loss:
                others["losses/own"] = self._own_loss(inputs, logits, batch, progress)
            torch.autograd.backward([loss, *others.values()])
            for name, value in (figures | others).items():
                totals[name] += value.item() / config.minibatches
            if not math.isfinite(sum(totals.values())):
                self.optimiser.gradient.fill_(math.nan)
            self.stopwatch.lap("gradients")
            self.ranks.average(self.optimiser.gradient)
            self.stopwatch.lap("waiting")
            self.optimiser.step(rate, config.weight_decay)
            self.stopwatch.lap("optimiser")
        return totals | {"policy/advantage_spread": spread, "policy/learning_rate": rate}
