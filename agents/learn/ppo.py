"""Proximal policy optimisation (PPO) for a zero-sum game, from top to bottom.

Each iteration collects a rollout, estimates advantages, and takes one pass of minibatch steps. Two
things differ from PPO for one agent. Both seats' decisions form one trajectory, so a value changes
sign whenever the turn passes. And the critic sees both hands, and learns the luck of each draw,
which is taken out of the returns.

Arrays are (steps, games, ...) and from the side of the seat that moves. An episode is one round.
"""

import math
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from gin_env.observations.cards import EMPTY

from ..model.dense import Floats
from ..model.policy.batch import sample_slots
from ..model.value.luck import LUCK_FEATURES
from ..model.value.ppo_critic import Critic
from .actors import Options
from .config import Config
from .optimiser import Optimiser
from .policies import MoveKinds, Policy
from .selfplay import CRITIC_WIDTH, SelfPlay

_WARM_UP_ITERATIONS = 5
# The learning rate falls no lower than this share of its peak.
_LAST_RATE_SHARE = 0.02
# The policy also guesses the return from its own view, which shapes its summary for the critic.
_OWN_VALUE_COEF = 0.3


class Rollout:
    """The buffers of one iteration. The critic's hold one more step, to bootstrap from."""

    def __init__(self, steps: int, games: int, choices: int) -> None:
        def floats(*shape: int) -> Floats:
            return np.zeros(shape, np.float32)

        self.critic_inputs = floats(steps + 1, games, CRITIC_WIDTH)
        self.luck_features = floats(steps + 1, games, LUCK_FEATURES)
        self.values = floats(steps + 1, games)
        self.masks = np.zeros((steps, games, choices), np.bool_)
        self.probabilities = floats(steps, games, choices)
        self.choices = np.zeros((steps, games), np.int64)
        self.is_learner = np.ones((steps, games), np.bool_)
        """False where an opponent from the pool moved."""
        self.rewards, self.luck = floats(2, steps, games)
        """`luck` is how far the critic thinks that the card drawn at this step moved the value."""
        self.carries = floats(steps, games)
        """1 if the same seat moves next, -1 if the other does, and 0 if the round ended."""
        self.lookahead_advantages = floats(steps, games, choices)


class Minibatch(NamedTuple):
    """Tensors of (decisions,) or, for the first three, (decisions, choices)."""

    masks: Tensor
    old_probabilities: Tensor
    lookahead_advantages: Tensor
    choices: Tensor
    advantages: Tensor
    returns: Tensor
    weights: Tensor
    """Importance weights, which undo the uneven sampling of decisions."""


class PPO(NamedTuple):
    config: Config
    policy: Policy
    critic: Critic
    selfplay: SelfPlay
    optimiser: Optimiser
    rollout: Rollout
    rng: np.random.Generator
    lookahead: Callable[[Options], Floats] | None = None
    """Gives (games, choices) advantages for every likely choice, from the value network."""
    own_loss: Callable[[list[Tensor], Tensor, Minibatch, float], Tensor] | None = None

    def collect(self) -> None:
        """Play `horizon` decisions in every game, and have the critic value them."""
        rollout, selfplay, lap = self.rollout, self.selfplay, self.optimiser.stopwatch.lap
        for step in range(self.config.horizon):
            options = self._observe(step)
            choices = rollout.choices[step] = sample_slots(options.probabilities, self.rng)
            rollout.probabilities[step] = options.probabilities
            rollout.masks[step] = options.actions != EMPTY
            rollout.is_learner[step] = ~selfplay.pool.to_move(selfplay.views)
            if self.lookahead:
                rollout.lookahead_advantages[step] = self.lookahead(options)
                lap("lookahead")
            result = selfplay.step(options, options.actions_of(choices))
            rollout.rewards[step], rollout.carries[step] = result.rewards, result.carries
            rollout.luck_features[step] = result.luck_features
            lap("games")
        self._observe(self.config.horizon)
        with torch.inference_mode():
            inputs = self.optimiser.tensors(rollout.critic_inputs, rollout.luck_features)
            values, luck = self.critic(*inputs)
        rollout.values[:], rollout.luck[:] = values.cpu().numpy(), luck[:-1].cpu().numpy()
        lap("inference")

    def _observe(self, step: int) -> Options:
        self.selfplay.observe()
        options = self.policy.read(step, self.selfplay)
        self.optimiser.stopwatch.lap("inference")
        self.selfplay.write_critic_inputs(options, self.rollout.critic_inputs[step])
        self.optimiser.stopwatch.lap("features")
        return options

    def update(self, iteration: int, progress: float) -> dict[str, float]:
        """Learn from the rollout. `progress` runs from 0 to 1. Return the mean of each figure."""
        config, rollout, optimiser = self.config, self.rollout, self.optimiser
        warm_up = min(iteration / _WARM_UP_ITERATIONS, 1)
        rate = config.learning_rate * warm_up * max(1 - progress, _LAST_RATE_SHARE)
        exploration = 1 - progress * (1 - config.final_exploration)

        advantages = estimate_advantages(
            rollout.rewards, rollout.carries, rollout.values, rollout.luck, config.gae_lambda
        )
        returns = advantages + rollout.values[:-1]
        spread = float(advantages.std()) + 1e-6
        advantages = (advantages - advantages.mean()) / spread
        if self.lookahead:
            advantages *= 1 - config.lookahead * rollout.lookahead_advantages.any(2)

        # The policy learns from a sample of the decisions, and the critic from all of them.
        size = math.ceil(advantages.size * config.sample_share / config.minibatches - 1e-9)
        played = np.take_along_axis(rollout.probabilities, rollout.choices[..., None], 2)
        sampled, weights = choose_samples(
            advantages.ravel(),
            played.ravel(),
            rollout.is_learner.ravel(),
            min(size * config.minibatches, advantages.size),
            self.rng,
        )
        orders = sampled, weights, self.rng.permutation(advantages.size)
        # The luck of a decision's own draw stays in the critic's target, so that it is learnt too.
        for_critic = rollout.critic_inputs, rollout.luck_features, returns + rollout.luck
        side_losses = self.policy.side_losses(optimiser, config.minibatches, self.rng)

        totals: Counter[str] = Counter()
        parts = (np.array_split(order, config.minibatches) for order in orders)
        for rows, row_weights, critic_rows in zip(*parts, strict=True):
            inputs = [optimiser.rows(each, rows) for each in self.policy.inputs]
            batch = Minibatch(
                masks=optimiser.rows(rollout.masks, rows),
                old_probabilities=optimiser.rows(rollout.probabilities, rows),
                lookahead_advantages=optimiser.rows(rollout.lookahead_advantages, rows) / spread,
                choices=optimiser.rows(rollout.choices, rows),
                advantages=optimiser.rows(advantages, rows),
                returns=optimiser.rows(returns, rows),
                weights=optimiser.tensors(row_weights)[0],
            )
            facts, features, targets = (optimiser.rows(each, critic_rows) for each in for_critic)
            with optimiser.autocast():
                logits, own_values = self.policy.forward(*inputs)
                values, luck = self.critic(facts, features)
                losses = {"losses/critic": functional.mse_loss(values + luck, targets)}
                losses |= next(side_losses)
            loss, figures = policy_loss(logits, batch, self.policy.kinds, config, exploration)
            if own_values is not None:
                figures["losses/own_value"] = functional.mse_loss(own_values, batch.returns)
                loss = loss + _OWN_VALUE_COEF * figures["losses/own_value"]
            if self.own_loss:
                losses["losses/own"] = self.own_loss(inputs, logits, batch, progress)
            optimiser.minimise(sum(losses.values(), loss), rate, config.weight_decay)
            totals.update({name: each.item() for name, each in (figures | losses).items()})
        means = {name: total / config.minibatches for name, total in totals.items()}
        return means | {"policy/advantage_spread": spread, "policy/learning_rate": rate}


def estimate_advantages(
    rewards: Floats, carries: Floats, values: Floats, luck: Floats, gae_lambda: float
) -> Floats:
    """Generalised advantage estimation (GAE) along both seats' decisions, with no discount."""
    advantages = rewards + carries * values[1:] - values[:-1] - luck
    for step in reversed(range(len(rewards) - 1)):
        advantages[step] += gae_lambda * carries[step] * advantages[step + 1]
    return advantages


def policy_loss(
    logits: Tensor, batch: Minibatch, kinds: MoveKinds, config: Config, exploration: float
) -> tuple[Tensor, dict[str, Tensor]]:
    """The clipped objective less the bonuses for exploring, and figures to log."""

    def mean(each: Tensor) -> Tensor:
        return (batch.weights * each).mean()

    log_probabilities = logits.masked_fill(~batch.masks, -1e9).log_softmax(1)
    probabilities, chosen = log_probabilities.exp(), batch.choices[:, None]
    old = batch.old_probabilities.gather(1, chosen).log()
    log_ratio = (log_probabilities.gather(1, chosen) - old)[:, 0]
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - config.clip_coef, 1 + config.clip_coef)
    objective = mean(torch.minimum(ratio * batch.advantages, clipped * batch.advantages))
    objective += config.lookahead * mean((probabilities * batch.lookahead_advantages).sum(1))

    entropy = -mean((probabilities * log_probabilities).sum(1))
    knock = mean(_log_barrier(log_probabilities, batch.masks, kinds.play_on, kinds.knock))
    take = mean(_log_barrier(log_probabilities, batch.masks, kinds.leave, kinds.take))
    bonus = config.ent_coef * entropy + config.knock_barrier * knock + config.take_barrier * take

    with torch.no_grad():
        figures = {
            "losses/policy": -objective,
            "policy/entropy": entropy.detach(),
            "policy/kl": mean(ratio - 1 - log_ratio),
            "policy/clip_fraction": mean(ratio != clipped),
        }
    return -objective - exploration * bonus, figures


def _log_barrier(log_probabilities: Tensor, masks: Tensor, one: slice, other: slice) -> Tensor:
    """A log barrier between two kinds of move, where both are allowed.

    Entropy stops pushing back once the policy is sure, and by then it has settled on always
    knocking at once. A barrier pushes just as hard however sure the policy is.
    """
    both = masks[:, one].any(1) & masks[:, other].any(1)
    first, second = log_probabilities[:, one], log_probabilities[:, other]
    return both * (first.logsumexp(1) + second.logsumexp(1))


def choose_samples(
    advantages: Floats,
    probabilities: Floats,
    eligible: NDArray[np.bool_],
    count: int,
    rng: np.random.Generator,
) -> tuple[NDArray[np.int64], Floats]:
    """Pick `count` decisions, in random order, with weights that keep the gradient unbiased.

    Most moves are obvious, and a move played with probability near 1 has almost no gradient. So
    each is picked in proportion to the size that its gradient is likely to have.
    """
    size = (np.abs(advantages) + 0.5) * (1.01 - probabilities.astype(np.float64))
    size *= eligible + 1e-9
    # The largest are certain to be picked; the rest share what remains of the count.
    ordered = np.sort(size)[::-1][:count]
    remaining = size.sum() - ordered.cumsum() + ordered
    scales = (count - np.arange(count)) / remaining
    scale = scales[np.argmax(scales * ordered <= 1 + 1e-9)]
    inclusion = np.minimum(size * scale, 1)
    running = inclusion.cumsum()
    marks = (np.arange(count) + rng.random()) * (running[-1] / count)
    picked = rng.permutation(np.searchsorted(running, marks).clip(max=len(size) - 1))
    weights = eligible[picked] * count / (inclusion[picked] * max(eligible.sum(), 1))
    return picked, weights.astype(np.float32)
