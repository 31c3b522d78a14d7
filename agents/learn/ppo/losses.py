"""The three losses: PPO for the policy, regression for the critic, and the beliefs' log-loss."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from gin_env.observations.cards_deck import RIVAL_HOLDS, STOCK, UNSEEN

from ...model.policy.inputs import EXTENDS, HELD, MELDED, WANTED
from ...model.policy.network import BeliefNetwork
from ...model.value.ppo_critic import Critic

Figures = dict[str, Tensor]

# The policy also guesses the return from its own view, which shapes its summary for the critic.
_OWN_VALUE_COEF = 0.3


class MoveKinds(NamedTuple):
    """Where each kind of move lies among a policy's logits."""

    play_on: slice
    knock: slice
    leave: slice
    take: slice


class Coefficients(NamedTuple):
    clip: float
    entropy: float
    knock_barrier: float
    take_barrier: float


class Samples(NamedTuple):
    masks: Tensor
    choices: Tensor
    probabilities: Tensor
    """Of each choice, when it was made."""
    advantages: Tensor
    returns: Tensor
    gains: Tensor
    """By choice: advantages that are known without playing it."""
    policies: Tensor
    """By choice: every probability, when the choice was made."""
    weights: Tensor


def _log_barrier(log_probabilities: Tensor, masks: Tensor, one: slice, other: slice) -> Tensor:
    """A log barrier between two kinds of move, where both are allowed.

    Entropy stops pushing back once the policy is sure, and by then it has settled on always
    knocking at once. A barrier pushes just as hard however sure the policy is.
    """
    both = masks[:, one].any(1) & masks[:, other].any(1)
    first, second = log_probabilities[:, one], log_probabilities[:, other]
    return both * (first.logsumexp(1) + second.logsumexp(1))


def policy_loss(
    logits: Tensor, values: Tensor | None, samples: Samples, kinds: MoveKinds, coef: Coefficients
) -> tuple[Tensor, Figures]:
    def mean(each: Tensor) -> Tensor:
        return (samples.weights * each).mean()

    masks = samples.masks
    log_probabilities = logits.masked_fill(~masks, -1e9).log_softmax(1)
    chosen = log_probabilities.gather(1, samples.choices[:, None])[:, 0]
    log_ratio = chosen - samples.probabilities.log()
    ratio = log_ratio.exp()
    clipped = ratio.clamp(1 - coef.clip, 1 + coef.clip)
    gain = mean(torch.minimum(ratio * samples.advantages, clipped * samples.advantages))
    gain = gain + mean((log_probabilities.exp() * samples.gains).sum(1))

    entropy = -mean((log_probabilities.exp() * log_probabilities).sum(1))
    knock = _log_barrier(log_probabilities, masks, kinds.play_on, kinds.knock)
    take = _log_barrier(log_probabilities, masks, kinds.leave, kinds.take)
    bonus = coef.entropy * entropy + mean(coef.knock_barrier * knock + coef.take_barrier * take)

    with torch.no_grad():
        figures = {
            "losses/policy": -gain,
            "policy/entropy": entropy.detach(),
            "policy/kl": mean(ratio - 1 - log_ratio),
            "policy/clip_fraction": mean(ratio != clipped),
        }
    if values is None:
        return -gain - bonus, figures
    own_value = functional.mse_loss(values, samples.returns)
    return _OWN_VALUE_COEF * own_value - gain - bonus, figures | {"losses/own_value": own_value}


def critic_loss(critic: Critic, inputs: Tensor, luck_features: Tensor, outcomes: Tensor) -> Tensor:
    """`outcomes` are returns with their own draw's luck left in, so that luck is learnt too."""
    values, luck = critic(inputs, luck_features)
    return functional.mse_loss(values + luck, outcomes)


def belief_loss(
    belief: BeliefNetwork, deck_rows: Tensor, memory: Tensor, targets: Tensor
) -> Tensor:
    """`deck_rows` and `targets` are by position and card."""
    logits = belief(deck_rows, memory)
    deck_rows, targets = deck_rows.flatten(0, 1), targets.flatten(0, 1)
    unseen, known = deck_rows[:, UNSEEN], deck_rows[:, RIVAL_HOLDS]
    # Buried cards have no description, and the rival cannot want what they already hold.
    described = deck_rows[:, STOCK].gt(0).float()
    counted = torch.empty_like(targets)
    counted[:, HELD], counted[:, MELDED] = unseen, unseen + known
    counted[:, WANTED] = counted[:, EXTENDS] = described - known
    return functional.binary_cross_entropy_with_logits(logits, targets, counted)
